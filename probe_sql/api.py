"""The functions behind the commands."""

from collections.abc import Mapping
from typing import Any, Unpack

from probe_sql.engines import Engine, open_engine
from probe_sql.errors import InputError
from probe_sql.notes import count_notes
from probe_sql.options import Options, given
from probe_sql.planning import plan
from probe_sql.result import Result


def evaluate(**options: Unpack[Options]) -> Result:
    """Compute metrics. The keywords are the options of `probe-sql run`."""
    settings = given(options)
    with open_engine(settings) as engine:
        planned = plan(settings, engine)
        job = engine.macros.job(**planned.arguments)
        sql = engine.macros.statement(job)
        if settings.get("dry_run"):
            return Result(["bytes_billed"], [(engine.bytes_billed(sql),)], sql, planned.notes)
        columns, rows = engine.fetch(sql)
        problem = first_problem(rows)
        if problem and engine.macros.nothing_hit() in problem:
            check_items_match(job, engine)
            sql = engine.macros.statement(job | {"items_match": True})
            columns, rows = engine.fetch(sql)
            problem = first_problem(rows)
    if problem:
        raise InputError(problem)
    # Engines change the case of names.
    columns = [name.lower() for name in columns]
    columns[1 : 1 + len(job["slices"])] = [piece["name"] for piece in job["slices"]]
    # The statement ends with the columns that notes are made from.
    last = "skipped" if job["max_bad"] else "denominator" if job["parts"] else "n"
    width = columns.index(last) + 1
    notes = planned.notes + count_notes(columns, rows, width)
    return Result(columns[:width], [row[:width] for row in rows], sql, notes)


def compile(**options: Unpack[Options]) -> str:
    """The SQL that `evaluate` would run."""
    settings = given(options)
    with open_engine(settings, compiling=True) as engine:
        return str(engine.macros.evaluate(**plan(settings, engine).arguments))


def first_problem(rows: list[tuple[Any, ...]]) -> str | None:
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
