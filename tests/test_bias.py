"""`bias`: the chance that each position is looked at."""

import numpy as np
import pyarrow as pa
import pytest
from pytest import approx

import probe_sql
from tests.click_logs import SHAPES, World, counts, estimate
from tests.tables import table

COLUMNS = "request_id search item_id position clicked"


def lists(*groups, columns=COLUMNS, start=0):
    """Each group is a text, its items in order, a number of lists, and the clicks at each position."""
    rows, request = [], start
    for text, items, times, clicks in groups:
        for time in range(times):
            request += 1
            rows += [
                f"{request},{text},{item},{place + 1},{int(time < clicks[place])}"
                for place, item in enumerate(items)
            ]
    return table(columns, " ".join(rows))


# a is clicked at 0.8 of its looks, b at 0.4, and the second position has half the looks.
SWAPS = [("tent", "ab", 30, (24, 6)), ("tent", "ba", 10, (4, 4))]


def propensities(outcome):
    return outcome.column("propensity")


def test_it_agrees_with_numpy(run):
    log = World(texts=3, length=4, noise=1, seed=4).log(120, seed=3)
    header = " ".join(log.column_names)
    rows = " ".join(",".join(map(str, row.values())) for row in log.to_pylist())
    outcome = run("--rankings {log} --positions 5", command="bias", log=table(header, rows))
    shown, clicks = counts(log)
    p, error = estimate(shown, clicks)
    assert list(outcome.rows[0]) == "position propensity low high pairs showings clicks".split()
    assert propensities(outcome) == approx(p, abs=1e-9)
    assert outcome.column("low") == approx(p * np.exp(-1.959963984540054 * error), abs=1e-9)
    assert outcome.column("high") == approx(p * np.exp(1.959963984540054 * error), abs=1e-9)
    assert outcome.column("pairs") == list((shown > 0).sum(axis=0))
    assert outcome.column("showings") == list(shown.sum(axis=0))
    assert outcome.column("clicks") == list(clicks.sum(axis=0))


def test_a_ranker_that_never_varies_says_nothing(run):
    log = table(COLUMNS, "r1,tent,a,1,1 r1,tent,b,2,0 r2,tent,a,1,0 r2,tent,b,2,1")
    assert run("--rankings {log}", command="bias", log=log).refuses("position", "swap")


def test_slices_have_their_own_from_requests_and_clicks(run):
    groups = [
        *SWAPS,
        ("lamp", "ab", 30, (24, 6)),
        ("lamp", "ba", 30, (24, 6)),
        ("mug", "ab", 2, (1, 1)),
    ]
    rows = lists(*groups)[1:]
    device = {"tent": "tv", "lamp": "", "mug": "watch"}
    outcome = run(
        "--rankings {shown} --requests {asked} --clicks {clicked} --by device --positions 3",
        command="bias",
        shown=table("request_id item_id position", " ".join(f"{r[0]},{r[2]},{r[3]}" for r in rows)),
        asked=table(
            "request_id search device",
            " ".join(f"{r[0]},{r[1]},{device[r[1]]}" for r in rows[::2]) + " 999,tent,tv",
        ),
        clicked=table("request_id item_id", " ".join(f"{r[0]},{r[2]}" for r in rows if r[4])),
    )
    assert [row["device"] for row in outcome.rows] == ["tv", "tv", "watch", "watch", "", ""]
    assert propensities(outcome) == approx([1, 0.5, None, None, 1, 0.25])
    assert "requests with no list: 1\n" in outcome.err
    assert "to the first: watch 1, watch 2" in outcome.err


@pytest.mark.parametrize("shape", SHAPES)
def test_it_finds_the_bias_that_raw_click_rates_miss(shape):
    world = World(shape)
    log = world.log(40_000, seed=0)
    found = [row["propensity"] for row in probe_sql.bias(rankings=log, positions=10).rows]
    raw = np.bincount(log["position"].to_numpy() - 1, log["clicked"].to_numpy())
    assert found == approx(world.propensities, rel=0.15)
    assert raw[-1] / raw[0] < 0.3 * world.propensities[-1]


@pytest.mark.parametrize("texts", [1, 30])
def test_intervals_cover_with_few_pairs_or_many(texts):
    world, logs = World("1/√k", texts=texts, length=3, noise=0.6, seed=4), []
    for trial in range(300):
        log = world.log(600, seed=trial)
        logs.append(log.append_column("trial", pa.array(np.full(len(log), trial))))
    rows = probe_sql.bias(
        rankings=pa.concat_tables(logs), columns={"run": "trial"}, by="trial", positions=3
    ).rows
    covered = [
        row["low"] <= world.propensities[row["position"] - 1] <= row["high"]
        for row in rows
        if row["position"] > 1
    ]
    assert 0.92 <= np.mean(covered) <= 0.98
