"""The charts of PROBE's two dials. The page's sliders set the parameters `alpha` and `beta`."""

from collections import defaultdict
from collections.abc import Mapping
from math import hypot
from statistics import mean
from typing import Any

import altair as alt

from probe_sql.reporting.facts import ALPHAS, BETAS, Facts, Rows
from probe_sql.reporting.style import INK, by_run, chart_of, finished

ALPHA, BETA = alt.param(name="alpha", value=1), alt.param(name="beta", value=0)
AT_ALPHA, AT_BETA = "abs(datum.alpha - alpha) < 0.001", "abs(datum.beta - beta) < 0.001"
ALPHA_TITLE, BETA_TITLE = "α: only the top counts →", "β: rare targets count more →"


def winners(grid: Rows) -> Rows:
    cells = defaultdict(list)
    for row in grid:
        cells[row["alpha"], row["beta"]].append(row)
    orders = (sorted(rows, key=lambda row: -row["value"]) for rows in cells.values())
    return [
        first | {"second": second["run"], "margin": round(first["value"] - second["value"], 6)}
        for first, second, *_ in (order for order in orders if len(order) > 1)
    ]


def probe_charts(facts: Facts, colours: Mapping[str, str]) -> dict[str, Any]:
    if not facts.grid:
        return {}
    charts = {"probe": ranking(facts, colours)}
    if not facts.weights:
        return charts | {"alpha": along_alpha(facts, colours), "curve": curve(facts)}
    if best := winners(facts.grid):
        charts["winners"] = winner_map(best, colours)
    charts |= {"curve": curve(facts), "weights": weights(facts)}
    span = [extreme(row["value"] for row in facts.grid) for extreme in (min, max)]
    for run in facts.runs:
        charts[f"landscape of {run}"] = landscape(
            [r for r in facts.grid if r["run"] == run], run, span
        )
    return charts


def ranking(facts: Facts, colours: Mapping[str, str]) -> Any:
    base = (
        chart_of(facts.grid, "run", "alpha", "beta", "value")
        .transform_filter(f"{AT_ALPHA} && {AT_BETA}")
        .encode(
            x=alt.X(
                "value:Q",
                title="PROBE",
                scale=alt.Scale(domain=[0, 1.16]),
                axis=alt.Axis(values=[0, 0.5, 1]),
            ),
            y=alt.Y(
                "run:N",
                title=None,
                sort=alt.EncodingSortField("value", op="max", order="descending"),
            ),
        )
    )
    bars = base.mark_bar(height=16).encode(color=by_run(colours))
    labels = base.mark_text(align="left", dx=5, fontSize=12).encode(
        text=alt.Text("value:Q", format=".4f")
    )
    height = max(len(facts.runs) * 22 + 20, 240 if len(facts.runs) > 2 else 0)
    return finished(
        alt.layer(bars, labels).add_params(ALPHA, BETA), "Leaderboard at the chosen point", height
    )


def plane(rows: Rows, *fields: str, short: bool = False) -> Any:
    """Cells over the plane of α and β."""
    return (
        chart_of(rows, "alpha", "beta", *fields)
        .mark_rect()
        .encode(
            x=alt.X(
                "alpha:O",
                title="α" if short else ALPHA_TITLE,
                axis=alt.Axis(
                    values=ALPHAS[:: 10 if short else 5], labelAngle=0, labelOverlap=False
                ),
            ),
            y=alt.Y(
                "beta:O",
                title="β" if short else BETA_TITLE,
                sort="descending",
                axis=alt.Axis(values=BETAS[:: 10 if short else 5]),
            ),
        )
    )


def with_marker(cells: Any) -> Any:
    return cells.transform_filter(f"{AT_ALPHA} && {AT_BETA}").mark_point(
        size=90, fill="white", stroke=INK, strokeWidth=2, opacity=1
    )


def regions(best: Rows) -> Rows:
    """A cell in the middle of what each run wins, where that is large enough for its name."""
    middles = []
    for run in dict.fromkeys(row["run"] for row in best):
        won = [row for row in best if row["run"] == run]
        inner = [row for row in won if abs(row["alpha"]) <= 0.7]
        if len(won) >= 25 and inner:
            alpha, beta = (mean(row[dial] for row in won) for dial in ("alpha", "beta"))
            middles.append(
                min(inner, key=lambda r: hypot((r["alpha"] - alpha) / 2, r["beta"] - beta))
            )
    return middles


def winner_map(best: Rows, colours: Mapping[str, str]) -> Any:
    cells = plane(best, "run", "second", "margin")
    shown = [run for run in colours if any(row["run"] == run for row in best)]
    coloured = cells.encode(
        color=by_run(colours, shown),
        opacity=alt.Opacity(
            "margin:Q",
            scale=alt.Scale(type="sqrt", range=[0.3, 0.85], zero=True),
            legend=alt.Legend(
                title="Margin",
                tickCount=3,
                symbolType="square",
                symbolFillColor=INK,
                orient="right",
            ),
        ),
        tooltip=[
            "alpha:Q",
            "beta:Q",
            alt.Tooltip("run:N", title="winner"),
            "second:N",
            alt.Tooltip("margin:Q", format=".4f"),
        ],
    )
    names = plane(regions(best), "run").mark_text(fontSize=12, fontWeight=600, color=INK, limit=90)
    layers = alt.layer(coloured, names.encode(text="run:N"), with_marker(cells)).add_params(
        ALPHA, BETA
    )
    return finished(layers, "Who wins where")


def landscape(rows: Rows, run: str, span: list[float]) -> Any:
    cells = plane(rows, "value", short=True)
    coloured = cells.encode(
        color=alt.Color(
            "value:Q",
            scale=alt.Scale(scheme="viridis", domain=span),
            legend=alt.Legend(
                title=None, gradientLength=90, gradientThickness=8, values=span, format=".2f"
            ),
        ),
        tooltip=["alpha:Q", "beta:Q", alt.Tooltip("value:Q", format=".4f")],
    )
    return finished(
        alt.layer(coloured, with_marker(cells)).add_params(ALPHA, BETA), run, 105
    ).properties(width=210)


def along_alpha(facts: Facts, colours: Mapping[str, str]) -> Any:
    lines = chart_of(facts.grid, "run", "alpha", "value").encode(
        x=alt.X("alpha:Q", title=ALPHA_TITLE),
        y=alt.Y("value:Q", title="PROBE"),
        color=by_run(colours, facts.runs),
    )
    chosen = lines.transform_filter(AT_ALPHA).mark_point(filled=True, size=70, opacity=1)
    return finished(alt.layer(lines.mark_line(), chosen).add_params(ALPHA), "Each run at every α")


def curve(facts: Facts) -> Any:
    line = (
        chart_of(facts.curves, "alpha", "position", "score")
        .transform_filter(AT_ALPHA)
        .mark_line(color=INK)
        .encode(
            x=alt.X(
                "position:Q",
                title="Rank",
                scale=alt.Scale(type="log", nice=False),
                axis=alt.Axis(tickCount=4),
            ),
            y=alt.Y("score:Q", title="Credit", scale=alt.Scale(domain=[0, 1])),
        )
    )
    return finished(line.add_params(ALPHA), "What a rank earns at this α", 170)


def weights(facts: Facts) -> Any:
    top = max(row["share"] or 0 for row in facts.weights)
    base = chart_of(facts.weights, "slice", "beta", "share").encode(
        x=alt.X(
            "slice:N",
            title="Popularity of the target (line: at β = 0)",
            sort=None,
            axis=alt.Axis(labelAngle=-40),
        ),
        y=alt.Y(
            "share:Q",
            title="Share of the weight",
            axis=alt.Axis(format=".0%"),
            scale=alt.Scale(domain=[0, top]),
        ),
    )
    bars = base.transform_filter(AT_BETA).mark_bar(color="#7b8594")
    unweighted = base.transform_filter("datum.beta == 0").mark_line(color=INK, point={"color": INK})
    return finished(
        alt.layer(bars, unweighted).add_params(BETA), "Where the weight falls at this β", 170
    )
