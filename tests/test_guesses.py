"""What is guessed from a name is confirmed by the rows, or refused with advice that works."""

import re
import shlex

import pytest

from tests.backends import QUICK
from tests.tables import judged, ranked, table

LISTS = ranked(q1="a b c", q2="d e f")
WITH_TRUTH = "--rankings {lists} --relevance {truth} -m mrr"


def offered(outcome, flag):
    """The flag, as the message spells it for a shell."""
    return re.search(rf"""-c ("{flag}[^"]*"|'{flag}[^']*'|{flag}\w*)""", outcome.err)[0]


def labelled(name, labels):
    rows = zip(["q1,a", "q1,b", "q2,d", "q2,e", "q2,f"], labels.split(), strict=True)
    return table(f"query_id item_id {name}", " ".join(f"{pair},{label}" for pair, label in rows))


@QUICK
@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("shop_label", "I E I I S"),
        ("esci_label", "Irrelevant Exact Irrelevant Irrelevant Complement"),
        ("event", "impression click impression impression click"),
        ("kind", "impression click impression impression purchase"),
        ("outcome_flag", "0 1 0 0 1"),
        ("kept", "false true false false true"),
    ],
)
def test_labels_under_another_name_are_refused_and_the_advice_works(run, name, labels):
    tables = {"lists": LISTS, "truth": labelled(name, labels)}
    refusal = run(WITH_TRUTH, **tables)
    assert refusal.refuses(name, "looks like labels")
    assert run(f"{WITH_TRUTH} {offered(refusal, 'relevance.grade=')}", **tables).gives(5 / 12)
    assert run(f"{WITH_TRUTH} -c grade=", **tables).gives(1)


@QUICK
@pytest.mark.parametrize("name", ["is_relevant", "Relevant", "judgment", "relevance_score"])
def test_common_names_of_labels_are_the_grade(run, name):
    assert run(WITH_TRUTH, lists=LISTS, truth=labelled(name, "0 1 0 0 1")).gives(5 / 12)


@QUICK
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("price", "9.5 3.25 12.0 0.0 1.0"),
        ("quantity", "1 2 1 3 1"),
        ("is_mobile", "0 0 1 1 1"),
        ("size", "S M L S S"),
        ("event_type", "click click click click click"),
        ("clicks", "1 4 2 1 1"),
    ],
)
def test_other_columns_are_no_labels(run, name, values):
    outcome = run(WITH_TRUTH, lists=LISTS, truth=labelled(name, values))
    assert outcome.gives(1)
    assert "every row is relevant" in outcome.err


def test_labels_that_only_their_values_give_away(run):
    tables = {"lists": LISTS, "truth": labelled("x7", "0 2 0 0 1")}
    assert run(WITH_TRUTH, **tables).refuses("-c relevance.grade=x7")
    assert run(f"{WITH_TRUTH} -c relevance.grade=x7", **tables).gives(5 / 12)


def test_labels_are_found_when_the_file_is_sorted_by_them(cli):
    truth = "query_id,item_id,x7\n" + "".join(f"q{n},a,1\n" for n in range(500)) + "q1,b,0\n"
    files = {"lists.csv": "query_id,item_id,rank\nq1,b,1\nq1,a,2\n", "truth.csv": truth}
    assert cli("run --rankings lists.csv --relevance truth.csv", files).refuses("x7")


def test_a_grade_in_words_is_refused_with_the_case_to_paste(run):
    tables = {"lists": LISTS, "truth": labelled("label", "Bad Good Bad Bad Perfect")}
    flag = offered(run(WITH_TRUTH, **tables), "relevance.grade=")
    assert "WHEN 'Perfect' THEN 2 WHEN 'Good' THEN 1 WHEN 'Bad' THEN 0" in flag
    assert run(f"{WITH_TRUTH} {flag}", **tables).gives(5 / 12)


def test_the_offered_case_keeps_odd_labels_as_text(cli):
    files = {
        "lists.csv": "query_id,item_id,rank\nq,a,1\nq,b,2\n",
        "truth.csv": "query_id,item_id,My Label\nq,a,won't do\nq,b,$(great)\n",
    }
    command = "run --rankings lists.csv --relevance truth.csv -m mrr --format csv"
    flag = re.search(r"with (-c .*), with a number", cli(command, files).err)[1]
    filled = shlex.split(flag)[1].replace("?", "1", 1).replace("?", "0")
    assert cli([*command.split(), "-c", filled]).gives(0.5)


def test_a_products_model_is_not_a_run(run):
    log = table(
        "request_id position item_id model clicked",
        "a,1,p1,Air,0 a,2,p2,Max,1 b,1,p2,Max,1 b,2,p1,Air,0 c,1,p1,Air,1 c,2,p3,Air,0",
    )
    assert run("--rankings {log} -m mrr", log=log).refuses("model", "-c run=")
    assert run("--rankings {log} -m mrr -c run=", log=log).gives(5 / 6)
    assert run("--rankings {log} -m mrr -c run=model", log=log).gives(1 / 3, 0.75)


@pytest.mark.parametrize("order", ["rank", "score"])
def test_models_that_answer_the_same_queries_are_runs(run, order):
    lists = table(f"model query_id item_id {order}", "A,q,x,1 A,q,y,2 B,q,y,1 B,q,x,2")
    values = run(WITH_TRUTH, lists=lists, truth=judged(q="x")).column("value")
    assert values == ([1, 0.5] if order == "rank" else [0.5, 1])


def test_several_ranks_of_one_user_are_not_several_queries(run):
    ranks = table("user_id item_id rank", "u1,a,1 u1,b,4 u2,c,2")
    assert run("--ranks {r} -m mrr", r=ranks).refuses("u1", "--rankings", "-c query=user_id")
    assert run("--rankings {r} --relevance {r} -c grade= -m mrr", r=ranks).gives(0.75)
    assert run("--ranks {r} -c query=user_id -m mrr", r=ranks).gives(1.75 / 3)


def test_a_run_is_not_its_own_truth(cli):
    files = {"set.jsonl": '{"query_id": "q1", "items": ["a", "b"], "gold": ["b"]}\n'}
    command = "run --rankings set.jsonl --relevance set.jsonl -m mrr --format csv"
    assert cli(command, files).refuses("gold", "-c relevance.item=")
    assert cli(f"{command} -c relevance.item=gold").gives(0.5)


def test_nor_are_its_scores_grades(run):
    lists = table("query_id item_id score", "q,a,0.9 q,b,0.4")
    assert run("--rankings {lists} --relevance {lists}", lists=lists).refuses("its own items")


def test_missing_columns_are_named_at_once_with_likely_ones(run):
    log = table("visit asin slot was_clicked", "v,a,1,0 v,b,2,1")
    flags = "-c query=visit -c item=asin -c rank=slot -c grade=was_clicked"
    assert run("--rankings {log} -m mrr", log=log).refuses(flags)
    assert run(f"--rankings {{log}} -m mrr {flags}", log=log).gives(0.5)


def test_a_comparison_in_by_is_no_constant(run):
    log = table(
        "request_id item_id position clicked device", "a,x,1,1,phone b,x,2,1,phone c,x,1,0,tv"
    )
    outcome = run("""--rankings {log} -m mrr --by "device='phone'" """, log=log)
    assert outcome.by("device_is_phone") == {"true": 0.75, "false": 0}


@pytest.mark.parametrize(
    ("listed", "relevant"),
    [("manual-0001-cha", "manual-0001-chapter-1"), ("doc7", "DOC7"), ("a", "a#0")],
)
def test_ids_of_another_form_are_refused_at_any_size(run, listed, relevant):
    tables = {"lists": ranked(q=listed), "truth": judged(q=relevant)}
    assert run(WITH_TRUTH, **tables).refuses(listed, relevant, "--allow-unmatched")
    assert run(f"{WITH_TRUTH} --allow-unmatched", **tables).gives(0)


def test_a_few_ids_of_one_form_may_all_be_misses(run):
    outcome = run(WITH_TRUTH, lists=ranked(q="doc1 doc2"), truth=judged(q="doc37"))
    assert outcome.gives(0)
    assert "no item is also in" in outcome.err


def test_judgments_with_nothing_relevant(run):
    tables = {"lists": LISTS, "truth": judged(q1="a:0", q2="d:0")}
    assert run(WITH_TRUTH, **tables).refuses("nothing is relevant", "--allow-unmatched")
    assert run(f"{WITH_TRUTH} --allow-unmatched", **tables).gives(0)


def test_whole_number_ids_that_a_data_frame_wrote_as_floats(cli):
    files = {
        "days/1.csv": "request_id,item_id,rank\nr1,100,1\n",
        "days/2.csv": "request_id,item_id,rank\nr2,101.0,1.0\nr3,,\n",
        "clicks.csv": "request_id,item_id\nr1,100\nr2,101\n",
    }
    assert cli("run --rankings days --clicks clicks.csv -m mrr --format csv", files).gives(2 / 3)


def test_only_a_number_loses_its_point_zero(run):
    lists = [["query_id", "item_id", "rank"], ["q", "v1.0", 1], ["q", "1.05", 2], ["q", "100.0", 3]]
    truth = [["query_id", "item_id"], ["q", "v1"], ["q", "15"], ["q", "100"]]
    assert run(WITH_TRUTH, lists=lists, truth=truth).gives(1 / 3)


def test_grades_as_a_database_exports_them(run):
    log = table("query_id item_id rank clicked", "q,a,1,f q,b,2,t q,c,3,")
    assert run("--rankings {log} -m mrr", log=log).gives(0.5)


def test_rows_that_nobody_has_rated_are_not_judged(run):
    truth = table("query_id item_id rating", "q1,a, q1,b,3 q2,d,1 q3,,")
    outcome = run(f"{WITH_TRUTH} -m judged@2", lists=LISTS, truth=truth)
    assert outcome.gives(0.75, 0.5, n=2)
    assert "not judged: 2" in outcome.err


def test_of_two_id_columns_the_one_that_the_truth_has_too(run):
    lists = table("qid docid docno rank", "1,10,11,1 1,11,12,2 2,20,21,1 2,21,22,2")
    assert run(WITH_TRUTH, lists=lists, truth=table("qid docno label", "1,11,1 2,22,1")).gives(0.75)


def test_triples_in_another_order(cli):
    triples = [(0, 0, 2), (1, 1, 3), (2, 0, 4), (3, 1, 5), (4, 0, 0), (5, 1, 1), (2, 1, 3)]
    files = {
        "ranks.csv": "head,relation,tail,side,rank\n3,1,0,tail,2\n4,0,2,tail,1\n5,1,3,tail,3\n",
        "usual.txt": "".join(f"{h} {r} {t}\n" for h, r, t in triples),
        "other.txt": "".join(f"{h} {t} {r}\n" for h, r, t in triples),
    }
    command = "run --ranks ranks.csv -m probe --beta 0.8 --format csv --train"
    usual, advice = cli(f"{command} usual.txt", files), "--fields train=head,tail,relation"
    assert cli(f"{command} other.txt").refuses("other.txt", advice)
    assert cli(f"{command} other.txt {advice}").gives(*usual.column("value"))


TWO_MODELS = table("model user_id item_id rank", "A,u,x,1 A,u,y,2 B,u,y,1 B,u,x,2")
WITH_CLICKS = "--rankings {lists} --clicks {clicks} -m mrr"


@pytest.mark.parametrize("flags", ["", "--renumber", "--queries judged"])
def test_clicks_that_name_their_run_count_for_it_alone(run, flags):
    clicks = table("model user_id item_id", "A,u,y B,u,z")
    assert run(f"{WITH_CLICKS} {flags}", lists=TWO_MODELS, clicks=clicks).gives(0.5, 0)


def test_clicks_may_name_a_source(run):
    tables = {"lists": ranked(q="x y"), "clicks": table("run query_id item_id", "A,q,y B,q,x")}
    flags = "--clicks {clicks} -m mrr --rankings A={lists}"
    assert run(flags, **tables).gives(0.5)
    assert run(flags + " --rankings B={lists}", **tables).gives(0.5, 1)


def test_the_model_of_a_clicked_product_is_no_run(run):
    clicks = table("model user_id item_id", "Air,u,y")
    lists = table("user_id item_id rank", "u,x,1 u,y,2")
    assert run(WITH_CLICKS, lists=lists, clicks=clicks).gives(0.5)
    assert run(WITH_CLICKS, lists=TWO_MODELS, clicks=clicks).refuses("-c clicks.run=")
    assert run(f"{WITH_CLICKS} -c clicks.run=", lists=TWO_MODELS, clicks=clicks).gives(0.5, 1)


def test_test_sets_in_one_table_are_not_merged(run):
    lists = table("dataset query_id item_id score", "one,1,a,2 one,1,b,1 two,1,x,9 two,1,y,8")
    tables = {"lists": lists, "truth": table("dataset query_id item_id", "one,1,b two,1,x")}
    assert run(WITH_TRUTH, **tables).refuses("-c query=dataset,query_id")
    assert run(f"{WITH_TRUTH} -c query=dataset,query_id", **tables).gives(0.75)


def test_a_model_with_one_score_for_everything_is_not_ranked_by_its_ids(run):
    lists = table(
        "query_id item_id score", " ".join(f"{q},{i},0.5" for q in range(20) for i in range(4))
    )
    truth = table("query_id item_id", " ".join(f"{q},3" for q in range(20)))
    assert run(WITH_TRUTH, lists=lists, truth=truth).refuses("20 lists", "--ties pessimistic")
    assert run(f"{WITH_TRUTH} --ties pessimistic", lists=lists, truth=truth).gives(0.25)
    assert run(WITH_TRUTH, lists=lists[:-4], truth=truth[:-1]).gives(1)


def test_a_trec_run_keeps_the_order_of_trec_eval(cli):
    files = {
        "a.run": "".join(f"{q} Q0 d{i} {i + 1} 0.5 a\n" for q in range(20) for i in range(4)),
        "qrels": "".join(f"{q} 0 d2 1\n" for q in range(20)),
    }
    assert cli("run --rankings a.run --relevance qrels -m mrr --format csv", files).gives(0.5)


def test_a_log_of_positions_and_clicks_needs_no_item(run):
    log = table("request_id position clicked", "a,1,0 a,2,1 b,1,1 c,,")
    assert run("--rankings {log} -m mrr", log=log).gives(0.5, n=3)
    assert run("--rankings {log} -m mrr --where 'position < 2'", log=log).gives(1 / 3, n=3)
    assert run("--rankings {log} -m mrr", log=[*log, ["a", 1, 1]]).refuses("two items")
    assert run("--rankings {log} -m coverage --candidates 9", log=log).refuses("no item column")


def test_a_learning_to_rank_table_needs_no_item(run):
    rows = table("qid label prediction", "1,0,0.9 1,2,0.4 1,1,0.1")
    assert run("--rankings {rows} -m ndcg@10", rows=rows).gives(0.6696718165)
    level = table("qid label prediction", "1,1,0.5 1,0,0.5")
    assert run("--rankings {rows} -m mrr", rows=level).gives(0.5)


def test_an_expression_that_makes_an_array(cli):
    files = {
        "submission.csv": "user_id,prediction\nu1,0701 0702 0703\nu2,0704 0705\n",
        "truth.csv": "user_id,item_id\nu1,0702\nu2,0704\n",
    }
    item = """-c "rankings.item=string_split(prediction, ' ')" """
    command = f"run --rankings submission.csv --relevance truth.csv {item} -m mrr --format csv"
    assert cli(command, files).gives(0.75)


def test_an_id_typed_as_json(run, backend):
    if backend.name not in ("duckdb", "files", "postgres"):
        pytest.skip("the cast to JSON is spelt for these two")
    lists = """SELECT CAST('"q"' AS JSON) AS query_id, CAST('"a"' AS JSON) AS item_id, 2 AS rank"""
    flags = f"--rankings {shlex.quote(lists)} --relevance {{truth}} -m mrr"
    assert run(flags, truth=judged(q="a")).gives(0.5)


def test_training_rows_are_not_the_truth(run):
    truth = table("query_id item_id split", "q1,a,train q1,b,test q2,d,train q2,e,test")
    tables, advice = {"lists": LISTS, "truth": truth}, """--where "split = 'test'" """
    assert run(WITH_TRUTH, **tables).refuses(advice.strip(), "-c query=query_id")
    assert run(f"{WITH_TRUTH} {advice}", **tables).gives(0.5)
    assert run(f"{WITH_TRUTH} -c query=query_id", **tables).gives(1)


def test_a_condition_on_the_judgments_grade_points_to_min_grade(run):
    tables = {"lists": LISTS, "truth": table("query_id item_id rating", "q1,a,2 q1,b,5")}
    assert run(f"{WITH_TRUTH} --where 'rating >= 4'", **tables).refuses("--min-grade")
    assert run(f"{WITH_TRUTH} --min-grade 4", **tables).gives(0.5)


def test_scored_runs_under_another_name_are_not_merged(run):
    lists = table("model_name query_id item_id score", "A,q,x,2 A,q,y,1 B,q,x,3 B,q,y,4")
    tables = {"lists": lists, "truth": judged(q="x")}
    assert run(WITH_TRUTH, **tables).refuses("-c run=model_name")
    assert run(f"{WITH_TRUTH} -c run=model_name", **tables).gives(1, 0.5)
    assert run(f"{WITH_TRUTH} -c run=", **tables).gives(0.5)


def test_a_users_scored_requests_are_not_merged(run):
    log = table("user_id impression_id item_id score clicked", "u,1,a,9,0 u,1,b,8,1 u,2,c,2,1")
    assert run("--rankings {log} -m mrr", log=log).refuses("-c query=impression_id,user_id")
    assert run("--rankings {log} -m mrr -c query=impression_id,user_id", log=log).gives(0.75)


def test_clicks_name_their_run_under_another_name_or_spelling(run):
    clicks = table("variant user_id item_id", "A,u,y B,u,x B,u,z")
    assert run(WITH_CLICKS, lists=TWO_MODELS, clicks=clicks).gives(0.5, 0.5)
    tables = {"lists": TWO_MODELS, "clicks": table("model user_id item_id", "A,u,y b,u,x")}
    assert run(WITH_CLICKS, **tables).refuses('"b"', "A, B", "-c clicks.run=")
    assert run(f"{WITH_CLICKS} -c clicks.run=UPPER(model)", **tables).gives(0.5, 0.5)


@pytest.mark.parametrize("name", ["booked", "click_time"])
def test_a_mark_that_only_some_rows_have(run, name):
    tables = {"lists": ranked(q="a b"), "clicks": table(f"query_id item_id {name}", "q,a, q,b,1")}
    flag = offered(run(WITH_CLICKS, **tables), "clicks.grade=")
    assert run(f"{WITH_CLICKS} {flag}", **tables).gives(0.5)


def test_ids_between_spaces_are_not_one_id(cli):
    files = {
        "lists.csv": "query_id,item_id,rank\na,7,1\nb,8,2\n",
        "truth.csv": "query_id,item_id\na,7\nb,8 9\n",
    }
    command = "run --rankings lists.csv --relevance truth.csv -m mrr --format csv"
    flag = offered(cli(command, files), "relevance.item=").replace("COLUMN", "item_id")
    assert cli(f"{command} {flag}").gives(0.75)


def test_a_guess_is_confirmed_on_the_rows_that_the_filter_keeps(run):
    ranks = table("user_id item_id rank day", "u1,a,1,1 u1,b,4,2 u2,c,2,2")
    assert run("--ranks {r} -m mrr --where 'day = 2'", r=ranks).gives(0.375)
