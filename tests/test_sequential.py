"""`--sequential`: its evidence against SciPy's integral, and its false wins in simulations."""

from math import sqrt

import numpy as np
import pyarrow as pa
import pytest
from scipy import integrate, optimize, stats

import probe_sql
from benchmarks.experiments import DAYS, Design, log_of
from tests.test_compare import paired
from tests.test_experiments import NEW, OLD

ARMS = "--rankings fixtures/clicks.csv -c run=arm -m mrr"


def evidence(t, units, planned=2000):
    """The density of t under a normal mixture of effects, over that under none."""
    shift = stats.norm(0, sqrt(units * 8.212 / planned))
    shifts = np.linspace(-9, 9, 601) * min(shift.std(), 3)
    mixed = integrate.trapezoid(stats.nct.pdf(t, units - 1, shifts) * shift.pdf(shifts), shifts)
    return mixed / stats.t.pdf(t, units - 1)


def boundary(units, planned=2000):
    """Where the evidence is 20. That mixture is Student's t itself, scaled."""
    scale, central = sqrt(1 + units * 8.212 / planned), stats.t(units - 1)
    return optimize.brentq(
        lambda t: central.logpdf(t / scale) - central.logpdf(t) - np.log(20 * scale), 2, 1000
    )


def test_it_is_the_mixture_of_scipys_noncentral_t(run):
    flags = "--ranks {ranks} -m mrr -m mean_rank --baseline old --sequential --planned-units 100"
    outcome = run(flags + " --effect 0.02", "compare", ranks=paired(new=NEW, old=OLD))
    new, old = 1 / np.array(NEW), 1 / np.array(OLD)
    statistics = stats.ttest_rel([new, NEW], [old, OLD], axis=1).statistic
    p_values = [1 / evidence(t, 40, 100) for t in statistics]
    assert outcome.column("p_value") == pytest.approx(p_values)
    assert min(outcome.column("p_holm")) == pytest.approx(2 * min(p_values))

    row = {name: outcome.column(name)[0] for name in list(outcome.rows[0])[3:]}
    bound, error = boundary(40, 100), stats.sem(new - old)
    assert row["high"] - row["diff"] == pytest.approx(bound * error)
    for name, t in [("lift_low", bound), ("lift_high", -bound)]:
        assert stats.ttest_rel(new, (1 + row[name]) * old).statistic == pytest.approx(t)
    for units, effect in [(40, row["smallest_effect"]), (row["units_needed"], 0.02)]:
        shift = effect / error * sqrt(units / 40)
        assert stats.nct.sf(boundary(units, 100), units - 1, shift) == pytest.approx(0.8, abs=0.005)


@pytest.mark.parametrize("planned", [100, 2000, 10**6])
@pytest.mark.parametrize("effect", [0.003, 0.03, 0.2])
def test_the_units_needed_at_any_size(planned, effect):
    ranks = pa.table({"model": [0] * 40 + [1] * 40, "qid": [*range(40)] * 2, "rank": OLD + NEW})
    (units,) = probe_sql.compare(
        ranks=ranks, metrics="mrr", sequential=True, planned_units=planned, effect=effect
    ).column("units_needed")
    bound = boundary(units, planned)
    spread = np.std(1 / np.array(NEW) - 1 / np.array(OLD), ddof=1)
    found = optimize.brentq(lambda shift: stats.nct.sf(bound, units - 1, shift) - 0.8, 2, bound * 2)
    assert (0.98 if units > 300 else 0.9) < found * spread / sqrt(units) / effect < 1.005


def test_few_units_prove_nothing_however_alike(run):
    flags = "--ranks {ranks} -m mrr -m geometric_mean_rank --baseline old --sequential"
    outcome = run(flags, "compare", ranks=paired(new=[1] * 9, old=[2] * 9))
    empty = dict.fromkeys(["low", "high", "lift_low", "lift_high", "smallest_effect"])
    assert outcome.gives(1, 1, lift=[1, -0.5], **empty)
    assert min(outcome.column("p_value")) > 0.8


def test_the_table_says_why_an_interval_is_missing(cli):
    assert "too few units" in cli(f"compare {ARMS} --sequential --planned-units 1000000").out
    assert "too few" not in cli(f"compare {ARMS} -m coverage --candidates 999 --sequential").out


def test_a_small_arm_has_at_least_the_pooled_spread():
    hits = [1] * 50 + [0] * 950, [0] * 40
    ranks = {"model": [0] * 1000 + [1] * 40, "user_id": range(1040), "qid": range(1040)}
    ranks["rank"] = 2 - np.concatenate(hits)
    options = {"ranks": pa.table(ranks), "metrics": "hit_rate@1", "sequential": True}
    error = 0.05 / stats.ttest_ind(*hits).statistic
    for baseline in (0, 1):
        (row,) = probe_sql.compare(**options, baseline=baseline).rows
        assert row["high"] - row["diff"] == pytest.approx(boundary(1040) * error, rel=1e-3)
        assert row["p_value"] > 0.5


def looks(design, trials):
    """Each trial's rows up to each day are a slice, so that one statement takes every look."""
    log = log_of(design, trials, seed=3)
    known = [log.filter(log["day"].to_numpy() <= day) for day in range(DAYS)]
    return probe_sql.compare(
        ranks=pa.concat_tables(
            one.append_column("look", pa.repeat(day, len(one))) for day, one in enumerate(known)
        ),
        columns={"run": "arm", "query": ["request_id", "look"]},
        metrics="hit_rate@1" if design.rare else "mrr",
        by=["trial", "look"],
        sequential=True,
    ).to_pandas()


@pytest.mark.parametrize(
    "design",
    [Design(150), Design(90, returns=0.1), Design(300, treated=0.05, rare=0.05)],
    ids=["new users", "users who return", "a small arm and a rare hit"],
)
def test_a_a_tests_looked_at_30_times_raise_at_most_5_percent_false_wins(design):
    found = looks(design, 100)
    assert found.look.nunique() == DAYS
    assert (found.p_value < 0.05).groupby(found.trial).any().mean() <= 0.05


def test_a_true_effect_is_found_and_covered_at_every_look():
    found = looks(Design(300, raised=0.4), 60)
    assert (found.p_value < 0.05).groupby(found.trial).any().mean() >= 0.8
    diff = 0.4 * (1 - 0.412)
    missed = (found.low > diff) | (found.high < diff)
    missed |= (found.lift_low > diff / 0.412) | (found.lift_high < diff / 0.412)
    assert missed.groupby(found.trial).any().mean() <= 0.05
    assert ((found.p_value < 0.05) == (found.low > 0)).all()


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("--baseline treatment --max-drop 0.05", 1),
        ("--baseline treatment --max-drop 0.05 --sequential", 0),
        ("--baseline treatment --max-drop 0.05 --sequential --by device", 0),
        ("--baseline treatment --max-drop 0.02 --sequential", 1),
    ],
)
def test_the_gate_waits_for_the_whole_interval(cli, flags, status):
    outcome = cli(f"compare {ARMS} --format csv {flags}")
    assert outcome.status == status
    assert "control mrr is worse than treatment by 0.1211" in outcome.err
    assert ("may still be chance" in outcome.err) == (status == 0)


def test_the_gate_where_lower_is_better():
    ranks = {"model": [0] * 400 + [1] * 400, "qid": [*range(400)] * 2, "rank": NEW * 10 + OLD * 10}
    options = {"ranks": pa.table(ranks), "metrics": "mean_rank", "baseline": 0, "sequential": True}
    (low,) = probe_sql.compare(**options).column("low")
    assert probe_sql.compare(**options, max_drop=low - 0.01).alarms
    assert not probe_sql.compare(**options, max_drop=low + 0.01).alarms


def test_the_report_follows_it(folder):
    options = {"rankings": "fixtures/clicks.csv", "columns": {"run": "arm"}, "metrics": "mrr"}
    report = probe_sql.report(**options, sequential=True, planned_units=10**6)
    assert "not significant (p = 0.9" in report.answer
    assert "valid at every look" in report.answer
    assert "+0.1211</small>" in report.html
    assert report.facts.values[0]["low"] is None


def test_it_is_an_option_of_files_and_macros(cli):
    call = "compare(rankings='fixtures/clicks.csv', columns={'run': 'arm'}, metrics='mrr', "
    files = {"a.sql": "{{ probe_sql." + call + "sequential=true, effect='5%') }}"}
    in_file = cli("run a.sql --format csv", files)
    assert cli(f"compare {ARMS} --planned-units 500").refuses("without --sequential")
    files = {"probe.toml": "sequential = true\nplanned_units = 2000\neffect = '5%'\n"}
    configured = cli(f"compare {ARMS} --format csv", files)
    for name in ("low", "p_value", "units_needed"):
        assert in_file.column(name) == pytest.approx(configured.column(name))
    assert cli(f"run {ARMS} --ci").out.count("[0.4049, 0.4720]") == 1
