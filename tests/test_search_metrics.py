"""ctr, zero_results, gain and dcg: by hand, and against the oracle."""

import json
import random
from collections import defaultdict
from itertools import product
from math import log2

import duckdb
import pytest

import probe_sql
from tests import backends, oracle
from tests.tables import judged, ranked, table
from tests.test_engines import fetch
from tests.test_properties import ITEMS, positions, random_lists

LOG = table("request_id item_id position clicked", "r1,a,1,1 r2,a,1,0 r2,b,2,1 r3,a,1,0")
WITH_ADS = table(
    "request_id item_id position clicked is_ad",
    "r1,a,1,1,true r1,b,2,1,false r1,c,3,0,false r2,a,1,0,true",
)
EMPTY_LIST = ["r9", None, None, None, None]
on_files = pytest.mark.parametrize("backend", backends.chosen("files"), indirect=True)


def test_click_rate_and_value_for_each_search(run):
    outcome = run("--rankings {log} -m ctr -m ctr@1 -m gain -m dcg@10", log=LOG)
    assert outcome.gives(0.5, 1 / 3, 2 / 3, 0.5436432512, n=3)


@backends.QUICK
def test_ctr_counts_the_positions_that_hold_an_item(run):
    """There is a gap, a row logged twice, an item shown twice, and a click on one never shown."""
    lists = table("query_id item_id rank", "q,a,1 q,a,1 q,b,4 q,a,5 q,c,63 q,d,64 q,e,127")
    flags = "--rankings {lists} --clicks {clicks} -m ctr -m ctr@4 -m ctr@64"
    tables = {"lists": lists, "clicks": judged(q="a a d z")}
    assert run(flags, **tables).gives(2 / 6, 1 / 2, 2 / 5)
    assert run(flags + " --renumber", **tables).gives(2 / 5, 2 / 4, 2 / 5)


@backends.QUICK
def test_a_run_of_ranks_keeps_its_gaps_beside_a_run_of_scores(run):
    outcome = run(
        "--rankings x={x} --rankings y={y} --clicks {clicks} -c clicks.run= -m ctr@3 -m ctr",
        x=table("query_id item_id rank", "q,a,1 q,b,3 q,c,9"),
        y=table("query_id item_id score", "q,a,0.9 q,a,0.8 q,b,0.7 q,c,0.6 q,d,0.5"),
        clicks=judged(q="a"),
    )
    assert outcome.gives(1 / 2, 1 / 3, 1 / 3, 1 / 4)


@backends.QUICK
def test_a_list_that_a_filter_empties_has_no_results_and_no_ctr(run):
    flags, log = "--rankings {log} -m ctr -m zero_results -m gain ", [*WITH_ADS, EMPTY_LIST]
    assert run(flags + "--drop-items is_ad", log=log).gives(1 / 2, 2 / 3, 1 / 3, n=[1, 3, 3])
    assert run(flags + "--where position<3", log=log).gives(2 / 3, 1 / 3, 2 / 3, n=[2, 3, 3])


@backends.QUICK
def test_zero_results_counts_the_judged_queries_that_a_run_lacks(run):
    flags = "--rankings {lists} --relevance {truth} -m zero_results -m ctr"
    lists = ranked(q1="a b", q2="c", q9="a")
    assert run(flags, lists=lists, truth=judged(q1="a", q2="a", q3="a")).gives(
        1 / 3, 1 / 3, n=[3, 2]
    )
    assert run(flags, lists=lists, truth=judged(q1="a", q2="a")).gives(0, 1 / 3)


@backends.QUICK
def test_arrays_can_show_an_empty_list_and_so_may_have_none(run):
    flags, clicks = "--rankings {lists} --clicks {clicks} -m zero_results -m ctr", judged(q1="b")
    lists = [["query_id", "items"], ["q1", json.dumps(["a", "b"])], ["q2", '["c"]']]
    assert run(flags, lists=lists, clicks=clicks).gives(0, 1 / 3)
    lists += [["q3", "[]"], ["q4", None]]
    assert run(flags, lists=lists, clicks=clicks).gives(1 / 2, 1 / 3, n=[4, 2])


@pytest.mark.parametrize("options", [{}, {"renumber": True}])
@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_the_padding_of_an_array_is_no_item(folder, options, kind):
    (folder / "lists.jsonl").write_text(
        '{"query_id": 1, "items": [1, 2, -1]}\n{"query_id": 2, "items": [-1, -1, -1]}\n'
    )
    (folder / "clicks.jsonl").write_text('{"query_id": 1, "items": [2, -1]}\n')
    for name in ("lists", "clicks"):
        duckdb.sql(f"COPY (FROM '{name}.jsonl') TO '{name}.parquet'")
    job = {"metrics": ["ctr", "zero_results"], **options}
    result = probe_sql.evaluate(rankings=f"lists.{kind}", clicks=f"clicks.{kind}", **job)
    assert result.column("value") == [1 / 2, 1 / 2]
    as_text = probe_sql.evaluate(rankings=[["a", "-1"], ["-1"]], clicks=[["-1"], []], **job)
    assert as_text.column("value") == [1 / 3, 0]


def test_zero_results_is_refused_on_a_plain_log_of_impressions(run):
    outcome = run(
        "--rankings {log} --clicks {clicks} -m zero_results", log=LOG, clicks=judged(r1="a", r7="a")
    )
    assert outcome.refuses("zero_results", "--requests")


@on_files
@pytest.mark.parametrize(
    "flags",
    [
        "--rankings {ads} --drop-items is_ad",
        "--rankings {ads} --clicks {truth} --where position>1",
        "--rankings {log}",
        "--rankings {log} --relevance {truth} --queries common",
        "--rankings {log} --relevance {truth} --queries served",
        "--rankings {shops} --relevance {truth} --where shop=1",
        "--rankings x={empty} --rankings y={log}",
        "--rankings {bad} --max-bad 0.5",
    ],
)
def test_nothing_else_passes_for_an_empty_search(run, flags):
    outcome = run(
        flags + " -m zero_results",
        log=LOG,
        ads=WITH_ADS,
        empty=[*WITH_ADS, EMPTY_LIST],
        bad=[*LOG, ["r9", None, 1, 0]],
        shops=table("request_id item_id position shop", "r1,a,1,1 r2,a,1,2"),
        truth=judged(r1="b", r7="a"),
    )
    assert outcome.refuses("zero_results", "--requests")


@backends.QUICK
def test_zero_results_alone_needs_no_clicks(run):
    tables = {"lists": ranked(q1="a b", q2="a"), "searches": table("query_id", "q1 q2 q3 q3 q4 q5")}
    flags = "--requests {searches} --rankings {lists} -m zero_results"
    assert run(flags, **tables).gives(3 / 5, n=5)
    assert run(flags + " -m ctr", **tables).refuses("-c grade=")
    assert run(flags + " --queries listed", **tables).refuses("leave out --queries listed")


@backends.QUICK
def test_a_log_that_lacks_no_search_may_be_its_own_requests(run):
    assert run("--rankings {log} --requests {log} -m zero_results -m ctr", log=LOG).gives(
        0, 0.5, n=3
    )


@on_files
def test_one_empty_list_shows_that_the_log_has_those_of_every_run_and_slice(run):
    log = table(
        "model request_id item_id position clicked shop", "x,1,a,1,1,p x,2,,,,q y,3,a,1,0,p"
    )
    assert run("--rankings {log} -m zero_results --by shop", log=log).gives(0, 1, 0)


@backends.QUICK
def test_gain_sums_the_grades_above_0_whatever_the_lowest_relevant_one(run):
    log = table(
        "request_id item_id position revenue",
        "r1,a,1,19.5 r1,b,2,-30.0 r1,c,3,5.0 r1,c,3,5.0 r2,a,1,",
    )
    flags = "--rankings {log} -m gain -m gain@2 -m ctr -c grade="
    assert run(flags + "revenue --min-grade 10", log=log).gives(24.5 / 2, 19.5 / 2, 1 / 4)
    assert run(flags + "-revenue", log=log).gives(15, 15, 1 / 4)


@backends.QUICK
def test_dcg_is_scikit_learns(run):
    """What its dcg_score gives for these grades and scores."""
    log = table(
        "query_id item_id score grade", "q,a,0.1,10 q,b,0.2,0 q,c,0.3,0 q,d,4.0,1 q,e,70.0,5"
    )
    outcome = run("--rankings {log} -m dcg -m dcg@2", log=log)
    assert outcome.gives(9.499457825916874, 5.630929753571458)


@on_files
def test_dcg_refuses_a_grade_whose_power_would_overflow_an_interval(run):
    flags = "--rankings {lists} --relevance {truth} -m dcg(gain=exp) --ci"
    lists = ranked(q="a", r="a")
    outcome = run(flags, lists=lists, truth=judged(q="a:100", r="a:0"))
    assert outcome.column("se") == pytest.approx([2.0**99])
    assert run(flags, lists=lists, truth=judged(q="a:101", r="a:0")).refuses("up to 100")


@backends.QUICK
def test_on_ranks_a_prediction_has_one_grade_of_1(run):
    outcome = run("--ranks {ranks} -m gain@2 -m dcg", ranks=table("query_id rank", "a,1 b,3 c,"))
    assert outcome.gives(1 / 3, (1 + 1 / log2(4)) / 3)


@pytest.mark.parametrize("metric", ["ctr", "ctr@3", "zero_results"])
def test_what_needs_whole_lists_is_refused_by_name(cli, metric):
    files = {"scores.csv": "head,relation,tail,side,candidate,score\na,r,b,tail,b,1\n"}
    for source in ("--ranks fixtures/ranks.csv", "--scores scores.csv"):
        assert cli(f"run {source} -m {metric}", files).refuses(metric, "--rankings")
    flags = "--rankings fixtures/clicks.csv --popularity counts.csv --by popularity"
    outcome = cli(f"run {flags} -m {metric}", {"counts.csv": "item_id,count\na,1\n"})
    assert outcome.refuses(metric, "--by popularity")


@pytest.mark.parametrize(
    "backend", backends.chosen("duckdb", "postgres", "clickhouse"), indirect=True
)
def test_without_the_checks_the_values_are_the_same(backend):
    log = backend.load("log", [*LOG, LOG[1], EMPTY_LIST[:4]])
    columns = {"query": "request_id", "rank": "position", "grade": "clicked"}
    job = {"dialect": backend.name, "columns": columns, "checks": False}
    sql = probe_sql.compile(rankings=log, metrics=["ctr", "ctr@1", "zero_results"], **job)
    assert "assumes that the searches with no results are in the input" in sql
    assert [row["value"] for row in fetch(backend, sql)] == pytest.approx([1 / 2, 1 / 3, 1 / 4])


def test_your_own_metric_can_be_per_item_shown(cli):
    macro = """{% macro yield_of(k=none) %}{{ return(probe_sql.define_metric(
        'yield_of', k, 'SUM(CASE WHEN h.position > 0 THEN h.grade END)', probe_sql.items_shown()
    )) }}{% endmacro %}"""
    log = "request_id,item_id,position,grade\nr1,a,1,6\nr1,b,2,0\nr1,c,3,9\nr2,a,1,\n"
    files = {"macros/yield_of.sql": macro, "log.csv": log}
    assert cli("run --rankings log.csv -m yield_of@2 -m yield_of --format csv", files).gives(
        2, 15 / 4
    )


def random_log(rng, order):
    """Lists with gaps, ties and repeats, of which some are empty; and the grades of their items."""
    lists = random_lists(rng, order) | {key: [] for key in product("xy", range(25, 29))}
    grades = {
        key: {item: rng.choice([-1, 0, 0, 1, 2.5]) for item in rng.sample(ITEMS, 8)}
        for key in lists
    }
    return lists, grades


def check_against_the_oracle(run, variant, truth, has_requests=False):
    rng = random.Random(variant + truth)
    order, *flags = variant.split()
    lists, grades = random_log(rng, order)
    dropped, min_grade = set(rng.sample(ITEMS, 4)), rng.choice([None, 2])
    parts = defaultdict(list)
    for (model, query), logged in lists.items():
        rows = [row for row in logged if row[0] not in dropped]
        judgments, weight = grades[model, query], 1 + query % 4
        placed, last = positions(rows, judgments, order, flags)
        filled = [rank for _, rank in rows] if variant == "rank" else placed.values()
        found = {"zero_results": (not rows, 1)}
        for k in (3, 40, 1000):
            values = oracle.list_metrics(placed, last, judgments, k)
            found[f"ctr@{k}"] = oracle.clicks_and_impressions(
                placed, filled, judgments, k, min_grade
            )
            found |= {f"{name}@{k}": (values[name], 1) for name in ("gain", "dcg")}
        for name, (above, below) in found.items():
            parts[model, str(query % 2), name].append((weight * above, weight * below))

    header = ["model", "request_id", "shelf", "worth", "item_id", order, "is_ad", "grade"]
    log = [
        [*key, key[1] % 2, 1 + key[1] % 4, item, place, item in dropped, grades[key].get(item)]
        for key, rows in lists.items()
        for item, place in rows or [(None, None)] * (not has_requests)
    ]
    tables = {"log": [row if truth == "inline" else row[:-1] for row in [header, *log]]}
    if has_requests:
        searches = ([*key, key[1] % 2, 1 + key[1] % 4] for key in lists)
        tables["searches"] = [header[:4], *searches]
        flags.append("--requests {searches}")
    if truth == "clicks":
        clicks = ([*key, *pair] for key, some in grades.items() for pair in some.items())
        tables["clicks"] = [["model", "request_id", "item_id", "grade"], *clicks]
        flags.append("--clicks {clicks}")
    flags += [f"-m {name}" for name in found] + [f"--min-grade {min_grade}"] * bool(min_grade)
    flags.append("--rankings {log} --drop-items is_ad --by shelf -c weight=worth")
    outcome = run(" ".join(flags), **tables)
    sums = {key: [sum(part) for part in zip(*some, strict=True)] for key, some in parts.items()}
    expected = {key: above / below for key, (above, below) in sums.items()}
    assert outcome.by("run", "shelf", "metric") == pytest.approx(expected, abs=1e-9)
    counted = {key: sum(below > 0 for _, below in some) for key, some in parts.items()}
    assert outcome.by("run", "shelf", "metric", column="n") == counted


def test_they_agree_with_the_oracle(run):
    check_against_the_oracle(run, "rank", "inline")


@pytest.mark.parametrize(
    "backend",
    backends.chosen(
        "files", "duckdb", "postgres", "clickhouse", "bigquery", "snowflake", "redshift"
    ),
    indirect=True,
)
@pytest.mark.parametrize(("variant", "truth"), [("rank", "inline"), ("score", "clicks")])
def test_they_agree_with_the_oracle_when_only_requests_show_the_empty_lists(run, variant, truth):
    check_against_the_oracle(run, variant, truth, has_requests=True)


@backends.QUICK
@pytest.mark.parametrize(
    ("variant", "truth"),
    [("rank", "clicks"), ("rank --renumber", "inline"), ("score --ties optimistic", "inline")],
)
def test_they_agree_with_the_oracle_in_the_other_orders(run, variant, truth):
    check_against_the_oracle(run, variant, truth)
