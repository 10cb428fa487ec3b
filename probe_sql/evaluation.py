"""Runs one evaluation: plans it, fetches its rows, and refuses if they report a problem."""

from collections.abc import Mapping
from typing import Any

from probe_sql.engines import Engine
from probe_sql.engines.base import Rows
from probe_sql.errors import InputError
from probe_sql.notes import count_notes
from probe_sql.planning import plan
from probe_sql.result import Result


def run_job(options: Mapping[str, Any], engine: Engine) -> Result:
    planned = plan(options, engine)
    job = engine.macros.job(**planned.arguments)
    sql = engine.macros.job_statement(job)
    if options.get("dry_run") or job["step"]:
        return run_sql(sql, planned.notes, options, engine)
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
    columns = [name.lower() for name in columns]
    for at, piece in enumerate(job["slices"], 1 + len(job["period_keys"])):
        columns[at] = piece["name"]
    # The statement ends with the columns that notes are made from.
    last = "skipped" if job["max_bad"] else "denominator" if job["parts"] else "n"
    width = columns.index(last) + 1
    notes = planned.notes + count_notes(columns, rows, width)
    return Result(columns[:width], [row[:width] for row in rows], sql, notes, is_long=True)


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
