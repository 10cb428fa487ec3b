"""Formats, files and exit statuses."""

import json
import os
import stat

import duckdb
import pytest

LOG = {"log.csv": "request_id,item_id,position,clicked,device\nr1,a,3,1,phone\nr2,a,1,1,\n"}
RUN = "run --rankings log.csv -m mrr -m hit_rate@1 --by device "
LONG = [
    ("log.csv", "phone", "mrr", 1 / 3, 1),
    ("log.csv", "phone", "hit_rate@1", 0, 1),
    ("log.csv", None, "mrr", 1, 1),
    ("log.csv", None, "hit_rate@1", 1, 1),
]
COLUMNS = ["run", "device", "metric", "value", "n"]


def test_the_table_has_a_column_per_metric_and_notes_stay_out_of_it(cli):
    outcome = cli(RUN, LOG)
    assert outcome.out == (
        "run      device       mrr    hit_rate@1    n\n"
        "-------  --------  ------  ------------  ---\n"
        "log.csv  phone     0.3333        0.0000    1\n"
        "log.csv  (empty)   1.0000        1.0000    1\n"
    )
    assert "query = request_id" in outcome.err


def test_json_and_parquet_are_long_and_exact(cli, folder):
    rows = json.loads(cli(RUN + "--format json", LOG).out)
    assert rows == [dict(zip(COLUMNS, row, strict=True)) for row in LONG]
    assert cli(RUN + "-o out.parquet").out == ""
    written = duckdb.read_parquet(str(folder / "out.parquet"))
    assert (written.columns, written.fetchall()) == (COLUMNS, LONG)


@pytest.mark.parametrize(
    ("name", "start"), [("o.md", "| run "), ("o.tex", r"\begin{tabular}{llrrr}"), ("o.csv", "run,")]
)
def test_the_extension_chooses_the_format(cli, folder, name, start):
    cli(RUN + f"-o {name}", LOG)
    assert (folder / name).read_text().startswith(start)


@pytest.mark.parametrize(
    ("format_name", "value", "shown"),
    [
        ("csv", "=1+1", ",'=1+1,"),
        ("csv", "@SUM(A1)", ",'@SUM(A1),"),
        ("csv", "-1", ",-1,"),
        ("markdown", "a|*b*<i>", r"a\|\*b\*\<i\>"),
        ("latex", r"50%_\input{x}", r"50\%\_\textbackslash{}input\{x\}"),
        ("table", "\x1b[2Jx", r"\x1b[2Jx"),
    ],
)
def test_a_slice_stays_text(cli, format_name, value, shown):
    files = {"log.csv": LOG["log.csv"].replace("phone", value)}
    assert shown in cli(RUN + f"--format {format_name}", files).out


def test_a_refusal_leaves_the_old_file_and_no_other(cli, folder):
    files = {"log.csv": LOG["log.csv"].replace(",3,", ",0,"), "out/result.csv": "before"}
    assert cli(RUN + "-o out/result.csv", files).refuses("--first-rank")
    assert {p.name: p.read_text() for p in (folder / "out").iterdir()} == {"result.csv": "before"}


def test_a_private_file_stays_private(cli, folder):
    cli("--version", LOG | {"o.csv": ""})
    (folder / "o.csv").chmod(0o600)
    cli(RUN + "-o o.csv")
    assert stat.S_IMODE((folder / "o.csv").stat().st_mode) == 0o600


def test_a_device_is_written_in_place(cli):
    assert cli(RUN + f"-o {os.devnull}", LOG).status == 0
    assert stat.S_ISCHR(os.lstat(os.devnull).st_mode)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run", "--rankings"),
        ("run --rankings nothing.csv", "no file nothing.csv"),
        ("run --rankings nothing", "--connection"),
        ("run --rankings log.csv --ranks log.csv", "either"),
        ("run --rankings log.csv --rankings ./log.csv", "NAME=SOURCE"),
        ("run --rankings log.csv --clicks log.csv --clicks log.csv", "one source"),
        ("run --rankings log.csv --where 'devise = 1'", "devise"),
        ("run --rankings log.csv -o no/such/folder.csv", "No such file"),
        ("run --ranks log.csv --graph nowhere", "train.txt"),
    ],
)
def test_wrong_usage(cli, arguments, words):
    assert cli(arguments, LOG).refuses(words)


def test_a_database_that_is_not_there_is_not_created(cli, folder):
    assert cli("run --rankings log --connection gone.duckdb").status == 3
    assert not (folder / "gone.duckdb").exists()
