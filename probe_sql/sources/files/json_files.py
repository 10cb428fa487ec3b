"""JSON: lines or an array of records, `{query: {item: score}}`, pandas' columns, PROBE-Web's ranks."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from probe_sql.engines import Engine
from probe_sql.engines.duck_quoting import literal, quoted
from probe_sql.errors import InputError
from probe_sql.sources.files.bulk import FIRST_ACTION, without_actions
from probe_sql.sources.files.cell_types import typed
from probe_sql.sources.files.compression import start_of
from probe_sql.sources.files.folders import folder_columns, with_folders
from probe_sql.sources.files.keyed_json import KeyedJson, are_columns
from probe_sql.sources.files.paths import FILE, needs_origin, origin_settings, path_list
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.files.used_columns import require_used
from probe_sql.sources.tables import Table, Uses, folded

BY_QUERY = "rankings", "relevance", "clicks"
# A whole file may be one object.
LARGEST_OBJECT = 2_000_000_000
# Each of PROBE-Web's ranks is [[head, relation, tail], side, rank].
PROBE_WEB = {"head": "[0][0]", "relation": "[0][1]", "tail": "[0][2]", "side": "[1]", "rank": "[2]"}
# DuckDB would give these types to text, and they would not print it back as it was written.
NOT_AS_WRITTEN = re.compile(
    r'("(?:[^"]|"")*")|(?<![^ (])(?:UUID|DATE|TIME(?:STAMP)?(?: WITH TIME ZONE)?|JSON|HUGEINT)(?=[,)\[]|$)'
)


def open_json(table: Table, files: list[Path], reading: Reading, engine: Engine) -> Table:
    if not any(start_of(file, 1 << 16).strip() for file in files):
        raise InputError(f"{table.label}: no rows.")
    start = start_of(files[0], 1 << 16)
    # A file of several lines that each are an object is no single object.
    is_single = not re.search(rb"\}\s*\n\s*\{", start) and re.match(rb"[^\[{]*\{", start)
    size = min(LARGEST_OBJECT, max(1 << 24, 2 * max(map(unpacked_size, files))))
    settings = (
        f"format = 'auto', maximum_object_size = {size}{origin_settings(needs_origin(files))}"
    )
    objects = f"read_json_objects({path_list(files)}, {settings})"
    origin = f", {FILE}" * needs_origin(files)
    table.typed = partial(typed, {}, None, reading, engine)
    keys, example = nested_keys(objects, engine) if is_single else ([], None)
    if re.match(rb"[^\[{]*\[\s*\[\s*\[", start):
        columns = ", ".join(f"json ->> '${path}' AS {name}" for name, path in PROBE_WEB.items())
        table.sql = f"(SELECT {columns}{origin} FROM {objects})"
    elif not keys:
        table.sql = records(files, table, engine, bool(FIRST_ACTION.match(start)))
        if len(files) > 1:
            table.typed = partial(
                in_every_file, files, list(engine.describe(table)), reading, engine
            )
    elif are_columns(keys, "query", reading) or (
        reading.option not in BY_QUERY and set(map(folded, keys)) & reading.known_names()
    ):
        table.sql = by_column(objects, origin, keys, table.label)
    else:
        keyed = KeyedJson(objects, origin, keys, reading, table.label)
        table.sql, is_keyed = keyed.rows(example, engine)
        table.positional = table.has_empty_lists = is_keyed
    table.columns = engine.describe(table)
    if folders := folder_columns(files, table.columns, reading):
        table.sql = with_folders(table.sql, files, folders)
        table.columns = engine.describe(table)
    return table


def unpacked_size(file: Path) -> int:
    return file.stat().st_size * (15 if file.suffix == ".gz" else 1)


def nested_keys(objects: str, engine: Engine) -> tuple[list[str], Any]:
    """The keys of the first object and a value of it, if it holds only objects or only arrays."""
    rows = engine.fetch(
        "SELECT json_keys(json)[:1000], "
        "list_filter(json_extract(json, '$.*'), lambda one: length(one) > 2)[1], "
        f"json_type(json, '$.*')[1] FROM (FROM {objects} LIMIT 1) "
        "WHERE list_distinct(json_type(json, '$.*')) IN (['OBJECT'], ['ARRAY'])"
    )[1]
    for keys, filled, kind in rows:
        return list(keys), json.loads(filled) if filled else [] if kind == "ARRAY" else {}
    return [], None


def with_records(files: list[Path]) -> list[Path]:
    return [file for file in files if not re.fullmatch(rb"[\s\[\]]{,999}", start_of(file, 1000))]


def detecting(files: list[Path], rows: int = -1) -> str:
    """A reader that finds the columns in so many rows, or in all."""
    return (
        f"read_json({path_list(files)}, sample_size = {rows}, union_by_name = true, records = true, "
        "field_appearance_threshold = 0, map_inference_threshold = -1, hive_partitioning = false)"
    )


def records(files: list[Path], table: Table, engine: Engine, is_bulk: bool) -> str:
    """Types come from every row: a grade of 0.5 after 20,000 whole ones would be rounded."""
    origin = origin_settings(needs_origin(files))
    table.sql = detecting(with_records(files) or files)
    types = {
        name: NOT_AS_WRITTEN.sub(lambda found: found[1] or "VARCHAR", of)
        for name, of in engine.describe(table).items()
    }
    if not types:
        raise InputError(f"{table.label}: no rows.")
    columns = ", ".join(f"{literal(name)}: {literal(of)}" for name, of in types.items())
    texts = [quoted(name) for name, of in types.items() if of == "VARCHAR"]
    trimmed = ", ".join(f"nullif(trim({name}), '') AS {name}" for name in texts)
    reader = f"read_json({path_list(files)}, columns = {{{columns}}}, format = 'auto'{origin})"
    reader = without_actions(reader, types, table.label) if is_bulk else reader
    return f"(SELECT * REPLACE ({trimmed}) FROM {reader})" if texts else reader


def in_every_file(
    files: list[Path], own: list[str], reading: Reading, engine: Engine, table: Table, uses: Uses
) -> Table:
    @cache
    def columns(file: Path, rows: int) -> set[str]:
        found = engine.describe(replace(table, sql=detecting([file], rows)))
        return {name.lower() for name in found}

    def lacking(names: Sequence[str]) -> Path | None:
        wanted = {name.lower() for name in names}
        # The first rows nearly always have the column, which spares reading the rest.
        suspects = (file for file in filled if wanted.isdisjoint(columns(file, 10)))
        return next((file for file in suspects if wanted.isdisjoint(columns(file, -1))), None)

    filled = with_records(files)
    require_used(table, uses, own, lacking)
    return typed({}, None, reading, engine, table, uses)


def by_column(objects: str, origin: str, keys: list[str], label: str) -> str:
    columns = {
        key: f"(json -> {literal('/' + key.replace('~', '~0').replace('/', '~1'))})" for key in keys
    }
    cells = (
        f"nullif(trim(unnest(({column} ->> '$.*') || ({column} ->> '$[*]'))), '') AS {quoted(key)}"
        for key, column in columns.items()
    )
    shapes = ", ".join(
        f"(json_keys({column}), json_array_length({column}))" for column in columns.values()
    )
    uneven = f"error({literal(f'{label}: its columns do not have the same rows.')})"
    check = f"CASE WHEN list_unique([{shapes}]) = 1 THEN true ELSE {uneven} END"
    return f"(SELECT {', '.join(cells)}{origin} FROM {objects} WHERE {check})"
