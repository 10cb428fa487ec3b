"""Seeded random inputs, against the oracle and against what must hold for any input."""

import random
from collections import defaultdict
from itertools import pairwise, product

import pytest

from tests import oracle

SEEDS = range(3)
ITEMS = [*range(1, 13), 100]


def random_lists(rng, order):
    """(run, query) → rows of (item, rank or score), with gaps, ties, repeats and doubled rows."""
    lists = {}
    for key in product("xy", range(25)):
        if rng.random() < 0.85:
            size = rng.randint(1, 9)
            ranks = rng.sample(range(1, rng.choice([10, 70])), size)
            places = ranks if order == "rank" else [rng.randint(-2, 3) / 2 for _ in ranks]
            rows = [(rng.choice(ITEMS), place) for place in places]
            lists[key] = rows + rng.sample(rows, rng.randint(0, 1))
    return lists


def random_grades(rng):
    return {
        query: {
            item: rng.choice([-1, 0, 0, 0.5, 1, 2, 3])
            for item in rng.sample(ITEMS, rng.randint(1, 7))
        }
        for query in range(3, 28)
    }


def as_tables(rng, lists, grades, order):
    rows = [[*key, *row] for key, some in lists.items() for row in some]
    truth = [[query, *pair] for query, some in grades.items() for pair in some.items()]
    return {
        "lists": [["model", "query_id", "item_id", order], *rng.sample(rows, len(rows))],
        "truth": [["query_id", "item_id", "grade"], *rng.sample(truth, len(truth))],
    }


def positions(rows, grades, order, flags):
    if order == "rank":
        return oracle.positions_by_rank(rows, "--renumber" in flags)
    return oracle.positions_by_score(rows, grades, next((f for f in flags if "istic" in f), None))


@pytest.mark.parametrize("cutoffs", [(2, 4), (None, 5)], ids=["cut", "whole"])
@pytest.mark.parametrize(
    "variant",
    ["rank", "rank --renumber", "score", "score --ties optimistic", "score --ties pessimistic"],
)
def test_list_metrics_agree_with_the_oracle(run, variant, cutoffs):
    rng = random.Random(f"{variant}{cutoffs}")
    order, *flags = variant.split()
    lists, grades, min_grade = random_lists(rng, order), random_grades(rng), rng.choice([None, 2])
    expected = {}
    for model, (query, judged), k in product("xy", grades.items(), cutoffs):
        placed = positions(lists.get((model, query), []), judged, order, flags)
        for name, value in oracle.list_metrics(*placed, judged, k, min_grade).items():
            expected[model, str(query), f"{name}@{k}" if k else name] = value
    flags += [f"-m {name}" for name in dict.fromkeys(key[2] for key in expected)]
    flags += [f"--min-grade {min_grade}"] if min_grade else []
    outcome = run(
        "--rankings {lists} --relevance {truth} --per-query " + " ".join(flags),
        **as_tables(rng, lists, grades, order),
    )
    assert outcome.by("run", "query", "metric") == pytest.approx(expected, abs=1e-9)


def test_ndcg_without_grades_agrees_with_the_oracle(run):
    rng = random.Random(12)
    lists = random_lists(rng, "rank")
    grades = {query: dict.fromkeys(judged, 1) for query, judged in random_grades(rng).items()}
    names = ["ndcg", "ndcg(gain=exp)", "ndcg(discount=clipped)"]
    expected = {}
    for model, (query, judged) in product("xy", grades.items()):
        values = oracle.list_metrics(
            *oracle.positions_by_rank(lists.get((model, query), [])), judged, 4
        )
        expected |= {(model, str(query), f"{name}@4"): values[name] for name in names}
    flags = "--rankings {lists} --relevance {truth} -c grade= --per-query -k 4 -m " + " -m ".join(
        names
    )
    outcome = run(flags, **as_tables(rng, lists, grades, "rank"))
    assert outcome.by("run", "query", "metric") == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("order", ["rank", "score"])
def test_a_click_log_agrees_with_the_oracle(run, order):
    rng = random.Random(order)
    log, values = [], defaultdict(list)
    for (model, query), rows in random_lists(rng, order).items():
        clicks = [rng.choice([None, 0, 0, 1, 2]) for _ in rows]
        log += [[model, query, query % 3, *row, c] for row, c in zip(rows, clicks, strict=True)]
        grades = defaultdict(int)
        for (item, _), click in zip(rows, clicks, strict=True):
            grades[item] = max(grades[item], click or 0)
        for name, value in oracle.list_metrics(*positions(rows, grades, order, []), grades).items():
            values[model, str(query % 3), name].append(value)
    metrics = " ".join(f"-m {name}" for name in dict.fromkeys(key[2] for key in values))
    header = ["model", "request_id", "shelf", "item_id", order, "clicked"]
    outcome = run(
        "--rankings {log} --by shelf " + metrics, log=[header, *rng.sample(log, len(log))]
    )
    expected = {key: sum(some) / len(some) for key, some in values.items()}
    assert outcome.by("run", "shelf", "metric") == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("order", ["rank", "score"])
def test_probe_on_lists_agrees_with_the_oracle(run, order):
    rng = random.Random(order)
    lists, grades = random_lists(rng, order), random_grades(rng)
    counts = {item: rng.randint(0, 50) for item in ITEMS[2:]}
    expected = {}
    for model, alpha, beta, k, missing in product(
        "xy", (1, -0.5), (0, 0.7), (None, 3), ("zero", "best")
    ):
        scores = []
        for query, judged in grades.items():
            placed = positions(lists.get((model, query), []), judged, order, [])
            for item, rank, n in oracle.list_predictions(*placed, judged, 80, missing == "best"):
                score = 0 if rank and rank > (k or rank) else oracle.probe_score(rank, n, alpha)
                scores.append(((1 + counts.get(item, 0)) ** -beta, score))
        name = f"probe(alpha={alpha},beta={beta}{',missing=best' * (missing == 'best')})"
        value = sum(weight * score for weight, score in scores) / sum(w for w, _ in scores)
        expected[model, f"{name}@{k}" if k else name] = value
    outcome = run(
        "--rankings {lists} --relevance {truth} --popularity {counts} --candidates 80 "
        + " ".join(f"-m {name}" for name in dict.fromkeys(name for _, name in expected)),
        counts=[["item_id", "popularity"], *counts.items()],
        **as_tables(rng, lists, grades, order),
    )
    assert outcome.by("run", "metric") == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_probe_on_a_graph_agrees_with_the_oracle_run_by_run(run, seed):
    rng = random.Random(seed)

    def triples(count, entities):
        return [
            (rng.randrange(entities), rng.choice("rs"), rng.randrange(entities))
            for _ in range(count)
        ]

    train, known = triples(90, 25), triples(15, 27)
    runs = {
        model: [
            (*triple, rng.choice(["head", "tail"]), rng.choice([None, 1, 1, 2.5, 9]))
            for triple in triples(30, 30)
        ]
        for model in "xy"
    }
    expected = {
        (model, f"probe(alpha={alpha},beta={beta}{',weights=entity' * (weights == 'entity')})"): (
            oracle.graph_probe(rows, train, known, alpha, beta, weights)
        )
        for model, rows in runs.items()
        for alpha, beta, weights in product((2, 0, 5e-05, -1), (0, 0.6), ("graph", "entity"))
    }
    header = ["head", "relation", "tail"]
    rows = [[model, *row] for model, some in runs.items() for row in some]
    outcome = run(
        "--ranks {ranks} --train {train} --known {known} "
        + " ".join(f"-m {name}" for name in dict.fromkeys(name for _, name in expected)),
        ranks=[["model", *header, "side", "rank"], *rng.sample(rows, len(rows))],
        train=[header, *train],
        known=[header, *known],
    )
    assert outcome.by("run", "metric") == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("order", ["rank", "score"])
def test_neither_row_order_nor_another_run_changes_a_value(run, order):
    rng = random.Random(order)
    lists, grades = random_lists(rng, order), random_grades(rng)
    flags = "--rankings {lists} --relevance {truth} --candidates 80 -m map -m ndcg@3 -m probe"
    both = run(flags, **as_tables(rng, lists, grades, order)).column("value")
    alone = {key: rows for key, rows in lists.items() if key[0] == "x"}
    assert run(flags, **as_tables(rng, alone, grades, order)).gives(*both[:3])


def test_the_five_properties_of_the_rank_transformer(run):
    rng = random.Random(5)
    alphas = sorted([0, 1e-9, -1e-9, 9e-5, 2e-4, *(round(rng.uniform(-3, 3), 2) for _ in range(5))])
    sizes = sorted(rng.sample(range(10, 5000), 4))
    ranks = [1, *sorted(rng.uniform(1, 10) for _ in range(4))]
    cells = [(rank, n) for n in sizes for rank in [*ranks, n]]
    rows = run(
        f"--ranks {{ranks}} -m probe --per-query --alpha={','.join(map(str, alphas))}",
        ranks=[["query_id", "rank", "candidates"], *([at, *cell] for at, cell in enumerate(cells))],
    ).rows
    values = defaultdict(list)
    for row in rows:
        values[cells[int(row["query"])]].append(float(row["value"]))

    def never_rises(scores):
        return all(before >= after - 1e-12 for before, after in pairwise(scores))

    for at, n in product(range(len(alphas)), sizes):
        assert values[1, n][at] == 1
        assert values[n, n][at] == 0
        assert never_rises(values[rank, n][at] for rank in [*ranks, n])
    for at, rank in product(range(len(alphas)), ranks):
        assert never_rises(values[rank, n][at] for n in reversed(sizes))
    assert all(map(never_rises, values.values()))


def test_a_higher_beta_shifts_weight_to_less_popular_targets(run):
    rng = random.Random(6)
    counts = dict(enumerate(rng.sample(range(1000), 30)))
    outcome = run(
        "--ranks {ranks} --popularity {counts} -m probe --beta 0,0.2,0.5,1,2",
        ranks=[["item_id", "rank"], *([item, 1 if n < 300 else 30] for item, n in counts.items())],
        counts=[["item_id", "popularity"], *counts.items()],
    )
    assert all(before < after for before, after in pairwise(outcome.column("value")))
