"""Finding and mapping the columns of each role."""

import pytest

from tests.tables import judged, ranked, table

JUDGED = "--rankings {lists} --relevance {truth} -m mrr "


def test_two_columns_that_fit_one_role(run):
    log = table("request_id search_id item_id position clicked", "r1,s1,a,1,1")
    assert run("--rankings {log}", log=log).refuses("request_id", "search_id", "-c query=")
    assert run("--rankings {log} -m mrr -c query=search_id", log=log).gives(1)


def test_rankings_with_no_truth_are_not_all_relevant(run):
    log = table("request_id item_id position was_tapped", "r1,a,1,0 r1,b,2,1")
    assert run("--rankings {log} -m mrr", log=log).refuses("-c grade=")
    assert run("--rankings {log} -m mrr -c grade=WasTapped", log=log).gives(0.5)


def test_tables_are_not_joined_across_tiers_by_guess(run):
    lists = table("request_id user_id item_id rank", "1,2,a,1 2,1,a,2")
    tables = {"lists": lists, "truth": table("user_id item_id", "1,a")}
    assert run(JUDGED, **tables).refuses("request_id", "user_id")
    assert run(JUDGED + "-c query=user_id", **tables).gives(0.5)
    tables["truth"] = table("request_id item_id", "1,a")
    assert run(JUDGED + "-c query=user_id", **tables).refuses("request_id", "user_id")


def test_a_mapping_for_one_source(run):
    truth = table("query_id item_id bought", "q,a,b")
    assert run(JUDGED + "-c relevance.item=bought", lists=ranked(q="a b"), truth=truth).gives(0.5)


def test_a_compound_key_and_a_computed_grade(run):
    log = table("visit search_no sku pos clicked bought", "1,11,a,1,1,0 1,11,b,2,1,1 11,1,a,1,1,0")
    flags = "-c query=visit,search_no -c 'grade=clicked + 2 * bought' -m ndcg"
    assert run("--rankings {log} " + flags, log=log).gives(0.8983537905, n=2)


def test_compound_keys_that_hold_the_separator_stay_apart(run):
    log = [
        ["a", "b", "sku", "pos", "clicked"],
        ["x | y", "z", "i", 1, 1],
        ["x", "y | z", "j", 1, 0],
    ]
    assert run("--rankings {log} -c query=a,b -m mrr", log=log).gives(0.5, n=2)


def test_ids_that_a_data_frame_made_floats(run, backend):
    if backend.name == "files":
        pytest.skip("in a text file, 7.0 is an id of its own")
    lists = table("query_id item_id rank", "q,8.0,1 q,7.0,2")
    assert run(JUDGED, lists=lists, truth=judged(q="7")).gives(0.5)


def test_a_slice_from_an_expression(run):
    log = table("request_id item_id position clicked age", "r1,a,1,1,17 r2,a,2,1,30 r3,a,4,1,9")
    outcome = run("--rankings {log} -m mrr --by 'adult=CAST(age >= 18 AS BOOLEAN)'", log=log)
    assert outcome.by("adult") == {"false": 0.625, "true": 0.5}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("-c query=qeury_id", "Did you mean query_id?"),
        ("-c qeury=query_id", "Did you mean query?"),
        ("-c relevance.item=sku", "no column sku"),
        ("-c head=item_id", "applies to none"),
        ("-c rank=rank,rank", "one column"),
        ("-c 'rank=rank +'", "rank +"),
        ("--by devise", "no column devise"),
    ],
)
def test_a_wrong_mapping(cli, flags, words):
    files = {"lists.csv": "query_id,item_id,rank\nq,a,1\n", "truth.csv": "query_id,item_id\nq,a\n"}
    assert cli(f"run --rankings lists.csv --relevance truth.csv {flags}", files).refuses(words)
