"""Looks up distributions. Every sum that goes into them comes from the engine."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from scipy import special

Row = dict[str, Any]


@cache
def quantile(df: int, probability: float = 0.975) -> float:
    return float(special.stdtrit(df, probability))


def around(centre: float, half: float, exponential: bool) -> tuple[float, float]:
    """For an exponential metric, `half` is on the scale of its logarithm."""
    if exponential:
        return centre * math.exp(-half), centre * math.exp(min(half, 600))
    return centre - half, centre + half


def add_intervals(rows: Sequence[Row], exponential: set[str]) -> None:
    for row in rows:
        row["low"] = row["high"] = None
        if row["se"] is not None:
            is_log = row["metric"] in exponential
            half = quantile(row["df"]) * row["se"] / (row["value"] if is_log else 1)
            row["low"], row["high"] = around(row["value"], half, is_log)


def add_tests(rows: Sequence[Row], exponential: set[str]) -> None:
    """An exponential metric is tested on its logarithm, and its bounds are turned back."""
    for row in rows:
        row["low"] = row["high"] = row["p_value"] = row["p_holm"] = None
        if row["se"] is None or row["diff"] is None:
            continue
        is_log, baseline = row["metric"] in exponential, row["baseline_value"]
        diff = math.log(row["value"] / baseline) if is_log else row["diff"]
        se = row["se"] / (baseline if is_log else 1)
        bounds = around(row["value"] if is_log else diff, quantile(row["df"]) * se, is_log)
        row["low"], row["high"] = (bound - baseline * is_log for bound in bounds)
        t = 0 if abs(diff) < 1e-13 else abs(diff) / se if se else math.inf
        row["p_value"] = float(2 * special.stdtr(row["df"], -t))

    tested = sorted((row for row in rows if row["p_value"] is not None), key=lambda r: r["p_value"])
    highest = 0.0
    for at, row in enumerate(tested):
        highest = row["p_holm"] = max(highest, min(1.0, (len(tested) - at) * row["p_value"]))


def add_bands(rows: Sequence[Row], sigma: float, exponential: set[str]) -> None:
    tail = float(special.ndtr(-sigma))
    for row in rows:
        row["low"] = row["high"] = row["alert"] = None
        if row["spread"] is not None:
            half = -quantile(row["df"], tail) * row["spread"] + row["margin"]
            row["low"], row["high"] = around(row["expected"], half, row["metric"] in exponential)
            if not row["low"] <= row["value"] <= row["high"]:
                row["alert"] = "drop" if row["value"] < row["low"] else "rise"


def chance_of_split(sizes: Sequence[int], intended: Sequence[float]) -> float:
    """Of sizes at least this far from the intended shares, by Pearson's chi-squared test."""
    expected = [sum(sizes) * share / sum(intended) for share in intended]
    distance = sum((size - mean) ** 2 / mean for size, mean in zip(sizes, expected, strict=True))
    return float(special.chdtrc(len(sizes) - 1, distance))
