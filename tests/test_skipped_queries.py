"""A query that a run skipped keeps its weight and its slice, which the judgments may be alone in having."""

import pytest

import probe_sql
from tests.tables import judged, ranked, table

ONE = "--rankings {a} --relevance {truth} -m mrr "
TWO = "--rankings a={a} --rankings b={b} --relevance {truth} -m mrr "
LISTS = "query_id item_id rank freq lang"
TRUTH = table("query_id item_id freq lang", "q1,b,6,de q1,c,6,de q2,a,3,en q3,a,1,de")
FULL = {
    "a": table(LISTS, "q1,a,1,6,de q1,b,2,6,de q2,a,1,3,en"),
    "b": table(LISTS, "q2,a,1,3,en q3,a,4,1,de"),
}
BARE = {name: [row[:3] for row in rows] for name, rows in FULL.items()}
LAYOUTS = pytest.mark.parametrize("runs", [FULL, BARE, {"a": FULL["a"], "b": BARE["b"]}])


@LAYOUTS
def test_weights_from_the_judgments(run, runs):
    assert run(TWO + "-c weight=freq", **runs, truth=TRUTH).gives(0.6, 0.325, n=3)
    assert run(ONE + "-c weight=freq", a=runs["a"], truth=TRUTH).gives(0.6, n=3)


@LAYOUTS
def test_slices_from_the_judgments(run, runs):
    assert run(TWO + "--by lang", **runs, truth=TRUTH).by("run", "lang") == {
        ("a", "de"): 0.25,
        ("a", "en"): 1,
        ("b", "de"): 0.125,
        ("b", "en"): 1,
    }
    assert run(ONE + "--by lang", a=runs["a"], truth=TRUTH).by("lang") == {"de": 0.25, "en": 1}


@LAYOUTS
def test_where_counts_the_unanswered_queries_of_its_slice(run, runs):
    where = "--where \"lang = 'de'\""
    assert run(ONE + where, a=runs["a"], truth=TRUTH).gives(0.25, n=2)
    assert run(ONE + where + " --queries common", a=runs["a"], truth=TRUTH).gives(0.5, n=1)


def test_a_slice_that_failed_completely_has_its_row(run):
    outcome = run(ONE + "--by lang", a=table(LISTS, "q2,a,1,3,en"), truth=TRUTH)
    assert outcome.by("lang") == {"de": 0, "en": 1}


def test_a_condition_that_the_judgments_cannot_answer_needs_a_list(run):
    lists = table(LISTS + " day", "q1,b,2,6,de,2 q3,a,1,1,de,1")
    assert run(ONE + "--where \"lang = 'de' AND day = 2\"", a=lists, truth=TRUTH).gives(0.5, n=1)


def test_a_column_that_means_something_else_in_the_judgments_removes_none(run):
    lists = table("query_id item_id rank day", "q1,a,2,5 q2,a,1,6")
    for day in ("1", "monday"):
        truth = table("query_id item_id day", f"q1,a,{day} q2,a,{day}")
        assert run(ONE + "--where 'day = 5'", a=lists, truth=truth).gives(0.5, n=1)


def test_a_condition_on_the_grades_of_the_judgments_picks_no_queries(cli):
    files = {"a.csv": "query_id,item_id,rank\nq,a,1\n", "t.csv": "query_id,item_id,grade\nq,a,2\n"}
    assert cli("run --rankings a.csv --relevance t.csv --where 'grade > 1'", files).refuses("grade")


def test_a_weight_is_never_made_up(run):
    truth = [["query_id", "item_id", "volume"], *(row[:3] for row in TRUTH[1:])]
    flags, tables = ONE + "-c weight=freq ", {"a": FULL["a"], "truth": truth}
    assert run(flags, **tables).refuses("q3", "-c relevance.weight=", "--queries common")
    assert run(flags + "-c relevance.weight=volume", **tables).gives(0.6, n=3)
    assert run(flags + "--queries common", **tables).gives(6 / 9, n=2)


def test_nor_taken_from_runs_that_disagree(run):
    lists = table("model query_id item_id rank freq", "a,q1,a,1,2 b,q1,a,1,3 c,q2,a,1,1 a,q2,a,1,1")
    outcome = run(ONE + "-c weight=freq", a=lists, truth=judged(q1="a", q2="a"))
    assert outcome.refuses("q1", "no weight")


def test_what_only_the_judgments_have_must_be_sound(run):
    lists = ranked(q1="a")
    truth = table("query_id item_id freq lang", "q1,a,-1,de q1,b,-1,en")
    assert run(ONE + "--by lang", a=lists, truth=truth).refuses("q1", "more than one lang")
    assert run(ONE + "-c weight=freq", a=lists, truth=truth).refuses("q1", "no weight")
    assert run(ONE + "--by long", a=lists, truth=truth).refuses("--by", "no column long")


def test_clicks_give_no_slices(run):
    flags = "--rankings {a} --clicks {truth} --by lang"
    assert run(flags, a=BARE["a"], truth=TRUTH).refuses("no column lang")


def test_unseen_judgments_are_not_assumed_to_have_the_weight():
    job = {"rankings": "t", "relevance": "r", "dialect": "trino"}
    assert "judged_queries" not in probe_sql.compile(**job, columns={"weight": "w"})
    assert "judged_queries" in probe_sql.compile(**job, columns={"relevance.weight": "w"})
