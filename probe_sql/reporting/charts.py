"""The charts of the leaderboard, of where the score comes from, and of time."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import altair as alt

from probe_sql.reporting.facts import EDGES, Facts, Rows
from probe_sql.reporting.style import GREY, INK, by_run, chart_of, finished

VALUE = alt.Tooltip("value:Q", format=".4f")
MAX_PERIODS = 400


def leaderboard(facts: Facts, colours: Mapping[str, str]) -> Any:
    rows = {
        row["run"]: {"low": None, "high": None} | row
        for row in facts.values
        if row["metric"] == facts.primary
    }
    base = chart_of([rows[run] for run in facts.runs], "run", "value", "low", "high").encode(
        y=alt.Y("run:N", title=None, sort=None), color=by_run(colours), tooltip=["run:N", VALUE]
    )
    scale, axis = alt.Scale(zero=False, padding=12), alt.Axis(tickCount=6)
    points = base.mark_point(filled=True, size=90, opacity=1).encode(
        x=alt.X("value:Q", title=facts.primary, scale=scale, axis=axis)
    )
    bounds = base.mark_rule(strokeWidth=2.5).encode(x="low:Q", x2="high:Q")
    return finished(alt.layer(points, bounds), "With 95% intervals", 20 + 24 * len(rows))


def lines(rows: Rows, x: alt.X, y: alt.Y, facts: Facts, colours: Mapping[str, str]) -> Any:
    # The grey ones go underneath.
    rows = sorted(rows, key=lambda row: colours[row["run"]] != GREY)
    return (
        chart_of(rows, "run", "at", "value")
        .mark_line(point={"size": 28})
        .encode(x=x, y=y, color=by_run(colours, facts.runs), tooltip=["run:N", "at:N", VALUE])
    )


def rank_charts(facts: Facts, colours: Mapping[str, str]) -> dict[str, Any]:
    labels = [
        f"{high:,}" if high == low + 1 else f"{low + 1:,}–{high:,}"
        for low, high in pairwise([0, *EDGES])
    ]
    labels.append(f"over {EDGES[-1]:,}")
    size = len(labels)
    depth = max((at % size for at, row in enumerate(facts.bins) if row["value"]), default=0) + 1
    bins = [
        row | {"at": labels[at % size]} for at, row in enumerate(facts.bins) if at % size < depth
    ]
    cutoffs = EDGES[: max(depth, 2)]
    rates = [
        row | {"at": k}
        for row in facts.hit_rates
        if (k := int(row["metric"].split("@")[1])) in cutoffs
    ]
    share = alt.Axis(format=".0%")
    return {
        "ranks": finished(
            lines(
                bins,
                alt.X(
                    "at:O", title="Rank of the first hit", sort=None, axis=alt.Axis(labelAngle=-40)
                ),
                alt.Y("value:Q", title="Share of queries", axis=share),
                facts,
                colours,
            ),
            "Distribution of ranks",
        ),
        "hit rate": finished(
            lines(
                rates,
                alt.X(
                    "at:Q",
                    title="k",
                    scale=alt.Scale(type="log", nice=False),
                    axis=alt.Axis(values=cutoffs, labelOverlap="greedy"),
                ),
                alt.Y("value:Q", title="Hit Rate", axis=share, scale=alt.Scale(domain=[0, 1])),
                facts,
                colours,
            ),
            "Hit Rate against k",
        ),
    }


def by_slice(name: str, rows: Rows, facts: Facts, colours: Mapping[str, str]) -> Any:
    shown, total = len({row["slice"] for row in rows}), rows[0]["slices"]
    title = f"By {name}" + (f": the largest {shown} of {total:,}" if shown < total else "")
    if name == "popularity":
        x = alt.X(
            "at:O", title="Popularity of the target", sort=None, axis=alt.Axis(labelAngle=-40)
        )
        y = alt.Y("value:Q", title=facts.primary)
        return finished(
            lines([row | {"at": row["slice"]} for row in rows], x, y, facts, colours), title
        )
    points = (
        chart_of(
            sorted(rows, key=lambda row: colours[row["run"]] != GREY), "run", "slice", "value", "n"
        )
        .mark_point(filled=True, size=70, opacity=0.9)
        .encode(
            x=alt.X("value:Q", title=facts.primary, axis=alt.Axis(tickCount=5)),
            y=alt.Y(
                "slice:N",
                title=None,
                sort=alt.EncodingSortField("n", op="sum", order="descending"),
                axis=alt.Axis(grid=True),
            ),
            color=by_run(colours, facts.runs, columns=2),
            tooltip=["run:N", "slice:N", VALUE, alt.Tooltip("n:Q", format=",")],
        )
    )
    return finished(points, title, 30 + 22 * shown)


def over_time(rows: Rows, runs: list[str], colours: Mapping[str, str]) -> Any:
    """Of the run that the page's parameter `shown_run` picks, by its place."""
    latest = set(list(dict.fromkeys(sorted(row["period"] for row in rows)))[-MAX_PERIODS:])
    # A period is drawn at its own wall-clock time, in whatever zone the page is read.
    rows = [
        row | {"at": (row["period"] + "T00:00:00")[:19] + "Z", "place": runs.index(row["run"])}
        for row in rows
        if row["period"] in latest
    ]
    rows = [
        row | {"mark": row["expected"] if row["value"] is None else row["value"]} for row in rows
    ]
    is_share = all(0 <= (row["value"] or 0) <= 1 for row in rows)
    for row in rows:
        if is_share and row["low"] is not None:
            row |= {"low": max(row["low"], 0), "high": min(row["high"], 1)}
        row |= {
            name: row[name] and round(row[name], 5) for name in ("value", "low", "high", "mark")
        }
    fields = "run place at period value n low high alert cause mark".split()
    base = (
        chart_of(rows, *fields)
        .transform_filter("datum.place == shown_run")
        .encode(
            x=alt.X("at:T", title="Period", scale=alt.Scale(type="utc"), axis=alt.Axis(tickCount=4))
        )
    )
    tooltip = ["period:N", VALUE, "n:Q", "alert:N", "cause:N"]
    y = alt.Y("value:Q", title=rows[0]["metric"], scale=alt.Scale(zero=False))
    band = base.mark_area(color=GREY, opacity=0.35).encode(y="low:Q", y2="high:Q")
    layers = alt.layer(
        *[band] * any(row["low"] is not None for row in rows),
        base.mark_line(point={"size": 18}).encode(y=y, color=by_run(colours), tooltip=tooltip),
        base.mark_point(shape="diamond", size=130, stroke=INK, strokeWidth=2).encode(
            y="mark:Q",
            opacity=alt.condition("datum.alert", alt.value(1), alt.value(0)),
            tooltip=tooltip,
        ),
    )
    return finished(layers.add_params(alt.param(name="shown_run", value=0)), rows[0]["metric"], 170)
