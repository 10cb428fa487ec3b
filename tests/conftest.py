import csv
import gc
import io
import os
import shlex
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner

from probe_sql.cli import main
from tests import backends
from tests.backends.repeats import repeats_among

ROOT = Path(__file__).parents[1]


def pytest_addoption(parser):
    parser.addoption(
        "--repeats", action="store_true", help="also send the slow engines SQL that they have had"
    )


def pytest_collection_modifyitems(config, items):
    if not config.getoption("repeats"):
        repeats = repeats_among(items)
        config.hook.pytest_deselected(items=list(repeats))
        items[:] = [test for test in items if test not in repeats]
    # Or each full collection of garbage would go through every module and test again.
    gc.freeze()
    gc.set_threshold(20_000)


class Outcome:
    """What one call of the command line did."""

    def __init__(self, result):
        if result.exit_code and not isinstance(result.exception, SystemExit):
            raise result.exception
        self.status, self.out, self.err = result.exit_code, result.stdout, result.stderr

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))

    def column(self, name):
        return [float(row[name]) if row[name] else None for row in self.rows]

    def by(self, *keys, column="value"):
        labels = (tuple(row[key] for key in keys) for row in self.rows)
        labels = [label if len(keys) > 1 else label[0] for label in labels]
        assert len(set(labels)) == len(labels)
        return dict(zip(labels, self.column(column), strict=True))

    def gives(self, *values, **columns):
        """The rows, in order, have these values and these other columns."""
        for name, expected in ({"value": values} | columns).items():
            expected = expected if isinstance(expected, list | tuple) else [expected] * len(values)
            assert self.column(name) == pytest.approx(list(expected), abs=1e-9)
        return True

    def refuses(self, *words):
        assert (self.status, self.out) == (2, ""), self.err
        assert [word for word in words if word.lower() not in self.err.lower()] == [], self.err
        assert "Traceback" not in self.err
        return True


def invoke(arguments, stdin=None):
    words = shlex.split(arguments) if isinstance(arguments, str) else list(map(str, arguments))
    return Outcome(CliRunner().invoke(main, words, input=stdin))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder, but for the fixtures and examples."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PROBE_SQL_CONNECTION", raising=False)
    for name in ("fixtures", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    return tmp_path


@pytest.fixture
def cli(folder):
    """Writes files, given as text or bytes, and runs a command beside them."""

    def call(arguments, files=None, stdin=None):
        for name, content in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return invoke(arguments, stdin)

    return call


@pytest.fixture(scope="session")
def started(tmp_path_factory):
    """Starts an engine when it is first asked for, and keeps it to the end."""
    with ExitStack() as stack:
        yield cache(
            lambda name: stack.enter_context(backends.start(name, tmp_path_factory.mktemp(name)))
        )


@pytest.fixture(params=backends.chosen())
def backend(request, started):
    return started(request.param)


@pytest.fixture
def run(backend, folder):
    """Runs a command on every engine in reach. Each keyword is a table that `{name}` stands for."""

    def call(arguments, command="run", **tables):
        sources = {name: backend.load(name, table) for name, table in tables.items()}
        words = [word.format(**sources) for word in shlex.split(arguments)]
        return invoke([command, *words, *backend.flags, "--format", "csv"])

    return call


@pytest.fixture(scope="session")
def reference():
    if not os.environ.get("PROBE_SQL_REFERENCE"):
        pytest.skip("PROBE_SQL_REFERENCE does not name the folder of published results")
    return Path(os.environ["PROBE_SQL_REFERENCE"])
