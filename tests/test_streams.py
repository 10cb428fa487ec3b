"""Several sources in one stream of events, paths into its nested columns, and the bulk format."""

import json

import pytest

import probe_sql
from fixtures.vendors import bulk, lines
from tests import backends
from tests.exports import flat

STREAM = [
    ["event", "query_id", "item_id", "rank"],
    ["shown", "q1", "a", 1],
    ["shown", "q1", "b", 2],
    ["shown", "q2", "a", 1],
    ["tap", "q1", "b", 1],
    ["hover", "q2", "a", None],
    *(["search", query, None, None] for query in ("q1", "q2", "q3", "q4")),
]
ROWS = "-c \"rankings.rows=event = 'shown'\" -c \"clicks.rows=event = 'tap'\" -m mrr"
NESTED = [
    {"query_id": query, "about": {"doc": {"id": item}, "at": at, "tap": tap, "on": device}}
    for query, device, item, at, tap in [
        ("q1", "tv", "a", 1, 0),
        ("q1", "tv", "b", 2, 1),
        ("q2", "app", "a", 1, 1),
    ]
]


@backends.QUICK
def test_a_source_that_is_not_given_is_rows_of_the_rankings(run):
    assert run(f"--rankings {{stream}} {ROWS}", stream=STREAM).gives(0.5 / 2, n=2)
    searches = "-c \"requests.rows=event = 'search'\""
    assert run(f"--rankings {{stream}} {ROWS} {searches}", stream=STREAM).gives(0.5 / 4, n=4)


def test_the_condition_is_in_the_scan_of_a_table_that_is_not_seen():
    columns = {"rankings.rows": "kind = 'shown'", "clicks.rows": "kind = 'tap'"}
    sql = probe_sql.compile(rankings="stream", columns=columns, dialect="snowflake")
    assert "FROM stream\n  WHERE (kind = 'shown')" in sql
    assert "FROM stream\n  WHERE (kind = 'tap')" in sql


@backends.QUICK
def test_rows_that_are_not_there_give_no_number(run):
    flags = f"--rankings {{stream}} {ROWS}"
    assert run(flags.replace("'tap'", "'click'"), stream=STREAM).refuses("event = 'click'")
    assert run(flags.replace("'shown'", "'seen'"), stream=STREAM).refuses("event = 'seen'")
    assert run(flags.replace("event = 'tap'", "kind = 1"), stream=STREAM).refuses("no column kind")


@backends.QUICK
def test_paths_into_json_text_tell_items_from_requests(run):
    flags = "--rankings {log} -c 'item=(about.doc.id)' -c rank=about.at -c grade=about.tap -m mrr"
    assert run(f"{flags} --by device=about.on", log=flat(NESTED)).gives(1, 1 / 2)
    assert run(f"{flags} --where \"about.on = 'tv'\"", log=flat(NESTED)).gives(1 / 2, n=1)
    assert run(f"{flags} --where \"about.doc.id = 'b'\"", log=flat(NESTED)).gives(1 / 4, n=2)


def test_a_table_in_a_subquery_is_no_column(cli):
    files = {"log.csv": "qid,item,rank,clicked,kept\nq1,a,1,1,x\nq2,a,1,0,x\n"}
    where = "qid IN (SELECT kept.id FROM (SELECT 'q1' AS id) AS kept)"
    assert cli(f'run --rankings log.csv --where "{where}" -m mrr --format csv', files).gives(1, n=1)


@backends.QUICK
def test_an_item_that_is_worked_out_from_an_arrays_objects(run):
    log = [["qid", "results"], ["q1", json.dumps([{"id": "A"}, {"id": "B"}])], ["q2", "[]"]]
    flags = "--rankings {log} --clicks {clicks} -c 'rankings.item=LOWER(results[].id)' -m mrr"
    assert run(flags, log=log, clicks=[["qid", "item"], ["q1", "b"]]).gives(1 / 4, n=2)


@pytest.mark.parametrize("more", [{}, {"index": "products"}])
def test_the_bulk_format_with_ids_of_two_types(cli, more):
    records = [
        {"qid": 1, "hit": {"id": id}, "rank": rank, "clicked": rank == 2, **more}
        for rank, id in enumerate(["007", 7], 1)
    ]
    files = {"log.ndjson": bulk(log=records)}
    command = "run --rankings log.ndjson -c item=hit.id -m mrr --format csv"
    assert cli(command, files).gives(1 / 2, n=1)
    files["log.ndjson"] += lines([{"delete": {"_index": "log", "_id": "1"}}])
    assert cli(command, files).refuses('"delete" actions')
