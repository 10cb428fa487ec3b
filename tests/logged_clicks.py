"""Seeded click logs under a position bias, and what --logged makes of them in plain Python."""

import random
from math import prod
from statistics import fmean

from tests.tables import from_dicts

# Not falling throughout, so that some factors are 0, and some negative. The last has none.
PROPENSITIES = {1: 1, 2: 0.5, 3: 0.5, 4: 0.2, 5: 0.3}
BIAS = [["position", "propensity"], *map(list, PROPENSITIES.items())]
ITEMS = list("abcdefg")


def random_requests(seed, count=40):
    """Each has its logged `items`, the `grades` of those clicked, and two runs' orders of its text."""
    rng = random.Random(seed)
    orders = {f"t{n}": {run: rng.sample(ITEMS, 6) for run in ("new", "old")} for n in range(6)}
    requests = []
    for number in range(count):
        text, items = rng.choice(list(orders)), rng.sample(ITEMS, 6)
        grades = {item: rng.randint(1, 3) for item in items if rng.random() < 0.5}
        facts = {"request_id": number, "search": text, "user_id": number % 7, "ts": 1772366400}
        facts |= {"device": rng.choice(["phone", "tv"]), "ts": 1772366400 + number % 3 * 86400}
        requests.append({"facts": facts, "items": items, "grades": grades, **orders[text]})
    return requests


def as_log(requests):
    return from_dicts(
        [
            one["facts"] | {"item_id": item, "position": at, "clicked": one["grades"].get(item, 0)}
            for one in requests
            for at, item in enumerate(one["items"], 1)
        ]
    )


def as_runs(requests, key="request_id", order="rank"):
    rows = {
        (run, one["facts"][key], item): at if order == "rank" else 1 / at
        for one in requests
        for run in ("new", "old")
        for at, item in enumerate(one[run], 1)
    }
    return [["run", key, "item_id", order], *([*row, at] for row, at in rows.items())]


def weights(request, run, cap=1e15, propensities=PROPENSITIES):
    """Of the run's items, in order."""
    logged = {item: propensities.get(at) for at, item in enumerate(request["items"], 1)}
    return [
        min(cap, propensities.get(at, 0) / logged[item])
        if item in request["grades"] and logged[item]
        else 0
        for at, item in enumerate(request[run], 1)
    ]


def score(request, run, metric, **options):
    name, _, k = metric.partition("@")
    w = weights(request, run, **options)[: int(k or 99)]
    return {
        "gain": sum(x * request["grades"].get(i, 0) for x, i in zip(w, request[run], strict=False)),
        "hit_rate": 1 - prod(1 - x for x in w),
        "mrr": sum(x / j * prod(1 - y for y in w[: j - 1]) for j, x in enumerate(w, 1)),
    }[name]


def means(requests, metrics, **options):
    return {
        (run, metric): fmean(score(one, run, metric, **options) for one in requests)
        for run in ("new", "old")
        for metric in metrics
    }
