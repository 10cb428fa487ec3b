"""Sources that a Python caller holds in memory: tells their forms apart, and opens them."""

from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any

from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.sources.containers import field_names, is_group, is_ndarray
from probe_sql.sources.files import Reading
from probe_sql.sources.tables import Table

# Their lists are joined by query. The others count items, whoever had them.
PAIRED = "rankings", "relevance", "clicks"


def is_nested(source: Any) -> bool:
    """Whether it is `{query: items}`, `[items]` or `[record]`, and not several sources."""
    if is_ndarray(source):
        if source.ndim != 1 or source.dtype.names:
            return bool(source.ndim in (1, 2) and len(source))
    elif not isinstance(source, Mapping | list | tuple):
        return False
    groups = source.values() if isinstance(source, Mapping) else source
    first = next((group for group in groups if not is_group(group) or len(group)), ())
    if not is_group(first):
        return bool(field_names(first)) and not isinstance(source, Mapping)
    inside = first.values() if isinstance(first, Mapping) else first
    if isinstance(first, Mapping) and not isinstance(source, Mapping) and is_record(first):
        return True
    holds_rows = any(map(is_group, inside)) or field_names(next(iter(inside), None))
    return len(source) > 0 and not holds_rows


def is_record(row: Mapping[Any, Any]) -> bool:
    """And not a run, which has only groups of items."""
    return any(isinstance(cell, str | int) for cell in row.values())


def open_frame(source: Any, reading: Reading, engine: Engine) -> Table:
    table = Table("", reading.option, "run")
    if (
        hasattr(source, "to_frame")
        and hasattr(source, "index")
        and is_group(next(iter(source), None))
    ):
        source = source.to_dict()  # a pandas Series of each query's items
    if is_nested(source):
        source = from_containers(source, reading, table)
    elif type(source).__name__ == "LazyFrame":
        source = source.collect()
    elif hasattr(source, "reset_index") and any(
        name and name not in getattr(source, "columns", ()) for name in source.index.names
    ):
        source = source.reset_index()
    if hasattr(source, "iloc") and hasattr(source, "assign") and reading.option != "rankings":
        # DuckDB would read a set as the text that it prints as.
        sets = (
            name for name in source if any(isinstance(one, AbstractSet) for one in source[name][:1])
        )
        source = source.assign(
            **{name: source[name].map(list, na_action="ignore") for name in sets}
        )
    if hasattr(source, "iloc") and hasattr(source, "assign") and has_events(reading):
        source = as_arrow(source)
    table.sql = engine.register(source, reading.option)
    table.columns = engine.describe(table)
    return table


def has_events(reading: Reading) -> bool:
    return any(key.rpartition(".")[2] == "rows" for key in reading.mapping)


def as_arrow(events: Any) -> Any:
    """Events differ in their fields, and DuckDB would read such dicts as the text that they print as."""
    import pyarrow

    from probe_sql.sources.arrow_arrays import as_array

    return pyarrow.table({str(name): as_array(cells) for name, cells in events.items()})


def from_containers(source: Any, reading: Reading, table: Table) -> Any:
    """An Arrow table. Its readers import Arrow, which a job on files must not wait for."""
    from probe_sql.sources import item_lists, records

    if (rows := records.as_table(source, reading)) is not None:
        return rows
    records.refuse_unnamed_rows(source, reading.option)
    table.positional = table.has_empty_lists = True
    table.lists_by_index = 0 if isinstance(source, Mapping) else len(source)
    return item_lists.as_table(source, reading.option, table)


def check_paired(tables: Iterable[Table]) -> None:
    """Where the index is the query, one list that is missing shifts all those after it."""
    counts = [
        (table.label, table.lists_by_index)
        for table in tables
        if table.lists_by_index and table.label in PAIRED
    ]
    for label, count in counts[1:]:
        first, expected = counts[0]
        if count != expected:
            raise InputError(
                f"{first} has {expected} lists, but {'another run' if label == first else label} "
                f"has {count}, and they are paired by position. Give [] for a query that has "
                "nothing, or name the queries, as in {query: items}."
            )
