"""Under --max-bad there is a total exactly where the job without --by and --every skips as much."""

import pytest

import probe_sql
from tests import backends
from tests.tables import ranked, table
from tests.test_totals import on

DAY = "2026-03-02"
LOG = "query_id item_id rank clicked device ts"
LISTS = table("query_id item_id rank clicked", "1,a,1,1 2,a,1,0")
SCORES = "head relation tail side candidate score device ts"


def log(row):
    return {"rankings": table(LOG, f"1,a,1,1,tv,{DAY} 2,a,1,0,tv,{DAY} {row}")}


def requests(row, lists=LISTS):
    rows = table("query_id device ts", f"1,tv,{DAY} 2,tv,{DAY} {row}")
    return {"rankings": lists, "requests": rows}


def ranks(row):
    return {"ranks": table("rank device ts", f"1,tv,{DAY} {row}")}


def scores(row):
    return {"scores": table(SCORES, f"a,r,x,tail,x,1,tv,{DAY} b,r,x,tail,x,1,tv,{DAY} {row}")}


@backends.QUICK
@pytest.mark.parametrize(
    ("tables", "has_total"),
    [
        (log(f"2,b,2,1,web,{DAY}"), False),
        (log("2,b,2,1,tv,soon"), False),
        (log("2,b,0,1,web,soon"), True),
        (log("2,b,0,1,tv,soon 2,c,99,1,tv,soon"), True),
        (requests(f"2,web,{DAY}"), False),
        (requests("2,tv,soon"), False),
        (requests("", [*LISTS, [2, "b", 0, 0]]), True),
        (ranks("2,tv,soon"), False),
        (ranks("0,tv,soon"), True),
        (scores(f"b,r,x,tail,y,2,web,{DAY}"), False),
        (scores("b,r,x,tail,y,2,tv,soon"), False),
        (scores(f"b,r,x,tail,x,2,web,{DAY}"), True),
    ],
)
def test_a_list_that_is_bad_in_any_case_leaves_the_total(backend, folder, tables, has_total):
    sources = {name: backend.load(name, rows) for name, rows in tables.items()}
    result = probe_sql.evaluate(
        **sources, **on(backend), metrics="mrr", max_bad=0.5, by="device", every="day"
    )
    assert sum(result.column("skipped")) == 1
    assert [total[4] for total in result.totals] == [1 if has_total else None]


@backends.QUICK
@pytest.mark.parametrize(
    ("row", "total"),
    [(f"2,b,2,1,web,{DAY}", None), ("2,b,2,1,tv,soon", None), ("2,b,0,1,tv,soon", 1)],
)
def test_so_it_is_for_the_lists_of_a_log_that_judges_other_orders(backend, folder, row, total):
    tables = {"logged": log(row)["rankings"], "rankings": ranked(**{"1": "a", "2": "a"})}
    tables["propensities"] = table("position propensity", "1,1 2,0.5")
    sources = {name: backend.load(name, rows) for name, rows in tables.items()}
    result = probe_sql.evaluate(
        **sources, **on(backend), metrics="mrr", max_bad=0.5, by="device", every="day"
    )
    assert (result.column("value"), result.totals[0][4]) == ([1], total)


def test_the_words_of_a_message_decide_nothing(folder):
    rows = [{"query_id": q, "item_id": "a", "rank": 1, "clicked": 1, "ts": DAY} for q in "12"]
    rows[1] |= {"query_id": 'has time "', "rank": 0}
    result = probe_sql.evaluate(rankings=rows, metrics="mrr", max_bad=0.5, every="day")
    assert (result.no_total, result.totals[0][3]) == ([], 1)


def test_it_costs_nothing_without_max_bad(folder):
    options = {"rankings": "fixtures/clicks.csv", "by": "device", "every": "week"}
    assert "unplaced" not in probe_sql.evaluate(**options).sql
    assert "unplaced" in probe_sql.evaluate(**options, max_bad=0.1).sql
