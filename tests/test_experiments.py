"""Lift, the smallest effect, the units needed, and units in both arms."""

import random
from math import exp, log

import numpy as np
import pyarrow as pa
import pytest
from scipy import optimize, stats

import probe_sql
from tests import backends
from tests.tables import judged, table
from tests.test_compare import paired

RNG = random.Random(16)
OLD = [RNG.randint(1, 6) for _ in range(40)]
NEW = [max(1, rank + RNG.choice([-3, -2, -2, -1, 0, 1])) for rank in OLD]
LOG = "arm request_id user_id item_id position clicked device"


@pytest.fixture
def compare(run):
    return lambda flags, **tables: run(flags, command="compare", **tables)


def power(effect, units):
    """Of the t-test, for an effect in standard deviations."""
    bound, shifted = stats.t.ppf(0.975, units - 1), stats.nct(units - 1, effect * np.sqrt(units))
    return shifted.sf(bound)


def test_a_lift_has_no_interval_if_the_baseline_may_be_0(compare):
    rows = "control,a,u1,p,1,1,x control,b,u2,p,1,0,x test,c,u3,p,1,1,x test,d,u4,p,2,1,x"
    outcome = compare("--rankings {log} -c run=arm -m mrr", log=table(LOG, rows))
    assert outcome.gives(0.75, diff=0.25, lift=0.5, lift_low=None, lift_high=None)
    assert "in both" not in outcome.err


def test_paired_lifts_and_effects_are_those_of_scipys_tests(compare):
    flags = "--ranks {ranks} -m mrr -m geometric_mean_rank --baseline old --effect 5%"
    outcome = compare(flags, ranks=paired(new=NEW, old=OLD))
    new, old = 1 / np.array(NEW), 1 / np.array(OLD)
    lift = new.mean() / old.mean() - 1
    # Fieller's bounds are the lifts that the paired test only just accepts.
    low, high = (
        optimize.brentq(lambda x: stats.ttest_rel(new, (1 + x) * old).pvalue - 0.05, lift, end)
        for end in (-1, 3)
    )
    logs = np.log(NEW) - np.log(OLD)
    of_logs = np.exp(stats.ttest_1samp(logs, 0).confidence_interval()) - 1
    assert outcome.column("lift") == pytest.approx([lift, exp(logs.mean()) - 1])
    assert outcome.column("lift_low") == pytest.approx([low, of_logs[0]])
    assert outcome.column("lift_high") == pytest.approx([high, of_logs[1]])

    spreads = np.std([new - old, logs], axis=1, ddof=1)
    first, second = outcome.column("smallest_effect")
    smallest = np.array([first, log(1 + second / stats.gmean(OLD))]) / spreads
    assert power(smallest, len(OLD)) == pytest.approx(0.8, abs=0.001)
    wanted = np.array([0.05 * old.mean(), log(1.05)]) / spreads
    assert power(wanted, np.array(outcome.column("units_needed"))) == pytest.approx(0.8, abs=0.001)
    assert "in both" not in outcome.err


@backends.QUICK
def test_what_has_no_lift_or_no_smallest_effect(compare):
    flags = "--ranks {ranks} -m hit_rate@1 -m mrr -m amri --candidates 4 --baseline old"
    outcome = compare(flags + " --effect 5%", ranks=paired(new=[1, 1, 1], old=[4, 4, 4]))
    # From 0, from 1/4 and from -1. A gain is a positive lift.
    assert outcome.gives(1, 1, 1, lift=[None, 3, 2], lift_high=[None, 3, 2])
    assert outcome.gives(1, 1, 1, smallest_effect=None, units_needed=None)
    one = compare("--ranks {ranks} -m geometric_mean_rank", ranks=paired(a=[2], b=[3]))
    assert one.gives(3, lift=0.5, low=None, high=None, lift_high=None, smallest_effect=None)


def test_the_interval_of_a_negative_baseline_mirrors_that_of_a_positive_one():
    ranks = pa.table({"model": [0] * 40 + [1] * 40, "qid": [*range(40)] * 2})
    old, new = np.array(OLD) + 20, np.array(NEW) + 20
    ranks = ranks.append_column("rank", pa.array([*old, *new]))
    (row,) = probe_sql.compare(ranks=ranks, metrics="amri", candidates=27).rows
    old, new = 1 - (old - 1) / 13, 1 - (new - 1) / 13
    assert row["baseline_value"] == pytest.approx(old.mean())
    assert row["baseline_value"] < 0 < row["lift_low"] < row["lift"] < row["lift_high"]
    for bound in (row["lift_low"], row["lift_high"]):
        assert stats.ttest_rel(new, (1 - bound) * old).pvalue == pytest.approx(0.05)


@pytest.mark.parametrize("effect", ["0", "-1%", "%", "much", "nan", "inf", "1; SELECT"])
def test_an_effect_is_above_0(cli, effect):
    command = ["compare", "--rankings", "fixtures/clicks.csv", "-c", "run=arm", "--effect", effect]
    assert cli(command).refuses("--effect", "2%")


def test_new_columns_come_last_and_the_tables_fit_100_columns(cli):
    command = "compare --rankings fixtures/clicks.csv -c run=arm --by device --effect 0.01"
    assert cli(command + " --format csv").out.partition("\n")[0] == (
        "run,baseline,device,metric,value,baseline_value,diff,low,high,p_value,p_holm,wins,ties,"
        "losses,lift,lift_low,lift_high,smallest_effect,units_needed"
    )
    shown = cli(command + " -m mrr -m hit_rate@10 --sequential").out
    assert max(map(len, shown.splitlines())) <= 100
    assert "of the run and the baseline together" in shown


def simulated(seed, users, crossing=0.0, raised=0.0, **options):
    """1,000 experiments on users of unlike skill. A request's chance of a hit is 0.3 on average."""
    rng, users_in_all = np.random.default_rng(seed), 1000 * users
    user = np.repeat(np.arange(users_in_all), rng.geometric(1 / 3, size=users_in_all))
    arm = rng.integers(2, size=users_in_all)[user] ^ (rng.random(len(user)) < crossing)
    is_hit = rng.random(len(user)) < rng.uniform(0, 0.6, users_in_all)[user] + raised * arm
    log = pa.table({"trial": user // users, "user_id": user, "model": arm, "rank": 2 - is_hit})
    log = log.append_column("request_id", pa.array(np.arange(len(log))))
    return probe_sql.compare(ranks=log, metrics="hit_rate@1", by="trial", **options).to_pandas()


@pytest.mark.parametrize("crossing", [0, 0.2])
def test_intervals_cover_with_and_without_users_in_both_arms(crossing):
    found = simulated(1, 150, crossing, raised=0.15)
    assert 0.93 <= ((found.lift_low <= 0.5) & (found.lift_high >= 0.5)).mean() <= 0.97
    assert 0.93 <= ((found.low <= 0.15) & (found.high >= 0.15)).mean() <= 0.97


def test_the_units_needed_find_the_effect_80_percent_of_the_time():
    needed = int(simulated(2, 100, raised=0.15, effect=0.15).units_needed.mean())
    found = simulated(3, needed, raised=0.15)
    assert (found.p_value < 0.05).mean() == pytest.approx(0.8, abs=0.04)
    assert found.smallest_effect.mean() == pytest.approx(0.15, rel=0.03)


def test_units_in_both_arms_are_counted_once_across_slices(compare):
    # u1 changes arm with its device; u2 is in both arms on both devices.
    rows = (
        "control,1,u1,p,1,1,tv test,2,u1,p,1,1,app control,3,u2,p,1,1,tv test,4,u2,p,2,1,tv "
        "control,5,u2,p,1,1,app test,6,u2,p,2,1,app control,7,u3,p,1,0,tv other,8,u4,p,1,1,tv"
    )
    flags = "--rankings {log} -c run=arm -m probe -m mrr --candidates 5 --by device"
    notes = compare(flags, log=table(LOG, rows)).err
    assert "units in both test and control: 2." in notes
    assert notes.count("in both") == 1


@backends.QUICK
@pytest.mark.parametrize(
    ("rows", "flags", "count"),
    [
        # Every user is in both arms, with requests of their own.
        ("a,1,u1,p,1,1,x b,2,u1,p,1,1,x a,3,u2,p,1,1,x b,4,u2,p,2,1,x", "", 2),
        # The same requests, ranked by both.
        ("a,1,u1,p,1,1,x b,1,u1,p,1,1,x a,3,u2,p,1,1,x b,3,u2,p,2,1,x", "", 0),
        ("a,1,u1,p,1,1,x b,1,u1,p,1,1,x a,3,u2,p,1,1,x b,3,u2,p,2,1,x", "-m probe", 0),
        # One list for each user, one of whom had both.
        ("a,1,u1,p,1,1,x b,1,u1,p,1,1,x a,2,u2,p,1,1,x b,3,u3,p,2,1,x", "-c unit=", 1),
        # Two systems that answered few of the same judged queries.
        (
            "a,1,u1,p,1,1,x b,1,u1,p,1,1,x a,2,u2,p,1,1,x b,3,u3,p,2,1,x",
            "--relevance {truth} --queries served",
            0,
        ),
    ],
    ids=range(5),
)
def test_offline_runs_rightly_share_their_units(compare, rows, flags, count):
    outcome = compare(
        "--rankings {log} -c run=arm --candidates 5 " + flags,
        log=table(LOG, rows),
        truth=judged(**dict.fromkeys("123", "p")),
    )
    assert outcome.rows
    assert f"in both b and a: {count}." in outcome.err if count else "in both" not in outcome.err
