"""--logged: what each run would have scored, had it been shown."""

import re
from math import prod

import duckdb
import pytest
from pytest import approx
from scipy import stats

import probe_sql
from tests.backends import QUICK, chosen
from tests.conftest import ROOT
from tests.logged_clicks import BIAS, as_log, as_runs, means, random_requests, score, weights
from tests.tables import from_dicts, ranked, table
from tests.test_engines import fetch

LOG = table(
    "request_id item_id position clicked",
    "r1,a,1,0 r1,b,2,1 r2,a,1,1 r2,b,2,0 r3,a,1,1 r3,b,2,1 r4,a,1,0 r4,b,2,0",
)
OLD, NEW = (ranked(**dict.fromkeys(["r1", "r2", "r3", "r4"], order)) for order in ("a b", "b a"))
HALF = table("position propensity", "1,1 2,0.5")
TABLES = {"log": LOG, "runs": NEW, "bias": HALF}
JOB = "--rankings {runs} --logged {log} --propensities {bias} "
METRICS = ["mrr", "mrr@3", "hit_rate", "hit_rate@2", "gain", "gain@4"]
ALL = "".join(f"-m {metric} " for metric in METRICS)


def test_what_a_new_order_would_have_scored_from_the_old_orders_clicks(run):
    job = "--rankings old={old} --rankings new={runs} --logged {log} --propensities {bias}"
    outcome = run(job + " -m mrr -m hit_rate@2 -m gain", **TABLES, old=OLD)
    assert outcome.gives(0.625, 0.75, 1, 1, 1, 1.25, n=4)


def random_tables(requests, *layout):
    return {"log": as_log(requests), "runs": as_runs(requests, *layout), "bias": BIAS}


def test_random_logs_agree_with_the_formulas(run):
    requests = random_requests(0)
    outcome = run(JOB + ALL + "--max-weight 4", **random_tables(requests, "search", "score"))
    assert outcome.by("run", "metric") == approx(means(requests, METRICS, cap=4))


@QUICK
@pytest.mark.parametrize("key", ["request_id", "search"])
@pytest.mark.parametrize("order", ["rank", "score"])
def test_the_runs_rank_requests_or_texts(run, key, order):
    requests = random_requests(key + order)
    outcome = run(JOB + ALL, **random_tables(requests, key, order))
    assert outcome.by("run", "metric") == approx(means(requests, METRICS))


@QUICK
def test_the_logged_order_has_the_plain_metrics(run):
    tables = {"log": as_log(random_requests(1)), "bias": [*BIAS, [6, 0.1]]}
    plain = run("--rankings {log} " + ALL, **tables).column("value")
    assert run(JOB.replace("{runs}", "{log}") + ALL, **tables).gives(*plain)


@QUICK
def test_filters_slices_and_weights_are_the_logs(run):
    requests = random_requests(2)
    flags = (
        "-m mrr --by device --every day --since 2026-03-02 --where 'user_id > 0' -c weight=user_id"
    )
    found = run(JOB + flags, **random_tables(requests, "search")).by("run", "period", "device")
    assert len(found) == 8
    for (name, day, device), value in found.items():
        some = [
            (one["facts"]["user_id"], score(one, name, "mrr"))
            for one in requests
            if (one["facts"]["device"], one["facts"]["request_id"] % 3)
            == (device, int(day[-1]) - 1)
        ]
        assert value == approx(sum(w * x for w, x in some) / sum(w for w, _ in some))


def test_intervals_and_tests_work_as_ever(run):
    requests = random_requests(3)
    new, old = ([score(one, name, "mrr") for one in requests] for name in ("new", "old"))
    outcome = run(JOB + "-m mrr --baseline old -c unit=", "compare", **random_tables(requests))
    test = stats.ttest_rel(new, old)
    low, high = test.confidence_interval()
    assert outcome.gives(sum(new) / len(new), low=low, high=high, p_value=test.pvalue)


@QUICK
def test_an_interval_is_over_the_logs_users(run):
    requests = random_requests(4, count=42)
    outcome = run(JOB + "-m gain --ci", **random_tables(requests))
    users = [sum(score(one, "new", "gain") for one in requests[n::7]) / 6 for n in range(7)]
    assert outcome.by("run", column="se")["new"] == approx(stats.sem(users))


@QUICK
def test_the_log_may_be_three_tables(run):
    requests = random_requests(5, count=7)
    events = [
        one["facts"] | {"item_id": i, "grade": g}
        for one in requests
        for i, g in one["grades"].items()
    ]
    tables = random_tables(requests, "search") | {
        "log": [[row[0], *row[-3:-1]] for row in as_log(requests)],
        "searches": from_dicts([one["facts"] for one in requests]),
        "events": [row[2:3] + row[3:4] + row[-2:] for row in from_dicts(events)],
    }
    outcome = run(JOB + ALL + "--requests {searches} --clicks {events} --within 1h", **tables)
    assert outcome.by("run", "metric") == approx(means(requests, METRICS))


@QUICK
def test_the_notes_say_how_far_to_trust_it(run):
    requests = random_requests(6)
    notes = run(JOB + "-m gain@3 --max-weight 2", **random_tables(requests)).err
    unshown = sum(item not in one["items"] for one in requests for item in one["new"][:3])
    w = [x for one in requests for x in weights(one, "new", cap=2)[:3] if x]
    size = round(sum(w) ** 2 / sum(x * x for x in w))
    assert f"new: the log did not show {unshown / 120:.1%} of its top" in notes
    assert f"effective sample size is {size} of {len(w)} clicks" in notes
    assert f"new: clicks at the cap of --max-weight: {w.count(2)}" in notes
    last = sum(one["items"][5] in set(one["new"][:3]) & set(one["grades"]) for one in requests)
    assert re.search(f"new: clicks moved up .* underrated: {last}\n", notes)


@QUICK
def test_the_requests_that_some_run_ranks_count_for_all(run):
    runs = {"runs": ranked(r1="b a", r2="b a", r9="a"), "other": ranked(r1="a b", r3="a b", r2="a")}
    alone = run(JOB + "-m gain", **TABLES | runs)
    assert alone.gives(1.25, n=2)
    assert "id or text, left out: 2" in alone.err and "that counts, left out: 1" in alone.err
    both = run(JOB + "--rankings {other} -m gain", **TABLES | runs)
    assert both.gives(2.5 / 3, 4 / 3, n=3) and "requests with no list: 1" in both.err


@QUICK
@pytest.mark.parametrize(
    ("tables", "flags", "words"),
    [
        ({}, "-m ndcg", ["ndcg has no unbiased estimate", "gain, hit_rate and mrr"]),
        ({"runs": ranked(q1="a")}, "", ["no list is for a request", "-c logged.query="]),
        ({"runs": ranked(r1="A B")}, "", ["never showed", "-c item="]),
        ({"other": ranked(r1="a")}, "--rankings {other}", ["no list for 3 requests"]),
        ({"runs": [*NEW, ["r1", "c", 1]]}, "", ["Error: runs", "two items at position 1"]),
        ({"log": [*LOG, ["r1", "c", 1, 0]]}, "", ["Error: log", "two items at position 1"]),
        ({"log": [row[:2] + row[3:] for row in LOG]}, "", ["Error: log", "no rank"]),
        ({"bias": [*HALF, [2, 0.4]]}, "", ["position 2 has more than one propensity"]),
        ({"bias": [*HALF, [3, -0.4]]}, "", ["position 3 has propensity"]),
        ({"bias": [HALF[0], HALF[2]]}, "", ["the first position has no propensity"]),
        ({"bias": [*HALF, [2.5, 1]]}, "", ["no whole number"]),
        ({}, "--relevance {log}", ["--relevance does not apply with --logged"]),
        ({}, "--queries relevant", ["would keep the requests that had a click"]),
        ({}, "--where 'position < 2'", ["would take items from the log", "mrr@3"]),
        ({}, "--where 'rank < 2'", ["--where reads the log", "no column rank"]),
        ({}, "--first-rank 0", ["counts from 1. Leave out --first-rank 0"]),
        ({}, "--first-rank 0 --renumber", ["counts from 1. Leave out --first-rank 0"]),
        ({}, "-c item=sku", ["has no column sku"]),
    ],
)
def test_what_is_refused(run, tables, flags, words):
    assert run(JOB + flags, **TABLES | tables).refuses(*words)


@QUICK
def test_a_log_and_runs_that_count_from_different_positions(run):
    def from_0(rows):
        return [rows[0], *([*row[:2], row[2] - 1, *row[3:]] for row in rows[1:])]

    job = JOB + "-m gain "
    both = {
        "log": from_0(LOG),
        "runs": from_0(NEW),
        "bias": table("position propensity", "0,1 1,0.5"),
    }
    assert run(job + "--first-rank 0", **both).gives(1.25)
    for name, flags in [("log", ""), ("runs", "--first-rank 0 ")]:
        tables = TABLES | {name: both[name]}
        refusal = run(job + "--first-rank 0", **tables)
        assert refusal.refuses("counts from 1")
        assert run(job + flags + re.search('-c "[^"]+"', refusal.err)[0], **tables).gives(1.25)


@QUICK
def test_a_role_is_mapped_for_the_log_the_runs_or_whichever_has_the_column(run):
    log = [["visit", "sku_id", "slot", "tapped"], *LOG[1:]]
    flags = "-m gain -c logged.query=visit -c item=sku_id -c rank=slot -c grade=tapped"
    assert run(JOB + flags, **TABLES | {"log": log}).gives(1.25)


def test_its_options_need_it(cli):
    job = "run --rankings fixtures/clicks.csv "
    assert cli(job + "--max-weight 3").refuses("--max-weight does nothing without --logged")
    assert cli("run --logged fixtures/clicks.csv").refuses("Give those as --rankings")


@pytest.mark.parametrize("backend", chosen("duckdb", "postgres"), indirect=True)
@pytest.mark.parametrize("checks", [True, False])
def test_sql_that_is_compiled_without_seeing_the_tables(backend, folder, checks):
    requests = random_requests(7)
    names = {
        name: backend.load(name, rows) for name, rows in random_tables(requests, "search").items()
    }
    columns = {"logged.query": "request_id", "logged.rank": "position", "grade": "clicked"}
    sql = probe_sql.compile(
        rankings=names["runs"],
        logged=names["log"],
        propensities=names["bias"],
        columns=columns | {"run": "run", "rankings.text": "search", "logged.text": "search"},
        dialect=backend.name,
        metrics="mrr",
        checks=checks,
    )
    found = {(row["run"], row["metric"]): row["value"] for row in fetch(backend, sql)}
    assert found == approx(means(requests, ["mrr"]))


@pytest.mark.parametrize("backend", chosen("postgres"), indirect=True)
def test_a_warehouse_takes_a_local_file_of_propensities(run, folder):
    (folder / "bias.csv").write_text("position,propensity,low\n1,1,\n2,0.5,0.4\n3,,\n")
    assert run(JOB.replace("{bias}", "bias.csv") + "-m gain", **TABLES).gives(1.25)


OFFLINE = {
    "rankings": {name: f"fixtures/offline/{name}.csv" for name in ("old", "new")},
    "logged": "fixtures/offline/log.csv",
}


def test_the_manuals_example_finds_the_truth_where_the_plain_metric_does_not(folder):
    chances, orders = {"a": 0.6, "b": 0.4, "c": 0.2, "d": 0.1}, {"old": "bcad", "new": "abcd"}
    clicked = duckdb.sql(
        f"SELECT LIST(item_id[2]) FROM '{OFFLINE['logged']}' WHERE clicked GROUP BY request_id"
    ).fetchall()
    manual, plain = (ROOT / "docs/offline.md").read_text(), {}
    for row in probe_sql.evaluate(**OFFLINE, metrics="mrr", ci=True).rows:
        order = orders[row["run"]]
        hits = [chances[item] / at for at, item in enumerate(order, 1)]
        truth = sum(
            hit / at * prod(1 - x for x in hits[: at - 1]) for at, hit in enumerate(hits, 1)
        )
        plain[row["run"]] = sum(1 / (1 + min(map(order.index, c))) for (c,) in clicked) / 3000
        assert row["low"] < truth < row["high"] and f"{truth:.3f} for the {row['run']}" in manual
    assert f"the old order wins, {plain['old']:.3f} to {plain['new']:.3f}" in manual


def test_the_output_of_bias_gives_what_its_absence_gives(cli):
    assert cli("bias --rankings fixtures/offline/log.csv -o bias.csv").status == 0
    given = probe_sql.evaluate(**OFFLINE, propensities="bias.csv").column("value")
    assert len(given) == 10 and given == approx(probe_sql.evaluate(**OFFLINE).column("value"))


def test_the_report_says_that_its_values_are_estimates(folder):
    report = probe_sql.report(**OFFLINE, by="search")
    assert report.answer.startswith("new leads old on mrr, 0.6420 against 0.4684")
    assert re.search('id="estimated".*effective sample size is 1,291', report.html, re.S)
    assert report.facts.slices and not report.facts.left_out


@QUICK
@pytest.mark.parametrize("order", ["rank", "score"])
def test_the_log_itself_is_a_baseline_for_a_run_of_texts(run, order):
    requests = random_requests(8)
    tables = random_tables(requests, "search", order)
    tables["runs"] = [row[1:] for row in tables["runs"] if row[0] != "old"]
    outcome = run("--rankings shown={log} " + JOB + "-m mrr", **tables)
    as_shown = [one | {"old": one["items"]} for one in requests]
    expected = means(as_shown, ["mrr"])
    assert outcome.gives(expected["old", "mrr"], expected["new", "mrr"], n=40)


def test_a_run_with_ids_of_its_own_goes_by_its_texts():
    log = [
        {
            "request_id": request,
            "query": "shoe",
            "item_id": item,
            "rank": at,
            "clicked": request == at - 1,
        }
        for request in (1, 2)
        for at, item in enumerate("ba", 1)
    ]
    topics = [
        {"query_id": 1, "query": "hat", "item_id": "x", "rank": 1},
        {"query_id": 2, "query": "shoe", "item_id": "a", "rank": 1},
    ]
    shouted = [{"query": "SHOE", "item_id": "a", "rank": 1}]
    job = {"logged": log, "metrics": "mrr"}
    assert probe_sql.evaluate(rankings=topics, propensities=[1, 0.5], **job)["mrr"] == 1
    lowered = {"columns": {"text": "LOWER(query)"}, "propensities": {1: 1, 2: 0.5}}
    assert probe_sql.evaluate(rankings=shouted, **lowered, **job)["mrr"] == 1
    with pytest.raises(probe_sql.InputError, match=r"request of logged.* rankings.text=query_id"):
        probe_sql.evaluate(rankings={"shoe": ["a"]}, propensities=[1, 0.5], **job)


def test_what_would_make_an_estimate_far_off_is_refused(folder):
    log = duckdb.sql(f"FROM '{OFFLINE['logged']}'").df()
    clicked = log[log.groupby("request_id").clicked.transform("max") > 0]
    tens = duckdb.sql(
        "SELECT search, 10 * rank AS rank, item_id FROM 'fixtures/offline/new.csv'"
    ).df()
    for options, words in [
        ({"logged": clicked}, "every one of its lists has a click"),
        ({"positions": 2}, "raise --positions"),
        ({"rankings": tens}, "add --renumber"),
    ]:
        with pytest.raises(probe_sql.InputError, match=words):
            probe_sql.evaluate(**OFFLINE | options, metrics="mrr")
    job = {"rankings": tens, "renumber": True, "propensities": probe_sql.bias(rankings=log)}
    assert probe_sql.evaluate(**OFFLINE | job, metrics="mrr")["mrr"] == approx(0.6420, abs=1e-4)


def test_a_metric_of_ones_own_may_have_an_estimate(cli):
    macro = """{% macro found(k=none) %}
      {{ return(probe_sql.define_metric('found', k, 'COUNT(h.position)', reweighted='SUM(h.ratio)')) }}
    {% endmacro %}"""
    job = "run --logged fixtures/offline/log.csv --rankings fixtures/offline/new.csv --format csv"
    found, gain = cli(job + " -m found -m gain", {"macros/found.sql": macro}).column("value")
    assert found == approx(gain)
