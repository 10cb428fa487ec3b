"""A file as people save it gives the clean file's result, or a message that names the cause."""

import bz2
import gzip

import pytest

LISTS = "query_id,item_id,score\nq1,é,0.9\nq1,b,10.5\nq2,é,2.25\nq2,b,1.5\n"
TRUTH = "query_id,item_id\nq1,é\nq2,é\n"
RUN = "q1 Q0 é 1 0.9 t\nq1 Q0 b 2 10.5 t\nq2 Q0 é 1 2.25 t\nq2 Q0 b 2 1.5 t\n"
SEMICOLONS = LISTS.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(cli):
    def call(lists=LISTS, truth=TRUTH, flags="", name="lists.csv"):
        command = f"run --rankings {name} --relevance truth.csv -m mrr --format csv {flags}"
        return cli(command, {name: lists, "truth.csv": truth})

    return call


SAME_LISTS = {
    "tabs": LISTS.replace(",", "\t"),
    "bars": LISTS.replace(",", "|"),
    "spaces": LISTS.replace(",", "  "),
    "decimal commas": SEMICOLONS,
    "quoted decimal commas": 'qid,docno,score\nq1,é,"0,9"\nq1,b,"10,5"\nq2,é,2\nq2,b,"1,5"\n',
    "thousands": SEMICOLONS.replace("10,5", "1.010,5"),
    "title and empty row": "Search export, March;;\n" + SEMICOLONS.replace("q2;é", ";;\nq2;é"),
    "title of our own words": "Query topic and item score\n\n" + LISTS,
    "header spellings": LISTS.replace("query_id,item_id,score", "Query ID,ITEM-ID, Score "),
    "padded": LISTS.replace(",", " , "),
    "byte-order mark and CRLF": "\ufeff" + LISTS.replace("\n", "\r\n"),
    "mixed line ends": LISTS.replace("\n", "\r\n", 2),
    "utf-16": LISTS.encode("utf-16"),
    "rows of spaces": "\n" + LISTS + "  \n\n",
    "pandas index": "".join(f"{n or ''},{line}" for n, line in enumerate(LISTS.splitlines(True))),
    "header again": LISTS.replace("q2,é", "query_id,item_id,score\nq2,é"),
    "trec": RUN,
    "trec, loosely": "# a run\n "
    + RUN.replace(" Q0 ", "\t Q0  ").replace(" t\n", " t more \r\n\n"),
    "ms marco": "q1\tb\t1\nq1\té\t2\nq2\té\t1.0\n",
}


@pytest.mark.parametrize("form", SAME_LISTS)
def test_lists_in_another_form(read, form):
    assert read(SAME_LISTS[form]).gives(0.75, n=2)


@pytest.mark.parametrize(
    "truth",
    [
        "query-id\tcorpus-id\tscore\nq1\té\t2\nq2\té\t1\nq2\tb\t0\n",
        "\ufeffq1 0 é 1\n# comment\nq2\t0\té\t1\n",
        TRUTH + TRUTH,
    ],
    ids=["beir", "trec", "joined twice"],
)
def test_judgments_in_another_form(read, truth):
    assert read(truth=truth).gives(0.75, n=2)


@pytest.mark.parametrize(("name", "pack"), [("a.run.gz", gzip.compress), ("a.bz2", bz2.compress)])
def test_compressed(read, name, pack):
    assert read(pack(RUN.encode()), name=name).gives(0.75)


def test_a_code_page_is_named_and_not_guessed(read):
    assert read(LISTS.encode("cp1252")).refuses("lists.csv", "--encoding")
    assert read(LISTS.encode("cp1252"), flags="--encoding lists.csv=cp1252").gives(0.75)


def test_a_number_that_reads_two_ways(read):
    lists = "qid;docno;score\nq1;é;1,500\nq1;b;2\nq2;é;1\n"
    assert read(lists).refuses("1,500", "--decimal")
    assert read(lists, flags="--decimal comma").gives(0.75)
    assert read(lists, flags="--decimal point").gives(1)


def test_a_hash_or_a_quote_is_part_of_a_trec_id(read):
    run = '5 Q0 page#1 1 9 a\n5 Q0 "page 2 8 a\n5 Q0 page#2 3 7 a\n'
    assert read(run, "5 0 page#2 1\n5 0 page#1 0\n").gives(1 / 3)


def test_ids_stay_as_written(read):
    lists = (
        "qid,docno,rank\nNA,9007199254740993001,1\nNA,9007199254740993002,2\n#1,1.10,1\n#1,1.1,2\n"
    )
    truth = "qid,docno\nNA,9007199254740993002\n#1,1.1\n"
    assert read(lists, truth, "--where \"docno <> '' AND rank < 3\"").gives(0.5, n=2)


@pytest.mark.parametrize(
    ("lists", "words"),
    [
        (LISTS + "q3,b", "under 3 cells, or an open quote: q3,b"),
        (LISTS + "q3,b,1,5\n", "q3,b,1,5"),
        (LISTS + 'q3,"b,1\nq4,b,1\n', "quote"),
        (RUN + "q3 Q0 b 1\n", "q3 Q0 b 1"),
        (RUN + "q2 Q0 b 1 3 other\n", "-c run=tag"),
        ("q0,a,1\n" + LISTS, "above the header"),
        ("query_id,item_id,score\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_a_row_that_cannot_be_read_stops_the_job(read, lists, words):
    assert read(lists).refuses("lists.csv", words)


def test_runs_told_apart_by_their_trec_tag(read):
    assert read(RUN + "q2 Q0 é 1 3 u\n", flags="-c run=tag").by("run") == {"t": 0.75, "u": 0.5}


def test_an_empty_line_in_a_single_column_may_be_a_miss(cli):
    command = "run --ranks r.csv -m mrr --format csv"
    assert cli(command, {"r.csv": "rank\n1\n\n2\n"}).refuses("empty line")
    assert cli(command, {"r.csv": 'rank\n1\n""\n2\n\n'}).gives(0.5, n=3)


def test_a_header_is_not_taken_for_a_triple_nor_a_triple_for_a_header(cli):
    ranks = {"r.csv": "head,relation,tail,side,rank\nhead,part_of,body,tail,2\n"}
    command = "run --ranks r.csv --train t.txt -m probe(alpha=-1) --format csv"
    triples = "head\tpart_of\tbody\ntail\tpart_of\tdog\n"
    assert cli(command, ranks | {"t.txt": triples}).gives(2 / 3)
    assert cli(command, {"t.txt": "subject\tpredicate\tobject\n" + triples}).refuses("-c head=")


def test_an_empty_cell_is_null_in_an_expression(cli):
    log = {"log.csv": "qid,docno,rank,click_id\n1,a,1,\n1,b,2,c81\n2,a,1, \n"}
    flags = "-c 'grade=click_id IS NOT NULL' -m mrr --format csv"
    assert cli(f"run --rankings log.csv {flags}", log).gives(0.25)


@pytest.mark.parametrize(
    "where", ["version = '1.10'", "version LIKE '%10'", "version > 1 AND qid = 2"]
)
def test_a_column_that_a_filter_treats_as_text_stays_text(cli, where):
    log = {"log.csv": "qid,docno,rank,clicked,version\n1,a,1,1,1.1\n2,a,2,1,1.10\n"}
    assert cli(f'run --rankings log.csv -m mrr --format csv --where "{where}"', log).gives(0.5, n=1)


def test_hive_folders_are_columns(cli):
    files = {
        "runs/model=a/part.csv": LISTS,
        "runs/model=b/part.csv": "score;item_id;query_id\n2;é;q1\n2;é;q2\n".encode("utf-16"),
        "runs/_SUCCESS": "",
        "truth.csv": TRUTH,
    }
    outcome = cli("run --rankings runs --relevance truth.csv -m mrr --format csv", files)
    assert outcome.by("run") == {"a": 0.75, "b": 1}


def test_a_row_of_empty_cells_may_be_a_miss(cli):
    command = "run --ranks r.csv -m mrr --format csv"
    assert cli(command, {"r.csv": "rank,note\n1,\n,\n2,odd\n"}).refuses("may be a miss")
    assert cli(command, {"r.csv": "qid,rank\na,1\n,\nb,\n"}).gives(0.5, n=2)


def test_between_tabs_a_space_is_part_of_an_id(read):
    assert read("qid,docno,rank\n1,Apollo 11,1\n", "1\t0\tApollo 11\t1\n").gives(1)


def test_ratings_with_a_timestamp_are_not_taken_for_trec(read):
    assert read(truth="196\t242\t3\t881250949\n").refuses("add a header")


def test_a_title_of_three_words_is_not_taken_for_a_triple(cli):
    ranks = {"r.csv": "head,relation,tail,side,rank\nhead,part_of,body,tail,2\n"}
    command = "run --ranks r.csv --train t.txt -m probe(alpha=-1) --format csv"
    triples = "head\tpart_of\tbody\ntail\tpart_of\tdog\n"
    titled = {"t.txt": "My training triples\n" + triples}
    assert cli(command, ranks | titled).refuses("My training triples", "title")
    assert cli(command, {"t.txt": triples.replace("\t", " ")}).gives(2 / 3)


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_a_backslash_n_is_an_empty_cell(cli, separator):
    files = {"r.csv": "qid,rank\na,1\nb,\\N\n".replace(",", separator), "s.csv": "rank\n1\n\\N\n"}
    assert cli("run --ranks r.csv -m mrr --format csv", files).gives(0.5, n=2)
    assert cli("run --ranks s.csv -m mrr --format csv").gives(0.5, n=2)


EXPORT = "qid,docno,rank,hit,is_new,size\n1,a,1,f,t,f\n1,b,2,t,t,f\n1,c,3,\\N,t,f\n2,a,1,t,f,f\n"


@pytest.mark.parametrize(
    "where", ["is_new", "is_new = true", "is_new = 1", "coalesce(is_new, false)", "is_new = 't'"]
)
def test_t_and_f_are_booleans_where_they_are_used_so(cli, where):
    flags = f"-c 'grade=2 * hit' --where \"{where} AND size IS NOT NULL\" --by size -m mrr"
    outcome = cli(f"run --rankings log.csv {flags} --format csv", {"log.csv": EXPORT})
    assert outcome.by("size") == {"f": 0.5}


def test_a_header_with_types(read):
    lists = LISTS.replace("query_id,item_id,score", "user_id:token,item_id:token,score:float")
    truth = "user_id:token\titem_id:token\trating:float\nq1\té\t4\nq1\tb\t0\nq2\té\t1\n"
    assert read(lists, truth).gives(0.75, n=2)
