"""Parquet files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.sources.files.paths import FILE, needs_origin, origin_settings, path_list
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.tables import Table, Uses


def open_parquet(table: Table, files: list[Path], reading: Reading, engine: Engine) -> Table:
    # Files of one folder may differ in the order and the types of their columns.
    merged = ", union_by_name = true" if len(files) > 1 else ""
    reader = f"read_parquet({path_list(files)}{merged}"
    table.sql = f"{reader}{origin_settings(needs_origin(files))})"
    table.columns = own = engine.describe(table)
    table.typed = partial(in_every_file, files, list(own), engine) if merged else None
    if FILE not in own:
        return table
    from probe_sql.sources.files.folders import folder_columns, with_folders

    if folders := folder_columns(files, own, reading):
        # DuckDB's own reading of folders gives them types, and skips most files soonest.
        native = replace(table, sql=f"{reader}, filename = '{FILE}')")
        native.columns = types = engine.describe(native)
        if types.keys() == own.keys() | set(folders.values()) and own.keys().isdisjoint(folders):
            return native
        table.sql = with_folders(table.sql, files, folders, types)
        table.columns = engine.describe(table)
    return table


def in_every_file(
    files: list[Path], own: list[str], engine: Engine, table: Table, uses: Uses
) -> Table:
    from probe_sql.sources.files.used_columns import require_used

    _, rows = engine.fetch(
        f"SELECT file_name, list(lower(name)) FROM parquet_schema({path_list(files)}) "
        "GROUP BY file_name ORDER BY file_name"
    )

    def lacking(names: Sequence[str]) -> str | None:
        wanted = {name.lower() for name in names}
        return next((file for file, has in rows if wanted.isdisjoint(has)), None)

    require_used(table, uses, own, lacking)
    return table
