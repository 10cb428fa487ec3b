"""Which queries count, how they are sliced, and the mistakes that are refused."""

import pytest

from tests.tables import judged, ranked, table

JUDGED = "--rankings {lists} --relevance {truth} "
CLICKS = "--rankings {lists} --clicks {truth} "
RUNS = "model query_id item_id rank"
DEVICES = table(
    "request_id item_id position clicked device",
    "r1,a,1,false,phone r1,b,2,true,phone r2,a,1,,phone r2,c,2,,phone r3,c,1,true,",
)


def test_no_click_scores_0_and_an_empty_value_is_a_slice(run):
    outcome = run("--rankings {log} -m mrr --by device", log=DEVICES)
    assert outcome.by("device") == {"phone": 0.25, "": 1}
    assert outcome.column("n") == [2, 1]


def test_per_query(run):
    outcome = run("--rankings {log} -m mrr --per-query", log=DEVICES)
    assert outcome.by("query") == {"r1": 0.5, "r2": 0, "r3": 1}


def test_an_empty_list_counts(run):
    log = table("request_id item_id position clicked", "r1,a,1,1 r2,,,")
    assert run("--rankings {log} -m mrr", log=log).gives(0.5, n=2)


@pytest.mark.parametrize(
    ("flags", "value", "n", "note"),
    [
        (JUDGED, 1.5 / 4, 4, "no list, scored 0: 1"),
        (JUDGED + "--queries common", 1.5 / 3, 3, "no list, left out: 1"),
        (JUDGED + "--queries relevant", 1.5 / 3, 3, "of a relevant item: 3"),
        (CLICKS, 1.5 / 5, 5, "no list, left out: 1"),
        (CLICKS + "--queries relevant", 1.5 / 2, 2, "of a relevant item: 3"),
    ],
)
def test_each_choice_of_queries(run, flags, value, n, note):
    lists = ranked(q1="a b", q2="a b", q4="a", q8="a", q9="a b")
    outcome = run(
        flags + " -m mrr", lists=lists, truth=judged(q1="a:1", q2="b:1", q3="a:1", q4="a:0")
    )
    assert outcome.gives(value, n=n)
    assert note in outcome.err


def test_a_run_gains_nothing_by_skipping_a_hard_query(run):
    lists = table(RUNS, "full,q1,a,1 full,q2,x,1 full,q2,b,2 skips,q1,a,1")
    outcome = run(JUDGED + "-m mrr", lists=lists, truth=judged(q1="a", q2="b"))
    assert outcome.by("run") == {"full": 0.75, "skips": 0.5}
    assert outcome.column("n") == [2, 2]


def test_a_query_with_no_list_is_in_the_empty_slice(run):
    lists = table("query_id item_id rank lang", "q1,a,1,en q9,a,1,fr")
    outcome = run(JUDGED + "-m mrr --by lang", lists=lists, truth=judged(q1="a", q2="a"))
    assert outcome.by("lang") == {"en": 1, "": 0}


def test_after_a_filter_a_judged_query_counts_if_some_run_still_lists_it(run):
    lists = table(RUNS + " day", "a,q1,x,1,2 a,q2,x,1,2 b,q1,x,2,2 a,q3,x,1,1 b,q3,x,1,1")
    truth = judged(q1="x", q2="x", q3="x")
    assert run(JUDGED + "-m mrr --where 'day > 1'", lists=lists, truth=truth).gives(1, 0.25, n=2)


def test_a_filter_that_keeps_nothing_is_refused(run):
    assert run("--rankings {log} --where \"device = 'tv'\"", log=DEVICES).refuses("log", "no rows")


def test_a_run_with_no_rows_is_not_passed_over(run):
    flags = "--rankings a={log} --rankings b={empty}"
    assert run(flags, log=DEVICES, empty=DEVICES[:1]).refuses("empty", "no rows")


def test_runs_of_several_sources_are_never_merged(run):
    outcome = run(
        "--rankings one={one} --rankings two={two} --relevance {truth} -m mrr",
        one=table(RUNS, "m,q,a,1"),
        two=table(RUNS, "m,q,a,2 n,q,a,4"),
        truth=judged(q="a"),
    )
    assert outcome.by("run") == {"one": 1, "two/m": 0.5, "two/n": 0.25}


def test_a_slice_that_varies_inside_a_list_is_refused(run):
    for second in ("zenith", ""):
        log = table("request_id item_id position clicked brand", f"r1,a,1,0,acme r1,b,2,1,{second}")
        assert run("--rankings {log} -m mrr --by brand", log=log).refuses("brand", "acme", "r1")


def test_no_query_in_both_tables(run):
    tables = {"lists": table("query_id item_id rank", "topic-7,a,1"), "truth": judged(T0007="a")}
    assert run(JUDGED + "-m mrr", **tables).refuses("topic-7", "T0007", "--allow-unmatched")
    assert run(JUDGED + "-m mrr --allow-unmatched", **tables).gives(0, n=1)


def test_no_item_in_both_tables(run):
    lists = ranked(**{f"q{n}": f"doc{n}#0" for n in range(20)})
    truth = judged(**{f"q{n}": f"doc{n}" for n in range(20)})
    assert run(JUDGED + "-m recall", lists=lists, truth=truth).refuses('"doc0#0"', '"doc0"')
    assert run(JUDGED + "-m recall", lists=lists, truth=truth[:-1]).refuses("--allow-unmatched")


def test_a_run_that_is_merely_poor_scores_0(run):
    lists = ranked(**{f"q{n}": f"doc{n + 1}" for n in range(20)})
    truth = judged(**{f"q{n}": f"doc{n}" for n in range(20)})
    assert run(JUDGED + "-m recall", lists=lists, truth=truth).gives(0, n=20)


def test_arms_are_not_scored_on_each_others_queries(run):
    lists = table(RUNS, "control,r1,a,1 treated,r2,a,2 unclicked,r3,a,1")
    tables = {"lists": lists, "truth": judged(r1="a", r2="a", r8="a")}
    assert run(JUDGED + "-m mrr", **tables).refuses("--clicks")
    outcome = run(CLICKS + "-m mrr", **tables)
    assert outcome.by("run") == {"control": 1, "treated": 0.5, "unclicked": 0}
    assert "no list, left out: 1" in outcome.err


def test_events_other_than_clicks(run):
    truth = table("query_id item_id action_name", "r1,a,hover r1,b,click")
    tables = {"lists": ranked(r1="a b"), "truth": truth}
    assert run(CLICKS + "-m mrr", **tables).refuses("action_name", "hover", "-c grade=")
    assert run(CLICKS + "-m mrr -c \"grade=action_name = 'click'\"", **tables).gives(0.5)


def test_a_query_that_a_run_skipped_keeps_the_slice_and_weight_that_the_others_give_it(run):
    lists = table(RUNS + " lang freq", "a,q1,x,1,de,5 a,q2,x,1,en,3 a,q3,x,1,en,1 b,q3,x,1,en,1")
    outcome = run(
        JUDGED + "-m mrr --by lang -c weight=freq",
        lists=lists,
        truth=judged(q1="x", q2="x", q3="x"),
    )
    assert outcome.by("run", "lang") == {
        ("a", "de"): 1,
        ("a", "en"): 1,
        ("b", "de"): 0,
        ("b", "en"): 0.25,
    }
