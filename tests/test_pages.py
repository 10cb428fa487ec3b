"""Positions that start again on each page: --page-size, and the refusal without it."""

import random
from statistics import fmean

import duckdb
import pytest

import probe_sql
from tests import backends, oracle
from tests.backends import QUICK
from tests.tables import judged, table

LOG = "request_id page position item_id clicked"
MRR = "--rankings {log} -m mrr "
OWN_IDS = "a,1,1,p1,0 a,1,2,p2,1 b,2,1,p3,1 b,2,2,p4,0"
FROM_ZERO = "a,0,1,p1,0 a,0,2,p2,1 b,1,1,p3,1 b,1,2,p4,0"
RUNNING_ON = "a,1,1,p1,0 a,1,2,p2,1 b,2,3,p3,1 b,2,4,p4,0"
ONE_ID = "a,1,1,p1,0 a,1,2,p2,0 a,2,1,p3,1 a,2,2,p4,0 b,1,1,p1,0 b,1,2,p2,1"
RIGHT = (1 / 2 + 1 / 3) / 2
# For the cases whose SQL the other tests take to the other engines.
ON_FILES = pytest.mark.parametrize("backend", backends.chosen("files"), indirect=True)


def test_positions_that_start_again_must_be_declared(run):
    log = table(LOG, OWN_IDS)
    assert run(MRR, log=log).refuses("--page-size", "-c page=")
    assert run(MRR + "--page-size 2", log=log).gives(RIGHT)


@ON_FILES
def test_pages_can_be_scored_by_themselves(run):
    assert run(MRR + "-c page=", log=table(LOG, OWN_IDS)).gives(0.75)


@pytest.mark.parametrize("name", ["page_no", "PageNumber", "page_index", "results_page"])
def test_the_usual_names_win_over_a_page_of_the_site(cli, name):
    rows = "".join(f"{row},search\n" for row in OWN_IDS.split())
    files = {"log.csv": f"request_id,{name},position,item_id,clicked,page\n{rows}"}
    assert cli("run --rankings log.csv", files).refuses("--page-size", name)
    assert cli("run --rankings log.csv -m mrr --page-size 2 --format csv").gives(RIGHT)


@ON_FILES
def test_the_option_needs_a_page(run):
    log = table(LOG.replace("page", "pg"), OWN_IDS)
    assert run(MRR + "--page-size 2", log=log).refuses("--page-size", "-c page=pg")
    assert run(MRR + "--page-size 2 -c page=pg", log=log).gives(RIGHT)
    assert run(MRR + "-c page=pg", log=log).refuses("--page-size")
    assert run("--ranks {log} --page-size 2", log=log).refuses("does not apply")


@QUICK
def test_pages_under_one_id(run):
    log = table(LOG, ONE_ID)
    assert run(MRR, log=log).refuses("two items at position 1", "--page-size")
    assert run(MRR + "--max-bad 0.5", log=log).refuses("--page-size")
    assert run(MRR + "--page-size 2", log=log).gives(RIGHT)
    assert run(MRR + "--page-size 2 -c item=", log=log).gives(RIGHT)
    assert run(MRR + "--where 'page = 1'", log=log).gives(1 / 4)
    assert run(MRR + "--page-size 2 --by page", log=log).refuses("-c query=request_id,page")
    assert run(MRR + "--page-size 2 --by page -c query=request_id,page", log=log).gives(
        1 / 4, 1 / 3
    )


@ON_FILES
def test_slices_and_filters_by_page(run):
    log = table(LOG, OWN_IDS)
    assert run(MRR + "--by page", log=log).refuses("--page-size")
    assert run(MRR + "--by page --page-size 2", log=log).gives(1 / 2, 1 / 3)
    assert run(MRR + "--where 'page = 1'", log=log).gives(1 / 2)
    assert run(MRR + "--where 'page = 2'", log=log).refuses("--page-size")
    assert run(MRR + "--where 'page = 2' --page-size 2", log=log).gives(1 / 3)


@ON_FILES
def test_pages_from_0_must_be_declared(run):
    log = table(LOG, FROM_ZERO)
    assert run(MRR, log=log).refuses("--page-size N --first-page 0")
    assert run(MRR + "--where 'page = 1'", log=log).refuses("--page-size N --first-page 0")
    assert run(MRR + "--page-size 2", log=log).refuses("--first-page 0")
    assert run(MRR + "--page-size 2 --max-bad 0.9", log=log).refuses("--first-page 0")
    assert run(MRR + "--page-size 2 --first-page 0", log=log).gives(RIGHT)


@ON_FILES
@pytest.mark.parametrize(
    "only_b", ["--since 2026-03-05", "--last 1", "--where \"request_id = 'b'\""]
)
def test_no_filter_changes_how_pages_are_counted(run, only_b):
    def log(rows):
        days = {"a": "2026-03-01", "b": "2026-03-05"}
        return table(LOG + " ts", " ".join(f"{row},{days[row[0]]}" for row in rows.split()))

    command = f"{MRR} --page-size 2 {only_b}"
    assert run(command, log=log(OWN_IDS)).gives(1 / 3)
    assert run(command, log=log(FROM_ZERO)).refuses("--first-page 0")
    assert run(command + " --first-page 0", log=log(FROM_ZERO)).gives(1 / 3)


@ON_FILES
def test_later_pages_alone_do_not_show_how_they_are_counted(run):
    log = table(LOG, "b,2,1,p3,1")
    assert run(MRR + "--page-size 2", log=log).refuses("lowest page is 2", "--first-page")
    assert run(MRR + "--page-size 2 --first-page 1", log=log).gives(1 / 3)


@ON_FILES
def test_positions_that_run_on_are_left_as_they_are(run):
    log = table(LOG, RUNNING_ON)
    assert run(MRR, log=log).gives(RIGHT)
    assert run(MRR + "--page-size 2", log=log).gives(RIGHT)
    assert run(MRR + "--page-size 3", log=log).refuses("leave the option out")
    assert run(MRR + "--page-size 10", log=log).refuses("leave the option out")
    assert run(MRR, log=table(LOG, RUNNING_ON.replace("b", "a"))).gives(1 / 2)


@ON_FILES
@pytest.mark.parametrize("row", ["a,1,3,p5,0", "b,2,3,p5,0", "c,3,3,p5,0"])
def test_a_position_beyond_the_page_is_refused(run, row):
    log = table(LOG, f"{OWN_IDS} {row}")
    assert run(MRR + "--page-size 2", log=log).refuses("position 3", "beyond --page-size 2")


@ON_FILES
def test_positions_from_0(run):
    log = table(LOG, "a,1,0,p1,0 a,1,1,p2,1 b,2,0,p3,1 b,2,1,p4,0")
    assert run(MRR + "--page-size 2", log=log).refuses("--first-rank 0")
    assert run(MRR + "--first-rank 0", log=log).refuses("--page-size")
    assert run(MRR + "--first-rank 0 --page-size 2", log=log).gives(RIGHT)


@ON_FILES
def test_pages_whose_first_slot_is_never_logged(run):
    log = table(LOG, "a,1,2,p1,0 a,1,3,p2,1 b,2,2,p3,1")
    assert run(MRR, log=log).refuses("--page-size")
    assert run(MRR + "--page-size 3", log=log).gives((1 / 3 + 1 / 5) / 2)


@QUICK
def test_renumbering_keeps_a_page_in_its_place(run):
    log = table(LOG, "a,1,1,ad,0 a,1,2,p2,0 a,2,1,p3,1 b,2,1,ad,0 b,2,2,p4,1")
    drop = MRR + "--drop-items \"item_id = 'ad'\" "
    assert run(drop + "--page-size 2", log=log).gives((1 / 3 + 1 / 4) / 2)
    assert run(drop + "--page-size 2 --renumber", log=log).gives((1 / 2 + 1 / 3) / 2)
    assert run(drop + "--where \"request_id = 'b'\"", log=log).refuses("--page-size")
    assert run(MRR + "--renumber", log=table(LOG, RUNNING_ON)).refuses("--page-size")
    assert run(MRR + "--renumber --page-size 2", log=table(LOG, RUNNING_ON)).gives(RIGHT)


@QUICK
def test_arrays_of_items(run):
    tables = {
        "log": [["request_id", "page", "items"], ["a", 1, '["p1", "p2"]'], ["b", 2, '["p3"]']],
        "clicks": judged(a="p2", b="p3"),
    }
    assert run(MRR + "--clicks {clicks}", **tables).refuses("--page-size")
    assert run(MRR + "--clicks {clicks} --page-size 2", **tables).gives(RIGHT)


@ON_FILES
def test_scores(run):
    header = LOG.replace("position", "score")
    log = table(header, "a,1,9,p1,0 a,1,8,p2,1 b,2,7,p3,1 b,2,6,p4,0")
    assert run(MRR, log=log).refuses("--page-size")
    assert run(MRR + "--page-size 2", log=log).gives(RIGHT)
    assert run(MRR + "--page-size 1", log=log).refuses("more items on page 1")
    assert run(MRR, log=table(header, "a,1,9,p1,0 a,1,8,p2,0 a,2,7,p3,1")).gives(1 / 3)


@QUICK
def test_a_run_with_no_pages_beside_a_log(run):
    outcome = run(
        "--rankings old={log} --rankings new={new} --relevance {truth} -m mrr --page-size 2",
        log=table(LOG, ONE_ID),
        new=table("query_id item_id score", "a,p1,4 a,p2,3 a,p4,2 a,p3,1"),
        truth=judged(a="p3"),
    )
    assert outcome.gives(1 / 3, 1 / 4)


@QUICK
@pytest.mark.parametrize(("a", "b"), [("home", "404"), ("/s?q=1", "/s?page=2")])
def test_other_pages_are_let_be(run, a, b):
    log = table(LOG, f"a,{a},1,p1,0 a,{a},2,p2,1 b,{b},1,p3,1")
    log[1:] = [[row[0], str(row[1]) if a else row[1], *row[2:]] for row in log[1:]]
    assert run(MRR, log=log).gives(0.75)
    assert run(MRR + "--page-size 2", log=log).refuses(f'page "{a}"' if a else "no page")


def test_an_object_named_page_is_let_be(cli):
    line = '{"request_id": 1, "page": {"url": "/"}, "position": 2, "item_id": 1, "clicked": 1}'
    assert cli("run --rankings log.jsonl -m mrr --format csv", {"log.jsonl": line}).gives(0.5)


def test_only_some_files_have_a_page(cli):
    files = {
        "log/part-0.jsonl": '{"qid": "a", "rank": 2, "item": "p", "click": 1}',
        "log/part-1.jsonl": '{"qid": "b", "rank": 1, "item": "p", "click": 1, "page": 1}',
    }
    assert cli("run --rankings log -m mrr --first-page 1 --format csv", files).gives(0.75)
    assert cli("run --rankings log --page-size 2").refuses("no column page")


@ON_FILES
@pytest.mark.parametrize(
    ("chunks", "value"),
    [
        ("q,7,1,a q,3,2,b r,4,1,a r,4,2,b", 0.5),
        ("q,1,1,a q,0,2,b r,0,1,a r,12,2,b", 0.5),
        ("q,7,1,b r,4,1,b", 1),
    ],
)
def test_a_documents_page_is_let_be(run, chunks, value):
    tables = {"log": table("query_id page rank doc_id", chunks), "truth": judged(q="b", r="b")}
    assert run(MRR + "--relevance {truth}", **tables).gives(value)
    assert run(MRR + "--relevance {truth} --renumber", **tables).gives(value)


@QUICK
def test_empty_cells(run):
    log = table(LOG, "a,,1,p1,0 a,,2,p2,1 b,2,1,p3,1 c,,,, d,0,,,")
    assert run(MRR, log=log).refuses("--page-size N,")
    assert run(MRR + "--page-size 2", log=log).refuses("COALESCE(page, 1)")
    assert run(MRR + "--page-size 2 -c 'page=COALESCE(page, 1)'", log=log).gives(RIGHT / 2)


@ON_FILES
def test_a_list_goes_on_to_its_next_page_across_a_bound(run):
    log = table(LOG + " ts", "a,1,1,p1,0,2026-03-01T23:00:00 a,2,1,p3,1,2026-03-02T01:00:00")
    assert run(MRR + "--page-size 2 --until 2026-03-02", log=log).gives(1 / 3)


PLAIN = table("request_id position item_id clicked", "a,1,p1,0 a,2,p2,1 b,1,p3,1 b,2,p4,0")


def asked(run, options, rows="a,1 b,2 b,2 c,1", log=PLAIN, name="page"):
    requests = table(f"request_id {name}", rows)
    return run(MRR + "--requests {requests} " + options, log=log, requests=requests)


def test_pages_that_only_the_requests_have(run):
    assert asked(run, "").refuses("--page-size")
    assert asked(run, "--page-size 2 --where 'page = 2'").gives(1 / 3)


@ON_FILES
def test_the_pages_of_requests_follow_the_same_rules(run):
    assert asked(run, "--page-size 2 --by page").gives(1 / 4, 1 / 3)
    assert asked(run, "--where 'page = 1'").gives(1 / 4)
    assert asked(run, "--where 'page = 1'", "a,0 b,1").refuses("--page-size N --first-page 0")
    assert asked(run, "--page-size 2 --where 'page = 1'", "a,0 b,1").refuses("--first-page 0")
    assert asked(run, "--page-size 2 --first-page 0", "a,0 b,1").gives(RIGHT)
    assert asked(run, "--page-size 2", "a,1 a,2 b,2").refuses("more than one page")
    assert asked(run, "--page-size 2", "a,1 b,").refuses("no page")
    assert asked(run, "", "a,home b,search").gives(0.75)
    assert asked(run, "", "a,1 b,1 c,2").gives(0.5)
    running_on = table("request_id position item_id clicked", "a,2,p2,1 b,3,p3,1")
    assert asked(run, "", "a,1 b,2", running_on).gives(RIGHT)
    assert asked(run, "--page-size 2", "a,1 b,2", running_on).gives(RIGHT)


@ON_FILES
def test_pages_in_both_tables(run):
    assert asked(run, "", "a,1 b,2", table(LOG, OWN_IDS)).refuses("--page-size")
    assert asked(run, "--page-size 2", "a,1 a,2 b,1", table(LOG, ONE_ID)).gives(RIGHT)
    of_site = table(LOG, "a,s,1,p1,0 a,s,2,p2,1 b,s,1,p3,1")
    assert asked(run, "--page-size 2", "a,1 b,2", of_site, "page_no").gives(RIGHT)


@pytest.mark.parametrize("order", ["position", "score"])
def test_random_pages_score_as_their_whole_lists(run, order):
    rng, rows, expected = random.Random(15), [], []
    clicks = slots = 0
    for request in range(25):
        shown = [
            (page, at, f"p{rng.randrange(40) if order == 'position' else item}", rng.randrange(3))
            for page in rng.sample(range(4), rng.randint(1, 3))
            for at, item in enumerate(range(page * 3, page * 3 + rng.randint(1, 3)), 1)
        ]
        rows += [
            [f"r{request}", page, at if order == "position" else -at, item, grade]
            for page, at, item, grade in shown
        ]
        places = oracle.positions_by_rank([(item, page * 3 + at) for page, at, item, _ in shown])
        grades = {item: grade for _, _, item, grade in sorted(shown, key=lambda row: row[3])}
        top = [item for item, at in places[0].items() if at <= 5]
        clicks, slots = (
            clicks + sum(grades[item] > 0 for item in top),
            slots + sum(page * 3 + at <= 5 for page, at, *_ in shown),
        )
        expected.append([oracle.list_metrics(*places, grades, k) for k in (5, None)])
    outcome = run(
        MRR + "-m ctr@5 -m ndcg@5 -m map -m precision --page-size 3 --first-page 0",
        log=[["request_id", "page", order, "item_id", "grade"], *rows],
    )
    wanted = [(1, "mrr"), (0, "ndcg"), (1, "map"), (1, "precision")]
    mrr, *others = (fmean(one[cut][name] for one in expected) for cut, name in wanted)
    assert outcome.gives(mrr, clicks / slots, *others)


@ON_FILES
def test_the_later_pages_of_a_stream_do_not_start_late(run):
    stream = MRR + "-c 'rankings.rows=page > 0' "
    assert run(stream + "--page-size 2", log=table(LOG, OWN_IDS)).gives(RIGHT)
    assert run(stream, log=table(LOG, RUNNING_ON)).gives(RIGHT)


def test_every_command_takes_the_option(cli):
    lines = [
        f"{row},2026-03-01,{arm}".replace(",", f"{arm},", 1)
        for row in OWN_IDS.split()
        for arm in "xy"
    ]
    files = {"log.csv": "\n".join([LOG.replace(" ", ",") + ",ts,run", *lines])}
    for command in ("compare", "monitor", "report", "gaps"):
        assert cli(f"{command} --rankings log.csv", files).refuses("--page-size")
    files["probe.toml"] = 'rankings = "log.csv"\npage_size = 2\nformat = "csv"'
    assert cli("compare -m mrr -c unit=request_id", files).gives(RIGHT)
    assert cli("monitor -m mrr").gives(RIGHT, RIGHT)
    assert cli("gaps -k 2").by("query", column="ranked_low") == {"bx": 1, "by": 1}
    assert f"{RIGHT:.4f}" in probe_sql.report(config="probe.toml", metrics="mrr").html


@pytest.mark.parametrize("checks", [True, False])
def test_compiled_sql(checks):
    log = f"SELECT * FROM (VALUES {', '.join(map(str, map(tuple, table(LOG, OWN_IDS)[1:])))})"
    log += " AS t(query_id, page, rank, item_id, grade)"
    sql = probe_sql.compile(rankings=log, metrics="mrr", page_size=2, checks=checks)
    assert duckdb.sql(sql).select("value").fetchall() == [pytest.approx((RIGHT,))]


def test_only_a_guess_that_a_filter_could_hide_costs_a_scan():
    def scans(**options):
        return probe_sql.compile(rankings="log", dialect="postgres", **options).count("FROM log")

    assert "page" not in probe_sql.compile(rankings="log", dialect="postgres", since="2026-03-01")
    assert scans(page_size=10) == scans(columns={"page": "p"}, since="2026-03-01") == 1
    assert scans(page_size=10, since="2026-03-01") == 2
    assert scans(page_size=10, since="2026-03-01", first_page=1) == 1


@QUICK
def test_an_empty_page_may_come_before_page_1(run):
    log = table(LOG, "a,,1,p1,0 a,,2,p2,1 b,1,1,p3,1 b,1,2,p4,0")
    advice = '--first-page 0 -c "page=COALESCE(page, 0)"'
    assert run(MRR, log=log).refuses(advice, "--first-page 1")
    assert run(MRR + f"--page-size 2 {advice}", log=log).gives(RIGHT)
    assert run(MRR + "--first-page 1", log=log).gives(3 / 4)
    assert run(MRR, log=table(LOG, "a,,1,p1,0 a,,2,p2,1 b,1,3,p3,1")).gives(RIGHT)
    assert run(MRR, log=table(LOG, "a,,,, b,1,1,p3,1")).gives(1 / 2)


@pytest.mark.parametrize("name", ["batch_page_id", "page_size", "per_page", "landing_page"])
def test_a_column_that_is_no_page_of_results_is_not_advised(cli, name):
    files = {"log.csv": f"request_id,position,item_id,clicked,{name}\na,1,p1,1,1\n"}
    assert cli("run --rankings log.csv --page-size 3", files).refuses("-c page=COLUMN")
