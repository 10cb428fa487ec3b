"""Runs a job's statement, and refuses if its rows report a problem."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import itemgetter, not_
from typing import Any

from probe_sql.commands.periods import incomplete_periods
from probe_sql.compiler.guesses.ids import confirm_items_match
from probe_sql.compiler.guesses.labels import advice_on_words
from probe_sql.compiler.metric_choice import Metric
from probe_sql.compiler.planning import Plan, statement_of
from probe_sql.compiler.session import Session
from probe_sql.engines.base import Rows
from probe_sql.errors import InputError
from probe_sql.options.settings import Settings
from probe_sql.output.notes import count_notes
from probe_sql.output.sheet import Shape
from probe_sql.result import Result


@dataclass
class Fetched:
    """A statement and its rows, none of which has a problem."""

    sql: str
    columns: list[str]
    rows: Rows
    metrics: list[Metric]
    notes: list[str] = field(default_factory=list)
    # For people. A total's problem is only why it is empty.
    totals: Rows = field(default_factory=list)
    incomplete: dict[tuple[Any, str], str] = field(default_factory=dict)

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def columns_up_to(self, last: str) -> list[str]:
        return self.columns[: self.columns.index(last) + 1]

    def metrics_with(self, flag: str) -> set[str]:
        return {metric["name"] for metric in self.metrics if metric.get(flag)}

    def result(
        self, columns: list[str], rows: list[dict[str, Any]] | None = None, shape: Shape = "rows"
    ) -> Result:
        """Of these columns of `rows`, or else of the first columns of the statement."""
        records = (
            [row[: len(columns)] for row in self.rows]
            if rows is None
            else [tuple(row[name] for name in columns) for row in rows]
        )
        hidden = [name for name in self.columns if name not in columns]
        counted = {name: f"n of {name}" for name in self.metrics_with("leaves_out")}
        return Result(
            columns,
            records,
            self.sql,
            self.notes + count_notes(self.columns, self.rows, hidden),
            aliases={asked: one["name"] for one in self.metrics for asked in one.get("asked", ())},
            shape=shape,
            counted=counted | dict.fromkeys(self.metrics_with("counts_predictions"), "predictions"),
            totals=[self.total(row, columns) for row in self.totals],
            no_total=list(dict.fromkeys(row[-1] for row in self.totals if row[-1])),
            incomplete=self.incomplete,
        )

    def total(self, row: tuple[Any, ...], columns: list[str]) -> tuple[Any, ...]:
        kept = self.columns_up_to("metric") if row[-1] else self.columns
        cells = dict(zip(kept, row, strict=False))
        return tuple(cells.get(name) for name in columns)


def for_readers(planned: Plan, settings: Settings, session: Session) -> Plan:
    """With totals and the times of periods, unless only a program will read the result."""
    if not settings.get("for_people"):
        return planned
    return replace(planned, job=session.macros.for_people(planned.job))


def fetch_job(planned: Plan, session: Session, names_periods: bool = True) -> Fetched:
    job = {**planned.job, "names_periods": names_periods}
    sql = statement_of(job, session)
    try:
        columns, rows = session.engine.fetch(sql)
    except InputError as error:
        error.args = ("\n".join([str(error), *unmet_needs(job, str(error), session)]),)
        raise
    rows, totals = slices_and_totals(columns, rows)
    nothing_hit = any(column_of("nothing_hit", columns, rows))
    if nothing_hit and first_problem(rows):
        # The statement cannot tell a poor run from ids that are spelt another way. The runner can.
        sql = statement_of({**job, "items_match": True}, session)
        columns, rows = session.engine.fetch(sql)
        rows, totals = slices_and_totals(columns, rows)
    if problem := first_problem(rows):
        raise InputError(problem + advice_on_words(job, session))
    notes = planned.notes + (confirm_items_match(job, session) if nothing_hit else [])
    # Engines change the case of names.
    slices = {piece["name"].lower(): piece["name"] for piece in job["slices"]}
    columns = [slices.get(name.lower(), name.lower()) for name in columns]
    fetched = Fetched(sql, columns, rows, job["metrics"], notes, totals)
    if job["summary"]["spans"] and job["select"] != "history":
        timed = period_rows(columns, rows)
        timed += [of_baseline(row) for row in timed if job["select"] == "comparison"]
        fetched.incomplete = incomplete_periods(timed, timed, job["filters"])
    return fetched


def slices_and_totals(columns: list[str], rows: Rows) -> tuple[Rows, Rows]:
    if not (flags := column_of("probe_sql_is_total", columns, rows)):
        return rows, []
    return list(compress(rows, map(not_, flags))), list(compress(rows, flags))


def period_rows(columns: list[str], rows: Rows) -> list[dict[str, Any]]:
    """What the rows say of each run's period, which they repeat for each slice and metric."""
    names = [
        name for name in columns if name in ("run", "baseline", "period") or "probe_sql_" in name
    ]
    distinct = set(map(itemgetter(*map(columns.index, names)), rows))
    return [dict(zip(names, one, strict=True)) for one in distinct]


def of_baseline(row: dict[str, Any]) -> dict[str, Any]:
    spans = {name.replace("_b_", "_", 1): row[name] for name in row if "probe_sql_b_" in name}
    return {"run": row["baseline"], "period": row["period"], **spans}


def unmet_needs(job: Mapping[str, Any], error: str, session: Session) -> Iterator[str]:
    """Why a metric of the user's may have lacked the column that the engine's error names."""
    for metric in (one for one in job["aggregates"] if not one["is_built_in"]):
        for need in session.macros.needs_over(metric["over"]):
            if need not in metric["needs"] and need in error.lower().partition("\n")[0]:
                reason = metric["obstacles"].get(need, "must name it in its needs.")
                yield f"To read {need}, {metric['name']} {reason}"


def column_of(name: str, columns: list[str], rows: Rows) -> list[Any]:
    return [row[at] for at, column in enumerate(columns) if column.lower() == name for row in rows]


def first_problem(rows: Rows) -> str | None:
    return next((row[-1] for row in rows if row[-1] is not None), None)
