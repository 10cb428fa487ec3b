"""--logged with propensities from the same log: the intervals allow for their error."""

import numpy as np
import pyarrow as pa
import pytest
from pytest import approx
from scipy import stats

import probe_sql
from tests.click_logs import World, places_by, scores_of
from tests.tables import from_dicts

WORLD = World(texts=3, length=4, noise=1, seed=4)
LOG = WORLD.log(120, seed=3)
REQUESTS = LOG["request_id"].to_numpy()
LOG = LOG.append_column("device", pa.array(np.where(REQUESTS % 3, "tv", None)))
LOG = LOG.append_column("worth", pa.array(REQUESTS % 4 + 1))
TEXTS, PLACES, CLICKED, WORTH = (
    LOG[name].to_numpy().reshape(-1, 4) for name in ("search", "position", "clicked", "worth")
)
PLACES, TEXTS = PLACES - 1, TEXTS[:, 0]
PAIRS = TEXTS[:, None] * 4 + np.arange(4)
RUNS = {"old": places_by(WORLD.scores), "new": WORLD.better}
EVEN = np.ones(120)
ON_TV = np.arange(120) % 3 > 0


def tallies(clicked, weights):
    shown, clicks = np.zeros((2, 12, 4))
    np.add.at(shown, (PAIRS, PLACES), weights[:, None])
    np.add.at(clicks, (PAIRS, PLACES), weights[:, None] * clicked)
    return shown, clicks


def propensities(clicked, weights):
    shown, clicks = tallies(clicked, weights)
    cross = (clicks / (shown @ np.arange(1, 5) ** -0.5)[:, None]).T @ shown
    return np.r_[1, np.linalg.solve((np.diag(cross.sum(axis=0)) - cross)[1:, 1:], cross[1:, 0])]


def margin(metric, signs, among=True, weights=EVEN, cap=np.inf):
    """Half the interval of a signed sum of runs' values. It nudges each click, and solves again."""
    shares = weights * among / (weights * among).sum()

    def scores(clicked, p):
        total = 0
        for run, sign in signs.items():
            ratios = clicked * np.minimum(p[RUNS[run][TEXTS]] / p[PLACES], cap)
            order = np.argsort(RUNS[run][TEXTS], axis=1)
            total += sign * scores_of(np.take_along_axis(ratios, order, axis=1), metric)
        return total

    p = propensities(CLICKED, weights)
    found, (shown, clicks) = scores(CLICKED, p), tallies(CLICKED, weights)
    variance = ((shares * (found - shares @ found)) ** 2).sum()
    for request, item in zip(*CLICKED.nonzero(), strict=True):
        click = np.zeros(CLICKED.shape)
        click[request, item] = 1
        up, down = (propensities(CLICKED + step * click, weights) for step in (1e-4, -1e-4))
        by_propensities = shares @ (scores(CLICKED, up) - scores(CLICKED, down)) / 2e-4
        by_itself = shares @ (found - scores(CLICKED - click, p))
        pair, place = PAIRS[request, item], PLACES[request, item]
        alike = weights[np.any(CLICKED * (pair == PAIRS) * (place == PLACES), axis=1)]
        own = (alike**2).sum() / alike.sum()
        chance = p[place] * (clicks[pair].sum() - own) / (shown[pair] @ p - own * p[place])
        variance += (1 - chance) * by_propensities * (by_propensities + 2 * by_itself)
    count = np.count_nonzero(shares)
    return np.sqrt(variance * count / (count - 1)) * stats.t.ppf(0.975, count - 1)


def test_a_comparison_by_slice_with_weights_and_a_cap(run):
    outcome = run(
        "--rankings {runs} --logged {log} --baseline old -m mrr -m gain@2 --by device "
        "-c weight=worth --max-weight 1.7 --positions 4",
        command="compare",
        runs=from_dicts(WORLD.runs().to_pylist()),
        log=from_dicts(LOG.to_pylist()),
    )
    expected = {
        (device, metric): margin(metric, {"new": 1, "old": -1}, among, WORTH[:, 0], 1.7)
        for device, among in {"tv": ON_TV, "": ~ON_TV}.items()
        for metric in ("mrr", "gain@2")
    }
    high, diff = (outcome.by("device", "metric", column=name) for name in ("high", "diff"))
    assert {key: high[key] - diff[key] for key in diff} == approx(expected, rel=1e-6)


@pytest.mark.parametrize("metric", ["mrr", "hit_rate@2", "gain"])
def test_one_runs_interval(metric):
    runs = WORLD.runs()
    new = runs.filter(runs["run"].to_numpy() == "new").drop_columns("run")
    (row,) = probe_sql.evaluate(rankings=new, logged=LOG, metrics=metric, ci=True, positions=5).rows
    assert row["high"] - row["value"] == approx(margin(metric, {"new": 1}), rel=1e-6)


def test_the_total_row_is_the_job_with_no_slices():
    job = {"rankings": WORLD.runs(), "logged": LOG, "metrics": "mrr", "positions": 4}
    result = probe_sql.compare(**job, by="device", baseline="old")
    (total,) = (dict(zip(result.columns, row, strict=True)) for row in result.totals)
    assert total["high"] - total["diff"] == approx(margin("mrr", {"new": 1, "old": -1}), rel=1e-6)


def test_it_costs_nothing_without_intervals_or_with_given_propensities():
    job = {"rankings": "runs", "logged": "log", "dialect": "postgres", "columns": {"unit": ""}}
    assert "allowances" in probe_sql.compile(**job, ci=True)
    assert "allowances" not in probe_sql.compile(**job)
    assert "allowances" not in probe_sql.compile(**job, ci=True, propensities="bias")


def test_a_bad_list_that_is_left_out_adds_no_error():
    rows = LOG.to_pylist()
    bad = [row | {"request_id": 999, "position": 1, "clicked": 1} for row in rows[:2]]
    result = probe_sql.compare(
        rankings=WORLD.runs(),
        logged=rows + bad,
        metrics="mrr",
        baseline="old",
        max_bad=0.1,
        positions=4,
    )
    (row,) = result.rows
    assert row["high"] - row["diff"] == approx(margin("mrr", {"new": 1, "old": -1}), rel=1e-6)
