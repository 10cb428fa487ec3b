"""The value of each list metric, on cases worked out by hand."""

from math import log2

from tests.tables import judged, ranked, table

JUDGED = "--rankings {lists} --relevance {truth} "


def test_hit_rate_and_mrr_average_over_every_user(run):
    lists = ranked(ann="1 2 3 4 5", bob="6 7 8 9 10", cy="11 12 13 14 15")
    truth = judged(ann="3 5", bob="10", cy="16 17")
    outcome = run(JUDGED + "-m hit_rate@3 -m hit_rate@5 -m mrr", lists=lists, truth=truth)
    assert outcome.gives(1 / 3, 2 / 3, (1 / 3 + 1 / 5) / 3, n=3)


def test_precision_divides_by_k_even_for_a_shorter_list(run):
    lists, truth = ranked(q1="a b", q2="a b c d e f g"), judged(q1="a", q2="e g")
    outcome = run(JUDGED + "-m precision@5 -m recall@5 -m precision", lists=lists, truth=truth)
    assert outcome.gives(0.2, 0.75, (1 / 2 + 2 / 7) / 2)


def test_ndcg_keeps_fractional_grades(run):
    outcome = run(JUDGED + "-m ndcg -m mrr", lists=ranked(q="a b"), truth=judged(q="a:0.25 b:0.75"))
    assert outcome.gives(0.796707581, 1)


def test_the_ideal_order_has_the_items_that_were_not_returned(run):
    truth = judged(q="a:2 b:3 c:0 d:1 y:3 z:2")
    assert run(JUDGED + "-m ndcg@4", lists=ranked(q="a b c d"), truth=truth).gives(0.6401206219)


def test_ndcg_cuts_the_ideal_order_only_at_a_cutoff(run):
    truth = judged(q="a:4 b:2 c:1")
    outcome = run(JUDGED + "-m ndcg@2 -m ndcg", lists=ranked(q="a b"), truth=truth)
    assert outcome.gives(1, 0.9132224589)


def test_map_has_two_divisors(run):
    metrics = "-m map@2 -m map(divisor=min)@2"
    outcome = run(JUDGED + metrics, lists=ranked(q="a b c"), truth=judged(q="a b y z"))
    assert outcome.by("metric") == {"map@2": 0.5, "map(divisor=min)@2": 1}


def test_a_repeated_judgment_has_its_highest_grade(run):
    truth = judged(q="b:0 b:1 b:1 z:1")
    assert run(JUDGED + "-m recall@2 -m map", lists=ranked(q="a b"), truth=truth).gives(0.5, 0.25)


def test_min_grade_leaves_ndcg_alone(run):
    lists, truth = ranked(q="a b"), judged(q="a:1 b:2")
    outcome = run(JUDGED + "-m mrr -m ndcg --min-grade 2", lists=lists, truth=truth)
    assert outcome.gives(0.5, (1 + 2 / log2(3)) / (2 + 1 / log2(3)))


def test_grades_may_be_words(run):
    truth = judged(q="a:No b:FALSE c:Yes d:TRUE")
    assert run(JUDGED + "-m mrr -m recall@3", lists=ranked(q="a b c d"), truth=truth).gives(
        1 / 3, 0.5
    )


def test_a_grade_that_is_unreadable_is_refused(run):
    truth = judged(q7="a:1 b:maybe")
    assert run(JUDGED, lists=ranked(q7="a b"), truth=truth).refuses("q7", 'grade "maybe"')


def test_a_grade_too_large_to_exponentiate_is_refused(run):
    outcome = run(JUDGED + "-m ndcg(gain=exp)", lists=ranked(q="a"), truth=judged(q="a:5000"))
    assert outcome.refuses("5000", "up to 1000")


def test_weights_and_parts(run):
    log = table("request_id item_id position clicked spend", "r1,a,1,1,3 r2,a,2,1,1")
    outcome = run("--rankings {log} -c weight=spend -m mrr --parts", log=log)
    assert outcome.gives(0.875, n=2, numerator=3.5, denominator=4)


def test_with_no_weight_at_all_the_value_is_empty(run):
    log = table("request_id item_id position clicked spend", "r1,a,1,1,0")
    assert run("--rankings {log} -c weight=spend -m mrr", log=log).gives(None, n=1)
