"""How often a statement reads the log, where the engine computes a step wherever it is named."""

import re
from collections import Counter

import pytest
import sqlglot
from sqlglot import exp

import probe_sql
from probe_sql.compiler.planning import plan
from probe_sql.compiler.session import open_session
from probe_sql.engines.trino import Trino
from tests import backends
from tests.backends.common import arrow
from tests.tables import table
from tests.test_statements import OF_LISTS

FIVE = ["hit_rate@10", "mrr@10", "precision@10", "recall@10", "ndcg@10"]
OTHERS = ["map", "bpref", "err@5", "rbp", "r_precision", "f1@3", "ndcg(gain=exp)"]
UNIT = {"columns": {"unit": "user_id"}}
PROBE = {"metrics": [*FIVE, "probe(beta=0.5)"], "popularity": "counts"}


def expanded_reads(sql, dialect):
    steps = {}

    def reads(select):
        tables = (table.name for table in select.find_all(exp.Table))
        return sum((steps.get(name, Counter([name])) for name in tables), Counter())

    tree = sqlglot.parse_one(sql, read=dialect)
    for step in tree.ctes:
        steps[step.alias] = reads(step.this)
    tree.set("with_", None)
    return reads(tree)


def test_the_count_follows_each_reference():
    sql = "WITH a AS (FROM log), b AS (FROM a, a AS c, other) SELECT * FROM b, b AS d, a"
    assert expanded_reads(sql, "duckdb") == {"log": 5, "other": 2}


@pytest.mark.parametrize("dialect", ["trino", "clickhouse", "bigquery"])
@pytest.mark.parametrize("truth", [{}, {"relevance": "judgments"}, {"clicks": "clicked"}])
@pytest.mark.parametrize(
    ("options", "most"),
    [
        ({}, 2),
        ({"metrics": FIVE + OTHERS, "where": "device = 'tv' AND rank < 9", "max_bad": 0.1}, 2),
        ({"metrics": FIVE, "ci": True, "by": "device", "every": "day", **UNIT}, 2),
        ({"metrics": FIVE, "columns": {"score": "score"}}, 2),
        ({"metrics": "precision"}, 3),
        ({"metrics": ["ctr", "ctr@3", "zero_results", "gain", "dcg@5"], "ci": True, **UNIT}, 2),
        ({"metrics": "zero_results", "columns": {"score": "score"}}, 2),
        ({"metrics": "ctr@3", "columns": {"score": "score"}}, 3),
        ({"metrics": FIVE, "columns": {"run": "arm"}}, 3),
        ({"since": "2026-03-01", "until": "2026-03-08"}, 4),
        ({"last": 100, "ci": True, **UNIT}, 4),
        (PROBE, 4),
    ],
)
def test_reads_of_the_log(dialect, truth, options, most):
    sql = probe_sql.compile(rankings="log", dialect=dialect, **truth, **options)
    assert 0 < expanded_reads(sql, dialect)["log"] <= most


@pytest.mark.parametrize("dialect", ["trino", "clickhouse", "bigquery"])
@pytest.mark.parametrize(
    ("options", "most"),
    [
        ({"columns": {"run": "arm"}, "by": "device", "since": "2026-03-01"}, 2),
        ({"last": 100, "where": "device = 'tv'"}, 2),
        ({"within": "30m"}, 4),
    ],
)
def test_reads_of_the_log_beside_requests(dialect, options, most):
    tables = {"rankings": "log", "requests": "searches", "clicks": "events"}
    sql = probe_sql.compile(dialect=dialect, metrics=FIVE, **tables, **options)
    assert 0 < expanded_reads(sql, dialect)["log"] <= most


@pytest.mark.parametrize("dialect", ["trino", "clickhouse", "bigquery"])
@pytest.mark.parametrize(
    ("options", "most"), [({"propensities": "bias"}, 7), ({}, 11), ({"ci": True, **UNIT}, 23)]
)
def test_reads_of_a_log_that_judges_other_orders(dialect, options, most):
    sql = probe_sql.compile(rankings="run", logged="log", dialect=dialect, **options)
    assert 0 < expanded_reads(sql, dialect)["log"] <= most


@pytest.mark.parametrize("dialect", ["trino", "clickhouse", "bigquery"])
def test_reads_of_a_log_for_its_bias(dialect):
    options = {"dialect": dialect, "rankings": "log", "columns": {"text": "search"}}
    with open_session(options, compiling=True) as session:
        sql = session.macros.statement(plan("bias", options, session).job)
    assert 0 < expanded_reads(sql, dialect)["log"] <= 7


ROW = table(
    "query_id item_id rank grade user_id model head relation tail side age parent category",
    "1,1,1,1,1,a,1,1,1,t,1,2,x",
)
GRAPH = {"ranks": "every_role", "train": "every_role", "known": ["every_role"] * 2}
CATALOGUE = dict.fromkeys(["rankings", "relevance", "items", "popularity"], "every_role")


@pytest.mark.parametrize("backend", backends.chosen("trino"), indirect=True)
@pytest.mark.parametrize(
    ("select", "options"),
    [
        ("comparison", CATALOGUE | {"metrics": OF_LISTS, "beta": 1}),
        ("consistency", GRAPH | {"hide": [0.5], "metrics": ["mrr", "probe(beta=0.8)"]}),
    ],
)
def test_the_largest_jobs_are_within_trinos_stages(backend, select, options):
    backend.execute("DROP TABLE IF EXISTS every_role")
    backend.create("every_role", arrow(ROW))
    with open_session({"dialect": "trino", "connection": backend.connection}, True) as session:
        sql = session.macros.statement(plan(select, options, session).job)
    ((stages,),) = backend.execute(f"EXPLAIN (TYPE DISTRIBUTED) {sql}")
    assert 20 < len(re.findall(r"(?m)^Fragment", stages)) <= 150


def test_a_job_beyond_trinos_stages_says_what_to_do(cli, monkeypatch):
    exceptions = pytest.importorskip("trino.exceptions")

    def refuse(*_):
        raise exceptions.TrinoUserError(
            {
                "errorType": "USER_ERROR",
                "errorName": "QUERY_HAS_TOO_MANY_STAGES",
                "message": "stages (157)",
            }
        )

    monkeypatch.setattr(Trino, "connect", lambda *_: None)
    monkeypatch.setattr(Trino, "execute", refuse)
    outcome = cli("run --dialect trino --rankings log")
    assert outcome.status == 3
    assert "stages (157)" in outcome.err and "a call of their own" in outcome.err
