"""Renders the analyst's own SQL file."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from probe_sql.compiler.inheriting import JOINED, Inheritance
from probe_sql.compiler.local_sources import written_once
from probe_sql.compiler.metric_choice import DIALS
from probe_sql.compiler.planning import Plan, plan
from probe_sql.compiler.read_line import declared_dialect
from probe_sql.compiler.session import Session
from probe_sql.compiler.templates import UserTemplates
from probe_sql.errors import InputError
from probe_sql.options.config_file import read_text
from probe_sql.options.kinds import listed
from probe_sql.options.settings import OF_THE_COMMAND, Settings, settings_for
from probe_sql.options.table import OPTIONS, options_of


def rendered(
    path: Path, settings: Settings, session: Session
) -> tuple[str, list[str], dict[str, Plan]]:
    """Its SQL, notes, and the statements in it that stop at a problem.

    In the file, the macros find files and columns as the command does.
    """
    session = in_its_dialect(path, settings, session)
    templates, inheritance = UserTemplates(settings, session), Inheritance(settings)
    session.sources.in_template = True
    session.engine.expect_user_sql()
    sandboxed = replace(session, macros=templates.package)
    notes: list[str] = []
    stopping: dict[str, Plan] = {}

    def planned_macro(command: str, select: str, /, **arguments: Any) -> str:
        for name in sorted(arguments.keys() & OF_THE_COMMAND):
            raise InputError(f"{name} is an option of the command, and not of a macro.")
        for name in sorted(arguments.keys() & OPTIONS.keys() - options_of(command).keys()):
            raise InputError(f"This macro has no option {name}.")
        own = settings_for(command, arguments)
        if own.keys() & DIALS and any(
            isinstance(one, Mapping) for one in listed(own.get("metrics"))
        ):
            raise InputError("Give k, alpha and beta to each metric, as in probe_sql.mrr(k=10).")
        session.sources.opened.clear()  # another call may read the same file another way
        planned = inheritance.planned(command, own, partial(plan, select, session=sandboxed))
        notes.extend(note for note in planned.notes if note not in notes)
        stops = planned.job["checks"] and not planned.job["options"]["step"]
        statement = str(sandboxed.macros.statement({**planned.job, "stops": stops}))
        if stops:
            stopping[statement] = planned
        return statement

    vars(templates.package).update(
        evaluate=partial(planned_macro, "compile", "values"),
        compare=partial(planned_macro, "compare", "comparison"),
        bias=partial(planned_macro, "bias", "bias"),
    )
    sql = written = templates.render(path)
    notes = inheritance.notes(path) + notes
    if session.transpiles:
        from probe_sql.compiler import own_sql

        sql = own_sql.carried(str(path), written, session, own_sql.transpiler(session).statement)
    if not reads_problem(written, "\n".join(stopping)):
        return written_once(sql, session), notes, stopping
    for statement, planned in stopping.items():
        sql = sql.replace(statement, sandboxed.macros.statement(planned.job))
    return written_once(sql, session), notes, {}


def in_its_dialect(path: Path, settings: Settings, session: Session) -> Session:
    """An opening comment that names one stands for --read."""
    declared = declared_dialect(read_text(path), path)
    texts = [*settings.get("columns", {}).values(), *listed(settings.get("by"))]
    has_sql = settings.keys() & JOINED or not all(
        re.fullmatch(r"[\w.,]*", str(one)) for one in texts
    )
    if declared and session.read not in (None, declared) and has_sql:
        raise InputError(
            f"{path} is in {declared}'s SQL, and the options that go into it are in "
            f"{session.read}'s. Write those in {declared}'s too, and add --read {declared}."
        )
    return replace(session, read=declared or session.read)


def reads_problem(sql: str, generated: str) -> bool:
    """Whether the analyst's own SQL names that column, outside its comments and texts."""
    for line in sorted(set(generated.splitlines()), key=len, reverse=True):
        sql = sql.replace(line.strip(), "") if "problem" in line else sql
    found = re.findall(r"(?is)'[^']*'|--[^\n]*|/\*.*?\*/|\b(problem)\b", sql)
    return any(found)
