"""Clicks on one order do not judge another."""

import pytest

from tests import backends
from tests.tables import judged, ranked, table

OLD = ranked(r1="a b", r2="a b", r3="a b", r4="a b")
NEW = ranked(r1="b a", r2="b a", r3="b a", r4="b a")
ORDERS = {"old": OLD, "new": NEW, "clicks": judged(r1="b", r2="a", r3="a")}
SOURCES = "--rankings old={old} --rankings new={new} -m mrr"
AT = "2026-03-01T10:00:00"
# Each arm numbers its requests from 1, and has users of its own. Their MRRs are 1/2 and 1/4.
ARMS = table(
    "bucket request_id user_id ts item_id rank",
    " ".join(
        f"{arm},{number},{arm}{number},{AT},{item},{rank}"
        for arm in "AB"
        for number in (1, 2)
        for rank, item in enumerate("xy", 1)
    ),
)
EVENTS = table("user_id item_id ts", f"A1,x,{AT} B2,y,{AT}")
only_duckdb = pytest.mark.parametrize("backend", ["duckdb"], indirect=True)


def arms(**requests):
    rows = (f"{arm},{number},x,1" for arm, numbers in requests.items() for number in numbers)
    return table("run query_id item_id rank", " ".join(rows))


def test_runs_that_share_their_queries_are_refused(run):
    outcome = run(f"{SOURCES} --clicks {{clicks}}", "compare", **ORDERS)
    assert outcome.refuses("4 of the 4 queries", "--logged", "--relevance", "-c clicks.run=COLUMN")


@backends.QUICK
def test_the_clicks_may_be_held_out_or_said_to_be_for_all_runs(run):
    assert run(f"{SOURCES} --relevance {{clicks}}", **ORDERS).gives(2.5 / 3, 2 / 3)
    assert run(f"{SOURCES} --clicks {{clicks}} -c clicks.run=", **ORDERS).gives(2.5 / 4, 2 / 4)


@only_duckdb
def test_or_be_weighed_by_where_the_log_showed_them(run):
    """In the new order one click is twice as likely to be seen, and two are half as likely."""
    flags = f"{SOURCES} --clicks {{clicks}} --logged {{old}} --propensities {{bias}}"
    outcome = run(flags, **ORDERS, bias=table("position propensity", "1,1 2,0.5"))
    assert outcome.gives(2.5 / 4, (2 + 2 * 0.5 / 2) / 4)


@only_duckdb
@pytest.mark.parametrize(
    "call",
    [
        "run --by user_id",
        "run --per-query",
        "run --queries judged",
        "run --queries common --allow-unmatched --max-bad 0.5",
        "run -m probe --candidates 9",
        "compare --per-query",
        "monitor",
        "gaps",
    ],
)
def test_every_command_refuses_them(run, call):
    command, _, flags = call.partition(" ")
    flags += " --rankings {arms} -c run=bucket --clicks {clicks}"
    clicks = table("request_id item_id", "1,x")
    assert run(flags, command, arms=ARMS, clicks=clicks).refuses("2 of the 2 queries of run")


def test_so_do_a_report_and_a_sql_file(cli):
    lists = "query_id,item_id,rank\nq,a,1\n"
    files = {"x.csv": lists, "y.csv": lists, "c.csv": "query_id,item_id\nq,a\n"}
    files["f.sql"] = "SELECT value FROM ({{ probe_sql.evaluate() }})"
    for command in ("report", "run f.sql"):
        job = f"{command} --rankings x.csv --rankings y.csv --clicks c.csv -m mrr"
        assert cli(job, files).refuses("--logged")
        assert cli(f"{job} -c run=").refuses("--logged")
        assert cli(f"{job} -c clicks.run=").status == 0


@backends.QUICK
def test_it_takes_over_half_of_one_runs_queries(run):
    flags, clicks = "--rankings {log} --clicks {clicks} -m mrr", table("query_id item_id", "1,x")
    assert run(flags, log=arms(A="1234", B="3456"), clicks=clicks).gives(1 / 4, 0)
    outcome = run(flags, log=arms(A="123456", B="567"), clicks=clicks)
    assert outcome.refuses("2 of the 3 queries of run B")


@only_duckdb
def test_seeds_are_one_run_and_some_metrics_read_no_clicks(run):
    tables = {"log": arms(A="12", B="12"), "clicks": table("query_id item_id", "1,x")}
    flags = "--rankings {log} --clicks {clicks} "
    assert run(flags + "-m mrr -c run= --seed-column run", **tables).gives(0.5, seeds=2)
    assert run(flags + "-m coverage --candidates 4", **tables).gives(0.25, 0.25)


@backends.QUICK
@pytest.mark.parametrize("requests", ["", "--requests {arms}"])
def test_arms_that_number_their_requests_alike_are_told_what_to_do(run, requests):
    flags = f"--rankings {{arms}} -c rankings.run=bucket --clicks {{clicks}} -m mrr {requests}"
    flags += " -c requests.run=bucket" if requests else ""
    tables = {"arms": ARMS, "clicks": table("bucket request_id item_id", "A,1,x B,2,y")}
    assert run(flags, **tables).refuses("-c clicks.run=COLUMN", "-c query=bucket,request_id")
    for advice in ("-c clicks.run=bucket", "-c query=bucket,request_id"):
        assert run(f"{flags} {advice}", **tables).gives(1 / 2, 1 / 4)


@backends.QUICK
@pytest.mark.parametrize(
    ("flags", "events", "advice"),
    [
        ("--rankings {arms} -c run=bucket", EVENTS, "bucket"),
        ("--rankings {arms} -c run=bucket --requests {arms}", EVENTS, "bucket"),
        ("--rankings A={a} --rankings B={b}", EVENTS, "user_id"),
        (
            "--rankings {arms} -c run=bucket",
            table("request_id user_id item_id ts", f"1,A1,x,{AT} ,B2,y,{AT}"),
            "user_id",
        ),
    ],
)
def test_so_they_are_where_events_are_credited(run, flags, events, advice):
    flags += " --clicks {events} --within 5m -m mrr"
    tables = {"arms": ARMS, "a": ARMS[:5], "b": ARMS[:1] + ARMS[5:], "events": events}
    outcome = run(flags, **tables)
    assert outcome.refuses("--logged", f"-c query={advice},request_id")
    assert "clicks.run" not in outcome.err
    assert run(f"{flags} -c query={advice},request_id", **tables).gives(1 / 2, 1 / 4)


@backends.QUICK
def test_requests_with_no_list_do_not_hide_it(run):
    requests = table("query_id", " ".join(f"r{number}" for number in range(1, 12)))
    outcome = run(f"{SOURCES} --clicks {{clicks}} --requests {{asked}}", **ORDERS, asked=requests)
    assert outcome.refuses("4 of the 4 queries")


def test_a_history_goes_on_with_the_option_that_lifts_the_refusal(cli):
    job = "monitor --rankings log.csv --clicks c.csv -m mrr --into h.duckdb --format csv"
    log = f"run,query_id,item_id,rank,ts\nA,q,a,1,{AT}\nB,{{}},a,1,{AT}\n"
    assert cli(job, {"log.csv": log.format("p"), "c.csv": "query_id,item_id\nq,a\n"}).gives(1, 0)
    assert cli(job, {"log.csv": log.format("q")}).refuses("--logged")
    assert cli(f"{job} -c clicks.run=").gives(1, 1)
    # Where the clicks have a run of their own, the option would change the values.
    job = job.replace("h.duckdb", "named.duckdb")
    assert cli(job, {"c.csv": "run,query_id,item_id\nA,q,a\n"}).gives(1, 0)
    assert cli(f"{job} -c clicks.run=").refuses("Use the same settings")


@backends.QUICK
def test_a_querys_seeds_and_buckets_are_not_other_runs(run):
    def log(query_of_b):
        rows = (f"{of},{seed},x,1" for of in ("A,1", f"B,{query_of_b}") for seed in (1, 2))
        return table("run query_id seed item_id rank", " ".join(rows))

    tables = {"clicks": judged(**{"1": "x y"}), "counts": table("item_id count", "x,1 y,9")}
    job = "--rankings {log} --clicks {clicks} -m mrr "
    assert run(job + "--seed-column seed", log=log(2), **tables).gives(1, 0)
    assert run(job + "--seed-column seed", log=log(1), **tables).refuses("--logged")
    job += "--popularity {counts} --by popularity"
    assert run(job, log=log(2), **tables).column("value")[:2] == [1, 0]
    assert run(job, log=log(1), **tables).refuses("1 of the 1 queries")


def clicks_on(**requests):
    rows = (f"{arm},{number},x" for arm, numbers in requests.items() for number in numbers)
    return table("run query_id item_id", " ".join(rows))


def test_a_run_that_no_click_names_was_not_shown(run):
    tables = {"log": arms(old="12", new="12"), "clicks": clicks_on(old="12")}
    outcome = run("--rankings {log} --clicks {clicks} -m mrr", "compare", **tables)
    assert outcome.refuses("2 of the 2 queries of run new", "--logged", "--allow-unmatched")


@backends.QUICK
def test_so_too_with_a_file_for_each_run(run):
    tables = ORDERS | {"clicks": table("shown query_id item_id", "old,r1,a")}
    outcome = run(f"{SOURCES} --clicks {{clicks}} -c clicks.run=shown", **tables)
    assert outcome.refuses("4 of the 4 queries", "--logged")


@only_duckdb
@pytest.mark.parametrize(
    ("new", "clicked", "flags", "values"),
    [
        ("12345678", {"old": "12345"}, "", None),
        ("12345678", {"old": "12345"}, "--allow-unmatched", (0, 5 / 8)),
        ("12345678", {"old": "1234"}, "", (0, 4 / 8)),  # may be chance
        ("12345678", {"old": "123456", "new": "7"}, "", (1 / 8, 6 / 8)),  # interleaved
        ("12345abcde", {"old": "12345"}, "", (0, 5 / 8)),  # an arm with requests of its own
    ],
)
def test_a_run_may_simply_have_no_click(run, new, clicked, flags, values):
    tables = {"log": arms(old="12345678", new=new), "clicks": clicks_on(**clicked)}
    outcome = run("--rankings {log} --clicks {clicks} -m mrr " + flags, **tables)
    assert outcome.gives(*values) if values else outcome.refuses("not to have been shown")
