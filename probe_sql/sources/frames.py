"""Sources that a Python caller holds in memory. They are read column by column."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from itertools import chain, compress, islice
from typing import Any

from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.sources import roles
from probe_sql.sources.files import Reading
from probe_sql.sources.tables import Table, folded

COLLECTIONS = Mapping, list, tuple, AbstractSet


def is_group(value: Any) -> bool:
    """The items of one query: an array of NumPy's too."""
    return isinstance(value, COLLECTIONS) or getattr(value, "ndim", None) == 1


def is_nested(source: Any) -> bool:
    """Whether it is `{query: items}` or `[items]`, and not several sources."""
    if isinstance(source, Mapping):
        source = source.values()
    elif not isinstance(source, list | tuple) and type(source).__name__ != "ndarray":
        return False
    first = next((group for group in source if not is_group(group) or len(group)), ())
    if not is_group(first):
        return False
    inside = first.values() if isinstance(first, Mapping) else first
    return len(source) > 0 and not any(map(is_group, inside))


def as_table(source: Any, reading: Reading) -> Any:
    """Records, or a dict of columns, look like nested sources but for their keys. Else None."""
    import pyarrow as pa

    is_mapping = isinstance(source, Mapping)
    first = source if is_mapping else source[0]
    keys = islice(first, 1000) if isinstance(first, Mapping) else ()
    known = {folded(key) for key in keys if isinstance(key, str)} & reading.known_names()
    if len(known) < len(roles.REQUIRED[reading.option]):
        return None
    if is_mapping:
        columns = {k: list(v.values() if isinstance(v, Mapping) else v) for k, v in source.items()}
    else:
        columns = {key: [row.get(key) for row in source] for key in dict.fromkeys(chain(*source))}
    if len(set(map(len, columns.values()))) > 1:
        raise InputError(f"{reading.option}: its columns differ in length.")
    return pa.table({name: as_array(cells) for name, cells in columns.items()})


def open_frame(source: Any, reading: Reading, engine: Engine) -> Table:
    option, nested = reading.option, is_nested(source)
    if nested and (rows := as_table(source, reading)) is not None:
        source, nested = rows, False
    elif nested:
        source = flattened(source, option)
    elif hasattr(source, "read_all"):  # a stream, which could be scanned only once
        source = source.read_all()
    elif type(source).__name__ == "LazyFrame":
        source = source.collect()
    elif hasattr(source, "reset_index") and any(
        name and name not in getattr(source, "columns", ()) for name in source.index.names
    ):
        source = source.reset_index()
    table = Table(engine.register(source, option), option, "run")
    table.positional = table.has_empty_lists = nested
    table.columns = engine.describe(table)
    return table


def flattened(source: Any, option: str) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    is_mapping = isinstance(source, Mapping)
    groups = list(source.values() if is_mapping else source)
    queries = as_array(list(source) if is_mapping else range(len(groups)))
    filled = [group for group in groups if not is_group(group) or len(group)]
    scored = {isinstance(group, Mapping) for group in filled}
    if len(scored) > 1 or not all(map(is_group, filled)):
        raise InputError(f"{option}: give every query a list of items, or every query a dict.")
    if option == "rankings" and any(isinstance(group, AbstractSet) for group in filled):
        raise InputError("rankings: a set has no order. Give lists.")

    items = as_array(list(chain.from_iterable(groups)))
    sizes = list(map(len, groups))
    offsets = pc.cumulative_sum(pa.array([0, *sizes], pa.int64()))
    owners = pa.LargeListArray.from_arrays(offsets, items).value_parent_indices()
    columns = {"query_id": queries.take(owners), "item_id": items}
    if True in scored:
        values = as_array(list(chain.from_iterable(group.values() for group in filled)))
        name = "score" if option == "rankings" else "grade"
        columns[name] = values
    elif option == "rankings":
        columns["rank"] = pc.subtract(pa.arange(1, len(items) + 1), offsets.take(owners))
    empty = queries.take(pa.array(compress(range(len(sizes)), (not n for n in sizes)), pa.int64()))
    rows = pa.table(columns), pa.table({"query_id": empty})
    return pa.concat_tables(rows, promote_options="default")


def as_array(values: Sequence[Any]) -> Any:
    import pyarrow as pa

    try:
        return pa.array(values, None if len(values) else pa.string())
    except (pa.ArrowException, OverflowError):  # of mixed types, or too large
        return pa.array([None if value is None else str(value) for value in values])
