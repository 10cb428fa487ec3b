"""Every file of a source must have the columns that a job uses."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from probe_sql.errors import InputError
from probe_sql.sources import expressions
from probe_sql.sources.tables import Table, Uses


def columns_in(part: str, table: Table) -> list[str]:
    """The columns that a role's column, path into an array or expression reads."""
    columns = table.columns or {}
    path = re.fullmatch(r"(?s)json\((.+)\)\[\][.\w]*|(.+)\[\][.\w]*", part)
    array = path and (path[1] or path[2])
    if part in columns:
        return [part]
    names = {name.lower() for name in expressions.column_names(array or part, "duckdb")}
    return [column for column in columns if column.lower() in names]


def require_used(
    table: Table,
    uses: Uses,
    own: Iterable[str],
    lacking: Callable[[Sequence[str]], Path | str | None],
) -> None:
    """A file that lacked the click column would read as one with no clicks.

    `own` are the columns that come from the files, and `lacking` finds a file with none of some.
    """
    parts = {part for some in uses.roles.values() for part in some}
    for part in sorted({*parts, *uses.slices, *uses.expressions}):
        names = columns_in(part, table)
        if names and set(names) <= set(own) and (file := lacking(names)):
            role = next((role for role, some in uses.roles.items() if some == names[:1]), None)
            raise InputError(
                f"{file} has no column {' or '.join(names)}, which other files have."
                + f" If it was renamed, add -c {role}='coalesce({part}, OTHER)'." * bool(role)
            )
