"""Several files are one table only if they are parts of it, and not other runs or test sets."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.engines.duck_quoting import literal, quoted
from probe_sql.errors import InputError, shortened
from probe_sql.sources import roles
from probe_sql.sources.files.folders import SUFFIX
from probe_sql.sources.files.paths import FILE, partition_names
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.files.used_columns import columns_in
from probe_sql.sources.tables import Table, Uses

# The names that writers give to the parts of a table, and the words for its periods.
PART = re.compile(
    r"(?<![a-z])(part|shard|chunk|batch|bucket)[-_.=]?\d|[\da-f]{8}-?[\da-f]{4}-?[\da-f]{4}"
)
PERIOD = re.compile(
    r"(?<![a-z])((year|month|week|day|date|hour|minute|dt|ds|hr)[-_=]?\d[\d-]*"
    r"|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
    r")(?![a-z])|\d{4}-?\d\d-?\d\d[-t_ :%a\d]*|\d{4}-w?\d\d|^[\d_-]+$"
)
EXTENSIONS = re.compile(r"(\.(snappy|gz|gzip|zstd?|bz2|xz|parquet|csv|tsv|txt|jsonl?))+$")
QUERY_ROLES = "query", *roles.TRIPLE, "side"


def kept_apart(rows: Table, files: Mapping[Path, Path], reading: Reading, engine: Engine) -> Table:
    """`rows` without its column FILE, and with a check once the roles are known."""

    def checked(table: Table, uses: Uses) -> Table:
        table = rows.typed(table, uses) if rows.typed else table
        if may_merge_unseen(uses, reading):
            refuse_shared_query(replace(rows, where=table.where), files, uses, reading, engine)
        return table

    columns = {name: of for name, of in (rows.columns or {}).items() if name != FILE}
    sql = f"(SELECT * EXCLUDE ({FILE}) FROM {rows.sql})"
    return replace(rows, sql=sql, columns=columns, typed=checked)


def has_arrays(uses: Uses) -> bool:
    return any("[]" in part for part in uses.roles.get("item", []))


def may_merge_unseen(uses: Uses, reading: Reading) -> bool:
    """Two lists with positions would not: each has a first item, and the statement refuses that."""
    has_positions = "rank" in uses.roles or (has_arrays(uses) and "score" not in uses.roles)
    is_asked_for = reading.mapping.get("run") == [] or reading.mapping.get("rankings.run") == []
    return (
        reading.option in (*roles.RUN_SOURCES, "relevance")
        and bool(uses.roles.keys() & {"query", "head"})
        and not (reading.option == "rankings" and has_positions)
        and reading.checks
        and not is_asked_for
    )


def set_of(path: Path, bound: Iterable[str], has_whole_lists: bool) -> tuple[str, ...]:
    """What is left of a path without the names of parts, of periods and of folders with a role."""
    prefixes = tuple(f"{name}=" for name in bound)
    folders = [part.lower() for part in path.parent.parts if not part.startswith(prefixes)]
    name = EXTENSIONS.sub("", path.name.lower())
    if not has_whole_lists:
        folders = [PERIOD.sub("", folder) for folder in folders]
        name = name if PART.search(name) else re.sub(r"[\W\d_]", "", PERIOD.sub("", name))
    return tuple(one for one in (*folders, name) if one and not PART.search(one))


def refuse_shared_query(
    rows: Table, files: Mapping[Path, Path], uses: Uses, reading: Reading, engine: Engine
) -> None:
    columns = {
        role: [name for part in parts for name in columns_in(part, rows)]
        for role, parts in uses.roles.items()
    }
    bound = {name for names in columns.values() for name in names}
    folders = {
        name: name + SUFFIX * (name + SUFFIX in (rows.columns or ()))
        for name in partition_names(list(files.values()))
    }
    with_role = [name for name, column in folders.items() if column in bound]
    has_whole_lists = reading.option == "rankings" and (rows.is_trec or rows.has_empty_lists)
    sets = {file: set_of(path, with_role, has_whole_lists) for path, file in files.items()}
    numbers = {name: number for number, name in enumerate(dict.fromkeys(sets.values()))}
    query = [name for role in QUERY_ROLES for name in columns.get(role, [])]
    if len(numbers) == 1 or not query:
        return

    key = [*query, *columns.get("run", []), *columns.get("seed", [])]
    where = None if has_arrays(uses) else rows.where  # it may read their elements
    rows = rows.typed(rows, uses) if where and rows.typed else rows
    number = " ".join(f"WHEN {literal(str(file))} THEN {numbers[s]}" for file, s in sets.items())
    _, shared = engine.fetch(
        f"SELECT concat_ws(' | ', {', '.join(map(quoted, query))}), min(probe_sql_set), "
        f"max(probe_sql_set) FROM (SELECT *, CASE {FILE} {number} END AS probe_sql_set "
        f"FROM {rows.sql} WHERE ({where or 'true'}\n) AND {quoted(query[0])} IS NOT NULL) "
        f"GROUP BY {', '.join(map(quoted, key))} "
        "HAVING min(probe_sql_set) < max(probe_sql_set) ORDER BY ALL LIMIT 1"
    )
    for query_id, *two in shared:
        first, second = (next(p for p, f in files.items() if numbers[sets[f]] == n) for n in two)
        differing = set(first.parts) - set(second.parts)
        names = [c for n, c in folders.items() if any(p.startswith(f"{n}=") for p in differing)]
        raise InputError(
            f'{first} and {second} both have the query "{shortened(query_id)}", and may be '
            f"different runs or test sets. {advice(names, columns.get('query'), reading.option)} "
            "If they are parts of one, add -c run=."
        )


def advice(folders: list[str], query: list[str] | None, option: str) -> str:
    is_run = option in roles.RUN_SOURCES
    ways = [f"-c run={folders[0]} for runs"] if folders and is_run else []
    if folders and query:
        ways.append(f"-c query={','.join([folders[0], *query])} for test sets")
    if ways:
        return f"Tell them apart with {', or '.join(ways)}."
    return (
        "Score each test set by itself" + f", and give each run its own --{option}" * is_run + "."
    )
