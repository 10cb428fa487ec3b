"""The runner, compiled SQL and dbt give the same rows, and refuse the same jobs."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

import probe_sql
from tests import backends
from tests.dbt_project import Project, needs_dbt
from tests.test_engines import fetch

pytestmark = needs_dbt

CLICKS = " FROM {{ ref('clicks') }} "
TABLES = {
    "shown": 'SELECT request_id AS "Request ID", item_id, position, user_id, arm, device, '
    f"LENGTH(search) * 3 AS letters{CLICKS}",
    "judged": f"SELECT request_id, item_id, clicked > 0 AS is_relevant, device{CLICKS}",
    "chosen": f"SELECT request_id, item_id{CLICKS}WHERE clicked = 1",
    "bought": f"SELECT request_id, item_id, clicked AS purchased{CLICKS}",
    "labelled": f"SELECT request_id, item_id, clicked AS gold_label{CLICKS}",
    "by_user": f"SELECT user_id, item_id{CLICKS}WHERE clicked = 1",
    "arrays": f"SELECT request_id, ARRAY_AGG(item_id ORDER BY position) AS items{CLICKS}GROUP BY 1",
    "upside_down": f"SELECT request_id, item_id, -position * 0.5 AS score{CLICKS}",
    "nameless": f"SELECT request_id AS visit_no, item_id AS product, position AS slot{CLICKS}",
    "scored": f"SELECT user_id, request_id AS session_id, item_id, clicked, -position AS score{CLICKS}",
    "scored_arms": f"SELECT request_id, arm, item_id, clicked, -position AS score{CLICKS}",
    "in_splits": f"SELECT request_id, item_id, clicked, device AS split{CLICKS}",
    "paged": "SELECT request_id, item_id, clicked, CASE WHEN position > 3 THEN 2 ELSE 1 END AS page_no, "
    f"(position - 1) % 3 + 1 AS position{CLICKS}",
    "with_models": f"SELECT *, arm AS model{CLICKS}",
    "looks": "SELECT n AS position, 1.0 / n AS propensity FROM GENERATE_SERIES(1, 6) AS t (n)",
    "searches": f"SELECT request_id, user_id, arm, device, ts{CLICKS}",
    "impressions": f"SELECT request_id, item_id, position{CLICKS}WHERE search <> 'tent'",
    "events": f"SELECT user_id, item_id, ts{CLICKS}WHERE clicked = 1",
}
ARMS = {"columns": {"run": "arm"}}
RAW = {"requests": "searches", "rankings": "impressions", "clicks": "events"}
TWO_ORDERS = {"rankings": ["arrays", "upside_down"], "clicks": "chosen"}
LOGGED = {"rankings": ["arrays", "upside_down"], "logged": "clicks", "propensities": "looks"}
JOBS = {
    "estimated": ("compare", LOGGED | {"by": ["device"], "columns": {"rank": "position"}}),
    "bias": ("bias", {"rankings": "clicks", "by": ["device"], "positions": 4}),
    "raw": ("compare", RAW | ARMS | {"within": "30m", "by": ["device"], "since": "2026-03-05"}),
    "guessed": ("evaluate", {"rankings": "clicks", "ci": True, "every": "week", **ARMS}),
    "hours": (
        "evaluate",
        {"rankings": "clicks", "every": "hour", "timezone": "Asia/Kolkata", "until": "2026-03-03"},
    ),
    "sliced": (
        "evaluate",
        {
            "rankings": "shown",
            "relevance": "judged",
            "by": ["letters"],
            "where": "device <> 'tablet'",
        },
    ),
    "listed": ("evaluate", {"rankings": "arrays", "clicks": "chosen"}),
    "expressed": (
        "evaluate",
        {"rankings": "shown", "relevance": "bought", "columns": {"grade": "2 * purchased"}},
    ),
    "answered": (
        "evaluate",
        {"rankings": "scored", "columns": {"query": ["session_id", "user_id"]}},
    ),
    "one_split": (
        "evaluate",
        {"rankings": "shown", "relevance": "in_splits", "where": "split = 'phone'"},
    ),
    "pages": ("evaluate", {"rankings": "paged", "page_size": 3, "sample": 0.5}),
    "arms": ("compare", {"rankings": "clicks", "by": ["device"], **ARMS}),
    "daily": ("compare", {"rankings": "clicks", "sequential": True, "effect": "5%", **ARMS}),
    "paired": ("compare", TWO_ORDERS | {"columns": {"clicks.run": ""}}),
}
REFUSED = {
    "no_window": (RAW, "--within 30m"),
    "labels": ({"rankings": "shown", "relevance": "labelled"}, "gold_label looks like labels"),
    "outcomes": ({"rankings": "shown", "relevance": "bought"}, "purchased looks like labels"),
    "lacking": ({"rankings": "nameless"}, "-c query=visit_no -c item=product -c rank=slot"),
    "misspelt": ({"rankings": "clicks", "columns": {"run": "Arms"}}, "Did you mean arm?"),
    "tiers": ({"rankings": "arrays", "relevance": "by_user"}, "may be different things"),
    "own_truth": ({"rankings": "arrays", "relevance": "arrays"}, "against its own items"),
}
# The runner settles these by looking at rows.
ASKED = {
    "doubtful_run": ({"rankings": "with_models"}, "add -c run=model"),
    "unnamed_run": ({"rankings": "scored_arms"}, "add -c run=arm"),
    "merged_lists": ({"rankings": "scored"}, "{'query': ['session_id', 'user_id']}"),
    "all_splits": ({"rankings": "shown", "relevance": "in_splits"}, "rows of every split"),
    "run_of_clicks": (
        {"rankings": ["arrays", "shown"], "clicks": "with_models"},
        "clicks.run=model",
    ),
}
NAMED = {"query": "request_id", "rank": "position", "grade": "clicked", "run": "arm"}
NAMED |= {"time:timestamp": "ts"}
HIDDEN = {"rankings": "passing", "ci": True, "every": "week"}
ONLY_IN_DBT = {
    "no_page_size": {"rankings": "paged"},
    "two_orders": TWO_ORDERS,
    "no_unit": HIDDEN | {"columns": NAMED},
    "with_unit": HIDDEN | {"columns": NAMED | {"unit": "user_id"}},
}
# On DuckDB, that is the file.
SOURCES = """
sources:
  - name: raw
    schema: search_quality
    tables:
      - name: log
        identifier: clicks
        config: {meta: {external_location: "read_csv('../../fixtures/clicks.csv')"}}
"""


def with_sources(options, source):
    def sources(given):
        return [*map(source, given)] if isinstance(given, list) else source(given)

    names = options.keys() & {
        "rankings",
        "relevance",
        "clicks",
        "requests",
        "logged",
        "propensities",
    }
    return options | {name: sources(options[name]) for name in names}


def call(macro, options):
    arguments = ", ".join(f"{name}={value!r}" for name, value in options.items())
    metrics = f"[probe_sql.mrr(), probe_sql.{second_metric(options)}(k=3)]"
    arguments += "" if macro == "bias" else f", metrics={metrics}"
    return f"{{{{ probe_sql.{macro}({arguments}) }}}}"


def second_metric(options):
    return "gain" if "logged" in options else "ndcg"


def model(macro, options):
    return re.sub(r"'<(\w+)>'", r"ref('\1')", call(macro, with_sources(options, "<{}>".format)))


@pytest.fixture(scope="module", params=backends.chosen("duckdb", "postgres"))
def built(request, started, tmp_path_factory):
    """Every model in one build, as dbt is slow to start."""
    project = Project(tmp_path_factory.mktemp("dbt"), started(request.param))
    project.name = request.param
    models = TABLES | {name: model(*job) for name, job in JOBS.items()}
    models |= {name: model("evaluate", options) for name, (options, _) in (REFUSED | ASKED).items()}
    models |= {name: model("evaluate", options) for name, options in ONLY_IN_DBT.items()}
    models = {name: "{{ config(materialized='table') }}" + sql for name, sql in models.items()}
    models["passing"] = f"{{{{ config(materialized='ephemeral') }}}} SELECT *{CLICKS}"
    models["from_source"] = models["guessed"].replace("ref('clicks')", "source('raw', 'log')")
    models["from_source"] += "\n-- {{ ref('clicks') }} is built first."
    (project.folder / "models/sources.yml").write_text(SOURCES)
    for name, sql in models.items():
        (project.folder / f"models/{name}.sql").write_text(sql)
    project.before_building = project.run("compile", "--quiet", "--select", "arms")
    project.run("build", "--exclude", "daily_metrics", status=1)
    return project


def in_database(built, options):
    options = with_sources(options, f"{built.schema}.{{}}".format)
    return options, {"dialect": built.name, "connection": built.connection}


def comparable(rows, columns, schema):
    def plain(name, cell):
        if name == "period" and not isinstance(cell, str):
            cell = cell.isoformat()
        if name == "period" and "T" in cell:
            return str(datetime.fromisoformat(cell).astimezone(UTC))
        return cell.removeprefix(f"{schema}.") if isinstance(cell, str) else cell

    rows = [[plain(name, row[name]) for name in columns] for row in rows]
    last_key = columns.index("metric" if "metric" in columns else "position")
    rows.sort(key=lambda row: str(row[: last_key + 1]))
    return [cell for row in rows for cell in row]


def stored(built, name):
    assert built.results()[name]["status"] == "success", built.results()[name]["message"]
    return fetch(built, f"SELECT * FROM {built.schema}.{name}")


@pytest.mark.parametrize("name", JOBS)
def test_the_rows_are_the_same(built, folder, name):
    macro, options = JOBS[name]
    options, engine = in_database(built, options)
    metrics = {} if macro == "bias" else {"metrics": ["mrr", second_metric(options) + "@3"]}
    result = getattr(probe_sql, macro)(**options, **engine, **metrics)
    expected = comparable(result.rows, result.columns, built.schema)
    assert len(result.rows) >= 2
    Path("job.sql").write_text(call(macro, options))
    for rows in (stored(built, name), fetch(built, probe_sql.compile("job.sql", **engine))):
        assert comparable(rows, result.columns, built.schema) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("name", REFUSED)
def test_the_refusals_are_the_same(built, name):
    options, words = REFUSED[name]
    options, engine = in_database(built, options)
    assert words in built.results()[name]["message"]
    for command in (probe_sql.evaluate, probe_sql.compile):
        with pytest.raises(probe_sql.InputError, match=re.escape(words)):
            command(**options, **engine)


@pytest.mark.parametrize("name", ASKED)
def test_a_guess_that_only_the_rows_could_confirm_must_be_named(built, name):
    assert ASKED[name][1] in built.results()[name]["message"]


def test_an_ephemeral_model_needs_its_unit_and_then_has_the_same_rows(built):
    refusal = built.results()["no_unit"]["message"]
    assert "-c unit=user_id" in refusal
    assert "columns={'ROLE': 'COLUMN'}" in refusal
    assert as_guessed(built, "with_unit")


@pytest.mark.parametrize(
    ("name", "words"), [("no_page_size", "--page-size"), ("two_orders", "--logged")]
)
def test_what_the_statement_refuses_has_a_problem_and_no_value(built, name, words):
    found = {(row["value"], words in row["problem"]) for row in stored(built, name)}
    assert found == {(None, True)}


def as_guessed(built, name):
    expected = stored(built, "guessed")
    columns = list(expected[0])
    found = comparable(stored(built, name), columns, "")
    return found == pytest.approx(comparable(expected, columns, ""))


def test_a_source_is_seen_as_a_ref_is(built):
    assert as_guessed(built, "from_source")


def test_a_project_compiles_before_it_is_built(built):
    assert "clicks is not built yet" in built.before_building
