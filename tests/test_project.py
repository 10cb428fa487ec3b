"""Generated files are current, and the manual's examples are true."""

import re
import shlex
import subprocess
import sys

import pytest

import probe_sql
from probe_sql.cli import main
from probe_sql.compiler.macros import metric_files
from scripts import generate
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
        )
    ]


def test_the_generated_files_are_current():
    stale = [path.name for path, text in generate.files().items() if path.read_text() != text]
    assert stale == [], "Run `python -m scripts.generate`."


def test_the_fixtures_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "fixtures/generate.py", tmp_path], check=True)
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert written
    for path in written:
        assert path.read_bytes() == (ROOT / "fixtures" / path.relative_to(tmp_path)).read_bytes()


@pytest.mark.parametrize(
    ("alpha", "beta", "best"), [(1, 0, "sharp"), (-1, 0, "steady"), (1, 0.8, "niche")]
)
def test_the_best_model_of_the_graph_fixture_depends_on_the_dials(folder, alpha, beta, best):
    name = f"probe(alpha={alpha},beta={beta})"
    values = probe_sql.evaluate(ranks="fixtures/ranks.csv", graph="fixtures/graph", metrics=name)[
        name
    ]
    assert max(values, key=values.get) == best


@pytest.mark.parametrize("block", blocks("console"))
def test_a_console_example_prints_what_it_shows(cli, block):
    for command, shown in re.findall(
        r"^\$ probe-sql ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M
    ):
        outcome = cli(shlex.split(command.replace("\\\n", " ")))
        printed = outcome.out if outcome.status < 2 else outcome.err
        assert printed.rstrip() == shown.rstrip()


@pytest.mark.parametrize("block", blocks("sql"))
def test_a_sql_example_is_a_file_in_examples(block):
    name, _, sql = block.partition("\n")
    assert (ROOT / name.removeprefix("-- ")).read_text() == sql


@pytest.mark.parametrize("block", blocks("python"))
def test_a_python_example_runs(folder, block):
    assert "assert " in block
    exec(block, {})


def test_every_command_flag_and_metric_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    flags = {flag for command in main.commands.values() for p in command.params for flag in p.opts}
    names = [*(f"probe-sql {name}" for name in main.commands), *metric_files()]
    names += [flag for flag in flags if flag.startswith("-")]
    assert [name for name in names if not re.search(rf"`{name}(?![\w-])", manual)] == []
