"""The command's options, for each macro call of a SQL file. None is dropped without a word."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from probe_sql.compiler.metric_choice import DIALS
from probe_sql.compiler.planning import Plan
from probe_sql.errors import InputError
from probe_sql.options import config_file
from probe_sql.options.settings import (
    FOR_SQL_FILES,
    GATES,
    OF_THE_COMMAND,
    Settings,
    only,
    role_of,
    without,
)
from probe_sql.options.table import OPTIONS, options_of
from probe_sql.sources.roles import ROLES

JOINED = {"where": "AND", "drop_items": "OR"}  # with the call's own
MISFIT = re.compile(r"-c ([\w.]+)(: .* has no column | applies to none )")
IN_A_FILE = "\nIn a SQL file, -c ROLE=COLUMN is also the macro's columns={'ROLE': 'COLUMN'}."


class Inheritance:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.asked = without(settings, *FOR_SQL_FILES, *GATES)
        self.columns: dict[str, Any] = dict(settings.get("columns", {}))
        in_config = config_file.load(Path(settings["config"])) if "config" in settings else {}
        # A team's file may describe another table than the one that this SQL reads.
        self.optional = {
            key for key, sql in in_config.get("columns", {}).items() if self.columns.get(key) == sql
        }
        self.left_out = without(only(in_config, *options_of("evaluate")), *settings, *FOR_SQL_FILES)
        self.taken: set[str] = set()
        self.misfits: dict[str, InputError] = {}

    def planned(self, command: str, own: Settings, plan: Callable[[Settings], Plan]) -> Plan:
        """A -c is for the calls whose sources have its columns."""
        options = self.options_for(command, own)
        roles = {role_of(key) for key in own.get("columns", {})}
        columns = {
            key: sql
            for key, sql in self.columns.items()
            if not any(overlap(role_of(key), role) for role in roles)
        }
        misfits: dict[str, InputError] = {}
        while True:
            try:
                planned = plan(options | {"columns": {**columns, **own.get("columns", {})}})
            except InputError as error:
                named = MISFIT.match(str(error))
                misfit = next((key for key in columns if named and role_of(key) == named[1]), None)
                if misfit is None:
                    # What went wrong without a -c is best explained by why that did not fit.
                    first = next(
                        (why for key, why in misfits.items() if key not in self.optional), error
                    )
                    raise InputError(str(first) + IN_A_FILE * ("-c " in str(first))) from None
                del columns[misfit]
                misfits[misfit] = error
            else:
                self.taken |= {f"-c {key}" for key in columns}
                self.misfits |= misfits
                planned.notes += [f"not used for this source: {why}" for why in misfits.values()]
                return planned

    def options_for(self, command: str, own: Settings) -> dict[str, Any]:
        displaced = [other for name in own for other in OPTIONS[name].displaces.split()]
        displaced += DIALS if "metrics" in own else ()
        inherited = only(without(self.asked, *displaced), *options_of(command))
        joined = {
            name: f"({own[name]}\n) {word} ({inherited[name]}\n)"
            for name, word in JOINED.items()
            if name in own and name in inherited
        }
        self.taken |= {
            name
            for name in inherited
            if name in joined or own.get(name, inherited[name]) == inherited[name]
        }
        options = without(only(self.settings, *FOR_SQL_FILES), *OF_THE_COMMAND, "fields")
        options |= only(self.settings, "macros") | inherited | dict(own) | joined
        return self.fields_for(options) | options

    def fields_for(self, options: Settings) -> dict[str, Any]:
        """--fields may be meant for the sources of another call."""
        sources = " ".join(str(options[option]) for option in options.keys() & ROLES)
        kept = {
            name: of
            for name, of in self.settings.get("fields", {}).items()
            if (name in options if name in ROLES else name in sources)
        }
        return {"fields": kept} if kept else {}

    def notes(self, path: Path) -> list[str]:
        """Once the file is rendered. Refuses an option that no call took."""
        unused = [OPTIONS[name].flag for name in self.asked if name not in self.taken]
        for key in (key for key in self.columns if f"-c {key}" not in self.taken):
            if key in self.misfits and key not in self.optional:
                raise self.misfits[key]
            unused += [f"-c {key}"] * (key not in self.optional)
        if unused:
            raise InputError(
                f"{unused[0]} would do nothing: no call of evaluate or compare in {path} leaves it "
                "open. Change it in the file, or have the file take it from a --var."
            )
        names = ", ".join(sorted(self.left_out))
        return [f"not used, as the SQL file has its own: {names}"] if names else []


def overlap(first: str, second: str) -> bool:
    """Whether a call's own key for a role leaves nothing to the command's."""
    return first == second or first.rpartition(".")[2] == second
