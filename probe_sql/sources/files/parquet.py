"""Parquet files."""

from functools import partial
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.engines.duck_quoting import literal
from probe_sql.errors import InputError
from probe_sql.sources.files.paths import partition_names, path_list
from probe_sql.sources.tables import Table, Uses


def open_parquet(table: Table, files: list[Path], engine: Engine) -> Table:
    # Files of one folder may differ in the order and the types of their columns.
    merged = ", union_by_name = true" if len(files) > 1 else ""
    table.sql = f"read_parquet({path_list(files)}{merged})"
    table.columns = engine.describe(table)
    table.typed = partial(in_every_file, files, engine) if merged else None
    return table


def in_every_file(files: list[Path], engine: Engine, table: Table, uses: Uses) -> Table:
    """A file that lacked the click column would read as one with no clicks."""
    used = {part for parts in uses.roles.values() for part in parts} & set(table.columns or ())
    for name in sorted(used - set(partition_names(files))):
        lacking = engine.fetch(
            f"SELECT file_name FROM parquet_schema({path_list(files)}) GROUP BY file_name "
            f"HAVING NOT bool_or(lower(name) = lower({literal(name)})) ORDER BY file_name LIMIT 1"
        )[1]
        if lacking:
            raise InputError(f"{lacking[0][0]} has no column {name}, which other files have.")
    return table
