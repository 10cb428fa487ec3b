"""What a metric gets to see, and that it is the same whatever is computed beside it."""

import random

import pytest

from probe_sql.compiler.macros import metric_files
from tests import backends
from tests.tables import judged, ranked, table
from tests.test_properties import ITEMS, as_tables, random_grades, random_lists

LOG = table("request_id item_id position clicked", "r1,a,1,1 r2,a,1,0 r2,b,2,1 r3,a,1,0")
# Each metric's arguments of define_metric. Most read what no built-in metric would ask for.
OWN = {
    "unclicked": "numerator='COUNT(CASE WHEN NOT h.relevant AND ' ~ probe_sql.within(k) ~ ' THEN 1 END)'",
    "found": "numerator='MAX(CASE WHEN H.RELEVANT THEN H.HIT_NUMBER END)'",
    "placed": "numerator='SUM(h.position * h.ideal_position + h.last_position)'",
    "judgments": "numerator='COUNT(*)'",
    "before": "numerator='SUM(CASE WHEN h.position > 0 THEN h.x END)', above={'x': 't.grade + 1'}",
    "twice": "numerator='SUM(CASE WHEN h.position > 0 THEN h.x END)', above={'x': 't.grade * 2'}",
    "length": "numerator='COUNT(*) + MAX(s.popularity)', over='shown'",
    "careless": "numerator='SUM(h.x) + COUNT(h.position)', above={'x': 't.grade + 1'}, needs=[]",
    "top": "numerator='COUNT(*)', over='shown', needs=[]",
    "strict_map": "numerator='SUM(CASE WHEN ' ~ probe_sql.is_hit(k) ~ ' THEN h.hit_number / h.position END)"
    " / NULLIF(MAX(h.relevant_count), 0)', needs=['hit_number', 'relevant_count'], min_grade=2",
}


@pytest.fixture(autouse=True)
def own_metrics(folder):
    (folder / "macros").mkdir()
    for name, arguments in OWN.items():
        (folder / f"macros/{name}.sql").write_text(
            f"{{% macro {name}(k=none) %}}"
            f"{{{{ return(probe_sql.define_metric('{name}', k, bounded=false, {arguments})) }}}}"
            "{% endmacro %}"
        )


def test_a_metric_that_declares_nothing_sees_the_unclicked_rows(run):
    assert run("--rankings {log} -m unclicked@2", log=LOG).gives(2 / 3)


def test_sql_in_capitals_is_the_same_sql(run, backend):
    if backend.name == "clickhouse":
        pytest.skip("names are case-sensitive there")
    assert run("--rankings {log} -m found", log=LOG).gives(2 / 3)


def test_an_expression_summed_above_an_item_is_taken_whole(run):
    flags = "--rankings {lists} --relevance {truth} -m before -m twice"
    outcome = run(flags, lists=ranked(q="a b c"), truth=judged(q="a:1 b:3 c:2"))
    assert outcome.gives(0 + 2 + (2 + 4), 0 + 2 + (2 + 6))


def test_a_metric_may_have_its_own_lowest_relevant_grade(run):
    flags = "--rankings {lists} --relevance {truth} -m strict_map -m map"
    outcome = run(flags, lists=ranked(q="a b c"), truth=judged(q="a:1 b:3 c:2 z:2"))
    assert outcome.gives((1 / 2 + 2 / 3) / 3, 3 / 4)


def test_a_need_that_does_not_exist_or_cannot_be_met(cli):
    text = "{% macro mine() %}{{ return(probe_sql.define_metric('mine', none, 1, needs='NEED')) }}"
    text += "{% endmacro %}"
    command = "run --rankings fixtures/clicks.csv -m mine"
    assert cli(command, {"macros/mine.sql": text.replace("NEED", "hit_no")}).refuses("hit_number")
    assert cli(command, {"macros/mine.sql": text.replace("NEED", "freshness")}).refuses("--items")


def test_a_column_that_a_metric_was_not_given_is_explained(cli):
    text = "{% macro mine() %}{{ return(probe_sql.define_metric('mine', none, ARGUMENTS)) }}{% endmacro %}"
    command = "run --rankings fixtures/clicks.csv -m mine"
    for arguments, words in [
        ("'MAX(h.hit_number)', needs=[]", "mine must name it in its needs"),
        ("'MAX(h.freshness)'", "mine needs --items"),
    ]:
        assert cli(command, {"macros/mine.sql": text.replace("ARGUMENTS", arguments)}).refuses(
            words
        )


def test_ranks_are_cut_at_a_metrics_own_k_as_lists_are(run):
    flags = "--ranks {ranks} -m careless@2 -m mrr -m careless@4 -m careless"
    assert run(flags, ranks=table("rank", "1 3 5")).gives(1 / 3, 23 / 45, 2 / 3, 1)


def test_a_row_that_one_metric_cannot_score_stays_in_the_others(run):
    ranks = table("rank candidates", "1,10 4,10 ,10 20,10")
    flags = (
        "--ranks {ranks} -m mrr -m mean_rank -m probe(alpha=-1) -m probe(scale=false) --max-bad 0.5"
    )
    mrr = (1 + 1 / 4 + 1 / 20) / 4
    assert run(flags, ranks=ranks).gives(mrr, 25 / 3, (1 + 6 / 9) / 3, mrr, n=[4, 3, 3, 4])


def test_a_grade_too_high_for_one_metric_takes_no_list_from_the_others(run):
    log = table("request_id item_id position grade", "r1,a,1,1 r2,a,2,9")
    assert run("--rankings {log} -m mrr -m err --max-bad 0.9", log=log).refuses("r2", "up to 4")


def lists_job(rng, shape):
    order = "score" if "score" in shape else "rank"
    lists, grades = random_lists(rng, order), random_grades(rng)
    tables = as_tables(rng, lists, grades, order)
    tables["items"] = [
        ["item_id", "category", "parent", "age", "count"],
        *([i, rng.choice("xyz"), i // 2 or None, rng.randint(0, 9), i % 5] for i in ITEMS),
    ]
    flags = "--rankings {lists} --items {items} --popularity {items} --candidates 80"
    if "log" in shape:
        header, *rows = tables["lists"]
        tables["lists"] = [[*header, "clicked"], *([*r, rng.choice([0, 0, 1, 2])] for r in rows)]
        tables["lists"].append(["x", 99, None, None, None])
    else:
        flags += " --relevance {truth}"
    whole = "bpref r_precision zero_results probe(beta=1) probe(scale=false,missing=best)".split()
    cut = metric_files().keys() - {*whole, "mean_rank", "geometric_mean_rank", "amri"} | OWN.keys()
    return flags, tables, whole + [name + rng.choice(["", "@2", "@5"]) for name in sorted(cut)]


def ranks_job(rng):
    rows = [[rng.choice([None, 1, 1, 2.5, 7, 30]), rng.choice([1, 20, 50, 50])] for _ in range(60)]
    names = (
        "mrr hit_rate@3 ndcg@5 err map mean_rank geometric_mean_rank amri found@2 before careless@7"
    )
    names += " probe probe(scale=false)"
    return (
        "--ranks {ranks} --max-bad 0.9",
        {"ranks": [["rank", "candidates"], *rows]},
        names.split(),
    )


@pytest.mark.parametrize("backend", backends.chosen("duckdb", "postgres"), indirect=True)
@pytest.mark.parametrize("shape", ["ranked", "scored", "log", "scored log", "ranks"])
def test_every_metric_has_the_same_value_alone_as_beside_any_other(run, shape):
    rng = random.Random(shape)
    flags, tables, names = ranks_job(rng) if shape == "ranks" else lists_job(rng, shape)

    def values(some):
        outcome = run(flags + "".join(f" -m {name}" for name in some), **tables)
        return outcome.by("run", "metric")

    alone = {key: value for name in names for key, value in values([name]).items()}
    assert values(names) == pytest.approx(alone, abs=1e-9)
    for _ in range(12):
        beside = values(rng.sample(names, rng.randint(2, 3)))
        assert beside == pytest.approx({key: alone[key] for key in beside}, abs=1e-9)
