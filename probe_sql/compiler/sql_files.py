"""Renders the analyst's own SQL file."""

from functools import partial
from pathlib import Path
from typing import Any

from probe_sql.compiler.planning import plan
from probe_sql.compiler.session import Session
from probe_sql.compiler.templates import UserTemplates
from probe_sql.errors import InputError
from probe_sql.options.settings import Settings, only, settings_for
from probe_sql.options.table import names_under

OF_THE_COMMAND = names_under("Engine", "Command") | {"macros", "watch", "split", "max_drop"}
# The command's, which every macro call of the file gets unless it has its own.
PASSED_ON = names_under("Text files") | {"macros", "checks"}


def rendered(path: Path, settings: Settings, session: Session) -> tuple[str, list[str]]:
    """Its SQL, and notes. In it, the macros find files and columns as the command does."""
    unused = sorted(settings.keys() - OF_THE_COMMAND - PASSED_ON)
    notes = [f"not used, as the SQL file has its own: {', '.join(unused)}"] if unused else []
    templates = UserTemplates(session.engine.dialect, settings)
    session.sources.in_template = True
    session.engine.expect_user_sql()
    sandboxed = Session(session.engine, templates.package, session.sources)

    def planned_macro(command: str, select: str, /, **arguments: Any) -> str:
        for name in sorted(arguments.keys() & OF_THE_COMMAND):
            raise InputError(f"{name} is an option of the command, and not of a macro.")
        own = settings_for(command, arguments)
        session.sources.opened.clear()  # another call may read the same file another way
        planned = plan(select, only(settings, *PASSED_ON) | own, sandboxed)
        notes.extend(note for note in planned.notes if note not in notes)
        return str(sandboxed.macros.statement(planned.job))

    vars(templates.package).update(
        evaluate=partial(planned_macro, "compile", "values"),
        compare=partial(planned_macro, "compare", "comparison"),
    )
    return templates.render(path), notes
