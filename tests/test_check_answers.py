"""The answers that `probe-sql check` stores, worked out without the macros."""

import json
from datetime import UTC, datetime
from hashlib import md5
from itertools import combinations
from math import log2, prod, sqrt
from statistics import fmean, stdev

import pytest
from pytest import approx
from scipy import stats
from scipy.spatial.distance import cosine

from probe_sql.commands.check import STORED
from probe_sql.commands.check.inputs import FAR, INPUTS, LISTS, LONG_ID, ODD_TEXT, REQUESTS
from scripts import answers
from tests import oracle

ANSWERS = json.loads(STORED.read_text())
RUNS = "control", "new"


def stored(case, *keys, column="value"):
    """A column of the answer: by those keys, or else in order."""
    rows = ANSWERS[case]
    if not keys:
        return [row[column] for row in rows]
    return {tuple(str(row[key]).rpartition("/")[2] for key in keys): row[column] for row in rows}


def shown(run, query):
    """A list's positions, and its last."""
    return oracle.positions_by_rank([row[:2] for row in LISTS.get((run, query), [])])


def clicked(run, query):
    return {item: grade for item, _, grade in LISTS[run, query] if grade}


def queries_of(run):
    return [query for of, query in LISTS if of == run]


def test_they_have_the_cases_and_columns_of_today():
    def shape(given):
        return {name: [list(row) for row in rows] for name, rows in given.items()}

    assert shape(json.loads(answers.text())) == shape(ANSWERS), "Run `python -m scripts.answers`."


def test_list_metrics():
    judgments = INPUTS["judgments"].rows
    weights = {query: weight for query, _, _, weight in judgments}
    for (run, metric), value in stored("list metrics", "run", "metric").items():
        name, _, k = metric.partition("@")
        parts = []
        for query in weights:
            grades = {item: grade for of, item, grade, _ in judgments if of == query}
            positions, last = shown(run, query)
            hits = [at for item, at in positions.items() if grades.get(item)]
            known = oracle.list_metrics(positions, last, grades, int(k) if k else None)
            known |= {"rbp": sum(0.2 * 0.8 ** (at - 1) for at in hits), "zero_results": not last}
            filled = [row[1] for row in LISTS.get((run, query), [])]
            clicks = oracle.clicks_and_impressions(positions, filled, grades, int(k) if k else None)
            parts.append(clicks if name == "ctr" else (known[name], 1))
        above, below = (fmean(part, list(weights.values())) for part in zip(*parts, strict=True))
        assert value == approx(above / below, rel=1e-10), metric


def test_slices_and_intervals():
    for row in ANSWERS["slices and intervals"]:
        run, (name, _, k) = row["run"].removeprefix("log/"), row["metric"].partition("@")
        scores = [
            oracle.list_metrics(*shown(run, query), clicked(run, query), int(k or 0) or None)[name]
            for query in queries_of(run)
            if row["probe_sql_is_total"] or REQUESTS[query][1] == row["device"]
        ]
        assert row["value"] == approx(fmean(scores), rel=1e-10)
        if scores[1:] and not row["probe_sql_is_total"]:  # no user has two lists in a slice
            interval = stats.ttest_1samp(scores, 0).confidence_interval()
            assert (row["low"], row["high"]) == approx(tuple(interval))
    assert stored("slices and intervals", column="device")[:6:2] == ["TV", "app", None]


def test_a_sample_of_filtered_lists():
    # Without the ad, position 65 on and the user u3.
    reciprocals = {
        "control": {"q1": 1 / 2, "q2": 0, "q3": 1},
        "new": {"q1": 1, "q2": 1 / 2, "q3": 1 / 4},
    }
    for run, scores in reciprocals.items():
        kept = [scores[q] for q in scores if md5(f"0:{q}".encode()).digest()[0] < 0.3 * 256]
        assert len(kept) < len(scores)
        assert stored("filters and a sample", "run", "metric")[run, "mrr"] == approx(fmean(kept))


def test_probe_on_lists():
    popularity = {row[0]: row[1] for row in INPUTS["catalogue"].rows}
    for (run, bucket, metric), value in stored("PROBE on lists", "run", "slice", "metric").items():
        alpha, beta = (float(part.partition("=")[2]) for part in metric[:-1].split(","))
        low, high = map(int, bucket.split(" to "))
        scores, weights = zip(
            *(
                (oracle.probe_score(rank, candidates, alpha), (1 + popularity[item]) ** -beta)
                for query in queries_of(run)
                for item, rank, candidates in oracle.list_predictions(
                    *shown(run, query), clicked(run, query), 2 * FAR
                )
                if low <= popularity[item] <= high
            ),
            strict=True,
        )
        assert value == approx(fmean(scores, weights))


@pytest.mark.parametrize("run", RUNS)
def test_ranks_on_a_graph(run):
    values = stored("ranks on a graph", "run", "metric")
    predictions = [row[1:] for row in INPUTS["ranks"].rows if row[0] == run]
    ranks, graph = [row[-1] for row in predictions], (INPUTS["train"].rows, INPUTS["known"].rows)
    assert values[run, "mean_rank"] == fmean(ranks)
    assert values[run, "geometric_mean_rank"] == approx(prod(ranks) ** 0.25)
    assert values[run, "own_metric@2"] == fmean(rank <= 2 for rank in ranks)
    for alpha, beta in (1, 0.8), (0, 0):
        expected = oracle.graph_probe(predictions, *graph, alpha, beta)
        assert values[run, f"probe(alpha={alpha},beta={beta})"] == approx(expected)


@pytest.mark.parametrize("run", RUNS)
def test_item_metrics(run):
    values = stored("item metrics", "run", "metric")
    counts = {row[0]: row[1] for row in INPUTS["catalogue"].rows}
    lists, everything = [shown(run, q)[0] for q in queries_of(run)], sum(counts.values()) + 6
    popular = fmean(fmean(counts[item] for item in one) for one in lists)
    novel = fmean(fmean(-log2((counts[item] + 1) / everything) for item in one) for one in lists)
    assert (values[run, "avg_popularity"], values[run, "novelty"]) == approx((popular, novel))
    assert values[run, "coverage@1"] == approx(len({min(one, key=one.get) for one in lists}) / 6)


@pytest.mark.parametrize("run", RUNS)
def test_embeddings(run):
    vectors = dict(INPUTS["vectors"].rows)
    lists = [[vectors[item] for item in shown(run, query)[0]] for query in queries_of(run)]
    distances = [[min(cosine(*pair), 1) for pair in combinations(one, 2)] for one in lists]
    value = stored("embeddings", "run", "metric")[run, "diversity(on=embedding)"]
    assert value == approx(fmean(fmean(some) for some in distances if some))


MIDNIGHT = datetime(2026, 3, 1, tzinfo=UTC).timestamp()
MONDAYS = ["2026-03-02", "2026-03-09"]
BY_HAND = [
    # "B" is behind z, é and a.
    # a moves from 3 to 1, at the cap; c from 1 to 3; and B from 2 to 4.
    ("close scores and ties", "value", [3 + 0.25 / 3 * (1 - 3), 0.2 / 0.5 / 4]),
    ("close scores and ties", "query", [12345678901234, 12345678901235]),
    ("close scores and ties", "note", [ODD_TEXT] * 2),
    ("columns of unknown type", "value", [1 / 4, 1 / 3]),
    ("columns of unknown type", "period_start", [MIDNIGHT + 86400] * 2),
    # Of q2, q3 and q4, the first is bad, and only the last shows what was clicked.
    ("latest lists, in your own SQL", "value", [(0 + 1) / 2]),
    ("latest lists, in your own SQL", "period_start", [MIDNIGHT]),
    ("refusals", "value", [0.5, None, None, None, None]),
    ("weeks, bounds and long ids", "period", MONDAYS * 4),
    ("weeks, bounds and long ids", "query", [LONG_ID + 1, LONG_ID + 2] * 4),
    ("weeks, bounds and long ids", "value", [1 / 2, 1 / 3] * 4),
    ("times as text", "period", [f"2026-03-01T{hour}:00:00+05:30" for hour in (15, 15, 16, 16)]),
    ("times as text", "value", [49 / 120, (1 + 1 / log2(3) + 1 / 2) / 6, 1 / 7, 0]),
    ("arrays and JSON text", "value", [(1 / 3 + 0) / 2, 1 / (3 + 1), (1 / 3 + 0 + 1 / 4) / 3]),
    ("objects and JSON", "value", [(1 / 3 + 1 + 1 / 2) / 3]),
    (
        "PROBE with no checks",
        "value",
        [1, 1, 1 - log2(3) / log2(2 * FAR), 3**-16, 1 / log2(2 * FAR), (1 - 2**-16) * FAR**-16],
    ),
    ("compare", "value", [(1 + 1 / 2 + 1 / 4 + 1) / 4]),
    ("compare", "probe_sql_is_total", [0, 0, 1, 1]),
    ("compare", "probe_sql_timed_lists", [4]),
    ("compare", "probe_sql_b_timed_lists", [5]),
    ("compare", "baseline_value", [(1 / 2 + 1 / FAR + 1 + 0 + 1 / 3) / 5]),
    ("monitor", "value", [1 / 2, 1 / FAR, 1, None, 1 / 6, 1, 1 / 2, 1 / 4, None, 1]),
    ("monitor", "expected", [None, None, (1 / 2 + 1 / FAR) / 2, (3 / 2 + 1 / FAR) / 3]),
    ("monitor", "spread", [None, None, stdev([1 / 2, 1 / FAR]) * sqrt(1 + 1 / 2)]),
    ("stored history", "period", ["2025-11-01", "2025-12-01", "2026-01-01", "2026-02-01"]),
    ("stored history", "value", [5 / 10, 12 / 20, None, 1 / FAR]),
    ("stored history", "expected", [None, None, 17 / 30, 17 / 30]),
    ("ids that do not match", "last_listed", ["e"]),
    ("ids that do not match", "first_judged", ["Z"]),
    # q1 is too old. Both runs hit in q2, and control also in q4, at the top.
    ("gaps, from requests and events", "query", "q3 q5 q6 q4 q3 q4 q5 q6".split()),
    ("position bias", "propensity", [1, 5 / 10]),
    # Either item is clicked at 10 of 12 looks, and b lacks the one that has half the looks.
    ("estimated propensities", "diff", [-10 / 12 / 2]),
    ("the report's curves", "score", [oracle.probe_score(rank, 6, 0.5) for rank in range(1, 7)]),
    ("expressions and quotes", "reciprocal", [0, 1 / 3, 1 / FAR]),
    ("expressions and quotes", "rarity", [1, 4**-8, (1 + FAR) ** -8]),
    ("expressions and quotes", "note", [ODD_TEXT] * 3),
]


@pytest.mark.parametrize(("case", "column", "first"), BY_HAND, ids=lambda one: str(one)[:30])
def test_values_worked_out_by_hand(case, column, first):
    expected = [approx(one, rel=1e-10, abs=0) if isinstance(one, float) else one for one in first]
    assert stored(case, column=column)[: len(first)] == expected


def test_ranks_from_scores_over_seeds():
    # f is known, so no rival. Seed 1 ranks c and d behind b; seed 2 has d behind c, level with b.
    means = [1 / 2, 1 / 2.5]
    row = ANSWERS["candidates' scores and seeds"][0]
    assert (row["value"], row["sd"]) == approx((fmean(means), stdev(means)))
