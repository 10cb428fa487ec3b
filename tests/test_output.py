"""Formats, files and exit statuses."""

import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import click
import duckdb
import pandas as pd
import pytest

import probe_sql
from tests.conftest import ROOT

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
        "log.csv  (total)   0.6667        0.5000    2\n"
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


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def inputs(cli, folder):
    """One of each kind of input. Its log has an MRR of 2/3."""
    log = LOG["log.csv"]
    graph = {f"graph/{name}.txt": "a\tr\tb\n" for name in ("train", "valid", "test")}
    files = {
        "logs/day=1/a.csv": log,
        "report.html": log,
        "graph/entities.dict": "0 a\n",
        "probe.toml": 'metric = "mrr"',
        "macros/mine.sql": "{% macro one() %}1{% endmacro %}",
        "job.sql": "{{ probe_sql.evaluate(rankings='lo' ~ 'gs') }}",
        "plain.sql": "SELECT * FROM read_csv(['{{ var('file') }}'], header = true)",
    }
    cli("--version", LOG | graph | files)
    (folder / "soft.csv").symlink_to("log.csv")
    (folder / "hard.csv").hardlink_to("logs/day=1/a.csv")
    (folder / "linked").symlink_to("logs")
    with duckdb.connect("logs.duckdb") as connection:
        connection.execute("CREATE TABLE log AS FROM 'log.csv'")
    return contents(folder)


@pytest.mark.parametrize(
    "arguments",
    [
        "run --rankings log.csv -o log.csv",
        "run --rankings mine=log.csv -o logs/../log.csv",
        "run --rankings log.csv -o soft.csv",
        "run --rankings soft.csv -o log.csv",
        "run --rankings logs -o hard.csv",
        "run --rankings logs -o logs/day=1/a.csv",
        "run --rankings 'l*.csv' -o log.csv",
        "run --rankings fixtures/bm25.run --relevance log.csv -o log.csv",
        "run --rankings \"SELECT * FROM 'log.csv'\" -o log.csv",
        "run --rankings 'FROM log.csv' -o log.csv",
        "run --rankings logs --where \"item_id IN (SELECT item_id FROM 'log.csv')\" -o log.csv",
        "run --ranks log.csv --graph graph -o graph/test.txt",
        "run --ranks log.csv --train graph/train.txt -o graph/entities.dict",
        "run job.sql -o hard.csv",
        "run plain.sql --var file=log.csv -o log.csv",
        "compile job.sql -o job.sql",
        "compile --rankings log.csv -o macros/mine.sql",
        "metrics -o probe.toml",
        "run --rankings log --connection logs.duckdb -o logs.duckdb",
        "run --rankings log --connection duckdb:///logs.duckdb -o logs.duckdb",
        "monitor --rankings log.csv --into new.duckdb -o new.duckdb",
        "report --into logs.duckdb -o logs.duckdb",
        "gaps --rankings log.csv -o log.csv",
        "report --rankings report.html",
    ],
)
def test_the_output_never_replaces_an_input(cli, folder, inputs, arguments):
    assert cli(arguments).refuses("would replace", "-o")
    assert contents(folder) == inputs


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("logs", "logs/new.csv"),
        ("logs", "linked/day=1/new.csv"),
        ("logs/*", "logs/day=1/new.csv"),
        ("logs/*/*.csv", "logs/day=1/new.csv"),
        ("logs/**/*.csv", "logs/new.csv"),
        ("**/a.csv", "a.csv"),
        ("lo*.csv", "lower.csv"),
        ("FROM read_csv('lo*.csv')", "lower.csv"),
    ],
)
def test_the_output_does_not_become_an_input(cli, folder, inputs, source, output):
    assert cli(["run", "--rankings", source, "-o", output]).refuses(output, "elsewhere")
    assert contents(folder) == inputs
    if "**/a" not in source:  # which finds the one file through its link too
        assert cli(["run", "--rankings", source, "-o", "elsewhere.csv"]).status == 0
        assert pd.read_csv("elsewhere.csv").value.tolist() == pytest.approx([2 / 3])


@pytest.mark.parametrize(
    "arguments",
    [
        "run --rankings logs -o logs/_result.csv",
        "run --rankings 'logs/*/*.csv' -o logs/day=1/result.json",
        "run --rankings 'logs/*/*.csv' -o logs/result.csv",
        "run --rankings log.csv --by \"d=trim(BOTH 'p' FROM '.')\" -o result.csv",
        "run --rankings 'SELECT * FROM log' --connection logs.duckdb -o log",
        "compile --rankings logs --dialect postgres -o logs/mrr.sql",
        "compile --rankings log.csv --macros . -o compiled.sql",
    ],
)
def test_an_output_beside_the_inputs_is_written_again_and_again(cli, inputs, arguments):
    assert [cli(arguments).status for _ in range(2)] == [0, 0]


def test_python_replaces_no_input(folder, inputs):
    with duckdb.connect("logs.duckdb", read_only=True) as connection:
        for function, options in [
            (probe_sql.evaluate, {"rankings": {"a": Path("log.csv")}, "output": "soft.csv"}),
            (probe_sql.compile, {"config": "probe.toml", "output": "probe.toml"}),
            (probe_sql.report, {"rankings": "report.html", "output": "report.html"}),
            (probe_sql.gaps, {"connection": connection, "output": "logs.duckdb"}),
        ]:
            with pytest.raises(probe_sql.InputError, match="would replace"):
                function(**{"rankings": "log", **options})
    with pytest.raises(probe_sql.InputError, match="would replace"):
        probe_sql.report(rankings="report.html").save("report.html")
    assert contents(folder) == inputs


def program(arguments, **options):
    return subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        text=True,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
    )


def test_the_file_behind_standard_output_is_not_replaced(cli, folder):
    cli("--version", LOG | {"all.txt": "before\n"})
    with Path("all.txt").open("a") as kept:
        program(f"-m probe_sql {RUN} --format csv -o /dev/stdout".split(), stdout=kept)
    assert Path("all.txt").read_text().startswith("before\nrun,")


def test_the_output_does_not_replace_standard_input(folder, inputs):
    with Path("log.csv").open() as log:
        done = program("-m probe_sql run --rankings - -o log.csv".split(), stdin=log)
    assert done.returncode == 2
    assert contents(folder) == inputs


@pytest.mark.parametrize(
    ("flags", "read"),
    [
        ("o.tsv", lambda path: pd.read_csv(path, sep="\t")),
        ("o.tsv --format csv", lambda path: pd.read_csv(path, sep="\t")),
        ("o.jsonl", lambda path: pd.read_json(path, lines=True)),
        ("o.feather", pd.read_feather),
        ("o.pq", pd.read_parquet),
        ("o.CSV.gz", pd.read_csv),
        ("o.json.bz2", pd.read_json),
        ("o.csv.xz", pd.read_csv),
        ("o.dat --format csv", pd.read_csv),
        ("o.csv --format json", pd.read_json),
    ],
)
def test_a_file_holds_what_its_name_promises(cli, flags, read):
    assert cli(RUN + f"-o {flags}", LOG).status == 0
    assert read(flags.split()[0]).value.tolist() == pytest.approx([1 / 3, 0, 1, 1])


@pytest.mark.parametrize(
    ("name", "holds"), [("o.html", ">0.3333</td>"), ("o.txt", "  0.3333  "), ("o", "  0.3333  ")]
)
def test_a_file_for_people(cli, folder, name, holds):
    cli(RUN + f"-o {name}", LOG)
    assert holds in (folder / name).read_text()


@pytest.mark.parametrize(
    ("arguments", "words", "advised"),
    [
        ("run -o o.xlsx", ".csv", "run -o o.csv"),
        ("run -o o.XLS --format csv", ".csv", "run -o o.csv"),
        ("run -o o.csv.zip", ".csv", "run -o o.csv"),
        ("run -o o.tsv --format json", "Leave out --format", "run -o o.tsv"),
        ("report -o o.pdf", ".html file", "report -o o.html"),
        ("compile -o o.csv", ".sql file", "compile -o o.sql"),
    ],
)
def test_a_format_that_is_not_written(cli, folder, arguments, words, advised):
    assert cli(f"{arguments} --rankings not_yet_opened.csv").refuses(words)
    assert not list(folder.glob("*o.*"))
    assert cli(f"{advised} --rankings log.csv -m mrr", LOG).status == 0
    text = (folder / advised.split()[-1]).read_text()
    assert "0.666" in (str(duckdb.sql(text).fetchall()) if "compile" in advised else text)


def test_the_extension_wins_over_the_format_in_the_file_of_options(cli):
    cli(RUN + "-o o.parquet", LOG | {"probe.toml": 'format = "csv"'})
    assert len(pd.read_parquet("o.parquet")) == 4


class Panic(BaseException):
    """As a library in Rust raises."""


@pytest.mark.parametrize(
    "error",
    [OverflowError("year"), MemoryError(), click.Abort(), EOFError(), SystemExit(1), Panic()],
    ids=repr,
)
@pytest.mark.parametrize("good_rounds", [0, 1])
def test_an_internal_error_is_no_alert(cli, monkeypatch, error, good_rounds):
    results = []

    def run(*_):
        if results:
            return results.pop()
        raise error

    monkeypatch.setattr("probe_sql.commands.run.run", run)
    for debug in ("", "--debug"):
        results += [probe_sql.Result(["n"], [(1,)], "")] * good_rounds
        outcome = cli(f"run --watch 0.01 {debug}")
        assert outcome.status == 3
        assert "report it, with the output of --debug" in outcome.err
        assert ("Traceback" in outcome.err) == bool(debug)


def test_the_last_day_of_the_calendar_is_no_alert(cli):
    log = {"log.csv": "rank,ts\n1,2026-03-01 10:00:00\n"}
    assert cli("monitor --ranks log.csv --until 9999-12-31", log).status != 1


def test_a_broken_installation_is_no_alert(folder):
    code = "import sys; sys.modules['click'] = None; import probe_sql.__main__ as m; m.run()"
    done = program(["-c", code])
    assert (done.returncode, "Traceback" in done.stderr) == (3, False)


def test_help_into_a_closed_pipe_is_no_alert(folder):
    reader, writer = os.pipe()
    os.close(reader)
    assert program(["-m", "probe_sql", "--help"], stdout=writer).returncode == 141
    os.close(writer)
