"""The analyst's own SQL and metrics."""

import csv
from collections import defaultdict

import pytest

from tests.conftest import ROOT
from tests.tables import table

LOG = table(
    "query_id item_id rank grade device", "1,a,1,0,tv 1,b,2,1,tv 2,a,4,1,tv 3,a,1,0,tv 4,a,1,1,pc"
)
SLICED = """SELECT m.device, m.value FROM (
  {{ probe_sql.evaluate(rankings=var('log'), metrics=[%s], by=['device']) }}
) AS m WHERE m.n >= {{ least }} -- the analyst's own comment"""


def test_a_file_runs_on_every_engine(run, folder):
    (folder / "mine.sql").write_text(SLICED % "probe_sql.mrr(k=var('k'))")
    outcome = run("mine.sql --var log={log} --var k=2 --var least=2", log=LOG)
    assert outcome.by("device") == {"tv": pytest.approx(0.5 / 3)}


def test_a_metric_of_ones_own(run):
    outcome = run("--rankings {log} --macros examples/macros -m effort -k 3,9 --by device", log=LOG)
    assert outcome.gives(1, 1, 2, 3)


def test_a_metric_of_ones_own_gets_intervals_comparison_and_monitoring(cli):
    job = (
        "--rankings fixtures/clicks.csv -c run=arm --macros examples/macros -m effort --format csv"
    )
    control, treatment = cli(f"run {job} --ci").column("value")
    assert cli(f"compare {job}").gives(treatment, baseline_value=control)
    assert len(cli(f"monitor {job} --every week --into effort.duckdb").rows) == 8


def test_the_hits_of_a_query(run):
    rows = run("--rankings {log} -m map --step hits", log=LOG).rows
    assert sorted((row["query_id"], row["position"]) for row in rows) == [
        ("1", "2"),
        ("2", "4"),
        ("4", "1"),
    ]


def test_row_level_macros(run, backend, folder):
    source = "'{{ log }}'" if backend.name == "files" else "{{ log }}"
    (folder / "mine.sql").write_text(
        "SELECT {{ probe_sql.reciprocal_rank('t.r') }} + {{ probe_sql.probe_score('t.r', 't.n', 0.5) }}"
        f" * {{{{ probe_sql.popularity_weight('t.p', 0.5) }}}} AS value FROM {source} AS t ORDER BY t.p"
    )
    assert run("mine.sql --var log={log}", log=table("r n p", "4,16,3 ,16,8")).gives(
        1 / 4 + 1 / 6, 0
    )
    outcome = run("mine.sql --var log={log}", log=table("r n p", "0,16,3"))
    assert outcome.status in (2, 3)
    assert "a rank is below 1" in outcome.err


def test_own_macros_and_own_steps_are_in_scope(cli):
    files = {
        "macros/effort.sql": (ROOT / "examples/macros/effort.sql").read_text(),
        "macros/for_dbt_only.sql": "{% test odd(model) %}{% endtest %}",
        "mine.sql": "WITH mine AS (SELECT 1 query_id, 'a' item_id, 3 rank, true grade, 'tv' device) "
        + SLICED % "effort()",
    }
    assert cli("run mine.sql --var log=mine --var least=1 --format csv", files).gives(3)
    assert "first hit" in cli("metrics").out


def test_compile_leaves_the_analysts_sql_as_written(cli):
    files = {"mine.sql": (SLICED % "probe_sql.mrr()").replace("m.device,", "m.device::text  ,")}
    sql = cli("compile mine.sql --dialect bigquery --var log=a.b --var least=007", files).out
    assert sql.startswith("SELECT m.device::text  ,")
    assert sql.endswith("m.n >= 007 -- the analyst's own comment\n")
    assert "FLOAT64" in sql


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{{ probe_sql.mrrr() }}", "mrrr"),
        ("{{ probe_sql.mrr(k=0) }}", "whole number"),
        ("{{ probe_sql.mrr(kk=1) }}", "kk"),
        ("{{ probe_sql.evaluate(rankngs='t') }}", "Did you mean rankings?"),
        ("{{ var('day') }}", "--var day="),
        ("{{ nothing }}", "nothing"),
        ("{% if %}", "Expected an expression"),
        ("{{ ''.__class__.__mro__ }}", "unsafe"),
        ("{{ probe_sql._jinja.loader }}", "unsafe"),
        ("{% include '/etc/hostname' %}", "/etc/hostname"),
    ],
)
def test_a_mistake_names_its_file_and_line(cli, line, words):
    assert cli("run mine.sql", {"mine.sql": f"SELECT\n{line}"}).refuses("mine.sql, line 2", words)


def test_a_mistake_in_ones_own_metric(cli):
    text = "{% macro mine(k=none) %}\n{{ return(probe_sql.define_metric('mine', k, oops())) }}{% endmacro %}"
    outcome = cli("run --rankings fixtures/clicks.csv -m mine", {"macros/mine.sql": text})
    assert outcome.refuses("macros/mine.sql, line 2", "oops")


def test_the_cookbooks_worst_search_is_what_plain_python_finds(cli):
    first_clicks, searches = {}, defaultdict(set)
    with (ROOT / "fixtures/clicks.csv").open() as file:
        for row in csv.DictReader(file):
            searches[row["search"]].add(row["request_id"])
            if row["clicked"] == "1":
                first_clicks.setdefault(row["request_id"], 1 / int(row["position"]))
    lost = {text: sum(1 - first_clicks.get(r, 0) for r in ids) for text, ids in searches.items()}
    outcome = cli("run examples/cookbook/worst_searches.sql --format csv")
    worst = dict(sorted(lost.items(), key=lambda pair: -pair[1])[:3])
    assert outcome.by("search", column="lost") == pytest.approx(worst)
