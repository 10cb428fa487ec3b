"""--into: history that is kept must equal what a full run would give."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import duckdb
import pytest

import probe_sql
from tests import backends
from tests.backends.common import arrow
from tests.conftest import ROOT

HEADER = ["request_id", "item_id", "rank", "clicked", "device", "ts"]
JOB = {
    "metrics": ["mrr", "hit_rate@1"],
    "by": "device",
    "min_points": 3,
    "timezone": "Europe/Berlin",
}
KILLED_WRITER = """
import os, sys, probe_sql.commands.history as history
from probe_sql.cli import main
history.ROWS_A_STATEMENT, periods = 1, history.in_whole_periods
def some_then_die(rows):
    yield from list(periods(rows))[:2]
    os._exit(9)
history.in_whole_periods = some_then_die
main(sys.argv[1:])
"""


def requests(days):
    """Some lists begin just before midnight in Berlin, and end after it."""
    rng, rows = random.Random(11), []
    for number in range(days * 12):
        start = datetime(2026, 3, 1, 0, 59, 59) + timedelta(hours=2 * number)
        device, clicked = rng.choice(["tv", "o'k", None]), rng.randint(1, 3)
        for rank in (1, 2):
            time = start + timedelta(seconds=2 * (rank - 1))
            rows.append([number, f"i{rank}", rank, int(rank == clicked), device, str(time)])
    return rows


def approximately(result):
    return [pytest.approx(record, abs=1e-9) for record in result.records]


class Store:
    """A log that is replaced between calls, and a table of history beside it."""

    def __init__(self, backend, name):
        self.backend, self.log, self.table = backend, f"log_{name}", f"history_{name}"
        self.connection = getattr(backend, "owner_url", backend.connection)
        self.job = JOB | {
            "dialect": backend.name,
            "connection": self.connection,
            "rankings": self.log,
        }

    def holds(self, rows):
        with probe_sql.engines.open_engine({**self.job, "writes": True}) as engine:
            engine.change([f"DROP TABLE IF EXISTS {self.log}"])
        self.backend.create(self.log, arrow([HEADER, *rows]))

    def full(self):
        return approximately(probe_sql.monitor(**self.job))

    def kept(self, **options):
        return probe_sql.monitor(**self.job | options, into=self.table).records


on_two = pytest.mark.parametrize("backend", backends.chosen("duckdb", "postgres"), indirect=True)


@pytest.mark.parametrize(
    "backend", backends.chosen("duckdb", "snowflake", "redshift", *backends.REAL), indirect=True
)
def test_new_periods_late_clicks_and_purged_logs(backend):
    store, rows = Store(backend, "growing"), requests(9)
    store.holds(rows[:130])
    store.kept()
    rows[100][3] = rows[102][3] = rows[104][3] = 1
    store.holds(rows)
    full = store.full()
    assert store.kept() == full
    store.holds(rows[-30:])
    assert store.kept() == full
    assert store.kept(rankings=None) == full


@on_two
def test_a_repeat_scans_only_the_last_periods_and_leaves_no_old_rows(backend):
    store, rows = Store(backend, "repeated"), requests(9)
    store.holds(rows)
    full = store.full()
    assert store.kept() == full
    rows[0][2] = 0  # a bad list, which a full scan would refuse
    store.holds(rows)
    assert store.kept() == full
    with probe_sql.engines.open_engine(store.job) as engine:
        batches = f"SELECT count(DISTINCT batch) FROM {store.table} GROUP BY period_no"
        assert set(engine.fetch(batches)[1]) == {(1,)}
    with pytest.raises(probe_sql.InputError, match="--first-rank"):
        store.kept(lookback=20)


@on_two
def test_after_a_writer_is_killed(backend):
    store = Store(backend, "killed")
    store.holds(requests(7))
    flags = "-m mrr -m hit_rate@1 --by device --timezone Europe/Berlin".split()
    where = ["--connection", store.connection, "--rankings", store.log, "--into", store.table]
    assert (
        subprocess.run([sys.executable, "-c", KILLED_WRITER, "monitor", *flags, *where]).returncode
        == 9
    )
    assert len(store.kept(rankings=None)) == 4
    assert store.kept() == store.full()


@on_two
def test_when_two_run_at_once(backend):
    store = Store(backend, "shared")
    flags = "-m mrr -m hit_rate@1 --by device --timezone Europe/Berlin".split()
    command = [
        sys.executable,
        "-m",
        "probe_sql",
        "monitor",
        *flags,
        "--connection",
        store.connection,
    ]
    command += ["--rankings", store.log, "--into", store.table]
    for days in (4, 8):
        store.holds(requests(days))
        with ThreadPoolExecutor() as pool:
            runs = list(pool.map(lambda _: subprocess.run(command, capture_output=True), range(2)))
        assert 0 in {run.returncode for run in runs}
        assert store.kept(rankings=None) == store.full()


@on_two
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"every": "hour"}, "every day, not hour"),
        ({"metrics": "mrr"}, "made with metrics"),
        ({"where": "rank = 1"}, "made with where"),
        ({"metrics": "coverage", "candidates": 9, "by": None}, "whole of the data"),
        ({"last": 5}, "sliding window"),
    ],
)
def test_other_settings_are_never_mixed_in(backend, options, words):
    store = Store(backend, "settled")
    store.holds(requests(2))
    before = store.kept()
    with pytest.raises(probe_sql.InputError, match=words):
        store.kept(**options)
    assert store.kept(rankings=None) == before


@on_two
def test_a_table_that_is_not_ours_is_left_alone(backend):
    store = Store(backend, "foreign")
    store.holds(requests(2))
    with pytest.raises(probe_sql.InputError, match="not a history"):
        probe_sql.monitor(**store.job, into=store.log)


def test_format_1_opens_and_goes_on(cli):
    """The file is what a release wrote. It must never be edited, or written again."""
    with duckdb.connect("history.duckdb") as connection:
        connection.execute((ROOT / "tests/stored/history-1.sql").read_text())
    command = "monitor --into history.duckdb --format csv"
    assert cli(command).gives(0.75, 0.25, n=[2, 1])
    log = {"log.csv": "ts,device,rank\n2026-03-02,tv,4\n2026-03-03,tv,1\n"}
    assert cli(command + " --ranks log.csv -m mrr --by device", log).gives(0.75, 0.25, 1)

    with duckdb.connect("history.duckdb") as connection:
        connection.execute("UPDATE probe_sql_history SET probe_sql_format = 2")
    assert cli(command).refuses("newer probe-sql")


def days(*numbers, year=2026):
    return "qid,item,rank,ts\n" + "".join(f"{year}{n},a,1,{year}-03-0{n}\n" for n in numbers)


def test_a_row_from_the_future_does_not_stop_new_periods(cli):
    command = "monitor --ranks log.csv -m mrr --into h.duckdb --until 2026-03-09 --format csv"
    future = days(1, year=2126).partition("\n")[2]
    cli(
        command.replace("2026-03-09", "2126-03-02") + " --every day",
        {"log.csv": days(1, 2) + future},
    )
    assert cli(command, {"log.csv": days(1, 2, 3) + future}).column("n")[:4] == [1, 1, 1, 0]


def test_one_runs_log_or_the_clicks_may_be_purged_before_the_rest(cli):
    command = "monitor --rankings x.csv --rankings ./y.csv --clicks c.csv -c clicks.run= -m mrr"
    command += " --into h.duckdb --format csv"
    cli(command, dict.fromkeys(["x.csv", "y.csv", "c.csv"], days(1, 2, 3)))
    files = {"x.csv": days(1, 2, 3, 4), "y.csv": days(4), "c.csv": days(3, 4)}
    assert cli(command.replace("./", ""), files).gives(*[1] * 8, n=1)
