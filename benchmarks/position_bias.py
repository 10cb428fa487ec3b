"""`bias` and --logged on logs whose truth is known: `python -m benchmarks.position_bias [TRIALS]`."""

import sys
from collections import defaultdict

import numpy as np
import pyarrow as pa

import probe_sql
from tests.click_logs import SHAPES, World, places_by, scores_of

METRICS = ["mrr", "hit_rate@3"]
JOB = {"metrics": METRICS, "positions": 10}


def plain_difference(world: World, log: pa.Table) -> float:
    """In MRR, were the log's clicks taken for judgments."""
    texts = log["search"].to_numpy()[:: world.length]
    clicked = log["clicked"].to_numpy().reshape(-1, world.length)
    new, old = (
        scores_of(np.take_along_axis(clicked, np.argsort(places[texts]), axis=1), "mrr").mean()
        for places in (world.better, places_by(world.scores))
    )
    return float(new - old)


def accuracy() -> None:
    print("| Bias | Worst propensity | Raw click rates | MRR | Hit Rate@3 ", end="")
    print("| True gain in MRR | Estimated | Plain |\n| --- |" + " --: |" * 7)
    for shape in SHAPES:
        world = World(shape, noise=0.15)
        log = world.log(200_000, seed=0)
        found = [row["propensity"] for row in probe_sql.bias(rankings=log, positions=10).rows]
        raw = np.bincount(log["position"].to_numpy() - 1, log["clicked"].to_numpy())
        errors = [np.abs(one / world.propensities - 1).max() for one in (found, raw / raw[0])]
        values = probe_sql.evaluate(rankings=world.runs(), logged=log, **JOB)
        errors += [
            max(abs(value / world.truth(run, name) - 1) for run, value in values[name].items())
            for name in METRICS
        ]
        gains = [
            world.truth("new", "mrr") - world.truth("old", "mrr"),
            values["mrr"]["new"] - values["mrr"]["old"],
            plain_difference(world, log),
        ]
        cells = [shape, *(f"{one:.1%}" for one in errors), *(f"{one:+.3f}" for one in gains)]
        print("| " + " | ".join(cells) + " |", flush=True)


def coverage(trials: int) -> None:
    """The trials take the shapes in turn."""
    worlds = [World(shape) for shape in SHAPES]
    covered = defaultdict(list)
    for trial in range(trials):
        world = worlds[trial % len(worlds)]
        log = world.log(5000, seed=trial)
        for row in probe_sql.bias(rankings=log, positions=10).rows[1:]:
            truth = world.propensities[row["position"] - 1]
            covered["Propensities"].append(row["low"] <= truth <= row["high"])
        known = pa.table({"position": np.arange(1, 11), "propensity": world.propensities})
        for way, given in {"given": {"propensities": known}, "estimated": {}}.items():
            job = {"rankings": world.runs(), "logged": log, **JOB, **given}
            for row in probe_sql.evaluate(**job, ci=True).rows:
                truth = world.truth(row["run"], row["metric"])
                covered[f"{row['metric']}, {way}"].append(row["low"] <= truth <= row["high"])
            for row in probe_sql.compare(**job, baseline="old").rows:
                truth = world.truth("new", row["metric"]) - world.truth("old", row["metric"])
                name = f"Difference in {row['metric']}, {way}"
                covered[name].append(row["low"] <= truth <= row["high"])
    print("\n| Interval | Covers |\n| --- | --: |")
    for name, outcomes in covered.items():
        print(f"| {name} | {np.mean(outcomes):.1%} |")


if __name__ == "__main__":
    accuracy()
    coverage(int(sys.argv[1]) if sys.argv[1:] else 240)
