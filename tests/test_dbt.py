"""The example dbt project, built by the dbt that DBT names, with the package from a git URL."""

import shutil
import subprocess

import duckdb
import pytest

import probe_sql
from probe_sql.engines import DIALECTS
from tests import backends
from tests.conftest import ROOT
from tests.dbt_project import Project, needs_dbt

pytestmark = needs_dbt


@pytest.mark.parametrize("backend", backends.chosen("duckdb", "postgres"), indirect=True)
def test_the_daily_model_has_the_runners_values_and_its_test_guards_them(tmp_path, backend):
    project = Project(tmp_path, backend)
    if backend.name == "duckdb":
        shutil.move(project.folder / "dbt_packages/probe_sql", tmp_path / "sql")
        author = "-c user.name=test -c user.email=test@localhost"
        for command in ("init -q", "add sql", f"{author} commit -qm package"):
            subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
        project.run("deps")

    def execute(sql):
        if backend.name == "postgres":
            cursor = backend.owner.execute(sql.format(project.schema))
            return cursor.fetchall() if cursor.description else []
        with duckdb.connect(project.connection) as connection:
            return connection.execute(sql.format(project.schema)).fetchall()

    def build(*arguments, status=0):
        project.run("build", *arguments, status=status)
        rows = execute("SELECT arm, day, metric, value FROM {}.daily_metrics")
        assert len(rows) == len({row[:3] for row in rows})
        return {(arm, str(day), metric): value for arm, day, metric, value in rows}

    result = probe_sql.evaluate(
        rankings=ROOT / "fixtures/clicks.csv",
        columns={"run": "arm"},
        metrics=["mrr@10", "ndcg@10"],
        every="day",
    )
    expected = pytest.approx({record[:3]: record[3] for record in result.records})
    assert build() == expected

    # Old days outlive their log, and missing ones are added.
    execute("DELETE FROM {0}.daily_metrics WHERE day > '2026-03-20'")
    execute("DELETE FROM {0}.clicks WHERE ts < '2026-03-10'")
    assert build("--select", "daily_metrics") == expected

    # The session's midnight is not the periods'.
    project.variables["PGTZ"] = project.variables["TZ"] = "Asia/Tokyo"
    assert build("--select", "daily_metrics") == expected

    execute("UPDATE {0}.clicks SET position = 1 WHERE request_id = 'r1199'")
    assert None in build("--select", "daily_metrics", status=1).values()
    execute("UPDATE {0}.clicks SET clicked = 0 WHERE ts >= '2026-03-29'")
    execute("DELETE FROM {0}.clicks WHERE request_id = 'r1199'")
    assert min(build("--select", "daily_metrics", status=1).values()) == 0


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("dbt"))


@pytest.mark.xdist_group("dbt")
@pytest.mark.parametrize(
    "dialect", [name for name in DIALECTS if name not in ("duckdb", "postgres")]
)
def test_dbt_renders_what_compile_prints(project, dialect):
    """So the tests of compiled SQL, which run it where its engine runs, hold for dbt too."""
    times = "since='2026-03-01', every='week', timezone='Asia/Tokyo'"
    filters = "where='(d BETWEEN 1 AND 2) AND rank < 9', drop_items='is_ad'"
    metrics = "[probe_sql.ndcg(k=10), probe_sql.probe(beta=0.5), probe_sql.ctr(k=3), "
    metrics += "probe_sql.zero_results(), probe_sql.gain(), probe_sql.dcg()]"
    sources = "rankings='t', clicks='c', popularity='p'"
    call = f"probe_sql.evaluate({sources}, by='d', {times}, {filters}, metrics={metrics})"
    # Other --vars would have dbt parse the whole project again.
    variables = """probe_sql_dialect: "{{ env_var('DIALECT') }}" """
    project.variables["DIALECT"] = dialect
    printed = project.run(
        "compile", "--quiet", "--inline", f"{{{{ {call} }}}}", "--vars", variables
    )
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
        metrics=["ndcg@10", "probe(beta=0.5)", "ctr@3", "zero_results", "gain", "dcg"],
        dialect=dialect,
    )
