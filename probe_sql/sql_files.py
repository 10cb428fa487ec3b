"""Runs the analyst's own SQL file."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.evaluation import run_sql
from probe_sql.options import InstallOptions, given
from probe_sql.planning import plan
from probe_sql.result import Result
from probe_sql.templates import UserTemplates

READING_OPTIONS = {"macros", "encoding", "decimal", "date_order"}
TEMPLATE_OPTIONS = READING_OPTIONS | {
    "vars",
    "connection",
    "memory_limit",
    "threads",
    *InstallOptions.__annotations__,
}


def run_file(path: Path, options: Mapping[str, Any], engine: Engine) -> Result:
    unused = sorted(options.keys() - TEMPLATE_OPTIONS - {"output", "format"})
    notes = [f"not used, as the SQL file has its own: {', '.join(unused)}"] if unused else []
    return run_sql(rendered(path, options, engine, notes), notes, options, engine)


def rendered(path: Path, options: Mapping[str, Any], engine: Engine, notes: list[str]) -> str:
    """In a template, `evaluate` finds files and columns as the command does."""
    templates = UserTemplates(engine.dialect, options)
    engine.in_template = True
    engine.expect_user_sql()
    shared = {name: options[name] for name in options.keys() & READING_OPTIONS}

    def planned_macro(compares: bool, **arguments: Any) -> str:
        for name in arguments.keys() & {"config", "macros"}:
            raise InputError(f"{name} is an option of the command, and not of a macro.")
        engine.tables.clear()  # another call may read the same file another way
        planned = plan(shared | given(arguments) | {"compares": compares}, engine)
        notes.extend(note for note in planned.notes if note not in notes)
        return str(macro(**planned.arguments))

    macro = templates.package.evaluate
    vars(templates.package).update(
        evaluate=partial(planned_macro, False), compare=partial(planned_macro, True)
    )
    return templates.render(path)
