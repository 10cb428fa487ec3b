"""A file with no header fits its guessed layout throughout, or has its fields named."""

import pytest

import probe_sql

LISTS = "query_id,item_id,rank\n1,11,1\n1,12,2\n1,13,3\n2,21,1\n2,22,2\n2,23,3\n"
TRUTH = "query_id,item_id\n1,12\n2,21\n"
RATINGS = "1\t12\t4\t882497591\n2\t21\t5\t882497777\n2\t29\t3\t882497999\n"
# More lines than the layout is guessed from. No list has any of these queries.
MANY = range(100, 1300)


@pytest.fixture
def read(cli):
    def call(lists=LISTS, truth=TRUTH, flags=""):
        command = f"run --rankings run.txt --relevance truth.txt -m mrr --format csv {flags}"
        return cli(command, {"run.txt": lists, "truth.txt": truth})

    return call


@pytest.mark.parametrize(
    "truth",
    [
        *(f"1{s}11{s}0\n1{s}12{s}1\n2{s}21{s}2\n" for s in (" ", "\t", ",", ", ", ";", "|")),
        "1;12;4,5\n2;21;0,5\n",
        "1 Q0 12 1\n2 Q0 21 1\n",
        "1 0.5 11 0\n1 4.5 12 1\n2 4.5 21 2\n",
        "1 0 12 1 checked twice\n2 0 21 1\n",
    ],
)
def test_judgments_that_fit(read, truth):
    assert read(truth=truth).gives(0.75, n=2)


@pytest.mark.parametrize(
    ("truth", "fields"),
    [
        ("1 12 0 0.000000\n1 19 0 0.000000\n2 21 0 0.000000\n", "query,item,_,_"),
        (RATINGS, "query,item,grade,_"),
        ("1,12,4,882497591\n2,21,5,882497777\n", "query,item,grade,_"),
        ("1 12 882497591\n2 21 882497777\n", "query,item,_"),
        ("1 0 12\n2 0 21\n", "query,_,item"),
        ("1 12\n2 21\n", "query,item"),
        ("12;1\n21;2\n", "item,query"),
    ],
)
def test_judgments_that_do_not_fit_are_named(read, truth, fields):
    assert read(truth=truth).refuses("truth.txt", "--fields relevance=")
    assert read(truth=truth, flags=f"--fields relevance={fields}").gives(0.75, n=2)


def test_a_user_and_then_that_users_items(read):
    assert read(truth="1 12 13 40 41\n2 21 23 44\n").refuses("truth.txt", "no header")


@pytest.mark.parametrize(
    ("lists", "fields"),
    [
        ("1\t11\t870\n1\t12\t833\n2\t21\t790\n2\t22\t702\n", "query,item,score"),
        ("1 11 2\n1 12 1\n2 21 2\n2 22 1\n", "query,item,score"),
        ("1,12,0.5\n1,11,1.5\n2,22,0.25\n2,21,0.75\n", "query,item,score"),
        ("1 Q0 11 9.5 1 x\n1 Q0 12 8.5 2 x\n2 Q0 21 7.5 1 x\n", "query,_,item,score,_,_"),
        ("1 11 1 0 7 x\n1 12 2 0 8 x\n2 21 1 0 7 x\n", "query,item,rank,_,score,_"),
    ],
)
def test_runs_that_do_not_fit_are_named(read, lists, fields):
    assert read(lists).refuses("run.txt", "--fields rankings=")
    assert read(lists, flags=f"--fields rankings={fields}").gives(0.75, n=2)


@pytest.mark.parametrize(
    ("source", "line", "last"),
    [
        ("lists", "{0} d{0} 1\n", "1 12 870"),
        ("lists", "{0} Q0 d{0} 1 2.5 x\n", "1 311 12 1 2.5 x"),
        ("truth", "{0} 0 d{0} 1\n", "1 312 4 1"),
        ("truth", "{0} 0 d{0} 1\n", "1 0 12 882497591"),
        ("truth", "{0} 0 d{0} 1\n", "1 0 12 1 41"),
        ("truth", "{0} d{0} 1\n", "1 12 13"),
        ("truth", "{0} d{0} 1\n", "1 12"),
    ],
)
def test_the_last_line_must_fit_too(read, source, line, last):
    text = "".join(map(line.format, MANY)) + last
    assert read(**{source: text}).refuses("no header", "--fields")


@pytest.mark.parametrize(
    ("truth", "names"),
    [
        (RATINGS, "-c relevance.query=1 -c relevance.item=12 -c relevance.grade=4"),
        ("u1,a\nu2,b\n", "-c relevance.query=u1 -c relevance.item=a"),
        ("ann,tea\nann,jam\n", "-c relevance.query=ann -c relevance.item=tea"),
    ],
)
def test_a_row_of_data_is_never_a_header(read, truth, names):
    assert read(truth=truth, flags=names).refuses("no header", "--fields")


@pytest.mark.parametrize("header", ["c1,c2,c3", "who,what,2024", "query_id,what,7"])
def test_a_header_of_other_names_is_a_header(read, header):
    query, item, _ = header.split(",")
    flags = f"-c relevance.query={query} -c relevance.item={item} -c grade="
    assert read(truth=f"{header}\n1,12,7\n2,21,7\n", flags=flags).gives(0.75, n=2)


def test_fields_of_one_file(cli):
    files = {"a/one.txt": "1 12 1\n1 21 2\n", "lists.csv": LISTS, "truth.csv": TRUTH}
    command = "run --rankings a/one.txt --rankings lists.csv --relevance truth.csv -m mrr"
    for name in "one.txt", "a/one.txt":
        outcome = cli(f"{command} --fields {name}=rank,item,query --format csv", files)
        assert outcome.by("run") == {"one.txt": 1, "lists.csv": 0.75}


def test_any_role_can_be_named(cli):
    files = {"log.txt": "a,x,1,1,3,m\nb,x,1,0,1,m\nb,y,2,1,1,m\n", "ranks.txt": "1\n2\n"}
    fields = "--fields rankings=query,item,rank,grade,weight,run -m mrr --format csv"
    assert cli(f"run --rankings log.txt {fields}", files).by("run") == {"m": (3 + 0.5) / 4}
    assert cli("run --ranks ranks.txt -m mrr").refuses("--fields ranks=rank")
    fields = {"ranks": ["rank"]}
    assert probe_sql.evaluate(ranks="ranks.txt", fields=fields, metrics="mrr")["mrr"] == 0.75


def test_triples_in_another_order(cli):
    files = {
        "r.csv": "head,relation,tail,side,rank\nhead,part_of,body,tail,2\n",
        "t.txt": "head\tbody\tpart_of\t1\ntail\tdog\tpart_of\t1\n",
    }
    command = "run --ranks r.csv --train t.txt -m probe(alpha=-1) --format csv"
    assert cli(command, files).refuses("--fields train=")
    assert cli(f"{command} --fields train=head,tail,relation,_").gives(2 / 3)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ("relevence=query,item,grade,_", "Did you mean relevance?"),
        ("truht.txt=query,item,grade,_", "Did you mean truth.txt?"),
        ("train=head,tail,relation", "no --train"),
        ("relevance=query,itme,grade,_", "Did you mean item?"),
        ("relevance=query,item,item,_", "both be the item"),
        ("relevance=query,item,grade", "names 3 fields"),
        ("relevance=_,_,_,_", "no field"),
        ("rankings=query,item,rank", "is a header"),
    ],
)
def test_fields_that_cannot_be_right(read, fields, words):
    assert read(truth=RATINGS, flags=f"--fields {fields}").refuses("--fields", words)


def test_fields_are_for_text_with_no_header(read, cli):
    flags, truth = "--fields relevance=query,item", "who,what\n1,12\n2,21\n"
    assert read(truth=truth, flags=flags).refuses("is a header", "-c relevance.query=")
    assert read(truth=truth, flags="-c relevance.query=who -c relevance.item=what").gives(0.75)
    assert read(truth='{"1": ["12"]}', flags=flags).refuses("--fields does not apply")
    assert cli(f"run --rankings run.txt --relevance 'SELECT 1, 12' {flags}").refuses(
        "no local file"
    )


def test_ratings_between_double_colons(cli):
    files = {
        "lists.csv": "query_id,item_id,rank\n1,11,1\n1,12,2\n",
        "ratings.dat": "1::12::5::978300760\n1::19::3::978302109\n",
    }
    command = "run --rankings lists.csv --relevance ratings.dat -m mrr --format csv"
    advice = "--fields relevance=query,item,grade,_"
    assert cli(command, files).refuses(advice)
    assert cli(f"{command} {advice}").gives(0.5)


def test_triples_below_their_count(cli):
    files = {
        "ranks.csv": "head,relation,tail,side,rank\n0,0,1,tail,2\n",
        "train2id.txt": "4\n0 1 0\n1 2 0\n2 3 0\n3 0 0\n",
    }
    command = "run --ranks ranks.csv --train train2id.txt -m amri --format csv"
    advice = "--fields train=head,tail,relation"
    assert cli(command, files).refuses(advice)
    # Of four candidates, chance ranks the answer 2.5th.
    assert cli(f"{command} {advice}").gives(1 - (2 - 1) / (2.5 - 1))
