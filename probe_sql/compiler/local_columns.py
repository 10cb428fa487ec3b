"""Makes a local source's columns plain enough to be written as literals for any engine."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from probe_sql.compiler.macros import Macros
from probe_sql.compiler.session import Session
from probe_sql.compiler.source_arguments import reach_into_arrays, types_of
from probe_sql.engines.duck_quoting import quoted
from probe_sql.sources import expressions
from probe_sql.sources.binding import Binding
from probe_sql.sources.tables import Table, Uses, kind_of

TYPES = {
    "integer": "BIGINT",
    "number": "DOUBLE",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "instant": "TIMESTAMPTZ",
}
HOLDS_OBJECTS = re.compile(r"(?s)(STRUCT|MAP|UNION)\(.*|.*\]\[\d*\]")
WIDE_INTEGER = re.compile(r"U?HUGEINT|UBIGINT|DECIMAL\(\d+, ?0\)")
UNREAD = "unread_text"  # the column for the check of text that should have been an array


def in_duckdb(sql: str, session: Session) -> str:
    """Only to learn about the columns that it reads. The warehouse gets it as it was written."""
    dialect = session.reads if sql in session.originals else session.engine.dialect
    return str(expressions.parsed(session.as_written(sql), dialect).expressions[0].sql("duckdb"))


def name_there(name: str, macros: Macros) -> str:
    """As the warehouse would store a column's name that was given without quotes."""
    case = {"upper": str.upper, "lower": str.lower}.get(macros.spelling("case_of_names"), str)
    return case(name) if macros.is_word(name) else name


def columns_named(parts: Iterable[str], table: Table, dialect: str) -> list[str]:
    """Those of the table that these columns and expressions name, in the table's order."""
    columns, names = table.columns or {}, set()
    for part in parts:
        name = table.column(part)
        names |= {name} if name else expressions.column_names(part, dialect)
    lowered = set(map(str.lower, names))
    return [name for name in columns if name.lower() in lowered]


def flatten(
    binding: Binding, slices: Sequence[str], where: Sequence[str], session: Session
) -> dict[str, str]:
    """Gives the cells their types, an array's items a row each, and objects' fields a column each.

    DuckDB does so, as it reads more spellings than a warehouse. Returns each slice's new SQL.
    """
    local, table = session.local, binding.table
    item = ",".join(binding.roles.get("item", []))
    path = local.macros.column_path(item)
    if table.column(item) or (path and table.column(path["column"])):
        reach_into_arrays(binding, local)
    table = with_types(binding, slices, where, session)
    added: dict[str, str] = {}

    def column(sql: str, words: str) -> str:
        name = "_".join(re.findall(r"[a-z\d]+", words.lower()))
        while table.column(name) or added.get(name, sql) != sql:
            name += "_field"
        added[name] = sql
        return name

    in_array = {
        role: {"sql": parts[0]}
        for role, parts in binding.roles.items()
        if not table.column(parts[0]) and local.macros.array_path(parts[0])
    }
    source = {"from": table.sql, "label": table.label, "read_once": table.read_once}
    source = local.macros.unnest({**source, "columns": in_array}, binding.option)
    if in_array:
        table = replace(table, sql=source["from"], has_empty_lists=True)
        item = source["columns"]["item"]
        item["type"] = kind_of(types_of([item["sql"]], table, local.engine)[0])
        source["columns"]["item"] = local.macros.without_padding(source)
        for role in in_array:
            binding.roles[role] = [column(source["columns"][role]["sql"], f"each {role}")]
        if "unread" in source["columns"]:
            added[UNREAD] = source["columns"]["unread"]["sql"]

    def flat(sql: str) -> str:
        for name, of in () if table.column(sql) else (table.columns or {}).items():
            if in_array and name == binding.array:
                whole = source["element"]
            elif of.startswith("STRUCT("):
                whole = f"{quoted(name)}.FIELD"
            else:
                continue
            marked = local.macros.with_elements(sql, name, "\0.FIELD\0")
            sql = re.sub(r"\(\0(.*?)\0\)", partial(field, name, whole), marked)
        return sql

    def field(name: str, whole: str, path: re.Match[str]) -> str:
        return column(whole.replace(".FIELD", path[1]), f"of {name}{path[1]}")

    binding.roles = {role: list(map(flat, parts)) for role, parts in binding.roles.items()}
    renamed = {sql: flat(sql) for sql in slices}
    if added:
        more = ", ".join(f"{sql} AS {name}" for name, sql in added.items())
        own = ", ".join(map(quoted, table.columns or ()))
        table = replace(table, sql=f"(SELECT {own}, {more} FROM {table.sql})")
        table.columns = local.engine.describe(table)
    binding.table = table
    return renamed


def with_types(
    binding: Binding, slices: Sequence[str], where: Sequence[str], session: Session
) -> Table:
    table = binding.table
    if not table.typed:
        return table

    def is_computed(part: str) -> bool:
        return not table.column(part) and not session.macros.array_path(part)

    def read(part: str) -> str:
        if not is_computed(part):
            return table.column(part) or part
        return in_duckdb(part, session)

    roles = {role: list(map(read, parts)) for role, parts in binding.roles.items()}
    parts = [*(part for some in binding.roles.values() for part in some), *slices]
    computed = list(map(read, [*filter(is_computed, parts), *where]))
    return replace(table.typed(table, Uses(roles, list(map(read, slices)), computed)), typed=None)


def simplify(binding: Binding, session: Session) -> None:
    """Gives each column a type that literals have, and the name that the warehouse would give it."""
    table, local = binding.table, session.local
    names = {name: name_there(name, session.macros) for name in table.columns or ()}
    cells, types = [], {}
    for name, of in (table.columns or {}).items():
        is_vector = binding.roles.get("embedding") == [name]
        types[names[name]] = to = "DOUBLE[]" if is_vector else plain_type(name, of, table, local)
        cell = local.macros.spell("json_scalar", quoted(name)) if of == "JSON" else quoted(name)
        cells.append(f"CAST({cell} AS {to}) AS {quoted(names[name])}")
    sql = f"(SELECT {', '.join(cells)} FROM {table.sql})"
    binding.table = replace(table, local_sql=sql, columns=types)
    binding.roles = {
        role: [names.get(part, part) for part in parts] for role, parts in binding.roles.items()
    }


def plain_type(name: str, of: str, table: Table, local: Session) -> str:
    if HOLDS_OBJECTS.fullmatch(of):
        return of
    if kind_of(of) == "array":
        element = kind_of(of.rpartition("[")[0])
        return f"{TYPES[element] if element in ('integer', 'number', 'boolean') else 'VARCHAR'}[]"
    if not WIDE_INTEGER.fullmatch(of):
        return TYPES.get(kind_of(of), "VARCHAR")
    # As doubles, long ids would merge.
    cell = quoted(name)
    ((fits,),) = local.engine.fetch(
        f"SELECT count({cell}) = count(TRY_CAST({cell} AS BIGINT)) FROM {table.sql}"
    )[1]
    return "BIGINT" if fits else "VARCHAR"
