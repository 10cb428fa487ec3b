"""Experiments with arms of unequal size, or with more than two."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

import probe_sql
from probe_sql.errors import InputError
from tests import backends
from tests.tables import table


def hits(**arms):
    """Each arm is its hits and its users."""
    rows = [
        {"model": arm, "user_id": f"{arm}{n}", "request_id": f"{arm}{n}", "rank": 2 - (n < found)}
        for arm, (found, users) in arms.items()
        for n in range(users)
    ]
    return pa.Table.from_pylist(rows)


def compared(log, metrics="hit_rate@1", **options):
    return probe_sql.compare(ranks=log, metrics=metrics, **options)


@pytest.mark.parametrize("baseline", ["large", "small"])
def test_a_small_arm_with_no_hit_has_the_pooled_variance(baseline):
    (row,) = compared(hits(large=(20, 2000), small=(0, 50)), baseline=baseline, effect=0.01).rows
    pooled = stats.ttest_ind([1] * 20 + [0] * 1980, [0] * 50)
    error = 0.01 / pooled.statistic
    assert row["p_value"] == pytest.approx(pooled.pvalue, rel=1e-3)
    assert row["high"] - row["diff"] == pytest.approx(1.961 * error, rel=1e-3)
    assert row["smallest_effect"] == pytest.approx(2.803 * error, rel=1e-3)
    assert row["units_needed"] == pytest.approx(2050 * (2.802 * error / 0.01) ** 2, rel=2e-3)
    if baseline == "large":
        assert row["lift_low"] == -1 and row["lift_high"] > 0


@pytest.mark.parametrize(("large", "small"), [(99, 10), (100, 50)])
def test_tiny_arms_and_like_ones_keep_their_own_variances(large, small):
    (row,) = compared(hits(control=(5, large), new=(0, small))).rows
    rate, units = 5 / large, large + small
    error = np.sqrt(rate * (1 - rate) / large * units / (units - 1))
    assert row["p_value"] == pytest.approx(2 * stats.t.sf(rate / error, units - 1))


def test_rare_hits_in_unequal_arms_raise_few_false_wins():
    user = np.arange(200 * 1000)
    rank = 2 - (np.random.default_rng(3).random(len(user)) < 0.02)
    log = {"trial": user // 1000, "model": (user % 1000 < 50) * 1, "rank": rank}
    found = compared(pa.table(log | {"user_id": user, "request_id": user}), by="trial")
    assert (found.to_pandas().p_value < 0.05).mean() <= 0.05


@backends.QUICK
@pytest.mark.parametrize("is_offline", [False, True])
def test_units_in_two_arms_besides_the_baseline(run, is_offline):
    rows = "control,1,u1,tv B,2,u2,tv B,3,u2,app C,4,u2,app B,5,u3,tv C,6,u4,tv"
    if is_offline:
        rows = " ".join(f"{arm},{n},u{n},tv" for arm in ("control", "B", "C") for n in (1, 2))
    log = table("model request_id user_id device rank", rows.replace(" ", ",1 ") + ",1")
    outcome = run("--ranks {log} -m mrr --by device", "compare", log=log)
    assert outcome.rows
    if is_offline:
        assert "units in" not in outcome.err
    else:
        assert "besides the baseline: 1 of B, 1 of C." in outcome.err


THREE = hits(control=(9, 600), B=(9, 300), C=(9, 100))


@pytest.mark.parametrize(
    "split",
    ["C=10,control=60,B=30", ["B=3", "C=1,control=6"], {"C": 0.1, "B": 0.3, "control": 0.6}],
)
def test_a_split_by_name(split):
    assert not [note for note in compared(THREE, split=split).notes if "do not fit" in note]


def test_a_split_by_name_that_does_not_fit():
    notes = " ".join(compared(THREE, split="control=60,C=30,B=10").notes)
    assert "(control 600, B 300, C 100) do not fit a split of 60:10:30" in notes


@pytest.mark.parametrize(
    "split", ["control=6,B=3", "control=6,B=3,D=1", "control=6,B=3,1", "control=6,B=3,C=1,C=2"]
)
def test_a_split_names_each_arm_once(split):
    with pytest.raises(InputError, match="The arms are control, B, C, and it has control, B"):
        compared(THREE, split=split)


def test_an_empty_arm_is_named_as_in_the_table():
    log = hits(control=(9, 300), none=(9, 100)).to_pandas().replace({"none": None})
    options = {"columns": {"run": "model"}}
    assert "(control 300, (empty) 100)" in " ".join(compared(log, **options).notes)
    assert "do not fit" not in " ".join(compared(log, split="(empty)=1,control=3", **options).notes)


def test_an_effect_beyond_the_metric_lacks_its_percent_sign():
    with pytest.raises(InputError, match="write --effect 5%"):
        compared(THREE, effect=5)
    assert compared(THREE, "mean_rank", effect=5).rows


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ("sequential = true\nplanned_units = 5000", "compare --no-sequential"),
        ("max_drop = 0.01", "compare --per-query -c unit=user_id"),
        ("per_query = true", "compare --max-drop 0.01"),
        ("ci = true", "run --per-query"),
    ],
)
def test_a_key_that_a_flag_leaves_no_use_for_is_dropped(cli, keys, command):
    log = "model,request_id,user_id,rank\ncontrol,1,1,2\nnew,1,1,1\n"
    outcome = cli(f"{command} --ranks log.csv -m mrr", {"probe.toml": keys, "log.csv": log})
    assert "new" in outcome.out and "Error" not in outcome.err


@pytest.mark.parametrize("more", [{}, {"effect": "5%"}, {"sequential": True}])
def test_metrics_that_are_no_means_are_compared_too(more):
    # Old shows only b, and never hits. New shows a or c, and hits half of the time.
    log = [
        {"run": run, "query_id": query, "item_id": item, "rank": 1, "clicked": item == "a"}
        for run, items in {"old": "bbbb", "new": "acac"}.items()
        for query, item in enumerate(items)
    ]
    metrics = ["mrr", "coverage", "composite(diversity_weight=0)"]
    result = probe_sql.compare(rankings=log, baseline="old", metrics=metrics, candidates=4, **more)
    composite = 0.4 * 0.5 / 0.8 + 0.4 * 0.5 / 0.6
    assert result.column("diff") == pytest.approx([0.5, 0.25, composite])
