"""Gives types to the cells of a text file that a job computes with. Ids stay as written."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from probe_sql.engines import Engine
from probe_sql.engines.duck_quoting import literal, quoted
from probe_sql.sources import expressions, roles
from probe_sql.sources.files.dates import iso_time
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.tables import Table, Uses

# Numbers as written with each decimal mark; the other one may group thousands.
WRITTEN = {
    "point": r"[-+]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d+)?([eE][-+]?\d+)?",
    "comma": r"[-+]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?([eE][-+]?\d+)?",
}
# A column takes the first type that every one of its cells fits.
FITS = {
    "BIGINT": "CAST(TRY_CAST({cell} AS BIGINT) AS VARCHAR) = {cell}",
    "DOUBLE": "TRY_CAST(replace({cell}, ',', '') AS DOUBLE) IS NOT NULL "
    "AND NOT regexp_matches({cell}, '^0[0-9]|_|^[0-9]{{16,}}$')",
    "BOOLEAN": "lower({cell}) IN ('true', 'false', 'yes', 'no')",
    "DATE": "length({cell}) = 10 AND TRY_CAST({cell} AS DATE) IS NOT NULL AND {cell} LIKE '____-%'",
    "TIMESTAMPTZ": "TRY_CAST({cell} AS TIMESTAMPTZ) IS NOT NULL AND {cell} LIKE '____-%'",
}


def typed(
    samples: Mapping[str, Sequence[str]],
    separator: str | None,
    reading: Reading,
    engine: Engine,
    table: Table,
    uses: Uses,
) -> Table:
    columns = [name for name, of in (table.columns or {}).items() if of == "VARCHAR"]
    for name in {name for role in roles.TIMES for name in uses.roles.get(role, [])} & set(columns):
        if iso := iso_time(table, name, samples.get(name, ()), reading.date_order, engine):
            table = replace(
                table, sql=f"(SELECT * REPLACE ({iso} AS {quoted(name)}) FROM {table.sql})"
            )

    def columns_in(names: set[str]) -> set[str]:
        return {column for column in columns if column.lower() in map(str.lower, names)}

    by_role = [(role, part) for role, parts in uses.roles.items() for part in parts]
    numeric = {part for role, part in by_role if role in roles.NUMERIC and part in columns}
    ids = {part for role, part in by_role if role not in roles.NUMERIC | roles.TIMES} | set(
        uses.slices
    )
    computed, operands, texts = (
        columns_in({name for text in uses.expressions for name in find(text, "duckdb")})
        for find in (expressions.column_names, expressions.operands, expressions.used_as_text)
    )
    mark = reading.decimal or decimal_mark(
        [c for n in numeric | operands for c in samples.get(n, ())]
    )

    def number(name: str) -> str:
        return quoted(name) if separator is None else plain_number(name, mark, separator, table)

    cells = {name: number(name) for name in sorted(numeric - ids)}
    for name, fitting in fitting_types(
        table, sorted(computed - (texts - operands)), engine
    ).items():
        # Only whole numbers come back from a type exactly as they were written.
        if not fitting or (name in ids and fitting not in ("BIGINT", "BOOLEAN", "DATE")):
            continue
        written = number(name) if fitting == "DOUBLE" else quoted(name)
        cell = f"CAST({written} AS {fitting})"
        cells[name] = (
            f"CAST({cell} AS INTEGER)" if fitting == "BOOLEAN" and name in operands else cell
        )
    changed = [f"{cell} AS {quoted(name)}" for name, cell in cells.items() if cell != quoted(name)]
    if not changed:
        return table
    table = replace(table, sql=f"(SELECT * REPLACE ({', '.join(changed)}) FROM {table.sql})")
    return replace(table, columns=engine.describe(table)) if computed else table


def fitting_types(table: Table, names: Sequence[str], engine: Engine) -> dict[str, str | None]:
    """Reads the whole file: a type that its first rows fit may not hold for the rest."""
    if not names:
        return {}
    tests = [
        f"bool_and({quoted(name)} IS NULL OR coalesce({fits.format(cell=quoted(name))}, false))"
        for name in names
        for fits in FITS.values()
    ]
    (row,) = engine.fetch(f"SELECT {', '.join(tests)} FROM {table.sql}")[1]
    answers = iter(row)
    fits = {name: [type_name for type_name in FITS if next(answers)] for name in names}
    return {name: next(iter(types), None) for name, types in fits.items()}


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The mark that some of these numbers can only be read with, if they agree."""
    marks = set()
    for cell in (cell for cell in set(cells) if "," in cell or "." in cell):
        readings = [mark for mark, form in WRITTEN.items() if re.fullmatch(form, cell)]
        marks |= set(readings) if len(readings) == 1 else set()
    return marks.pop() if len(marks) == 1 else None


def plain_number(name: str, mark: str | None, separator: str, table: Table) -> str:
    """SQL for a cell with a decimal point and no thousands marks. Other text stays as it is."""
    cell = quoted(name)
    is_point, is_comma = (
        f"regexp_full_match({cell}, {literal(form)})" for form in WRITTEN.values()
    )
    as_point = f"WHEN {is_point} THEN replace({cell}, ',', '')"
    as_comma = f"WHEN {is_comma} THEN replace(replace({cell}, '.', ''), ',', '.')"
    # Semicolons separate cells where the comma is the decimal mark, so 1.234 is in doubt there.
    points_in_doubt = mark == "comma" or (mark is None and separator == ";")
    is_plain = f"NOT contains({cell}, ',')" + f" AND NOT contains({cell}, '.')" * points_in_doubt
    before = literal(f'{table.label}: {name} "')
    after = literal('" reads differently with a decimal point or comma. Add --decimal point or --decimal comma.')  # fmt: skip # noqa: E501
    readings = {
        "point": as_point,
        "comma": as_comma,
        None: f"WHEN {is_point} AND {is_comma} THEN error({before} || {cell} || {after}) "
        f"{as_point} {as_comma}",
    }
    return f"CASE WHEN {is_plain} THEN {cell} {readings[mark]} ELSE {cell} END"
