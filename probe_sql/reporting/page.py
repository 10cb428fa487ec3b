"""The report: its charts, and the page that holds them."""

import html
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
import vl_convert

from probe_sql.commands.calling import check_output
from probe_sql.commands.monitor import monitor
from probe_sql.compiler.session import open_session
from probe_sql.engines.address import redacted
from probe_sql.options.settings import without
from probe_sql.options.table import MACRO_OPTIONS, OPTIONS, names_under
from probe_sql.output import cells
from probe_sql.output.formats import destination
from probe_sql.reporting import charts
from probe_sql.reporting.facts import Facts, Gatherer, named
from probe_sql.reporting.probe_charts import probe_charts, winners
from probe_sql.reporting.style import colours_of
from probe_sql.sources.roles import RUN_SOURCES

MAX_ALERTS = 20
BUNDLE = "window.vegaEmbed = vegaEmbed;"


@dataclass(repr=False)
class Report:
    """The charts of a job, and the page that holds them. In a notebook it shows as that page."""

    facts: Facts
    options: Mapping[str, Any]
    vega: "Future[str]"  # the charting library's JavaScript

    @property
    def notes(self) -> list[str]:
        """What the command prints on standard error."""
        return self.facts.notes + [f"left out: {text}" for text in self.facts.left_out]

    @property
    def settings(self) -> list[str]:
        """The options that bear on the numbers. The sources are in the notes."""
        elsewhere = names_under("Sources") | {"metrics", "by"}
        names = [name for name in (*MACRO_OPTIONS, "dialect") if name not in elsewhere]
        return [
            f"{OPTIONS[name].flag} {self.options[name]}" for name in names if name in self.options
        ]

    @cached_property
    def timed_runs(self) -> list[str]:
        """Stored history may have other runs than the input."""
        found = dict.fromkeys(row["run"] for row in self.facts.periods)
        return [run for run in dict.fromkeys([*self.facts.runs, *found]) if run in found]

    @cached_property
    def colours(self) -> dict[str, str]:
        """The leaders, and any run that wins somewhere, are those that need telling apart."""
        runs = self.facts.runs
        wins = Counter(row["run"] for row in winners(self.facts.grid))
        order = [*runs[:1], *(run for run, _ in wins.most_common(5)), *runs]
        return colours_of(list(dict.fromkeys([*order, *self.timed_runs])))

    @cached_property
    def charts(self) -> dict[str, Any]:
        """Altair charts by name. Each shows in a notebook, and has `save("chart.svg")`."""
        facts, colours, found = self.facts, self.colours, {}
        if facts.runs:
            found["leaderboard"] = charts.leaderboard(facts, colours)
            found |= probe_charts(facts, colours) | charts.rank_charts(facts, colours)
        for name, rows in facts.slices.items():
            found[f"by {name}"] = charts.by_slice(name, rows, facts, colours)
        for metric in dict.fromkeys(row["metric"] for row in facts.periods):
            rows = [row for row in facts.periods if row["metric"] == metric]
            found[f"over time: {metric}"] = charts.over_time(rows, self.timed_runs, colours)
        return found

    @cached_property
    def answer(self) -> str:
        """One sentence: who leads, and whether that is significant."""
        facts = self.facts
        values = {
            row["run"]: row["value"] for row in facts.values if row["metric"] == facts.primary
        }
        if not facts.runs:
            return "Stored history only: no rankings were given."
        first, *others = facts.runs
        if values[first] is None:
            return f"No run has a value of {facts.primary}."
        if not others or values[others[0]] is None:
            return f"{first} scores {cells.decimal(values[first])} on {facts.primary}."
        second = others[0]
        scores = f"{cells.decimal(values[first])} against {cells.decimal(values[second])}"
        if abs(values[first] - values[second]) < 1e-12:
            return f"{first} and {second} are level on {facts.primary}, at {cells.decimal(values[first])}."
        p = next((row["p_holm"] for row in facts.against_leader if row["run"] == second), None)
        verdict = "the lead could not be tested"
        if p is not None:
            chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
            chance += ", valid at every look" if self.options.get("sequential") else ""
            verdict = f"the lead is {'significant' if p < 0.05 else 'not significant'} ({chance})"
        return f"{first} leads {second} on {facts.primary}, {scores}; {verdict}."

    @cached_property
    def html(self) -> str:
        """The whole page, which needs no other file."""
        facts = self.facts
        jinja = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
        )
        jinja.globals |= {"decimal": cells.decimal, "interval": cells.interval, "mark": cells.mark}
        metrics = [facts.primary, *(row["metric"] for row in facts.values)] if facts.runs else []
        alerts = sorted(
            (row for row in facts.periods if row["alert"]), key=lambda row: row["period"]
        )
        connection = self.options.get("connection")
        return jinja.get_template("page.html").render(
            report=self,
            facts=facts,
            metrics=list(dict.fromkeys(metrics)),
            values={(row["run"], row["metric"]): row for row in facts.values},
            differences={(row["run"], row["metric"]): row for row in facts.against_baseline},
            alerts=alerts[::-1][:MAX_ALERTS],
            alert_count=len(alerts),
            specs={name: chart.to_dict(validate=False) for name, chart in self.charts.items()},
            safely=lambda text: redacted(text, connection),
            vega=self.vega.result(),
        )

    def save(self, path: str | Path) -> None:
        """Write the page, whole or not at all, and never over one of its inputs."""
        check_output("report", path, self.options)
        with destination(path) as stream:
            stream.write(self.html)

    def __repr__(self) -> str:
        return self.answer

    def _repr_html_(self) -> str:
        page = html.escape(self.html)
        return f'<iframe srcdoc="{page}" title="Report" style="width:100%;height:800px;border:0"></iframe>'


def report(options: Mapping[str, Any]) -> Report:
    with ThreadPoolExecutor(1) as pool:
        vega = pool.submit(vl_convert.javascript_bundle, BUNDLE)
        facts = Facts()
        if options.keys() & RUN_SOURCES or "into" not in options:
            with open_session(options) as session:
                facts = Gatherer(options, session).gather()
        if "into" in options:
            # History is only read here: `monitor` is what writes it.
            facts.periods = named(monitor(without(options, *RUN_SOURCES)).rows)
    return Report(facts, options, vega)
