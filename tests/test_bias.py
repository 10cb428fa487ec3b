"""`bias`: the chance that each position is looked at."""

import csv
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pytest import approx

import probe_sql
from tests import backends
from tests.backends.common import arrow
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


def bias(log, **options):
    return probe_sql.bias(rankings=arrow(log), **options)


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


@backends.QUICK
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


def test_what_is_no_evidence_does_not_count():
    """Counted, the copies would move the estimate, and the item that is listed twice would vary."""
    log = lists(*SWAPS)
    twice = lists(("lamp", "ccd", 50, (50, 0, 9)), start=100)[1:]
    textless = lists(("", "ab", 20, (1, 20)), ("", "ba", 20, (1, 20)), start=200)[1:]
    result = bias(log + log[1:21] + twice + textless)
    assert result.rows[:2] == bias(log).rows
    assert [row["propensity"] for row in result.rows] == approx([1, 0.5, None])
    assert "lists with no text, left out: 40" in result.notes


def test_runs_are_pooled_unless_they_are_sliced():
    log = arrow(lists(*SWAPS))
    log = log.append_column(
        "model", pa.array(np.where(log["request_id"].to_numpy() > 30, "b", "a"))
    )
    assert probe_sql.bias(rankings=log).rows == bias(lists(*SWAPS)).rows
    with pytest.raises(probe_sql.InputError, match="cannot be told from relevance"):
        probe_sql.bias(rankings=log, by="model")


@backends.QUICK
def test_a_position_is_linked_by_a_chain_that_leads_back(run):
    """3 is linked through 2. Nothing moves at 4; 5 and 6 only swap; 7 is never clicked."""
    log = lists(
        ("tent", "abcdefg", 40, (32, 8, 8, 5, 9, 3, 0)),
        ("tent", "bacdfeg", 40, (16, 16, 8, 5, 9, 3, 0)),
        ("tent", "gcbdefa", 40, (0, 16, 4, 5, 9, 3, 0)),
    )
    outcome = run("--rankings {log} --positions 7", command="bias", log=log)
    assert propensities(outcome)[3:] == [None] * 4
    assert outcome.column("propensity")[:3] == approx([1, 0.5, 0.25])
    assert outcome.column("clicks") == [48, 40, 20, 0, 27, 9, 0]


def test_with_no_text_items_are_compared_across_requests_and_it_says_so():
    log = lists(("tent", "ab", 30, (24, 6)), ("lamp", "ba", 10, (4, 4)))
    result = bias(log, columns={"text": ""})
    assert result.rows == bias(lists(*SWAPS)).rows
    assert "only if its positions were random" in result.notes[-1]


def test_positions_count_from_1_across_pages_and_deeper_ones_are_told():
    rows = lists(("tent", "abc", 30, (24, 6, 1)), ("tent", "bac", 10, (4, 4, 1)))[1:]
    log = [[*COLUMNS.split(), "page"], *([*row[:3], 0, row[4], row[3]] for row in rows)]
    result = bias(log, page_size=1, first_rank=0, positions=2)
    assert result.rows == bias(lists(*SWAPS)).rows
    assert "positions go down to 3; only 2 are read (--positions)" in result.notes


def test_weights_stand_for_the_lists_that_were_not_kept():
    whole = lists(("tent", "ab", 120, (48, 12)), ("tent", "ba", 40, (8, 8)))
    clicked = {row[0] for row in whole[1:] if row[4]}
    kept = [
        [*row, 1 if row[0] in clicked else 4]
        for row in whole[1:]
        if row[0] in clicked or row[0] % 4 == 0
    ]
    result = bias([[*whole[0], "share"], *kept], columns={"weight": "share"})
    assert [row["propensity"] for row in result.rows] == approx([1, 0.5])


def test_bad_lists_are_refused_or_left_out():
    log = [*lists(*SWAPS), [77, "tent", "a", 2, 1], [77, "tent", "b", 2, 1]]
    with pytest.raises(probe_sql.InputError, match="two items at position 2"):
        bias(log)
    result = bias(log, max_bad=0.1)
    assert result.rows == bias(lists(*SWAPS)).rows
    assert "bad lists left out (--max-bad): 1" in result.notes


@pytest.mark.parametrize(
    ("log", "options", "words"),
    [
        (lists(("tent", "ab", 3, (2, 1)), ("tent", "ba", 3, (2, 1))), {}, "too few clicks"),
        (
            [row for row in lists(*SWAPS * 3) if row[4]],
            {"allow_unmatched": True},
            "not clicked too",
        ),
        (lists(*SWAPS), {"columns": {"score": "position"}}, "scores do not say"),
        (lists(*SWAPS), {"where": "request_id < 0"}, "no rows"),
        (lists(*SWAPS), {"by": "low=search"}, "already has a column"),
        (lists(*SWAPS), {"positions": 51}, "50"),
        (lists(*SWAPS), {"columns": {"text": "item_id"}}, "more than one text"),
    ],
)
def test_refusals(log, options, words):
    with pytest.raises(probe_sql.InputError, match=words):
        bias(log, **options)


def test_in_a_sql_file(cli):
    sql = "SELECT propensity FROM ({{ probe_sql.bias(rankings='log.csv', positions=2) }}) ORDER BY position"
    log = "\n".join(",".join(map(str, row)) for row in lists(*SWAPS))
    assert propensities(cli("run b.sql --format csv", {"b.sql": sql, "log.csv": log})) == approx(
        [1, 0.5]
    )


def test_logged_takes_what_it_writes(cli):
    job = "run --logged fixtures/clicks.csv --rankings new.csv -m mrr --format csv"
    with Path("fixtures/clicks.csv").open() as file:
        rows = [
            f"{row['request_id']},{row['item_id']},{7 - int(row['position'])}"
            for row in csv.DictReader(file)
        ]
    assert cli("bias --rankings fixtures/clicks.csv -o bias.csv").status == 0
    estimated = cli(job, {"new.csv": "\n".join(["request_id,item_id,rank", *rows])})
    assert cli(f"{job} --propensities bias.csv").gives(*estimated.column("value"))
