"""One table of options serves the flags, the keywords, probe.toml, history and the macros."""

import inspect
import pydoc
import shutil
import subprocess
import sys
from typing import Literal

import pytest

import probe_sql
from probe_sql.compiler.macros import macros_for
from probe_sql.options.table import TOPICS
from tests.conftest import ROOT

LOG = {"log.csv": "request_id,item_id,position,clicked,ts\nr1,a,1,1,2026-03-01 10:00:00\n"}
WITH_A_NEW_ROW = """
import inspect, json, probe_sql
from probe_sql.cli import main
assert "Its hue. Default: red." in probe_sql.monitor.__doc__
assert "colour" in inspect.signature(probe_sql.monitor).parameters
assert "colour" not in inspect.signature(probe_sql.evaluate).parameters
job = "monitor --rankings log.csv --into h.duckdb".split()
main([*job, "--colour", "blue"], standalone_mode=False)
open("probe.toml", "w").write('colour = "red"')
main(job)
"""


@pytest.mark.parametrize(
    ("function", "options", "words"),
    [
        ("evaluate", {"max_drop": 0.01}, "an option of compare"),
        ("evaluate", {"watch": 5}, "only for the command line"),
        ("evaluate", {"format": "csv"}, "output"),
        ("evaluate", {"vars": {"a": 1}}, "SQL file"),
        ("evaluate", {"timeout": 0}, "above 0"),
        ("evaluate", {"threads": 1.5}, "a whole number"),
        ("evaluate", {"last": 0}, "from 1 to"),
        ("evaluate", {"ties": "fair"}, "optimistic, pessimistic"),
        ("compile", {"dry_run": True}, "does not apply"),
        ("compare", {"max_drop": float("nan")}, "at least 0"),
        ("gaps", {"by": "ts"}, "does not apply"),
        ("monitor", {"into": "history.duckdb", "lookback": -1}, "at least 0"),
        ("monitor", {"lookback": 3}, "without --into"),
    ],
)
def test_python_refuses_what_it_would_not_honour(cli, folder, function, options, words):
    cli("--version", LOG)
    with pytest.raises(probe_sql.InputError, match=words):
        getattr(probe_sql, function)(rankings="log.csv", **options)
    assert not (folder / "history.duckdb").exists()


def test_compile_writes_its_output(folder):
    sql = probe_sql.compile(rankings="log", output="job.sql")
    assert (folder / "job.sql").read_text() == sql + "\n"


def test_the_files_output_is_beside_the_file_and_only_for_results(cli, folder):
    files = {"team/log.csv": LOG["log.csv"], "team/p.toml": 'rankings = "log.csv"\no = "out.csv"'}
    assert cli("run --config team/p.toml -m mrr", files).out == ""
    assert "SELECT" in cli("compile --config team/p.toml").out
    assert (folder / "team/out.csv").read_text() == "run,metric,value,n\nlog.csv,mrr,1.0,1\n"


def test_each_function_shows_its_own_keywords_typed_and_described():
    keywords = inspect.signature(probe_sql.evaluate).parameters
    assert {"rankings", "relevance", "metrics"} <= set(keywords)
    assert "max_drop" not in keywords
    assert "max_drop" in inspect.signature(probe_sql.compare).parameters
    assert keywords["side"].annotation == Literal["head", "tail"] | None
    assert "min_grade: The lowest relevant grade." in pydoc.render_doc(probe_sql.evaluate)
    assert probe_sql.Report.__name__ == "Report"


def test_a_type_checker_knows_the_keywords(tmp_path):
    api = pytest.importorskip("mypy.api")
    program = "from probe_sql import *\ncompare(max_drop=0.1, side='left')\nevaluate(max_drop=0.1)"
    shutil.copy(ROOT / "probe_sql/__init__.pyi", tmp_path / "probe_sql.pyi")
    (tmp_path / "use.py").write_text(program)
    printed, *_ = api.run([str(tmp_path / "use.py"), "--config-file=", f"--cache-dir={tmp_path}"])
    errors = [line for line in printed.splitlines() if "use.py" in line and "error" in line]
    assert len(errors) == 2
    assert '"side"' in errors[0]
    assert '"max_drop"' in errors[1]


def test_help_goes_by_topic(cli):
    headings = [line for line in cli("monitor --help").out.splitlines() if line[:-1] in TOPICS]
    assert headings[:2] == ["Sources:", "Text files:"]
    assert "Monitoring:" in headings
    assert "Comparing:" not in headings


def test_adding_an_option_is_one_row(cli, folder):
    cli("--version", LOG)
    for name in ("probe_sql", "sql"):
        shutil.copytree(ROOT / name, folder / name)
    table = folder / "probe_sql/options/table.py"
    row = 'Option("colour", TEXT, {"monitor"}, "Its hue.", default="red", choices=("red", "blue")),'
    table.write_text(table.read_text().replace('"Monitoring": [', f'"Monitoring": [{row}'))
    done = subprocess.run([sys.executable, "-c", WITH_A_NEW_ROW], capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    assert "was made with colour blue, not red" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"columns": {"runs": "arm"}}, "Did you mean run?"),
        ({"columns": {"ranking.run": "arm"}}, "Did you mean rankings?"),
        ({"columns": {"relevance.item": "sku"}}, "applies to none"),
        ({"columns": {"rank": "r", "score": "s"}}, "either rank or score"),
        ({"columns": {"rank": ["a", "b"]}}, "one column"),
        ({"relevence": "truth"}, "Did you mean relevance?"),
        ({"baseline": "a"}, "no option baseline"),
        ({"per_query": "false"}, "true or false"),
        ({"last": 2.5}, "whole number"),
        ({"rankings": ["log", "log"]}, "Two runs are named log"),
    ],
)
def test_called_as_dbt_calls_them_the_macros_check_their_arguments(arguments, words):
    with pytest.raises(probe_sql.InputError, match=words):
        macros_for("postgres").evaluate(**{"rankings": "log"} | arguments)
