"""JSON: lines or an array of records, `{query: {item: score}}`, pandas' columns, PROBE-Web's ranks."""

import re
from functools import partial
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.engines.duck_quoting import literal, quoted
from probe_sql.errors import InputError
from probe_sql.sources.files.cell_types import typed
from probe_sql.sources.files.compression import start_of
from probe_sql.sources.files.paths import partition_settings, path_list
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.tables import Table, folded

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
    objects = (
        f"read_json_objects({path_list(files)}, format = 'auto', maximum_object_size = {size})"
    )
    keys = is_single and nested_keys(objects, engine)
    if re.match(rb"[^\[{]*\[\s*\[\s*\[", start):
        columns = ", ".join(f"json ->> '${path}' AS {name}" for name, path in PROBE_WEB.items())
        table.sql = f"(SELECT {columns} FROM {objects})"
    elif not keys:
        table.sql = records(files, table, engine)
    elif set(map(folded, keys)) & reading.known_names():
        table.sql = by_column(objects, keys, table.label)
    else:
        table.sql = by_query(objects, "score" if reading.option == "rankings" else "grade", start)
        table.positional = table.has_empty_lists = True
    table.columns = engine.describe(table)
    table.typed = partial(typed, {}, None, reading, engine)
    return table


def unpacked_size(file: Path) -> int:
    return file.stat().st_size * (15 if file.suffix == ".gz" else 1)


def nested_keys(objects: str, engine: Engine) -> list[str]:
    """The keys of the first object, if it holds only objects or only arrays."""
    rows = engine.fetch(
        "SELECT json_keys(json)[:1000] FROM (FROM " + objects + " LIMIT 1) "
        "WHERE list_distinct(json_type(json, '$.*')) IN (['OBJECT'], ['ARRAY'])"
    )[1]
    return list(rows[0][0]) if rows else []


def records(files: list[Path], table: Table, engine: Engine) -> str:
    """Types come from every row: a grade of 0.5 after 20,000 whole ones would be rounded."""
    hive = partition_settings(files)
    table.sql = (
        f"read_json({path_list(files)}, sample_size = -1, union_by_name = true, records = true, "
        "field_appearance_threshold = 0, map_inference_threshold = -1, hive_partitioning = false)"
    )
    types = {
        name: NOT_AS_WRITTEN.sub(lambda found: found[1] or "VARCHAR", of)
        for name, of in engine.describe(table).items()
    }
    if not types:
        raise InputError(f"{table.label}: no rows.")
    columns = ", ".join(f"{literal(name)}: {literal(of)}" for name, of in types.items())
    texts = [quoted(name) for name, of in types.items() if of == "VARCHAR"]
    trimmed = ", ".join(f"nullif(trim({name}), '') AS {name}" for name in texts)
    reader = f"read_json({path_list(files)}, columns = {{{columns}}}, format = 'auto'{hive})"
    return f"(SELECT * REPLACE ({trimmed}) FROM {reader})" if texts else reader


def by_column(objects: str, keys: list[str], label: str) -> str:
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
    return f"(SELECT {', '.join(cells)} FROM {objects} WHERE {check})"


def by_query(objects: str, value: str, start: bytes) -> str:
    """Each query has an object of items and their values, or an array of items."""
    pairs = "trim(unnest(json_keys(json))) AS query_id, unnest(json -> '$.*') AS list"
    queries = f"SELECT {pairs} FROM {objects}"
    if re.match(rb'[^{]*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\[', start):
        return f"(SELECT query_id, list ->> '$[*]' AS item_ids FROM ({queries}))"
    items = "CASE WHEN list <> '{}' THEN json_keys(list) ELSE [NULL] END"
    columns = f"query_id, trim(unnest({items})) AS item_id, unnest(list ->> '$.*') AS {value}"
    return f"(SELECT {columns} FROM ({queries}))"
