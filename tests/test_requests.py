"""--requests: every request counts once, and describes its list."""

from operator import itemgetter

import pytest
from pytest import approx

import probe_sql
from tests.backends import QUICK
from tests.raw_logs import DAY, MARCH, day_of, random_log
from tests.tables import from_dicts, judged, ranked, table

SEARCHES = table(
    "request_id user_id device ts",
    "r1,u1,phone,2026-03-01T10:00:00 r2,u1,phone,2026-03-01T10:20:00 "
    "r3,u2,desktop,2026-03-01T11:00:00 r4,u2,desktop,2026-03-01T12:00:00",
)
SHOWN = table("request_id item_id position", "r1,a,1 r1,b,2 r2,c,1 r2,d,2 r2,b,3 r3,a,1")
CLICKS = table("request_id item_id", "r1,b r3,a")
TABLES = {"searches": SEARCHES, "shown": SHOWN, "clicks": CLICKS}
JOB = "--requests {searches} --rankings {shown} --clicks {clicks} -m mrr "
ARMS = table("request_id arm", "r1,a r2,b r3,a r4,b")


def test_every_search_counts_and_its_columns_slice(run):
    outcome = run(JOB + "-m zero_results --by device", **TABLES)
    assert [row["device"] for row in outcome.rows] == ["desktop"] * 2 + ["phone"] * 2
    assert outcome.gives(0.5, 0.5, 0.25, 0, n=2)
    assert "requests with no list: 1" in outcome.err


@QUICK
def test_listed_leaves_out_the_requests_with_no_list(run):
    outcome = run(JOB + "--queries listed", **TABLES)
    assert outcome.gives(0.5, n=3)
    assert "requests with no list, left out: 1" in outcome.err
    assert run(JOB + "--queries listed --last 1", **TABLES).gives(1, n=1)
    assert run(JOB + "--last 2", **TABLES).gives(0.5, n=2)


def joined_by_hand(log):
    """One table, with the clicks in it and an empty row for a request with no list."""
    grades, _ = log.credited(DAY)
    return [
        request
        | {"item_id": item, "position": (item is not None and at) or None}
        | {"clicked": grades[request["request_id"]].get(item, 0)}
        for request in log.requests
        for at, item in enumerate(log.lists.get(request["request_id"], [None]), 1)
    ]


@QUICK
@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("run", "-m ndcg@3 -m precision -m ctr -m zero_results --by device --every day --ci"),
        ("run", "-m map -m probe -m coverage@2 --candidates 9 -c run=arm --last 12"),
        ("run", "-m mrr -c weight=request_id+1 --where \"device = 'tv' AND position < 3\""),
        ("run", "-m mrr --renumber --drop-items 'item_id = 1' --since 2026-03-02 --sample 0.7"),
        ("run", "-m mrr --every day --timezone Asia/Tokyo --until 2026-03-03T09:00"),
        ("compare", "-m mrr -c run=arm --by device"),
        ("monitor", "-m mrr -c run=arm --min-points 2"),
    ],
)
def test_the_tables_give_what_their_join_gives(run, command, flags):
    log = random_log(6)
    rows = joined_by_hand(log)
    of_items = [row for row in rows if row["item_id"] is not None]
    columns = ["request_id", "item_id", "position", "clicked"]
    shown = [columns, *(list(itemgetter(*columns)(row)) for row in of_items)]

    def cells(outcome):
        assert outcome.status < 2, outcome.err
        lines = outcome.out.replace("shown", "joined").splitlines()
        rows = (line.split(",")[1:] if "run=" not in flags else line.split(",") for line in lines)
        return [round(float(c), 9) if c[-1:].isdigit() and "." in c else c for r in rows for c in r]

    apart = run(
        "--requests {searches} --rankings {shown} " + flags,
        command,
        searches=log.tables["searches"],
        shown=shown,
    )
    assert cells(apart) == cells(run("--rankings {t} " + flags, command, t=from_dicts(rows)))


def test_runs_periods_and_filters_are_the_requests(run):
    log = random_log(7, text_ids=True)
    grades, _ = log.credited(DAY)
    clicks = [[query, item] for query in grades for item, grade in grades[query].items() if grade]
    flags = "-c run=arm --every day --since 2026-03-02 --where \"device = 'phone'\""
    outcome = run(JOB + flags, **log.tables, clicks=[["request_id", "item_id"], *clicks])
    assert outcome.by("run", "period") == approx(
        log.means(
            DAY,
            lambda r: (r["arm"], day_of(r)),
            lambda r: r["device"] == "phone" and r["ts"] >= MARCH + DAY,
        )
    )


def numbered(requests, lists):
    return {
        "searches": table("request_id n", " ".join(f"{n},{n}" for n in range(requests))),
        "shown": table("request_id item_id position", " ".join(f"{n},a,1" for n in range(lists))),
        "clicks": table("request_id item_id", "0,a"),
    }


@QUICK
def test_a_few_lists_with_no_request_are_noted_and_many_refused(run):
    few = run(JOB, **numbered(2, 3))
    assert few.gives(0.5, n=2) and "lists with no request, left out: 1" in few.err
    assert run(JOB, **numbered(2, 5)).refuses("3 lists have no request", "--allow-unmatched")
    assert run(JOB, **numbered(100, 120)).refuses("20 lists have no request")
    assert run(JOB + "--allow-unmatched", **numbered(100, 120)).gives(0.01, n=100)
    # A filter leaves out requests, and their lists still have them.
    assert run(JOB + "--where 'n < 2'", **numbered(100, 105)).gives(0.5, n=2)


@QUICK
def test_requests_none_of_which_has_a_list_are_refused(run):
    shown = table("request_id item_id position ts", "r1,a,1,2026-02-01T10:00:00")
    outcome = run(JOB + "--since 2026-03-01", **TABLES | {"shown": shown})
    assert outcome.refuses("no request", "has a list", "-c rankings.time=")


@QUICK
def test_lists_are_pruned_by_their_own_time_only_if_it_is_their_requests(run):
    def with_times(*times):
        return TABLES | {
            "shown": [[*row, ts] for row, ts in zip(SHOWN, ["ts", *times], strict=True)]
        }

    late = with_times(*["2026-03-01T10:40:00"] * 2, *["2026-03-01T11:30:00"] * 4)
    assert run(JOB + "--until 2026-03-01T10:30", **late).gives(0.25, n=2)
    made_before = with_times(*["2026-02-01T10:00:00"] * 2, *["2026-02-20T10:00:00"] * 4)
    job = JOB + "--since 2026-02-10 "
    assert run(job, **made_before).refuses("hours from their requests", "-c rankings.time=")
    assert run(job + "-c rankings.time=", **made_before).gives(0.375, n=4)


@QUICK
@pytest.mark.parametrize(
    ("row", "flags", "words"),
    [
        ("r1,u1,tv,2026-03-01T10:00:00", "--by device", ["query r1 in", "more than one device"]),
        ("r5,u1,tv,soon", "--every day", ["query r5 in", 'time "soon"']),
        (",u1,tv,2026-03-01T10:00:00", "", ["searches", "no query"]),
    ],
)
def test_a_bad_request_is_refused(run, row, flags, words):
    searches = SEARCHES + table("", row)[1:]
    assert run(JOB + flags, **TABLES | {"searches": searches}).refuses(*words)


@QUICK
def test_a_bad_list_takes_its_request_with_it(run):
    shown = [*SHOWN, ["r2", "e", 1]]
    assert run(JOB + "--max-bad 0.25", **TABLES | {"shown": shown}).gives(0.5, n=3, skipped=1)


@QUICK
def test_a_text_that_was_searched_twice_is_not_merged_in_silence(run):
    tables = {
        "searches": table("query user_id", "tent,u1 tent,u2 stove,u1"),
        "shown": table("query item_id rank clicked", "tent,a,1,1"),
    }
    job = "--requests {searches} --rankings {shown} -m mrr "
    assert run(job, **tables).refuses("2 rows", "no id of a request")
    assert run(job + "-c query=query", **tables).gives(0.5, n=2)


def with_runs(*runs):
    return [[*row, run] for row, run in zip(SHOWN, ["arm", *runs], strict=True)]


def test_runs_that_share_their_requests_must_each_answer_all(run):
    other = table("request_id item_id position", "r1,b,1")
    job = "--requests {searches} --rankings a={shown} --rankings b={other} --relevance {clicks} -m mrr"
    assert run(job, **TABLES, other=other).gives(0.75, 0.5, n=2)


@QUICK
def test_a_request_is_only_of_the_arm_that_served_it(run):
    in_lists = TABLES | {"shown": with_runs(*"aabbba")}
    job = JOB + "-c run=arm "
    refused = run(job + "--max-bad 0.9", **in_lists)
    assert refused.refuses("query r4 has no list", "-c requests.run=", "listed")
    assert run(job + "--queries listed", **in_lists).gives(0.75, 0, n=[2, 1])
    assert run(job, **in_lists | {"searches": SEARCHES[:-1]}).gives(0.75, 0, n=[2, 1])
    assert run(job, **in_lists | {"searches": ARMS}).gives(0.75, 0, n=2)
    assert run(job, **TABLES | {"searches": ARMS}).gives(0.75, 0, n=2)
    assert run(job + "--where \"arm = 'a'\"", **in_lists | {"searches": ARMS}).gives(0.75, n=2)


@QUICK
def test_the_requests_may_name_the_sources(run):
    tables = {
        "searches": ARMS,
        "clicks": [*CLICKS, ["r2", "c"]],
        "b": ranked(r2="d c"),
        "a": ranked(r1="b", r3="c a"),
    }
    job = "--requests {searches} --rankings a={a} --clicks {clicks} -m mrr -c run=arm --rankings "
    assert run(job + "b={b}", **tables).gives(0.75, 0.25, n=2)
    assert run(job + "c={b}", **tables).refuses("has a run that is none of a, c")


@QUICK
def test_a_phones_model_is_not_the_run_of_the_lists(run):
    searches = table("request_id model", "r1,pixel r2,pixel r3,iphone")
    outcome = run(
        JOB + "-c run=arm", **TABLES | {"searches": searches, "shown": with_runs(*"aabbba")}
    )
    assert outcome.by("run") == {"a": 0.75, "b": 0}


@QUICK
def test_with_judgments_the_judged_requests_count(run):
    tables = TABLES | {"truth": judged(r1="b", r4="a", r9="a")}
    job = "--requests {searches} --rankings {shown} --relevance {truth} -m mrr --by device "
    assert run(job, **tables).gives(0, 0.5, n=1)
    assert run(job + "--queries served", **tables).gives(0, 0.25, n=2)


@QUICK
def test_a_condition_that_the_requests_cannot_answer_is_refused(run):
    tables = TABLES | {"shown": with_runs(*"aabbba")}
    job = JOB + "--where \"arm = 'a'\" "
    assert run(job, **tables).refuses("has no column arm", "--queries listed", "--drop-items")
    assert run(job + "--queries listed", **tables).gives(0.75, n=2)


def test_gaps_lists_the_texts_with_no_results(folder):
    searches = [{"request_id": n, "query": text} for n, text in enumerate(["tent", "xx", "xx"])]
    shown = [{"request_id": 0, "item_id": "a", "rank": 1, "clicked": 1}]
    (row,) = probe_sql.gaps(requests=searches, rankings=shown).rows
    assert (row["query"], row["found_nothing"]) == ("xx", 2)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--rankings log.csv --requests ids.csv --every day", ["ids.csv", "-c time="]),
        ("--rankings log.csv --requests ids.csv -c weight=w", ["ids.csv", "-c weight="]),
        ("--rankings log.csv --requests ids.csv --by devise", ["ids.csv has no column devise"]),
        ("--rankings log.csv --requests by_id.csv", ["-c requests.query=id"]),
        ("--rankings log.csv --requests ids.csv --queries listed --where 'tz > 0'", ["mean ts"]),
        (
            "--rankings log.csv --clicks by_id.csv -c clicks.query=id --where kind=1",
            ["clicks.rows"],
        ),
        ("--rankings log.csv --queries listed", ["--requests"]),
        ("--ranks log.csv --requests ids.csv", ["--requests does not apply"]),
    ],
)
def test_what_the_requests_must_have(cli, flags, words):
    files = {
        "log.csv": "request_id,item_id,rank,clicked,ts,w\nr1,a,1,1,2026-03-01,2\n",
        "ids.csv": "request_id\nr1\n",
        "by_id.csv": "id,user_id,item_id,kind\nr1,u1,a,1\n",
    }
    assert cli(f"run {flags}", files).refuses(*words)
