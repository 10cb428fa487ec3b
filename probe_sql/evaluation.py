"""Runs one evaluation: plans it, fetches its rows, and refuses if they report a problem."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from probe_sql.engines import Engine
from probe_sql.engines.base import Rows
from probe_sql.errors import InputError
from probe_sql.metric_names import values
from probe_sql.notes import count_notes
from probe_sql.planning import Plan, plan
from probe_sql.result import Result


@dataclass
class Fetched:
    """A job's statement, and its rows, none of which has a problem."""

    job: Mapping[str, Any]
    sql: str
    columns: list[str]
    rows: Rows
    notes: list[str]

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def columns_up_to(self, last: str) -> list[str]:
        return self.columns[: self.columns.index(last) + 1]

    def metrics_with(self, flag: str) -> set[str]:
        return {metric["name"] for metric in self.job["metrics"] if metric.get(flag)}

    def result(
        self, columns: list[str], rows: list[dict[str, Any]] | None = None, shape: str = "rows"
    ) -> Result:
        """Of these columns of `rows`, or else of the first columns of the statement."""
        records = (
            [row[: len(columns)] for row in self.rows]
            if rows is None
            else [tuple(row[name] for name in columns) for row in rows]
        )
        shown = [name for name in self.columns if name not in columns]
        return Result(
            columns,
            records,
            self.sql,
            self.notes + count_notes(self.columns, self.rows, shown),
            shape,
        )


def fetch_job(planned: Plan, engine: Engine) -> Fetched:
    job = engine.macros.job(**planned.arguments)
    sql = engine.macros.job_statement(job)
    columns, rows = engine.fetch(sql)
    problem = first_problem(rows)
    if problem and engine.macros.nothing_hit() in problem:
        check_items_match(job, engine)
        sql = engine.macros.job_statement(job | {"items_match": True})
        columns, rows = engine.fetch(sql)
        problem = first_problem(rows)
    if problem:
        raise InputError(problem)
    # Engines change the case of names.
    slices = {piece["name"].lower(): piece["name"] for piece in job["slices"]}
    columns = [slices.get(name.lower(), name.lower()) for name in columns]
    return Fetched(job, sql, columns, rows, planned.notes)


def run_job(options: Mapping[str, Any], engine: Engine) -> Result:
    planned = plan(options, engine)
    if options.get("dry_run") or "step" in options:
        return run_sql(engine.macros.evaluate(**planned.arguments), planned.notes, options, engine)
    fetched = fetch_job(planned, engine)
    job = fetched.job
    last = (
        "skipped"
        if job["max_bad"]
        else "seeds"
        if job["by_seed"]
        else "denominator"
        if job["parts"]
        else "n"
    )
    columns = fetched.columns_up_to(last)
    if not job["ci"]:
        return fetched.result(columns, shape="values")
    from probe_sql.statistics import add_intervals

    rows = fetched.dicts()
    add_intervals(rows, fetched.metrics_with("exponential"))
    return fetched.result([*columns, "se", "low", "high"], rows, "values")


def run_consistency(options: Mapping[str, Any], engine: Engine) -> Result:
    hiding = {
        "hide": values(options.get("hide", [0.25, 0.5, 0.75])),
        "repeats": options.get("repeats", 10),
    }
    planned = plan({**options, **hiding}, engine)
    planned.arguments |= hiding
    fetched = fetch_job(planned, engine)
    return fetched.result(fetched.columns_up_to("kendall_tau"))


def run_sql(sql: str, notes: list[str], options: Mapping[str, Any], engine: Engine) -> Result:
    """Any statement. Its rows come back as they are, those with a problem too."""
    if options.get("dry_run"):
        return Result(["bytes_billed"], [(engine.bytes_billed(sql),)], sql, notes)
    columns, rows = engine.fetch(sql)
    columns = [name.lower() if name.isupper() else name for name in columns]
    result = Result(columns, rows, sql, notes)
    if "problem" in columns:
        notes += [f"problem: {text}" for text in filter(None, result.column("problem"))][:1]
    return result


def first_problem(rows: Rows) -> str | None:
    return next((row[-1] for row in rows if row[-1] is not None), None)


def check_items_match(job: Mapping[str, Any], engine: Engine) -> None:
    """A run that hits nothing may only be poor. It is refused if it shares no item id at all."""
    for source_no, shared, listed, judged, relevant in engine.fetch(
        engine.macros.item_overlap(job)
    )[1]:
        if not shared and relevant >= 20 and listed is not None:
            raise InputError(
                f"{job['sources'][source_no - 1]['label']}: no item is also in "
                f'{job["truth"]["label"]}: ids look like "{listed}" here and "{judged}" there. '
                "Map them with -c item=, or add --allow-unmatched."
            )
