"""Times that a text file does not write in ISO 8601.

DuckDB's own detection picks an order for 03/04/2026 unasked, and puts 25/04/26 in 2025.
"""

import re
from collections.abc import Sequence

from probe_sql.engines import Engine
from probe_sql.engines.duck_quoting import literal, quoted
from probe_sql.errors import InputError
from probe_sql.sources.tables import Table

ISO_OR_EPOCH = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:[\d.]+)? ?(Z|UTC|[-+][\d:]+)?)?|[\d.]{9,}(e\+?\d+)?"
# Every separator between a date's parts has been made a space by then.
EITHER_ORDER = ["%Y %m %d", "%Y%m%d", "%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"]
DATES = {"dmy": ["%d %m %y", "%d %m %Y"], "mdy": ["%m %d %y", "%m %d %Y"]}
CLOCKS = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]


def iso_time(
    table: Table, name: str, sample: Sequence[str], order: str | None, engine: Engine
) -> str | None:
    """SQL for the column in ISO 8601, if it needs any. What cannot be read stays as it is."""
    if sample and all(re.fullmatch(ISO_OR_EPOCH, cell) for cell in sample if cell):
        return None
    cell = quoted(name)
    order = order or order_shown(table, name, engine)
    # A date alone stays a date, which is that day in any zone.
    length = f"CASE WHEN contains({cell}, ':') THEN 26 ELSE 10 END"
    return f"coalesce(left(CAST({parsed(cell, order)} AS VARCHAR), {length}), {cell})"


def order_shown(table: Table, name: str, engine: Engine) -> str:
    """The order of day and month that reads more of the column's dates."""
    cells = f"SELECT DISTINCT {quoted(name)} AS cell FROM {table.sql}"
    ((by_day, by_month, in_doubt),) = engine.fetch(
        "SELECT count(dmy), count(mdy), min(cell) FILTER (dmy <> mdy) FROM "
        f"(SELECT cell, {parsed('cell', 'dmy')} AS dmy, {parsed('cell', 'mdy')} AS mdy FROM ({cells}))"
    )[1]
    if in_doubt and by_day == by_month:
        raise InputError(
            f'{table.label}: in {name} "{in_doubt}", the day may come first or the month. '
            "Add --date-order dmy or --date-order mdy."
        )
    return "dmy" if by_day >= by_month else "mdy"


def parsed(cell: str, order: str) -> str:
    formats = [date + clock for date in DATES[order] + EITHER_ORDER for clock in CLOCKS]
    spaced = rf"regexp_replace({cell}, '^(\w+)[-/.]\s?(\w+)[-/.]\s?(\d+)', '\1 \2 \3')"
    read = f"try_strptime(replace({spaced}, ',', ''), [{', '.join(map(literal, formats))}])"
    # %Y would take two digits for a year of the first century.
    return (
        f"CASE WHEN NOT regexp_full_match({cell}, {literal(ISO_OR_EPOCH)}) "
        f"THEN list_filter([{read}], lambda time: year(time) >= 1900)[1] END"
    )
