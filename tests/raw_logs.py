"""Seeded logs as three tables, and what they come to in plain Python."""

import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import fmean

from tests.tables import from_dicts

MARCH = int(datetime(2026, 3, 1, tzinfo=UTC).timestamp())
DAY = 86400


@dataclass
class Log:
    requests: list[dict]
    lists: dict  # each request's items, in order
    events: list[dict]

    @property
    def tables(self):
        """A fifth of the requests are logged again, a second later."""
        again = [request | {"ts": request["ts"] + 1} for request in self.requests[::5]]
        shown = [
            {"request_id": request, "item_id": item, "position": position}
            for request, items in self.lists.items()
            for position, item in enumerate(items, 1)
        ]
        tables = {"searches": self.requests + again, "shown": shown, "events": self.events}
        return {name: from_dicts(rows) for name, rows in tables.items()}

    def credited(self, window):
        """The grades of each request's items, and the events that found no list."""
        grades, lost = defaultdict(dict), []
        for event in self.events:
            lists = [
                (request["ts"], len(str(request["request_id"])), request["request_id"])
                for request in self.requests
                if request["user_id"] == event["user_id"]
                and event["item_id"] in self.lists.get(request["request_id"], [])
                and event.get("surface") in (None, request.get("surface"))
                and 0 <= event["ts"] - request["ts"] <= window
            ]
            if request := event.get("request_id") or (lists and max(lists)[-1]):
                of_list, item = grades[request], event["item_id"]
                of_list[item] = max(event["grade"], of_list.get(item, 0))
            else:
                lost.append(event)
        return grades, lost

    def scores(self, window):
        """Each request's reciprocal rank, and the sum of its grades."""
        grades, _ = self.credited(window)
        scores = {}
        for request in (request["request_id"] for request in self.requests):
            items = self.lists.get(request, [])
            hits = [at for at, item in enumerate(items, 1) if grades[request].get(item)]
            scores[request] = {
                "mrr": 1 / hits[0] if hits else 0,
                "gain": sum(grades[request].get(item, 0) for item in items),
            }
        return scores

    def means(self, window, key, keep=lambda request: True, metric="mrr"):
        scores, groups = self.scores(window), defaultdict(list)
        for request in filter(keep, self.requests):
            groups[key(request)].append(scores[request["request_id"]][metric])
        return {group: fmean(values) for group, values in groups.items()}


def random_log(seed, text_ids=False, some_name_their_request=False, surfaces=False):
    """Few users, items and moments, so that lists often tie and events fall on the window's edge."""
    rng = random.Random(seed)

    def named(letter, number):
        return f"{rng.choice([letter, letter.upper()])}{number}" if text_ids else number

    def moment():
        return MARCH + rng.randrange(4) * DAY + rng.randrange(-3, 4) * 900

    users, items = [named("u", n) for n in range(3)], [named("i", n) for n in range(5)]
    requests = [
        {
            "request_id": named("r", number),
            "user_id": rng.choice(users),
            "arm": rng.choice(["control", "test"]),
            "device": rng.choice(["phone", "tv"]),
            "ts": moment(),
        }
        for number in range(1, 41)
    ]
    lists = {request["request_id"]: rng.sample(items, rng.randrange(5)) for request in requests}
    events = [
        {
            "user_id": rng.choice([*users, None]),
            "item_id": rng.choice(items),
            "ts": moment(),
            "grade": rng.randrange(4),
        }
        for _ in range(70)
    ]
    for event in events if some_name_their_request else ():
        earlier = [request["request_id"] for request in requests if request["ts"] <= event["ts"]]
        event["request_id"] = rng.choice([None, None, rng.choice(earlier or [None])])
    for row in requests + events if surfaces else ():
        row["surface"] = rng.choice(["search", "related", None])
    return Log(requests, {request: shown for request, shown in lists.items() if shown}, events)


def day_of(request):
    return datetime.fromtimestamp(request["ts"], UTC).date().isoformat()
