"""--where and --drop-items: what they remove, and that they leave the same queries counted."""

import pytest

import probe_sql
from probe_sql.compiler.macros import macros_for
from tests.tables import judged, table

JUDGED = "--rankings {lists} --relevance {truth} -m mrr "
SCORED = {
    "lists": table("query_id item_id score", "q1,a,0.9 q2,x,0.3 q2,a,0.2 q3,x,0.1"),
    "truth": judged(q1="a", q2="a", q3="a", q4="a"),
}
LOG = table(
    "request_id position item_id clicked score device",
    "r1,1,a,1,0.9,phone r1,2,b,0,0.8,phone r1,3,c,1,0.1,phone r2,1,a,1,0.2,phone r3,,,,,phone "
    "r4,2,a,1,0.9,tv",
)
ADS = table(
    "request_id position item_id is_ad clicked",
    "a,1,ad1,true,1 a,2,p1,false,1 a,3,p2,,0 b,1,ad1,true,0",
)
CANDIDATES = "head relation tail side candidate score part"


@pytest.mark.parametrize(
    "parts",
    [
        ["a = 1", "b BETWEEN 1 AND 2", "c"],
        ["a = 'x AND y'", "\"b AND c\" = 'it''s ('"],
        ["a AND b OR c"],
        ["CASE WHEN a AND b THEN c BETWEEN 1 AND 2 END", "NOT (d AND e)"],
        ["a IN (SELECT a FROM t WHERE b AND c)", "t.end > 1", "brand"],
        ["a /* OR b */", "c -- AND d"],
        ["(a) = (b AND c)"],
    ],
)
def test_a_condition_is_cut_only_where_every_part_must_hold(parts):
    conjuncts = macros_for("duckdb").conjuncts
    assert conjuncts(" AND ".join(parts)) == parts
    assert conjuncts("((" + " AND ".join(parts) + "\n) and z)") == [*parts, "z"]


def test_a_backslash_escapes_a_quote_only_where_the_engine_says_so():
    assert macros_for("duckdb").conjuncts(r"a = '\' AND b = ''") == [r"a = '\'", "b = ''"]
    assert macros_for("bigquery").conjuncts(r"a = '\' AND b' AND c") == [r"a = '\' AND b'", "c"]


@pytest.mark.parametrize(
    ("sql", "names"),
    [
        ("CAST(\"Score\" AS DOUBLE PRECISION) > 1e3 OR a::text = 'rank'", ["score", "a"]),
        ("EXTRACT(hour FROM ts) > 1 OR ts > DATE '2026-01-01' - INTERVAL 1 DAY", ["ts", "ts"]),
        ("id IN (SELECT id FROM clicks WHERE (rank > 1))", ["id"]),
        ("EXISTS (SELECT 1 FROM ads WHERE ads.id = log.item_id)", ["item_id"]),
        ("meta.score > position('a' IN b)", ["meta.score", "b"]),
    ],
)
def test_the_columns_that_a_condition_reads(sql, names):
    assert macros_for("duckdb").names_read(sql, {"from": "shop.log"}) == names


def test_a_threshold_on_scores_empties_lists_and_drops_no_query(run):
    assert run(JUDGED + "--where 'score > 0.5'", **SCORED).gives(0.25, n=4)
    assert run(JUDGED + "--where \"item_id <> 'x'\"", **SCORED).gives(0.5, n=4)
    assert run(JUDGED + "--where 'score > 5'", **SCORED).gives(0, n=4)


@pytest.mark.parametrize("flags", ["--sample 1", "--sample 0.9999", "--where '1 = 1'"])
def test_a_filter_that_keeps_everything_keeps_the_unanswered_queries(run, flags):
    assert run(JUDGED + flags, **SCORED).gives(0.375, n=4)


def test_picking_a_run_keeps_the_queries_that_it_skipped(run):
    lists = table("model query_id item_id rank", "a,q1,a,1 b,q1,a,1 b,q2,a,1")
    outcome = run(JUDGED + "--where \"model = 'a'\"", lists=lists, truth=judged(q1="a", q2="a"))
    assert outcome.gives(0.5, n=2)


def test_a_condition_on_positions_keeps_the_empty_lists(run):
    assert run("--rankings {log} -m mrr --where 'position <= 10'", log=LOG).gives(2.5 / 4, n=4)


@pytest.mark.parametrize("flags", ["", "--renumber", "-c score=score"])
def test_a_click_on_a_removed_item_is_missed_and_other_conditions_pick_requests(run, flags):
    where = " --where \"score > 0.5 AND device = 'phone'\""
    outcome = run("--rankings {log} -m recall -m mrr " + flags + where, log=LOG)
    assert outcome.gives(0.5 / 3, 1 / 3, n=3)


def test_a_condition_on_clicks_does_not_drop_the_lists_without_one(run):
    assert run("--rankings {log} -m hit_rate --where 'clicked = 1'", log=LOG).gives(0.75, n=4)


def test_a_removed_row_is_not_checked(run):
    log = table("request_id position item_id clicked", "r1,0,x,0 r1,2,a,1 ,0,y,0")
    assert run("--rankings {log} -m mrr --where 'position > 0'", log=log).gives(0.5, n=1)


def test_only_conditions_on_requests_are_in_the_scan():
    sql = probe_sql.compile(rankings="log", where="day = 2 AND rank < 5", dialect="trino")
    assert "WHERE (day = 2)\n" in sql
    assert sql.count("rank < 5") == sql.count("CASE WHEN (rank < 5)") == 1


def test_a_removed_rank_is_a_miss(run):
    ranks = table("rank part", "1,1 2,1 20,1 1,2")
    outcome = run("--ranks {ranks} -m mrr --where 'rank <= 10 AND part = 1'", ranks=ranks)
    assert outcome.gives(0.5, n=3)


def test_a_removed_candidate_is_no_rival_and_a_removed_answer_is_a_miss(run):
    rows = "h,r,t,tail,x,0.9,1 h,r,t,tail,y,0.8,1 h,r,t,tail,t,0.7,1 g,r,t,tail,t,0.1,1"
    scores = table(CANDIDATES, rows + " g,r,t,tail,x,,1")
    flags = "--scores {scores} -m mrr --where \"candidate <> 'x' AND score > 0.5\""
    assert run(flags, scores=scores).gives(0.25, n=2)


@pytest.mark.parametrize("flags", ["--where 'part = 2'", "--since 2026-03-02"])
def test_a_filter_does_not_hide_other_true_answers(run, flags):
    scores = table(
        CANDIDATES + " ts",
        "h,r,t1,tail,t1,0.9,1,2026-03-01 h,r,t1,tail,t2,0.8,1,2026-03-01 "
        "h,r,t2,tail,t1,0.9,2,2026-03-02 h,r,t2,tail,t2,0.8,2,2026-03-02",
    )
    assert run("--scores {scores} -m mrr " + flags, scores=scores).gives(1, n=1)


def test_dropped_items_take_their_clicks_with_them(run):
    flags = " --drop-items is_ad --renumber -m ndcg@10 -m recall"
    assert run("--rankings {log}" + flags, log=ADS).gives(0.5, 0.5, n=2)
    outcome = run("--rankings {log} --clicks {clicks}" + flags, log=ADS, clicks=judged(a="ad1 p1"))
    assert outcome.gives(0.5, 0.5, n=2)


def test_dropped_items_leave_their_gaps_and_their_judgments(run):
    flags = JUDGED + "-m recall --drop-items is_ad"
    assert run(flags, lists=ADS, truth=judged(a="ad1 p1")).gives(0.5, 0.5, n=1)


def test_a_click_stays_if_the_list_also_has_its_item_as_no_ad(run):
    log = table("request_id position item_id is_ad", "a,1,p1,true a,2,p1,false")
    flags = "--rankings {log} --clicks {clicks} --drop-items is_ad -m mrr"
    assert run(flags, log=log, clicks=judged(a="p1")).gives(0.5)


def test_items_are_dropped_from_text_files_and_arrays(cli):
    files = {
        "log.csv": "query_id,rank,item_id,paid,clicked\na,1,x,1,1\na,2,y,0,1\n",
        "log.jsonl": '{"query_id": 1, "items": [{"item_id": 1, "paid": 1, "clicked": 1}, '
        '{"item_id": 2, "paid": 0, "clicked": 1}]}',
    }
    flags = " -m mrr -m recall --format csv"
    assert cli("run --rankings log.csv --drop-items 'paid > 0'" + flags, files).gives(0.5, 1)
    assert cli("run --rankings log.jsonl --drop-items 'items.paid > 0'" + flags).gives(0.5, 1)
    assert cli("run --rankings log.jsonl --where 'items.paid = 0'" + flags).gives(0.5, 0.5)


@pytest.mark.parametrize("shape", ["ranks", "scores"])
def test_only_lists_have_items_to_drop(cli, shape):
    files = {"t.csv": "head,relation,tail,side,candidate,score,rank\nh,r,t,tail,t,1,1\n"}
    outcome = cli(f"run --{shape} t.csv --drop-items 'rank > 1'", files)
    assert outcome.refuses(f"--drop-items does not apply to --{shape}")
