"""--within: which list an event goes to."""

import json
import re
from hashlib import md5
from operator import itemgetter

import duckdb
import pyarrow as pa
import pytest
from pytest import approx

import probe_sql
from tests.backends import QUICK, chosen
from tests.raw_logs import DAY, MARCH, day_of, random_log
from tests.tables import from_dicts, table
from tests.test_engines import fetch
from tests.test_estimates import nodes
from tests.test_requests import SEARCHES, SHOWN

RAW = "--requests {searches} --rankings {shown} --clicks {events} "
EVENTS = table(
    "user_id item_id ts",
    "u1,b,2026-03-01T10:25:00 u1,a,2026-03-01T10:26:00 u2,a,2026-03-01T11:45:00 "
    "u2,a,2026-03-01T10:59:00",
)
TABLES = {"searches": SEARCHES, "shown": SHOWN, "events": EVENTS}
OF_REQUEST = itemgetter("request_id")


def test_an_event_goes_to_its_users_latest_list_that_showed_the_item_in_time(run):
    outcome = run(RAW + "--within 30m -m mrr --per-query", **TABLES)
    assert outcome.by("query") == approx({"r1": 1, "r2": 1 / 3, "r3": 0, "r4": 0})
    assert "events that found no list within the window: 2" in outcome.err


def test_events_with_no_request_need_a_window(run):
    assert run(RAW + "-m mrr", **TABLES).refuses("events", "--within")


@QUICK
@pytest.mark.parametrize(
    ("events", "flags"),
    [
        (table("visitor item_id ts", "u1,b,2026-03-01T10:25:00"), ""),
        (table("request_id user_id item_id ts", "r1,u1,a,1772360700 ,u1,b,1772360700"), ""),
        (EVENTS, "-c requests.query=request_id -c rankings.query=request_id"),
    ],
)
def test_so_do_others_like_them(run, events, flags):
    assert run(RAW + flags, **TABLES | {"events": events}).refuses("--within")


def test_random_logs_agree_with_the_oracle(run):
    log = random_log(0, text_ids=True, some_name_their_request=True)
    outcome = run(RAW + "--within 30m -m mrr -m gain --per-query", **log.tables)
    scores = log.scores(1800)
    assert outcome.by("query", "metric") == approx(
        {(query, name): value for query in scores for name, value in scores[query].items()}
    )
    assert f"within the window: {len(log.credited(1800)[1])}\n" in outcome.err


@QUICK
@pytest.mark.parametrize(("seed", "window"), [(1, 900), (2, 1800), (3, DAY), (4, 2 * DAY)])
def test_a_filter_moves_no_event_to_another_list(run, seed, window):
    log = random_log(seed, text_ids=seed % 2, some_name_their_request=seed > 2)
    start, end = MARCH + DAY, MARCH + 2 * DAY
    filters = {
        "": lambda r: True,
        "--where \"device = 'tv'\"": lambda r: r["device"] == "tv",
        "--since 2026-03-02 --until 2026-03-03": lambda r: start <= r["ts"] < end,
        "--sample 0.5": lambda r: md5(f"0:{r['request_id']}".encode()).digest()[0] < 128,
    }
    for flags, keep in filters.items():
        outcome = run(RAW + f"--within {window}s -m mrr --per-query {flags}", **log.tables)
        assert outcome.by("query") == approx(log.means(window, lambda r: str(OF_REQUEST(r)), keep))


def with_their_requests(log):
    """The lists, with their requests' columns on every row."""
    return from_dicts(
        [
            request | {"item_id": item, "position": position}
            for request in log.requests
            for position, item in enumerate(log.lists.get(request["request_id"], []), 1)
        ]
    )


def test_an_event_that_names_a_kind_of_list_goes_to_no_other(run):
    log = random_log(9, text_ids=True, surfaces=True)
    outcome = run(RAW + "--within 1d -m gain --per-query -c list=surface", **log.tables)
    assert outcome.by("query") == approx(log.means(DAY, OF_REQUEST, metric="gain"))
    grades, lost = log.credited(DAY)
    assert f"within the window: {len(lost)}\n" in outcome.err
    repeated = len(log.events) - len(lost) - sum(map(len, grades.values()))
    assert f"keeps its highest grade: {repeated}\n" in outcome.err


@QUICK
@pytest.mark.parametrize("seed", [10, 11, 12])
def test_so_it_is_where_the_rankings_have_the_kind(run, seed):
    log = random_log(seed, text_ids=True, some_name_their_request=seed == 12, surfaces=True)
    tables = log.tables | {"shown": with_their_requests(log)}
    job = "--rankings {shown} --clicks {events} --within 2d -m gain --per-query -c list=surface"
    assert run(job, **tables).by("query") == approx(
        log.means(
            2 * DAY, lambda r: str(OF_REQUEST(r)), lambda r: OF_REQUEST(r) in log.lists, "gain"
        )
    )


def test_the_kind_must_be_on_both_sides(cli):
    files = {
        "shown.csv": "request_id,user_id,item_id,rank,ts\nr1,u1,a,1,1772360000\n",
        "events.csv": "user_id,item_id,ts,surface\nu1,a,1772360001,search\n",
    }
    job = "run --rankings shown.csv --clicks events.csv --within 1h -c list=surface"
    assert cli(job, files).refuses("shown.csv: no list column", "-c list=")


def test_a_purchase_counts_in_its_lists_period_also_after_until(run):
    log = random_log(5)
    tables = log.tables | {"shown": with_their_requests(log)}
    flags = "--within 2d -m gain -c run=arm --every day --until 2026-03-03"

    def expected(keep):
        return log.means(2 * DAY, lambda r: (r["arm"], day_of(r)), keep, "gain")

    assert run(RAW + flags, **tables).by("run", "period") == approx(
        expected(lambda r: r["ts"] < MARCH + 2 * DAY)
    )
    alone = run("--rankings {shown} --clicks {events} " + flags, **tables)
    assert alone.by("run", "period") == approx(
        expected(lambda r: r["ts"] < MARCH + 2 * DAY and OF_REQUEST(r) in log.lists)
    )


@QUICK
def test_a_user_who_is_the_query_is_the_unit_too(run):
    lists = table(
        "user_id item_id rank date", "u1,a,1,2026-03-01 u1,b,2,2026-03-01 u2,a,1,2026-03-01"
    )
    bought = table("user_id item_id date", "u1,b,2026-03-08 u1,a,2026-02-28 u2,a,2026-03-09")
    job = "--rankings {lists} --clicks {bought} -m mrr --within "
    assert run(job + "7d", lists=lists, bought=bought).gives(0.25)
    assert run(job + "1w -c query=user_id", lists=lists, bought=bought).gives(0.25)
    assert run(job + "30m", lists=lists, bought=bought).refuses("only dates", "whole days")


@QUICK
def test_an_events_text_is_not_its_query(run):
    events = table("user_id query item_id ts", "u1,tent,b,2026-03-01T10:05:00")
    assert run(RAW + "--within 1h -m mrr", **TABLES | {"events": events}).gives(0.125)


def test_an_event_with_only_a_date_is_refused_beside_lists_with_times(cli):
    files = {
        "shown.csv": "request_id,user_id,item_id,rank,ts\nr1,u1,a,1,2026-03-01 10:00:00\n",
        "events.csv": "user_id,item_id,date\nu1,a,2026-03-01\n",
    }
    job = "run --rankings shown.csv --clicks events.csv --within 7d -m mrr --format csv"
    assert cli(job, files).refuses("only a date", "rankings.time=CAST(COLUMN AS DATE)")
    assert cli(job + ' -c "rankings.time=CAST(ts AS DATE)"').gives(1)


@QUICK
def test_a_click_on_a_dropped_item_goes_to_no_earlier_list(run):
    shown = table(
        "request_id user_id ts item_id position is_ad",
        "r1,u1,1772360000,a,1,false r2,u1,1772360060,a,1,true r2,u1,1772360060,b,2,false",
    )
    events = table("user_id item_id ts", "u1,a,1772360100 u1,b,1772360200")
    job = (
        "--rankings {shown} --clicks {events} --within 30m --drop-items is_ad -m recall --per-query"
    )
    assert run(job, shown=shown, events=events).by("query") == {"r1": 0, "r2": 1}


@QUICK
@pytest.mark.parametrize(
    ("event", "words"),
    [
        ("U1,b,2026-03-01T10:25:00", ["no event is of an item", "-c unit="]),
        ("u1,b,2026-03-01T05:25:00", ["no event comes within 30m", "zones"]),
        ("u1,b,soon", ['unit u1 has time "soon"']),
        ("u1,,2026-03-01T10:25:00", ["unit u1 has no item", "rows=item_id IS NOT NULL"]),
        ("u1,b,", ["unit u1 has no time", "rows=ts IS NOT NULL"]),
        ("u1,b,2026-03-01T00:00:00", ["only a date"]),
    ],
)
def test_events_that_cannot_be_right_are_refused(run, event, words):
    events = table("user_id item_id ts", f"{event} " * 20)
    assert run(RAW + "--within 30m", **TABLES | {"events": events}).refuses(*words)


@pytest.mark.parametrize("window", ["30", "0m", "-5m", "3M", "1y", "4000d", "30m; DROP"])
def test_a_window_is_a_length_of_time(window):
    with pytest.raises(probe_sql.InputError, match="--within is a length of time"):
        probe_sql.compile(rankings="shown", clicks="events", dialect="trino", within=window)


def test_a_window_needs_events_units_and_times(cli):
    files = {"log.csv": "request_id,item_id,rank,clicked\nr1,a,1,1\n"}
    assert cli("run --rankings log.csv --within 30m", files).refuses("--clicks")
    assert cli("run --rankings log.csv --clicks log.csv --within 30m").refuses(
        "log.csv", "-c time="
    )


def test_a_history_takes_in_events_for_as_long_as_the_window(folder):
    days = [f"2026-03-{day:02} 12:00:00" for day in range(1, 8)]
    shown = [{"request_id": at, "user_id": at, "item_id": 1, "rank": 1, "ts": at} for at in days]
    bought = [{"user_id": at, "item_id": 1, "ts": days[-1]} for at in days]
    job = {"within": "7d", "metrics": "mrr", "into": "history.duckdb"}
    shown, bought, first = map(pa.Table.from_pylist, (shown, bought, [bought[0] | {"ts": days[0]}]))
    probe_sql.monitor(rankings=shown[:-1], clicks=first, **job)
    assert probe_sql.monitor(rankings=shown, clicks=bought, **job).column("value") == [1] * 7


@pytest.mark.parametrize("backend", chosen("duckdb", "postgres", "bigquery"), indirect=True)
@pytest.mark.parametrize("checks", [True, False])
def test_sql_that_is_compiled_without_seeing_the_tables(backend, folder, checks):
    log = random_log(8, text_ids=True)
    names = {name: backend.load(name, rows) for name, rows in log.tables.items()}
    sql = probe_sql.compile(
        requests=names["searches"],
        rankings=names["shown"],
        clicks=names["events"],
        dialect=backend.name,
        columns={"query": "request_id", "rank": "position", "time": "ts", "run": "arm"},
        within="1h",
        by="device",
        until="2026-03-04",
        metrics="mrr",
        checks=checks,
    )
    found = {(row["run"], row["device"]): row["value"] for row in fetch(backend, sql)}
    assert found == approx(
        log.means(3600, itemgetter("arm", "device"), lambda r: r["ts"] < MARCH + 3 * DAY)
    )


# One user, who is shown the same two items 2,000 times, and clicks as often.
BOT = """
DROP TABLE IF EXISTS bot_searches; DROP TABLE IF EXISTS bot_shown; DROP TABLE IF EXISTS bot_events;
CREATE TABLE bot_searches AS SELECT n AS request_id, 1 AS user_id, 1772360000 + n AS ts
FROM GENERATE_SERIES(1, 2000) AS t (n);
CREATE TABLE bot_shown AS SELECT request_id, n AS item_id, n AS rank
FROM bot_searches, GENERATE_SERIES(1, 2) AS t (n);
CREATE TABLE bot_events AS SELECT user_id, 2 AS item_id, ts FROM bot_searches;
ANALYZE
"""
OF_BOT = {
    "requests": "bot_searches",
    "rankings": "bot_shown",
    "clicks": "bot_events",
    "within": "7d",
}


def test_a_bots_events_are_not_paired_with_its_lists():
    connection, sizes = duckdb.connect(), []
    connection.execute(BOT)
    assert probe_sql.evaluate(connection=connection, **OF_BOT)["mrr"] == 0.5
    sql = probe_sql.compile(connection=connection, **OF_BOT)
    ((_, plan),) = connection.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}").fetchall()
    json.loads(plan, object_hook=lambda node: sizes.append(node.get("intermediate_rows", 0)))
    assert 4000 <= max(sizes) <= 8000


@pytest.mark.parametrize("backend", chosen("postgres"), indirect=True)
@pytest.mark.parametrize("filters", [{}, {"since": "2026-03-01", "where": "user_id = 1"}])
def test_nor_are_they_on_postgresql(backend, filters):
    backend.owner.execute(BOT)
    sql = probe_sql.compile(connection=backend.connection, **OF_BOT, **filters)
    ((plan,),) = backend.owner.execute(f"EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) {sql}")
    rows = [node["Actual Rows"] * node["Actual Loops"] for node in nodes(plan[0]["Plan"])]
    assert 4000 <= max(rows) <= 8000


@QUICK
@pytest.mark.parametrize("filler", ["0", "-1", "undefined"])
def test_an_id_that_stands_for_none_is_refused_and_its_advice_is_right(run, filler):
    rows = f"r1,u1,b,1772359300 {filler},u2,a,1772362900 {filler},u1,c,1772360500"
    tables = TABLES | {"events": table("request_id user_id item_id ts", rows)}
    refusal = run(RAW + "--within 30m -m gain", **tables)
    assert refusal.refuses("stand for none")
    advice = re.search(r'-c "[^"]+"', refusal.err)[0]
    assert run(RAW + f"--within 30m -m gain {advice}", **tables).gives(0.75)


def test_a_date_is_not_taken_for_the_time_beside_a_finer_one(cli):
    header = "request_id,user_id,date,created_at,item_id,rank\n"
    files = {
        "shown.csv": header + "r1,u1,2026-03-02,2026-03-02 10:00:00,a,1\n"
        "r2,u1,2026-03-02,2026-03-02 18:00:00,a,2\n",
        "bought.csv": "user_id,date,created_at,item_id\nu1,2026-03-02,2026-03-02 10:05:00,a\n",
    }
    job = "run --rankings shown.csv --clicks bought.csv --within 1d -m mrr --format csv"
    assert cli(job, files).refuses("both date and created_at")
    assert cli(job + " -c time=created_at").gives(0.5)


@QUICK
def test_a_time_with_no_event_can_be_scored(run):
    job = RAW + "--within 30m -m gain --since 2026-03-01T11:50 "
    tables = TABLES | {"shown": [*SHOWN, ["r4", "a", 1]]}
    assert run(job, **tables).refuses("no rows pass", "--allow-unmatched")
    assert run(job + "--allow-unmatched", **tables).gives(0, n=1)


def test_events_that_repeat_an_item_are_counted_in_a_note():
    shown = [{"request_id": 1, "user_id": 1, "item_id": 1, "rank": 1, "ts": 1772360000}]
    bought = [{"user_id": 1, "item_id": 1, "ts": 1772360000 + n, "grade": n} for n in (10, 15)]
    result = probe_sql.evaluate(rankings=shown, clicks=bought, within="1h", metrics="gain")
    assert result["gain"] == 15
    assert "which keeps its highest grade: 1" in "".join(result.notes)


def test_a_path_into_an_array_is_only_for_the_source_that_has_it(cli):
    files = {
        "r.jsonl": '{"request_id": 1, "results": ["a", "b"]}',
        "c.csv": "request_id,item_id\n1,b",
    }
    job = "run --rankings r.jsonl --clicks c.csv -c item=results[] -m mrr --format csv"
    assert cli(job, files).gives(0.5)
