"""JSON, folders, pipes, files that were cut short, and limits."""

import bz2
import gzip
import json
import lzma
import os
import random
import subprocess
import sys

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import probe_sql
from tests.conftest import ROOT

ROWS = [
    {"query_id": "007", "item_id": "3F2504E0-4F89-11D3-9A0C-0305E82C3301", "score": 2},
    {"query_id": "007", "item_id": "2026-03-01", "score": 1.5},
    {"query_id": 7, "item_id": " x", "score": 1},
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
SCORES = {"007": {ROWS[0]["item_id"]: 2, "2026-03-01": 1.5}, "7": {"x": 1}}
TRUTH = {"truth.json": '{"007": {"2026-03-01": 1}, "7": {"x": 2, "y": 0}, "8": {}}'}
JUDGED = "--relevance truth.json -m mrr --format csv"
LOG = (ROOT / "fixtures/clicks.csv").read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        LINES,
        "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
        json.dumps(ROWS, indent=2),
        json.dumps(SCORES, indent=2),
        json.dumps({query: list(items) for query, items in SCORES.items()}),
        json.dumps({name: dict(enumerate(row[name] for row in ROWS)) for name in ROWS[0]}),
        json.dumps({name: [row[name] for row in ROWS] for name in ROWS[0]}),
    ],
    ids=["lines", "loose lines", "records", "scores", "lists", "pandas", "columns"],
)
def test_json(cli, text):
    text = text if "query_id" in text else text.replace(" x", "x")
    assert cli(f"run --rankings run.json {JUDGED}", TRUTH | {"run.json": text}).gives(0.5, n=3)


@pytest.mark.parametrize("queries", [("time", "space"), ("rank", "score"), ("user", "space")])
def test_a_query_that_is_named_like_a_role(cli, queries):
    first, second = queries
    files = {
        "run.json": json.dumps({query: {"item": 2.0, "b": 1.0} for query in queries}),
        "truth.json": json.dumps({first: {"b": 1}, second: {"item": 1}}),
    }
    assert cli(f"run --rankings run.json {JUDGED}", files).gives(0.75, n=2)


@pytest.mark.parametrize(
    ("run", "flags"),
    [
        ({"1": {"items": ["a", "007"], "query": "tea"}, "2": {"items": [7], "ms": 3}}, ""),
        ({"3": {}, "1": {"found": ["a", "007"]}, "2": {"found": [7]}}, "-c rankings.item=found"),
        (
            {"1": {"items": [{"doc_id": "a"}, {"doc_id": "007"}]}, "2": {"items": [{"doc_id": 7}]}},
            "",
        ),
        (
            {
                "3": [],
                "1": [{"doc_id": "007", "score": 9}, {"doc_id": "a", "score": 10.5}],
                "2": [{"doc_id": 7, "score": 1}],
            },
            "",
        ),
        ({"1": [{"doc_id": "a"}, {"doc_id": "007"}], "2": [{"doc_id": 7}]}, ""),
        ({"0": {"qid": 1, "items": ["a", "007"]}, "1": {"qid": 2, "items": [7]}}, ""),
        ({"0": {"qid": 1, "docno": "007", "rank": 2}, "1": {"qid": 2, "docno": 7, "rank": 1}}, ""),
    ],
    ids=["record", "other name", "objects", "scored", "in order", "row numbers", "pandas' index"],
)
@pytest.mark.parametrize(
    "truth",
    [
        {"1": {"items": ["007"]}, "2": {"items": ["7"]}},
        {
            "1": [{"doc_id": "007", "grade": 1}, {"doc_id": "a", "grade": 0}],
            "2": [{"doc_id": 7, "grade": 2}],
        },
    ],
    ids=["items", "grades"],
)
def test_records_keyed_by_query(cli, run, flags, truth):
    files = {"run.json": json.dumps(run), "truth.json": json.dumps(truth)}
    assert cli(f"run --rankings run.json {JUDGED} {flags}", files).gives(0.75, n=2)


def test_json_files_of_two_forms(cli):
    files = TRUTH | {"run/1.json": '{"7": {"x": 1}}', "run/2.json": '{"8": ["x"]}'}
    assert cli(f"run --rankings run {JUDGED}", files).refuses("same form", "8")


def test_a_fraction_late_in_json_is_not_rounded(cli):
    rows = (
        {"qid": n, "item": "a", "rank": 1, "grade": 0 if n < 30000 else 0.4} for n in range(30001)
    )
    files = {"log.jsonl": "\n".join(map(json.dumps, rows))}
    assert cli("run --rankings log.jsonl -m mrr --format csv", files).gives(1 / 30001)


def test_probe_webs_ranks_through_the_dictionaries(reference):
    folder = reference / "probe-paper/umls"
    job = {"graph": folder, "metrics": "probe(alpha=0.5,beta=0.4)", "by": "relation"}
    web = probe_sql.evaluate(ranks=reference / "probe-web/RotatE_umls_1.json", **job)
    paper = probe_sql.evaluate(
        ranks=folder / "ranks.parquet", where="model = 'RotatE' AND seed = 1", **job
    )
    assert web.column("relation") == paper.column("relation")
    assert web.column("value") == pytest.approx(paper.column("value"))


def test_numeric_ids_become_a_graphs_names(cli):
    files = {
        "g/train.txt": "ann\tlikes\ttea\n",
        "g/valid.txt": "bob\tlikes\ttea\n",
        "g/test.txt": "ann\tlikes\tjam\n",
        "g/entities.dict": "0\tann\n1\tbob\n2\ttea\n3\tjam\n",
        "g/relations.dict": "0\tlikes\n",
        "ranks.json": '[[[0, 0, 3], "t", 2.0]]',
    }
    outcome = cli("run --ranks ranks.json --graph g -m probe --per-query --format csv", files)
    assert outcome.by("query") == {"ann | likes | jam | tail": pytest.approx(0.25)}


def test_a_glob_of_parquet_partitions(cli, folder):
    for day, rank in [(1, 1), (2, 2), (3, 4)]:
        (folder / f"log[1]/day={day}").mkdir(parents=True)
        rows = pa.table({"qid": [day], "item": ["a"], "rank": [rank], "clicked": [True]})
        pq.write_table(rows, folder / f"log[1]/day={day}/part.parquet")
    assert cli("run --rankings log[1] --where 'day > 1' -m mrr --format csv").gives(0.375)
    assert cli("run --rankings 'log*/day=[12]/*.parquet' -m mrr --format csv").gives(0.75)
    pq.write_table(rows.drop_columns("clicked"), folder / "log[1]/day=3/part.parquet")
    assert cli("run --rankings log[1]").refuses("day=3", "no column clicked")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(cli, pack):
    outcome = cli("run --rankings - --clicks - -m hit_rate@1 --format csv", stdin=pack(LOG))
    assert outcome.by("run") == {"stdin": pytest.approx(LOG.count(b",1,1\n") / 1200)}


def parquet(content):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.csv.read_csv(pa.py_buffer(content)), sink)
    return sink.getvalue().to_pybytes()


PACKERS = {
    "log.csv.gz": gzip.compress,
    "log.csv.bz2": bz2.compress,
    "log.csv.xz": lzma.compress,
    "log.csv.zst": lambda content: pa.compress(content, "zstd", asbytes=True),
    "log.parquet": parquet,
}


@pytest.mark.parametrize("name", PACKERS)
def test_a_file_that_was_cut_short_is_never_scored(cli, name):
    whole = PACKERS[name](LOG)
    command = f"run --rankings {name} -m hit_rate@1 --format csv"
    assert cli(command, {name: whole}).gives(LOG.count(b",1,1\n") / 1200)
    assert cli(command, {name: whole[: len(whole) * 9 // 10]}).refuses(name)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("run.jsonl", LINES[:-9], "run.jsonl"),
        ("run.json", json.dumps(SCORES)[:-3], "run.json"),
        ("run.json", "[]", "run.json"),
        ("run.xlsx", b"PK\x03\x04 a workbook", "Save the sheet as CSV"),
        ("a.run", "1 Q0 a 1 1 t\n1 Q0 " + "b" * 3_000_000 + " 2 1 t\n", "limit of 2 MB"),
        ("run.csv", "qid,item,rank\n1,a,second\n".encode("utf-16"), "second"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read(cli, name, content, words):
    assert cli(f"run --rankings {name} {JUDGED}", TRUTH | {name: content}).refuses(name, words)


def test_names_and_values_stay_text(cli):
    name = "o'brien {{ 1 }} ${x}.csv"
    files = {name: "request_id,item_id,position,clicked,user's plan\nr1,a,2,1,{{ 6 * 7 }}'--\n"}
    outcome = cli(
        ["run", "--rankings", name, "-m", "mrr", "--by", "user's plan", "--format", "csv"], files
    )
    assert outcome.by("run", "user's plan") == {(name, "{{ 6 * 7 }}'--"): 0.5}


def test_work_past_the_memory_limit_spills_and_leaves_nothing(folder, monkeypatch):
    (folder / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder / "tmp"))
    log = "SELECT range AS qid, 'a' AS item, 2 AS rank, 1 AS clicked FROM range(1500000)"
    assert (
        probe_sql.evaluate(rankings=log, metrics="mrr", memory_limit="200MB", threads=1)["mrr"]
        == 0.5
    )
    assert [path.name for path in (folder / "tmp").iterdir() if "jinja" not in path.name] == []
    assert sorted(path.name for path in folder.iterdir()) == ["examples", "fixtures", "tmp"]


def test_a_closed_pipe_ends_quietly(folder):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "probe_sql", "compile", "--rankings", "log"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


PIECES = [
    *"mrr probe ndcg alpha k gain = == ( ) ( ) @ , , . 1 0 -1 1e999 nan 10 true none".split(),
    *"item_id position clicked device query item rank grade select from log.csv * [] [ / -- ; : ~".split(),
    *[
        "'",
        '"',
        "`",
        "\\",
        " ",
        "\n",
        "\0",
        "{{",
        "}}",
        "{}",
        "%s",
        "${x}",
        "é",
        "\x1f",
        "\ud800",
        "9" * 40,
    ],
]


@pytest.mark.parametrize("parser", ["metrics", "columns", "rankings", "by", "where"])
def test_random_text_gives_a_result_or_an_input_error(folder, parser):
    (folder / "log.csv").write_text("qid,item_id,position,clicked,device\n1,a,1,1,tv\n")
    rng, refused = random.Random(parser), 0
    for _ in range(150):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 5)))
        role = rng.choice(["query", "item", "rank", "grade", "run", "weight", text])
        options = {
            "rankings": "log.csv",
            "metrics": "mrr",
            parser: {role: text} if parser == "columns" else text,
        }
        if parser == "rankings" and text.lstrip(".").startswith(("/", "*", "~")):
            continue  # a whole disk is a valid source, and a slow one
        try:
            assert probe_sql.evaluate(**options).rows
        except probe_sql.InputError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize("extension", ["", ".gz", ".bz2", ".xz", ".zst"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, PACKERS["log.csv.zst"]])
def test_compression_is_told_by_the_content(cli, extension, pack):
    name = f"log.csv{extension}"
    files = {name: pack(b"BZh,qid,item,rank,clicked\n0,1,a,2,1\n")}
    assert cli(f"run --rankings {name} -m mrr --format csv", files).gives(0.5)


@pytest.mark.parametrize("encoding", ["ascii", "klingon"])
def test_a_wrong_encoding_names_its_flag(cli, encoding):
    files = {"log.csv": "qid,item,rank,clicked\n1,é,2,1\n"}
    outcome = cli(f"run --rankings log.csv --encoding {encoding}", files)
    assert outcome.refuses("log.csv", encoding, "--encoding")


@pytest.mark.parametrize("content", ["", "\n"])
def test_empty_json_has_no_rows(cli, content):
    assert cli("run --rankings log.jsonl", {"log.jsonl": content}).refuses("log.jsonl", "no rows")
