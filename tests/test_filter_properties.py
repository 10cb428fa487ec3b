"""Seeded random inputs, against what must hold of any filter and of any run that answers less."""

import random

import pytest

from tests.backends import QUICK
from tests.test_properties import as_tables, random_grades, random_lists

JOB = "--rankings {lists} --relevance {truth} -m mrr -m hit_rate@3 "
MORE = "-m ndcg@5 -m map -m bpref "
pytestmark = QUICK
ORDERS = pytest.mark.parametrize("order", ["rank", "score"])
NOON = 1772366400


def with_columns(rows, **columns):
    """Each new column is a function of the query."""
    at = rows[0].index("query_id")
    added = ([*row, *(of(row[at]) for of in columns.values())] for row in rows[1:])
    return [[*rows[0], *columns], *added]


def random_job(seed, order):
    """Some queries are skipped by one run, some by both, and some are not judged."""
    rng = random.Random(f"{seed}{order}")
    tables = as_tables(rng, random_lists(rng, order), random_grades(rng), order)
    described = {"shelf": lambda query: query % 3, "freq": lambda query: query % 5 + 1}
    tables = {name: with_columns(rows, **described) for name, rows in tables.items()}
    return rng, tables | {"lists": with_columns(tables["lists"], ts=lambda query: NOON + query)}


def results(outcome, *keys):
    return {
        (column, *key): value
        for column in ("value", "n")
        for key, value in outcome.by("run", "metric", *keys, column=column).items()
    }


@ORDERS
def test_a_filter_that_keeps_everything_changes_nothing(run, order):
    _, tables = random_job("all", order)
    expected = results(run(JOB + MORE, **tables))
    for flags in (
        f"--where '{order} > -9 AND item_id > 0'",
        "--where \"shelf >= 0 AND model <> 'z'\"",
        "--drop-items 'item_id < 0' --sample 0.999999",
    ):
        assert results(run(JOB + MORE + flags, **tables)) == pytest.approx(expected), flags


@ORDERS
def test_nor_does_it_to_a_log(run, order):
    rng, tables = random_job("log", order)
    log = with_columns(tables["lists"], clicked=lambda _: int(rng.random() < 0.3))
    job = "--rankings {log} -m mrr " + MORE
    everything = (
        f"--where '{order} > -9 AND clicked < 2 AND ts > 0' --drop-items 'item_id < 0' "
        "--since 2026-03-01 --until 2026-03-02 --last 99 --sample 0.999999"
    )
    expected = results(run(job, log=log))
    assert results(run(job + everything, log=log)) == pytest.approx(expected)


@ORDERS
@pytest.mark.parametrize("flags", ["-c weight=freq", "--queries served"])
def test_where_on_a_slice_is_that_row_of_by(run, order, flags):
    _, tables = random_job(flags, order)
    by = results(run(JOB + MORE + flags + " --by shelf", **tables), "shelf")
    for shelf in "012":
        where = results(run(JOB + MORE + flags + f" --where 'shelf = {shelf}'", **tables))
        assert where == pytest.approx({key[:-1]: by[key] for key in by if key[-1] == shelf})


@ORDERS
@pytest.mark.parametrize("flags", ["", "-c weight=freq"])
def test_a_run_gains_nothing_by_answering_less(run, order, flags):
    rng, tables = random_job(flags, order)
    full = results(run(JOB + flags, **tables))
    header, *rows = tables["lists"]
    skipped = {(model, query) for model in "xy" for query in rng.sample(range(25), 8)}
    relevant = {(query, item) for query, item, grade, *_ in tables["truth"][1:] if grade > 0}
    lost = set(rng.sample(sorted(relevant), len(relevant) // 2))
    without_lists = [header, *(row for row in rows if tuple(row[:2]) not in skipped)]
    without_items = [header, *(row for row in rows if tuple(row[1:3]) not in lost)]
    shallow = "--where 'rank < 5'" if order == "rank" else "--where 'score > 0'"
    for lists, more in ((without_lists, ""), (without_items, ""), (tables["lists"], shallow)):
        less = results(run(JOB + f"{flags} {more}", lists=lists, truth=tables["truth"]))
        assert less != full
        for key, value in full.items():
            assert less[key] == value if key[0] == "n" else less[key] <= value + 1e-12
