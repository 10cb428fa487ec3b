"""Seeded simulations: the intervals cover, the tests keep their size, and alerts mean something.

Each trial is a slice or a run, so that one statement computes them all.
"""

import numpy as np
import pyarrow as pa
import pytest

import probe_sql

DAY = 86_400
START = 1_772_323_200
RANKS = np.array([1, 2, 3, 5, 10, 50])
CHANCES = np.array([0.24, 0.18, 0.12, 0.12, 0.14, 0.2])  # an MRR near 0.4
MRR = CHANCES @ (1 / RANKS)


def share(flags):
    return np.mean(list(flags))


def test_intervals_cover_95_percent_of_the_time():
    rng, trials, size = np.random.default_rng(1), 2000, 300
    counts = np.array([0, 3, 20, 400])
    chances = [np.roll(CHANCES, shift) for shift in (3, 2, 1, 0)]
    items = rng.integers(4, size=trials * size)
    draws = np.array([rng.choice(RANKS, size=len(items), p=p) for p in chances])
    weights, scores = (1 + counts) ** -0.5, (1 / RANKS - 1 / 100) / (1 - 1 / 100)
    truths = {
        "mrr": np.mean(chances, axis=0) @ (1 / RANKS),
        "probe(alpha=1,beta=0.5)": weights @ (chances @ scores) / weights.sum(),
    }
    result = probe_sql.evaluate(
        ranks=pa.table(
            {"trial": np.arange(len(items)) // size, "item": items, "rank": np.choose(items, draws)}
        ),
        popularity=pa.table({"item": range(4), "count": counts}),
        candidates=100,
        metrics=list(truths),
        by="trial",
        ci=True,
    )
    for metric, truth in truths.items():
        covered = share(
            row["low"] <= truth <= row["high"] for row in result.rows if row["metric"] == metric
        )
        assert 0.93 <= covered <= 0.97


def test_a_a_tests_of_users_with_many_correlated_requests():
    rng, trials, users = np.random.default_rng(2), 1500, 120
    user = np.repeat(np.arange(trials * users), rng.geometric(1 / 6, size=trials * users))
    skill, arm = rng.beta(1, 1.5, size=trials * users), rng.integers(2, size=trials * users)
    ranks = np.minimum(rng.geometric(skill[user].clip(0.01)), 100)
    log = {
        "trial": user // users,
        "user_id": user,
        "model": arm[user],
        "qid": range(len(user)),
        "rank": ranks,
    }
    result = probe_sql.compare(ranks=pa.table(log), metrics="mrr", by="trial")
    assert 0.03 <= share(p < 0.05 for p in result.column("p_value")) <= 0.07


def traffic(rng, sizes, runs, phones=None, lost=None):
    """`phones` is each period's share of them; `lost`, the share of their lists that find nothing."""
    period = np.tile(np.repeat(np.arange(len(sizes)), sizes), runs)
    ranks = rng.choice(RANKS, size=len(period), p=CHANCES).astype(float)
    is_phone = rng.random(len(period)) < (0.5 if phones is None else np.array(phones)[period])
    if lost is not None:
        ranks[is_phone & (rng.random(len(period)) < np.array(lost)[period])] = np.nan
    return pa.table(
        {
            "model": np.repeat(np.arange(runs), sum(sizes)),
            "ts": START + period * DAY,
            "phone": is_phone.astype(int),
            "rank": pa.array(ranks, from_pandas=True),
        }
    )


@pytest.mark.parametrize(
    ("sizes", "runs"),
    [([20] * 60, 60), ([2000] * 60, 25), ([20, 2000, 200, 20] * 15, 40)],
    ids=["20", "2000", "swinging"],
)
def test_steady_traffic_seldom_alerts(sizes, runs):
    rows = probe_sql.monitor(
        ranks=traffic(np.random.default_rng(3), sizes, runs), metrics="mrr"
    ).rows
    assert share(row["alert"] is not None for row in rows if row["expected"] is not None) <= 0.01


def latest(log):
    rows = probe_sql.monitor(ranks=log, metrics="mrr", by="phone").rows
    return [(row["alert"], row["cause"]) for row in rows if row["period"] == rows[-1]["period"]]


def test_a_drop_of_a_fifth_from_one_slice_is_caught_at_once_and_named():
    log = traffic(np.random.default_rng(4), [2000] * 25, 60, lost=[0] * 24 + [0.4])
    assert 0.38 < MRR < 0.42
    assert share(found == ("drop", "phone=1 (value)") for found in latest(log)) >= 0.95


def test_a_shift_in_the_mix_is_told_from_a_drop():
    log = traffic(
        np.random.default_rng(5), [2000] * 25, 40, phones=[0.3] * 24 + [0.8], lost=[0.5] * 25
    )
    assert (
        share(alert == "drop" and cause.endswith("(share)") for alert, cause in latest(log)) >= 0.95
    )
