"""What the charts share: one colour for each run, and one look."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt

# Okabe and Ito's colours, and two of Paul Tol's, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#332288", "#D55E00", "#56B4E9", "#999933"]
GREY, INK = "#b4b9c0", "#1d2430"
FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
CONFIG: dict[str, Any] = {
    "font": FONT,
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": 500,
        "labelColor": "#46505e",
        "titleColor": "#46505e",
        "gridColor": "#e9ecf0",
        "domainColor": "#c5cad1",
        "tickColor": "#c5cad1",
        "labelLimit": 130,
    },
    "legend": {"orient": "bottom", "labelFontSize": 12, "titleFontSize": 12, "labelLimit": 95},
    "title": {"anchor": "start", "fontSize": 14, "fontWeight": 600, "color": INK, "limit": 420},
}


def colours_of(runs: Sequence[str]) -> dict[str, str]:
    """The first runs get a colour each. More than these could not be told apart, and are grey."""
    return {run: COLOURS[at] if at < len(COLOURS) else GREY for at, run in enumerate(runs)}


def by_run(
    colours: Mapping[str, str], legend: Sequence[str] | None = None, columns: int = 3
) -> alt.Color:
    """`legend` names the runs that the chart shows, where no axis does."""
    listed = [run for run in legend or () if colours[run] != GREY]
    return alt.Color(
        "run:N",
        scale=alt.Scale(domain=list(colours), range=list(colours.values())),
        legend=alt.Legend(
            title="The other runs are grey" if len(listed) < len(legend or ()) else None,
            values=listed,
            columns=columns,
            symbolOpacity=1,
        )
        if len(colours) > 1 and listed
        else None,
    )


def chart_of(rows: Sequence[Mapping[str, Any]], *fields: str) -> alt.Chart:
    """Only these fields go into the page."""
    return alt.Chart({"values": [{name: row[name] for name in fields} for row in rows]})


def finished(chart: Any, title: str, height: int = 240) -> Any:
    return chart.properties(title=title, width=440, height=height).configure(**CONFIG)
