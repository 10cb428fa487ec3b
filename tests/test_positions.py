"""Positions from a rank column and from a score column, and the lists that break the rules."""

import pytest

from tests.tables import judged, ranked, table

JUDGED = "--rankings {lists} --relevance {truth} "
LOG = "request_id item_id position clicked"


def by_rank(rows):
    return table("query_id item_id rank", rows)


def by_score(rows):
    return table("query_id item_id score", rows)


def test_positions_from_0_must_be_declared(run):
    tables = {"lists": by_rank("q,a,0 q,b,1 q,c,2"), "truth": judged(q="b")}
    assert run(JUDGED + "-m mrr", **tables).refuses("--first-rank 0")
    assert run(JUDGED + "-m mrr --first-rank 0", **tables).gives(0.5)


def test_gaps_stay_unless_renumbered(run):
    tables = {"lists": by_rank("q,a,1 q,a,2 q,b,4"), "truth": judged(q="b")}
    assert run(JUDGED + "-m mrr -m hit_rate@3", **tables).gives(0.25, 0)
    assert run(JUDGED + "-m mrr -m hit_rate@3 --renumber", **tables).gives(0.5, 1)


def test_gaps_stay_beside_a_run_of_scores(run):
    outcome = run(
        "--rankings logged={logged} --rankings scored={scored} --relevance {truth} -m mrr@5",
        logged=by_rank("q,a,1 q,b,4"),
        scored=by_score("q,a,9 q,b,4"),
        truth=judged(q="b"),
    )
    assert outcome.by("run") == {"logged": 0.25, "scored": 0.5}


def test_an_item_shown_twice_earns_credit_once(run):
    metrics = "-m precision@3 -m recall@3 -m ndcg@3 -m map"
    assert run(JUDGED + metrics, lists=ranked(q="a b a"), truth=judged(q="a")).gives(1 / 3, 1, 1, 1)


def test_a_click_on_the_second_showing_counts_at_the_first(run):
    log = table(LOG, "r,a,1,0 r,b,2,0 r,a,3,1 r,a,3,1")
    assert run("--rankings {log} -m mrr -m precision@3", log=log).gives(1, 1 / 3)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("u17,a,1 u17,b,2 u17,c,1 u17,d,2", "two items at position 1"),
        ("u17,a,1 u17,b,1 u17,c,4 u17,d,4", "two items at position 1"),
        ("u17,c,1 u17,a,95 u17,b,95", "two items at position 95"),
        ("u17,c,1 u17,b,", "no rank for item b"),
        ("u17,c,1 u17,b,2.5", '"2.5"'),
        ("u17,c,1 u17,b,second", '"second"'),
        ("u17,c,-3", "position -3"),
        ("u17,c,1 u17,,2", "no item"),
    ],
)
def test_a_bad_list_is_refused(run, rows, words):
    outcome = run(JUDGED + "-m ndcg@3", lists=by_rank(rows), truth=judged(u17="c"))
    assert outcome.refuses("lists", "u17", words, "--max-bad")


def test_bad_lists_are_left_out_only_up_to_the_share(run):
    log = table(LOG, "r1,a,1,1 r2,a,2,1 r3,a,1,1 r3,b,1,0")
    assert run("--rankings {log} -m mrr", log=log).refuses("r3", "1 of 3", "--max-bad")
    assert run("--rankings {log} -m mrr --max-bad 0.3", log=log).refuses("r3", "--max-bad")
    assert run("--rankings {log} -m mrr --max-bad 0.5", log=log).gives(0.75, n=2, skipped=1)


def test_a_skipped_list_does_not_score_0_as_a_judged_query(run):
    lists, truth = by_rank("q1,a,2 q2,a,1 q2,b,1"), judged(q1="a", q2="a")
    outcome = run(JUDGED + "-m mrr --max-bad 0.5", lists=lists, truth=truth)
    assert outcome.gives(0.5, n=1, skipped=1)


def test_a_row_with_no_query_is_refused(run):
    log = table(LOG, "r1,a,1,1 ,b,1,1")
    assert run("--rankings {log} --max-bad 1", log=log).refuses("no query")


def test_equal_scores_go_by_item_id_as_text(run):
    tables = {"lists": by_score("q,10,0.5 q,9,0.5 q,100,0.5 q,2,0.5"), "truth": judged(q="10")}
    outcome = run(JUDGED + "-m mrr -m mrr@10 -m hit_rate@3", **tables)
    assert outcome.gives(0.25, 0.25, 0)
    assert "a tie decided (see --ties): 1" in outcome.err
    assert run(JUDGED + "-m mrr --ties optimistic", **tables).gives(1)


def test_ties_go_by_bytes_and_not_by_locale(run):
    lists = by_score("q,B,1 q,a,1 q,é,1 q,Z,1 q,_,1")
    assert run(JUDGED + "-m mrr", lists=lists, truth=judged(q="a")).gives(1 / 2)


def test_scores_are_compared_as_doubles(run):
    lists = by_score("q,z,-inf q,a,2.00000002 q,b,2.0 q,c,inf")
    assert run(JUDGED + "-m mrr", lists=lists, truth=judged(q="a")).gives(0.5)


def test_repeats_at_the_top_do_not_use_up_the_cutoff(run):
    lists = by_score("q,x,9 q,x,8 q,x,7 q,a,6 q,b,5")
    assert run(JUDGED + "-m mrr@2", lists=lists, truth=judged(q="a")).gives(0.5)


@pytest.mark.parametrize("score", ["NaN", ""])
def test_a_score_that_is_no_number_is_refused(run, score):
    lists = by_score(f"q,a,{score} q,b,0.3")
    assert run(JUDGED + "-m mrr", lists=lists, truth=judged(q="b")).refuses("score")


def test_rank_wins_over_score_unless_score_is_mapped(run):
    tables = {
        "lists": table("query_id item_id rank score", "q,a,1,1 q,b,2,5"),
        "truth": judged(q="a"),
    }
    assert run(JUDGED + "-m mrr", **tables).gives(1)
    assert run(JUDGED + "-m mrr -c score=score", **tables).gives(0.5)
    assert run(JUDGED + "-m mrr -c score=-score", **tables).gives(1)


def test_an_integer_id_equals_its_digits_and_nothing_else(run):
    assert run(JUDGED + "-m mrr", lists=ranked(q="007 7"), truth=judged(q="7")).gives(0.5)
