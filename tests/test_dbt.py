"""The example dbt project, built by the dbt that DBT names, with the package from a git URL."""

import os
import shutil
import subprocess

import duckdb
import pytest

import probe_sql
from probe_sql.engines import DIALECTS
from tests import backends
from tests.conftest import ROOT

pytestmark = pytest.mark.skipif("DBT" not in os.environ, reason="DBT does not name a dbt program")


@pytest.fixture
def dbt(tmp_path):
    for name in ("sql", "fixtures", "examples/dbt"):
        shutil.copytree(ROOT / name, tmp_path / name)
    author = "-c user.name=test -c user.email=test@localhost"
    for command in ("init -q", "add sql", f"{author} commit -qm package"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    variables = os.environ | {"PROBE_SQL_GIT_URL": tmp_path.as_uri(), "DO_NOT_TRACK": "1"}

    def call(*arguments, status=0, **more):
        done = subprocess.run(
            [os.environ["DBT"], *arguments],
            cwd=call.project,
            env=variables | more,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    call.project = tmp_path / "examples/dbt"
    call("deps")
    return call


@pytest.mark.parametrize("backend", backends.chosen("duckdb", "postgres"), indirect=True)
def test_the_daily_model_has_the_runners_values_and_its_test_guards_them(dbt, backend):
    on_postgres = backend.name == "postgres"
    server = {"PGHOST": "127.0.0.1", "PGPORT": str(backend.port)} if on_postgres else {}
    schema = "search_quality" if on_postgres else "main"

    def execute(sql):
        if on_postgres:
            cursor = backend.owner.execute(sql.format(schema))
            return cursor.fetchall() if cursor.description else []
        with duckdb.connect(dbt.project / "search.duckdb") as connection:
            return connection.execute(sql.format(schema)).fetchall()

    def build(*arguments, status=0):
        dbt("build", "--target", backend.name, *arguments, status=status, **server)
        rows = execute("SELECT arm, day, metric, value FROM {}.daily_metrics")
        assert len(rows) == len({row[:3] for row in rows})
        return {(arm, str(day), metric): value for arm, day, metric, value in rows}

    result = probe_sql.evaluate(
        rankings=ROOT / "fixtures/clicks.csv",
        columns={"run": "arm"},
        metrics=["mrr@10", "ndcg@10"],
        by="day=CAST(ts AS DATE)",
    )
    expected = pytest.approx({record[:3]: record[3] for record in result.records})
    assert build() == expected

    # Old days outlive their log, and missing ones are added.
    execute("DELETE FROM {0}.daily_metrics WHERE day > '2026-03-20'")
    execute("DELETE FROM {0}.clicks WHERE ts < '2026-03-10'")
    assert build("--select", "daily_metrics") == expected

    execute("UPDATE {0}.clicks SET position = 1 WHERE request_id = 'r1199'")
    assert None in build("--select", "daily_metrics", status=1).values()
    execute("UPDATE {0}.clicks SET clicked = 0 WHERE ts >= '2026-03-29'")
    execute("DELETE FROM {0}.clicks WHERE request_id = 'r1199'")
    assert min(build("--select", "daily_metrics", status=1).values()) == 0


@pytest.mark.parametrize(
    "dialect", [name for name in DIALECTS if name not in ("duckdb", "postgres")]
)
def test_dbt_renders_what_compile_prints(dbt, dialect):
    """So the tests of compiled SQL, which run it where its engine runs, hold for dbt too."""
    times = "since='2026-03-01', every='week', timezone='Asia/Tokyo'"
    filters = "where='(d BETWEEN 1 AND 2) AND rank < 9', drop_items='is_ad'"
    metrics = "[probe_sql.ndcg(k=10), probe_sql.probe(beta=0.5)]"
    sources = "rankings='t', clicks='c', popularity='p'"
    call = f"probe_sql.evaluate({sources}, by='d', {times}, {filters}, metrics={metrics})"
    variables = f"probe_sql_dialect: {dialect}"
    printed = dbt("compile", "--quiet", "--inline", f"{{{{ {call} }}}}", "--vars", variables)
    assert printed.strip() == probe_sql.compile(
        rankings="t",
        clicks="c",
        popularity="p",
        by="d",
        since="2026-03-01",
        where="(d BETWEEN 1 AND 2) AND rank < 9",
        drop_items="is_ad",
        every="week",
        timezone="Asia/Tokyo",
        metrics=["ndcg@10", "probe(beta=0.5)"],
        dialect=dialect,
    )
