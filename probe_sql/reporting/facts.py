"""Asks the engine for everything that the report shows. What the input cannot give is left out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from probe_sql.commands.compare import run_comparison
from probe_sql.commands.fetching import fetch_job
from probe_sql.commands.gaps import DEFAULT_K, run_gaps
from probe_sql.commands.monitor import run_monitor
from probe_sql.commands.run import run_job
from probe_sql.compiler.metric_choice import chosen_metrics
from probe_sql.compiler.planning import plan, slices_by_name
from probe_sql.compiler.session import Session
from probe_sql.errors import InputError
from probe_sql.options.kinds import values
from probe_sql.options.settings import only, without
from probe_sql.output.cells import key_text

Rows = list[dict[str, Any]]
ALPHAS = [(step - 10) / 10 for step in range(21)]
BETAS = [step / 20 for step in range(21)]
EDGES = [1, 2, 3, 5, 10, 20, 50, 100, 300, 1000, 10_000]
MAX_RUNS, MAX_METRICS, MAX_SLICES, MAX_GAPS = 50, 24, 20, 10
# These shape one section each, and are passed only to it.
OF_SECTIONS = "metrics k alpha beta by every ci seed_column into".split()


@dataclass
class Facts:
    primary: str = ""  # the metric that orders the runs
    runs: list[str] = field(default_factory=list)  # best first
    values: Rows = field(default_factory=list)
    against_baseline: Rows = field(default_factory=list)
    against_leader: Rows = field(default_factory=list)
    grid: Rows = field(default_factory=list)
    curves: Rows = field(default_factory=list)
    weights: Rows = field(default_factory=list)
    hit_rates: Rows = field(default_factory=list)
    bins: Rows = field(default_factory=list)
    slices: dict[str, Rows] = field(default_factory=dict)
    periods: Rows = field(default_factory=list)
    gaps: Rows = field(default_factory=list)
    gap_cutoff: int = DEFAULT_K
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    sql: str = ""

    @contextmanager
    def section(self, name: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.left_out.append(f"{name}: {error}")


def named(rows: Rows) -> Rows:
    return [
        row | {key: key_text(row[key]) for key in row.keys() & {"run", "baseline", "slice"}}
        for row in rows
    ]


class Gatherer:
    def __init__(self, options: Mapping[str, Any], session: Session) -> None:
        self.options, self.session, self.facts = options, session, Facts()
        self.base = without(options, *OF_SECTIONS)

    def gather(self) -> Facts:
        self.leaderboard()
        self.comparisons()
        if "logged" in self.options:  # the other sections have no unbiased estimate
            self.slices()
            return self.facts
        with self.facts.section("PROBE"):
            self.probe()
        with self.facts.section("Ranks"):
            self.ranks()
        self.slices()
        if "into" not in self.options:
            with self.facts.section("Over time"):
                periods = only(self.options, "by", "every")
                job: dict[str, Any] = {**self.base, **periods, "metrics": self.summed}
                self.facts.periods = named(run_monitor(job, self.session).rows)
        if "rankings" in self.options:
            with self.facts.section("Content gaps"):
                self.facts.gap_cutoff = values(self.options.get("k", DEFAULT_K))[0]
                job = {**self.base, "k": self.facts.gap_cutoff, "top": MAX_GAPS}
                self.facts.gaps = named(run_gaps(job, self.session).rows)
        return self.facts

    def rows(self, select: str, **options: Any) -> Rows:
        planned = plan(select, self.base | options, self.session)
        return named(fetch_job(planned, self.session).dicts())

    def leaderboard(self) -> None:
        facts, asked = self.facts, chosen_metrics(self.options, self.session)
        if len(asked) > MAX_METRICS:
            raise InputError(
                f"A report shows up to {MAX_METRICS} metrics, and has its own PROBE grid."
            )
        has_sums = any(metric["over"] not in ("catalogue", "metrics") for metric in asked)
        seeds = only(self.options, "seed_column")
        result = run_job({**self.base, **seeds, "metrics": asked, "ci": has_sums}, self.session)
        facts.values, facts.notes, facts.sql = named(result.rows), result.notes, result.sql
        self.metrics = [metric for metric in asked if metric["name"] in result.column("metric")]
        self.summed = [
            metric for metric in self.metrics if metric["over"] not in ("catalogue", "metrics")
        ]
        self.primary = self.metrics[0]
        if "metrics" not in self.options:
            family = (
                "probe"
                if "rankings" not in self.options and self.metrics[-1].get("scale")
                else "mrr"
            )
            self.primary = next(
                metric for metric in self.metrics if metric["name"].startswith(family)
            )
        facts.primary, sign = self.primary["name"], 1 if self.primary.get("lower_is_better") else -1
        ordered = sorted(
            (row for row in facts.values if row["metric"] == facts.primary),
            key=lambda row: (row["value"] is None, sign * (row["value"] or 0)),
        )
        facts.runs = [row["run"] for row in ordered]
        if len(facts.runs) > MAX_RUNS:
            raise InputError(
                f"A report shows up to {MAX_RUNS} runs, not {len(facts.runs):,}. Use --where."
            )

    def comparisons(self) -> None:
        facts = self.facts
        if "baseline" in self.options and str(self.options["baseline"]) not in facts.runs:
            raise InputError(f"--baseline is none of the runs: {', '.join(facts.runs)}.")
        if len(facts.runs) > 1:
            with facts.section("Differences"):
                result = run_comparison(self.base | {"metrics": self.metrics}, self.session)
                facts.against_baseline = named(result.rows)
                facts.notes += [note for note in result.notes if note.startswith("warning")]
                job = self.base | {
                    "metrics": [self.primary],
                    "baseline": facts.runs[0],
                    "split": None,
                }
                facts.against_leader = named(run_comparison(job, self.session).rows)

    def probe(self) -> None:
        facts = self.facts
        betas = BETAS if self.options.keys() & {"popularity", "train", "graph"} else [0]
        cells = self.rows("values", metrics="probe", alpha=ALPHAS, beta=betas)
        dials = {
            self.session.macros.probe(alpha=a, beta=b)["name"]: (a, b)
            for a in ALPHAS
            for b in betas
        }
        facts.curves = self.rows("curves", metrics="probe", alpha=ALPHAS)
        facts.grid = [
            {"run": row["run"], "alpha": alpha, "beta": beta, "value": round(row["value"], 10)}
            for row in cells
            for alpha, beta in [dials[row["metric"]]]
            if row["value"] is not None
        ]
        if len(betas) > 1:
            shares = self.rows("top_slices", metrics="probe", beta=betas, by="popularity", top=99)
            facts.weights = [
                row | {"beta": dials[row["metric"]][1]}
                for row in shares
                if row["run"] == facts.runs[0]
            ]

    def ranks(self) -> None:
        macros = self.session.macros
        metrics = [*map(macros.hit_rate, EDGES), *macros.rank_bins(EDGES)]
        rows = self.rows("values", metrics=metrics)
        self.facts.hit_rates = [row for row in rows if row["metric"].startswith("hit_rate@")]
        self.facts.bins = [row for row in rows if row["metric"].startswith("bin")]

    def slices(self) -> None:
        usual = ["popularity"] if self.options.keys() & {"popularity", "train", "graph"} else []
        usual += plan("values", self.base, self.session).roles.get("relation", [])
        asked = slices_by_name(self.options.get("by"))
        for name, sql in (dict(zip(usual, usual, strict=True)) | asked).items():
            job = {
                "metrics": [self.primary],
                "by": {"slice": sql},
                "top": 99 if sql == "popularity" else MAX_SLICES,
            }
            if name in asked:  # a slice that was asked for is bad input if it fails
                self.facts.slices[name] = self.rows("top_slices", **job)
            else:
                with self.facts.section(f"By {name}"):
                    self.facts.slices[name] = self.rows("top_slices", **job)
