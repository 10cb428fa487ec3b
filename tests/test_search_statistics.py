"""ctr, zero_results and gain in intervals, comparisons, the monitor, its history and the report."""

from math import sqrt

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

import probe_sql
from tests import backends
from tests.tables import table

HEADER = ["model", "request_id", "user_id", "item_id", "rank", "clicked"]
# The clicks and the items of each user's lists.
ARMS = {
    "control": [[(1, 4), (0, 2)], [(2, 5)], [(0, 0), (1, 1)], [(0, 3)], [(0, 0)]],
    "new": [[(3, 4)], [(1, 2), (2, 2)], [(0, 0)], [(1, 6)], [(0, 0), (0, 0)], [(2, 3)]],
}


def log_of(arms):
    rows = [HEADER]
    for arm, users in arms.items():
        for user, lists in enumerate(users):
            for number, (clicks, size) in enumerate(lists):
                key = [arm, f"{arm}{user}-{number}", f"{arm}{user}"]
                shown = [[*key, f"i{at}", at + 1, int(at < clicks)] for at in range(size)]
                rows += shown or [[*key, None, None, None]]
    return rows


def delta_method(users):
    """The ratio, its squared errors and its units, from the textbook's variances and covariance."""
    sums = np.array([np.sum(lists, axis=0) for lists in users])
    sums = sums[sums[:, 1] > 0]
    (clicks, shown), units = sums.mean(axis=0), len(sums)
    gradient = np.array([1 / shown, -clicks / shown**2])
    return clicks / shown, gradient @ np.cov(sums.T, ddof=0) @ gradient / units, units


@backends.QUICK
def test_the_interval_and_test_of_ctr_are_those_of_a_ratio_over_users(run):
    (old, old_squares, old_units), (new, squares, units) = map(delta_method, ARMS.values())
    errors = [sqrt(old_squares * old_units / (old_units - 1)), sqrt(squares * units / (units - 1))]
    log = log_of(ARMS)
    assert run("--rankings {log} -m ctr --ci", log=log).gives(old, new, n=5, se=errors)
    df = old_units + units - 1
    error = sqrt((old_squares + squares) * (df + 1) / df)
    p_value = 2 * stats.t.sf((new - old) / error, df)
    outcome = run("--rankings {log} -m ctr", "compare", log=log)
    assert outcome.gives(new, diff=new - old, p_value=p_value)


def as_csv(rows):
    return "".join(",".join("" if c is None else str(c) for c in row) + "\n" for row in rows)


def test_an_arm_with_many_empty_lists_is_not_taken_for_a_smaller_one(cli):
    arms = {"control": [[(1, 2)]] * 100, "new": [[(1, 1)], [(0, 0)], [(0, 0)], [(0, 0)]] * 25}
    outcome = cli("compare --rankings log.csv -m ctr", {"log.csv": as_csv(log_of(arms))})
    assert (outcome.status, "do not fit" in outcome.err) == (0, False)
    assert (
        "(control 100, new 100) do not fit"
        in cli("compare --rankings log.csv -m ctr --split 3,1").err
    )


def test_fewer_zero_results_win(cli):
    log = table(
        "model query_id item_id rank clicked",
        "old,1,,, old,2,,, old,3,a,1,1 old,4,a,1,0 new,1,a,1,0 new,2,a,1,0 new,3,,, new,4,a,1,1",
    )
    command = "compare --rankings log.csv -m zero_results --format csv --baseline "
    outcome = cli(command + "old --max-drop 0.1", {"log.csv": as_csv(log)})
    assert outcome.gives(1 / 4, diff=-1 / 4, wins=2, ties=1, losses=1)
    assert cli(command + "new --max-drop 0.1").status == 1
    assert cli(command + "old --per-query").rows[0]["query"] == "3"
    report = probe_sql.report(rankings="log.csv", metrics=["zero_results", "ctr", "gain", "dcg"])
    assert report.answer.startswith("new leads old on zero_results, 0.2500 against 0.5000")


def days_of(*empty_lists, size=20):
    """For each day, that many empty lists. The others show two items, and earn 50 on the first."""
    rows = [["request_id", "item_id", "rank", "grade", "ts"]]
    for day, empty in enumerate(empty_lists, 1):
        for number in range(size):
            shown = [[None] * 3] if number < empty else [["a", 1, 50], ["b", 2, 0]]
            rows += [[f"{day}-{number}", *row, f"2026-03-{day:02}"] for row in shown]
    return rows


def test_the_monitor_alerts_on_a_rise_of_zero_results_and_scales_its_band_to_gain(folder):
    (folder / "log.csv").write_text(as_csv(days_of(*[1] * 10, 10)))
    result = probe_sql.monitor(rankings="log.csv", metrics=["zero_results", "ctr", "gain"])
    zero_results, ctr, gain = result.rows[-3:]
    assert [row["alert"] for row in (zero_results, ctr, gain)] == ["rise", None, "drop"]
    assert (ctr["value"], ctr["n"]) == (0.5, 10)
    assert gain["high"] == pytest.approx(47.5 + 47.5 / 20)


def test_a_history_goes_on_through_days_with_no_empty_list(cli):
    command = "monitor --rankings log.csv -m zero_results -m ctr --into h.duckdb --format csv"
    cli(command, {"log.csv": as_csv(days_of(2, 0, 0, 0, 0))})
    outcome = cli(command, {"log.csv": as_csv(days_of(2, 0, 0, 0, 0, 0))})
    assert outcome.gives(0.1, 0.5, *[0, 0.5] * 5, n=[20, 18, *[20] * 10])


@pytest.mark.parametrize("other", ["zero_results", "avg_popularity --popularity counts.csv"])
def test_a_metric_that_reads_no_clicks_does_not_hide_that_they_were_purged(cli, other):
    command = (
        f"monitor --rankings log.csv --clicks c.csv -m ctr -m {other} --into h.duckdb --format csv"
    )
    log = [[*row[:3], row[4]] for row in days_of(1, 1, 1, size=2)]
    files = {"log.csv": as_csv(log), "counts.csv": "item_id,count\na,3\nb,1\n"}
    before = cli(command, files | {"c.csv": "request_id,item_id\n1-1,a\n2-1,a\n3-1,a\n"})
    assert before.column("value")[::2] == [0.5] * 3
    assert cli(command, {"c.csv": "request_id,item_id\n3-1,a\n"}).rows == before.rows


@pytest.mark.parametrize("metrics", ["zero_results", "ctr", "ctr -m mrr"])
def test_requests_that_outlive_their_impressions_do_not_become_empty_searches(cli, metrics):
    command = f"monitor --requests r.csv --rankings log.csv -m {metrics} --format csv"
    command += " --into h.duckdb --lookback 2"
    header, *rows = days_of(1, 1, 1, 1, size=4)
    searches = [[row[0], row[4]] for row in [header, *rows]]
    shown = [row[:4] for row in rows if row[1]]
    before = cli(command, {"r.csv": as_csv(searches), "log.csv": as_csv([header[:4], *shown])})
    assert before.column("value")[0] == (0.25 if metrics == "zero_results" else 0.5)
    assert cli(command, {"log.csv": as_csv([header[:4], *shown[-6:]])}).rows == before.rows


def test_the_intervals_of_ctr_cover_95_percent_of_the_time():
    """Users differ in how much they click, and those who click more are shown longer lists."""
    rng, trials, users = np.random.default_rng(4), 1000, 150
    kind = rng.integers(3, size=trials * users)
    sizes, rates = np.array([0, 3, 10]), np.array([0, 0.1, 0.4])
    counts = np.maximum(sizes[kind], 1)
    user = np.repeat(np.arange(len(kind)), counts)
    rank = np.arange(len(user)) - np.repeat(np.cumsum(counts) - counts, counts) + 1
    place = pa.array(rank, mask=kind[user] == 0)
    clicked = rng.random(len(user)) < rates[kind[user]]
    log = {
        "trial": user // users,
        "query_id": user,
        "item": place,
        "rank": place,
        "clicked": clicked,
    }
    result = probe_sql.evaluate(rankings=pa.table(log), metrics="ctr", by="trial", ci=True)
    truth = sizes @ rates / sizes.sum()
    assert 0.93 <= np.mean([row["low"] <= truth <= row["high"] for row in result.rows]) <= 0.97
