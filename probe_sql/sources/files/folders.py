"""Hive-style folders, such as `day=2026-03-01`, as columns."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from probe_sql.engines.duck_quoting import literal, quoted
from probe_sql.sources.files.paths import FILE, partition_names
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.tables import folded

SUFFIX = "_folder"
# Roles of which a column for one would displace a column for another.
RIVALS = ("rank", "score"), ("grade",)


def folder_columns(files: Sequence[Path], own: Iterable[str], reading: Reading) -> dict[str, str]:
    """The column of each folder's name. Where the files have their own, it is `rank_folder`."""
    taken = set(map(folded, own))
    rivals = [names for roles in RIVALS if (names := reading.own_names(*roles)) & taken]

    def gives_way(name: str) -> bool:
        # One folder `rank=8` for all rows is a model's setting, and no position.
        is_constant = len(folders_named(name, files)) == 1
        return folded(name) in taken.union(*rivals if is_constant else ())

    return {name: name + SUFFIX * gives_way(name) for name in partition_names(files)}


def folders_named(name: str, files: Sequence[Path]) -> set[str]:
    return {part for file in files for part in file.parent.parts if part.startswith(f"{name}=")}


def with_folders(
    sql: str,
    files: Sequence[Path],
    columns: Mapping[str, str],
    types: Mapping[str, str] | None = None,
) -> str:
    """`sql` has the column FILE. A folder with none of `types` stays text, as cells do."""
    path = rf"'/' || replace({FILE}, '\', '/')"
    added = []
    for name, column in columns.items():
        value = f"split_part(split_part({path}, {literal(f'/{name}=')}, 2), '/', 1)"
        if any("%" in folder for folder in folders_named(name, files)):
            value = f"url_decode({value})"  # only then, as it keeps DuckDB from skipping files
        value = f"nullif({value}, '__HIVE_DEFAULT_PARTITION__')"
        if types and column in types:
            value = f"TRY_CAST({value} AS {types[column]})"
        added.append(f"{value} AS {quoted(column)}")
    return f"(SELECT *,\n  {', '.join(added)}\nFROM {sql})" if added else sql
