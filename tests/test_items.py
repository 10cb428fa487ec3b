"""The metrics that read --items or --popularity."""

import random
from itertools import combinations
from math import log2
from statistics import mean

import pytest

import probe_sql
from tests import backends, oracle
from tests.tables import judged, ranked, table
from tests.test_properties import ITEMS, as_tables, positions, random_grades, random_lists

JOB = "--rankings {lists} --relevance {truth} --items {items} "
VECTORS = {"duckdb": "[{}]", "clickhouse": "[{}]", "bigquery": "[{}]", "spark": "array({})"}
VECTORS |= {"postgres": "ARRAY[{}]", "trino": "ARRAY[{}]"}


@pytest.mark.parametrize(
    "items",
    [
        table("item_id age", "a,0 b,100 x,400"),
        table("item_id published", "a,2026-04-12 b,2026-01-01 x,2025-03-07"),
    ],
    ids=["age", "published"],
)
def test_fresh_items_count_for_more_and_one_of_unknown_age_is_the_oldest(run, items):
    tables = {"lists": ranked(q1="x a", q2="b", q3="z"), "truth": judged(q1="a", q2="b", q3="z")}
    outcome = run(JOB + "-m fresh_mrr --as-of 2026-04-11", **tables, items=items)
    assert outcome.gives(0.7083333333)
    assert "does not describe: 1" in outcome.err


def test_credit_along_a_hierarchy_and_none_for_a_sibling(run):
    outcome = run(
        JOB + "-m soft_hit_rate@2 -m soft_mrr@2",
        lists=ranked(q1="billing guide", q2="sso billing"),
        truth=judged(q1="sso", q2="setup"),
        items=table("item_id parent", "guide, setup,guide billing,guide sso,setup"),
    )
    assert outcome.gives(0.375, 0.3125)


def test_credit_ends_after_eight_steps_and_a_cycle_is_refused(run):
    tables = {"lists": ranked(q1="8", q2="9"), "truth": judged(q1="0", q2="0")}
    chain = [["item_id", "parent"], *([n, n + 1] for n in range(11))]
    assert run(JOB + "-m soft_mrr", **tables, items=chain).gives(0.5**8 / 2)
    assert run(JOB + "-m soft_mrr", **tables, items=[*chain, [11, 0]]).refuses("its own ancestor")


def test_diversity_and_the_composite_of_three_goals(run):
    outcome = run(
        JOB + "-m diversity@3 -m composite@3",
        lists=ranked(q1="a b c", q2="a b d"),
        truth=judged(q1="b", q2="z"),
        items=table("item_id category", "a,film b,film c,book d,film"),
    )
    assert outcome.gives(1 / 3, 0.4833333333)


@pytest.mark.parametrize("backend", backends.chosen(*VECTORS), indirect=True)
def test_credit_and_diversity_by_meaning(backend):
    def evaluate(**vectors):
        rows = (
            f"SELECT '{i}' AS item_id, {VECTORS[backend.name].format(v)} AS embedding"
            for i, v in vectors.items()
        )
        return probe_sql.evaluate(
            rankings=backend.load("lists", ranked(q="far near zero away")),
            relevance=backend.load("truth", judged(q="goal")),
            items=" UNION ALL ".join(rows),
            metrics=["soft_mrr@2", "soft_hit_rate(threshold=0.6)@1", "diversity(on=embedding)"],
            dialect=backend.name,
            connection=backend.connection,
        ).column("value")

    vectors = {"goal": "1, 0", "near": "12, 5", "far": "3, 4", "zero": "0, 0", "away": "-1, 0"}
    assert evaluate(**vectors) == pytest.approx([6 / 13, 0.6, (1 - 56 / 65 + 1 + 1) / 3])
    with pytest.raises(probe_sql.InputError, match="2 numbers, and some 3"):
        evaluate(**vectors | {"far": "3, 4, 5"})


@pytest.mark.parametrize("dialect", ["snowflake", "redshift"])
def test_embeddings_are_refused_by_name_where_they_cannot_be_done(dialect):
    job = {
        "rankings": "log",
        "items": "items",
        "columns": {"embedding": "vector"},
        "dialect": dialect,
    }
    with pytest.raises(probe_sql.InputError, match=f"soft_mrr@3 on embeddings .* {dialect}"):
        probe_sql.compile(**job, metrics="soft_mrr@3")


@pytest.mark.parametrize(
    ("flags", "items", "words"),
    [
        ("-m soft_mrr", table("item_id age", "a,1"), "parent or embedding"),
        ("-m fresh_mrr", table("item_id age", "a,-1"), "not an age"),
        ("-m diversity", table("item_id category", "a,x a,y"), "more than one row"),
        ("-m diversity", table("item_id category", "A,x"), "--allow-unmatched"),
        ("-m coverage", table("item_id category", "A,x"), "--allow-unmatched"),
        ("-m novelty", table("item_id age", "a,1"), "--popularity"),
    ],
)
def test_items_that_will_not_do(run, flags, items, words):
    tables = {"lists": ranked(**{f"q{n}": "a" for n in range(20)}), "items": items}
    assert run(JOB + flags, **tables, truth=judged(**{f"q{n}": "a" for n in range(20)})).refuses(
        words
    )


@pytest.mark.parametrize(("order", "k"), [("rank", 4), ("score", 3), ("score", None)])
def test_metrics_of_what_is_shown_agree_with_plain_python(run, order, k):
    rng = random.Random(f"{order}{k}")
    lists, grades = random_lists(rng, order), random_grades(rng)
    counts = {item: rng.randint(0, 50) for item in ITEMS[2:]}
    category = {item: rng.choice(["x", "y", "z", None]) for item in [*ITEMS, 200]}
    parent = {item: item // 2 or None for item in category}

    def steps(low, high):
        return 0 if low == high else 1 + steps(parent[low], high) if parent.get(low) else 99

    expected = {}
    for model in "xy":
        tops = {}
        for query, judgments in grades.items():
            placed, last = positions(lists.get((model, query), []), judgments, order, [])
            tops[query] = {item: p for item, p in placed.items() if p <= (k or last)}
        filled = [top for top in tops.values() if top]
        kinds = [[category[item] for item in top if category[item]] for top in filled]
        credits = [
            [
                0.5**distance / position
                for item, position in top.items()
                for wanted in oracle.relevant_items(grades[query])
                if (distance := min(steps(item, wanted), steps(wanted, item))) <= 8
            ]
            for query, top in tops.items()
        ]
        whole = sum(counts.values()) + len(category)
        values = {
            "diversity": mean(
                mean(a != b for a, b in combinations(some, 2)) for some in kinds if some[1:]
            ),
            "coverage": len(set().union(*filled)) / len(category),
            "novelty": mean(
                mean(-log2((counts.get(i, 0) + 1) / whole) for i in top) for top in filled
            ),
            "avg_popularity": mean(mean(counts.get(item, 0) for item in top) for top in filled),
            "soft_mrr": mean(max(some, default=0) for some in credits),
        }
        expected |= {(model, f"{name}@{k}" if k else name): value for name, value in values.items()}
    outcome = run(
        JOB + "--popularity {counts} " + " ".join({f"-m {name}" for _, name in expected}),
        **as_tables(rng, lists, grades, order),
        items=[["item_id", "category", "parent"], *([i, category[i], parent[i]] for i in category)],
        counts=[["item_id", "popularity"], *counts.items()],
    )
    assert outcome.by("run", "metric") == pytest.approx(expected, abs=1e-9)
