"""Turns a binding into a bound source: sql/macros/binding does, and this asks the engine for it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from probe_sql.compiler.guesses.looking import look, whole
from probe_sql.compiler.session import Session
from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.options.kinds import listed
from probe_sql.options.settings import Settings, setting
from probe_sql.sources import expressions
from probe_sql.sources.binding import Binding
from probe_sql.sources.tables import Table, Uses, kind_of


def bound_source(
    binding: Binding, by: Sequence[str], settings: Settings, session: Session
) -> dict[str, Any]:
    table, engine, macros = binding.table, session.engine, session.macros
    slices = macros.seen_slices(binding, by, list(settings), columns_read(session))
    where = settings.get("where") if binding.option in ("relevance", "requests") else table.where
    dropped = settings.get("drop_items") if binding.option == "rankings" else None
    reach_into_arrays(binding, session)
    if table.typed:
        present = [part for part in slices if isinstance(part, str)]
        parts = [*(part for some in binding.roles.values() for part in some), *present]
        computed = [p for p in parts if not table.column(p) and not macros.array_path(p)]
        # Without --page-size a page is only looked at, and some files may lack it.
        needed = {k: v for k, v in binding.roles.items() if k != "page" or "page_size" in settings}
        table = table.typed(
            table,
            Uses(needed, present, computed + listed(where) + listed(dropped)),
        )

    source = macros.seen_source(
        replace(binding, table=table),
        slices,
        where if binding.option == "requests" else table.where,
        dropped,
        setting(settings, "first_rank"),
    )
    untyped = [one for one in macros.columns_in(source) if "type" not in one]
    types = types_of(
        [one["sql"] for one in untyped],
        replace(table, sql=source["from"], where=source.get("where", table.where)),
        engine,
    )
    for one, type_name in zip(untyped, types, strict=True):
        one["type"] = kind_of(type_name)
    return {"read_once": table.read_once, "has_empty_lists": table.has_empty_lists, **source}


def reach_into_arrays(binding: Binding, session: Session) -> None:
    binding.array = session.macros.reach_into_arrays(
        binding,
        lambda sql: type_of_item(sql, binding.table, session.engine),
        lambda sql: holds_scalars(sql, binding.table, session),
    )


def columns_read(session: Session) -> Callable[[str], set[str]]:
    return partial(expressions.column_names, dialect=session.engine.dialect)


def types_of(expressions: Sequence[str], table: Table, engine: Engine) -> list[str]:
    if not (engine.sees_tables or engine.reads_files):
        return ["unknown"] * len(expressions)
    selected = ", ".join(f"({sql}\n) AS part_{index}" for index, sql in enumerate(expressions))
    return list(engine.describe(table, selected).values()) if expressions else []


def type_of_item(sql: str, table: Table, engine: Engine) -> str:
    try:
        return types_of([sql], replace(table, where=None), engine)[0]
    except InputError:
        if table.typed:  # arithmetic, on cells that are yet to get their types
            return "text"
        raise


def holds_scalars(json: str, table: Table, session: Session) -> bool | None:
    """The type JSON does not say whether a cell is one id or an array of them."""
    if not session.may_scan or session.engine.bills_whole_columns:
        return None
    ((arrays, filled),) = look(session, "count_of_arrays", whole(table, session), json, 1000)
    return not arrays if filled else None
