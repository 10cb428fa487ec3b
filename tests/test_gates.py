"""--floor and --ceiling, and dbt's tests of the same names, never pass by accident."""

import csv

import duckdb
import pytest

import probe_sql
from probe_sql.compiler.macros import macros_for
from tests.dbt_project import Project, needs_dbt
from tests.tables import table

# Reciprocal ranks: 1 and 1/2 on the phone, 0 on the desktop.
LOG = """request_id,item_id,position,clicked,device,day
r1,a,1,1,phone,2026-03-01
r2,a,1,0,phone,2026-03-02
r2,b,2,1,phone,2026-03-02
r3,a,1,0,desktop,2026-03-02
"""
FILES = {"log.csv": LOG, "empty.csv": LOG + "r4,,,,tv,2026-03-02\n"}
RUN = "run --rankings log.csv --format csv"
MRR = "{{ probe_sql.evaluate(rankings='log.csv', metrics=[probe_sql.mrr()]) }}"


def alarms(outcome):
    found = [line for line in outcome.err.splitlines() if line.endswith(("floor)", "ceiling)"))]
    assert outcome.status == (1 if found else 0), outcome.err
    return [line.rpartition(" (--")[0] for line in found]


def printed(outcome):
    return {row["metric"]: float(row["value"]) for row in csv.DictReader(outcome.out.splitlines())}


def test_below_a_floor_the_result_is_still_printed(run):
    header, _, rows = LOG.partition("\n")
    log = table(header.replace(",", " "), rows)
    outcome = run("--rankings log={log} -m mrr --floor mrr=0.6 --floor hits@1=0.3", log=log)
    assert alarms(outcome) == ["log mrr is 0.5000, below 0.6"]
    assert printed(outcome) == pytest.approx({"mrr": 0.5, "hit_rate@1": 1 / 3})


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--floor mrr=0.5", []),
        ("--floor mrr=0.6 --floor mrr=0.1", ["mrr is 0.5000, below 0.6"]),
        ("-m mrr --floor MRR@1=0.4", ["mrr@1 is 0.3333, below 0.4"]),
        ("-m hit_rate@1 --floor 'success@1 = 0.4'", ["hit_rate@1 is 0.3333, below 0.4"]),
        ("--floor hit_rate@1,2=0.5", ["hit_rate@1 is 0.3333, below 0.5"]),
        ("-m hit_rate -k 1,2 --floor hit_rate=0.5", ["hit_rate@1 is 0.3333, below 0.5"]),
        (
            "--floor ndcg(gain=exp,discount=log)@1=0.4",
            ["ndcg(gain=exp)@1 is 0.3333, below 0.4"],
        ),
        ("--floor hit_rate=0.6667", ["hit_rate is 0.66667, below 0.6667"]),
        ("--floor hit_rate=0.666666666666667", []),
        ("--by device --floor mrr=0.5", ["device=desktop mrr is 0.0000, below 0.5"]),
        ("--by device --floor mrr=1e-20", ["device=desktop mrr is 0.0000, below 1e-20"]),
        (
            "--every day -c time=day --floor mrr=0.5",
            ["period=2026-03-02 mrr is 0.2500, below 0.5"],
        ),
        ("--per-query --floor mrr=0.5", ["query=r3 mrr is 0.0000, below 0.5"]),
        ("--seed-column device --floor mrr=0.4", ["mrr is 0.3750, below 0.4"]),
        ("--ci --floor mrr=0.5", []),
    ],
)
def test_a_floor_holds_for_each_row_of_its_metric(cli, flags, expected):
    for command in (RUN, "run --rankings log.csv"):
        assert alarms(cli(f"{command} {flags}", FILES)) == [f"log.csv {one}" for one in expected]


def test_each_run_is_held_to_it(cli):
    outcome = cli(f"{RUN} --rankings empty.csv --floor mrr=0.4", FILES)
    assert alarms(outcome) == ["empty.csv mrr is 0.3750, below 0.4"]


def test_the_default_metrics_stay_beside_a_gated_one(cli):
    assert list(printed(cli(f"{RUN} --floor map=0", FILES)))[-3:] == ["mrr", "ndcg@10", "map"]


def test_an_empty_value_fails(cli):
    command = "run --rankings empty.csv --by device --floor ctr=0"
    assert alarms(cli(command, FILES)) == ["empty.csv device=tv ctr has no value"]


def test_a_ceiling_is_for_a_metric_where_lower_is_better(cli):
    command = "run --rankings empty.csv --ceiling zero_results="
    assert alarms(cli(command + "0.25", FILES)) == []
    assert alarms(cli(command + "0.2")) == ["empty.csv zero_results is 0.2500, above 0.2"]
    ranks = {"r.csv": "rank\n1\n4\n"}
    outcome = cli("run --ranks r.csv --ceiling mean_rank=2", ranks)
    assert alarms(outcome) == ["r.csv mean_rank is 2.5000, above 2"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--floor zero_results=0.1", "Give it a --ceiling"),
        ("--macros examples/macros --floor effort@5=2", "Give it a --ceiling"),
        ("--ceiling mrr=0.9", "Give it a --floor"),
        ("--ceiling zero_results=5", "write 0.05"),
        ("--floor mmr=0.4", "--floor: Unknown metric mmr"),
        ("--floor mrr=0.4,map=0.4", "one --floor for each"),
        ("--floor probe=0.1", "--candidates"),
        ("--floor mrr=0.6 --step hits", "--step gives no values"),
        ("--floor mrr=0.6 --dry-run", "--dry-run gives no values"),
        *(
            (f"--floor '{text}'", f'such as mrr@10=0.4, not "{text}"')
            for text in ("", "0.4", "mrr", "mrr=", "=1", "mrr=nan", "mrr=-inf", "ndcg(gain=exp)")
        ),
    ],
)
def test_a_gate_that_could_not_hold_is_refused(cli, flags, words):
    assert cli(f"{RUN} {flags}", FILES).refuses(words)


@pytest.mark.parametrize("written", ['{ "mrr@2" = 0.6 }', '["mrr@2=0.6"]', '"mrr@2=0.6"'])
def test_a_flag_changes_one_floor_of_the_file_and_leaves_the_others(cli, written):
    failed = ["log.csv mrr@2 is 0.5000, below 0.6"]
    assert alarms(cli(RUN, FILES | {"probe.toml": f"floor = {written}"})) == failed
    assert alarms(cli(f"{RUN} --floor map=0.1 --no-dry-run")) == failed
    assert alarms(cli(f"{RUN} --floor mrr@2=0.5")) == []
    assert alarms(cli(f"{RUN} --step hits")) == []


def test_in_python_they_are_alarms(cli):
    cli("--version", FILES)
    result = probe_sql.evaluate(rankings="log.csv", metrics="hits@1", floor={"success@1": 0.5})
    assert result.alarms == ["log.csv hit_rate@1 is 0.3333, below 0.5 (--floor)"]
    assert result["hits@1"] == result["success@1"] == pytest.approx(1 / 3)
    with pytest.raises(probe_sql.InputError, match="a metric and a number"):
        probe_sql.evaluate(rankings="log.csv", floor={"mrr": None})


def test_many_failures_are_counted(folder):
    result = probe_sql.evaluate(rankings="fixtures/clicks.csv", per_query=True, floor="mrr=2")
    assert result.alarms[100:] == ["mrr: 1,100 more fail (--floor)"]


def test_a_sql_files_rows_are_held_to_the_flag(cli):
    files = FILES | {"all.sql": MRR, "n.sql": f"SELECT n FROM ({MRR})"}
    files["nan.sql"] = "SELECT 'mrr' AS metric, 'nan'::DOUBLE AS value"
    assert alarms(cli("run all.sql --floor mrr=0.5", files)) == []
    assert alarms(cli("run all.sql --floor mrr=0.6")) == ["log.csv mrr is 0.5000, below 0.6"]
    assert alarms(cli("run all.sql --floor map=0")) == ["map is not in the result"]
    assert alarms(cli("run nan.sql --floor mrr=0")) == ["mrr has no value"]
    assert cli("run n.sql --floor mrr=0").refuses("the columns metric and value")
    assert "not used" in cli("run n.sql", {"probe.toml": 'floor = "mrr=0.6"'}).err


def test_a_watch_tells_each_time_and_never_ends_well(cli, monkeypatch):
    pauses = []

    def sleep(seconds):
        pauses.append(seconds)
        if len(pauses) > 1:
            raise KeyboardInterrupt

    monkeypatch.setattr("probe_sql.cli.commands.time.sleep", sleep)
    outcome = cli(f"{RUN} --floor mrr=0.6 --watch 1", FILES)
    assert (outcome.status, outcome.err.count("below 0.6")) == (130, 2)


@pytest.mark.parametrize(
    ("metric", "kind", "values", "failing"),
    [
        ("mrr@10", "floor", [0.3, 0.7 - 0.4, 0.2999, None], [0.2999, None]),
        ("mean_rank", "ceiling", [0.3, 0.1 + 0.2, 0.3001], [0.3001]),
        ("my_own", "ceiling", [], [None]),
    ],
)
def test_the_rows_that_fail_in_dbt(metric, kind, values, failing):
    connection = duckdb.connect()
    connection.execute("CREATE TABLE t (metric TEXT, value DOUBLE, n INT, problem TEXT)")
    rows = [("other", 0, 9), ("other", 1, 9), *((metric, value, 9) for value in values)]
    too_few = [(metric, 0, 1), (metric, 1, 1)] if values else []
    connection.executemany("INSERT INTO t VALUES (?, ?, ?, NULL)", rows + too_few)
    sql = macros_for("duckdb").failing_rows("t", metric, kind, 0.3, 2)
    assert [row[1] for row in connection.execute(str(sql)).fetchall()] == failing


@needs_dbt
def test_dbt_has_both_tests_and_refuses_the_mix_up(tmp_path):
    project = Project(tmp_path)
    (project.folder / "models/shares.sql").write_text(
        "SELECT 'zero_results' AS metric, 0.1 AS value, 9 AS n, CAST(NULL AS TEXT) AS problem"
    )
    gates = {"low": ("ceiling", 0.05), "high": ("ceiling", 0.1), "mixed": ("floor", 0.05)}
    tests = "".join(
        f"      - probe_sql.metric_{kind}: "
        f"{{name: {name}, arguments: {{metric: zero_results, {kind}: {bound}}}}}\n"
        for name, (kind, bound) in gates.items()
    )
    schema = f"models:\n  - name: shares\n    data_tests:\n{tests}"
    (project.folder / "models/shares.yml").write_text(schema)
    said = project.run("build", "--select", "shares", status=1)
    statuses = {one["unique_id"].split(".")[2]: one["status"] for one in project.results().values()}
    assert statuses == {"shares": "success", "low": "fail", "high": "pass", "mixed": "error"}
    assert "Give it a metric_ceiling" in said
