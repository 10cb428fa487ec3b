"""--read: the analyst's expressions and SELECTs, carried to the engine before anything else sees them."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from probe_sql.compiler.local_columns import name_there
from probe_sql.compiler.macros import macros_for
from probe_sql.compiler.session import Session
from probe_sql.engines.base import Relation
from probe_sql.errors import InputError
from probe_sql.options.settings import Settings
from probe_sql.sources.opening import QUERY
from probe_sql.sources.overwriting import check_sql
from probe_sql.sources.roles import ROLES, RUN_SOURCES
from probe_sql.sources.tables import Table, Uses
from probe_sql.transpiling.scopes import UNSEEN, Columns
from probe_sql.transpiling.transpiler import Transpiler

DESCRIBING = *RUN_SOURCES, "relevance", "requests"  # the sources that --where and --by read
# What names a column, or a path into one, is no SQL of any dialect's.
NAME = re.compile(r"(?!(?i:true|false|null)$)[^\W\d]\w*(\[\])?(\.\w+)*|json\(\w+\)\[\][.\w]*")


def transpiler(session: Session) -> Transpiler:
    describe = partial(types_of, session=session)
    return Transpiler(
        session.reads, session.engine.dialect, session.macros, describe, session.holes
    )


def types_of(table: str, session: Session) -> dict[str, str] | None:
    """If it cannot be described, the statement itself will fail with the reason."""
    if session.engine.sees_tables or session.engine.reads_files:
        with suppress(InputError):
            return session.engine.describe(Relation(table, table))
    return None


def carried_or_refused(flag: str, sql: str, carry: Callable[[str], str]) -> str:
    try:
        return carry(sql)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


def carried(flag: str, sql: str, session: Session, carry: Callable[[str], str]) -> str:
    result = carried_or_refused(flag, sql, carry)
    # It may name a file in a way that only now is DuckDB's.
    if session.sources.output and session.engine.reads_files:
        check_sql(Path(session.sources.output), result, flag)
    session.originals[result] = sql
    return result


def source(option: str, given: Any, session: Session) -> Any:
    is_select = isinstance(given, str) and QUERY.match(given)
    return (
        carried(f"--{option}", given, session, transpiler(session).statement)
        if is_select
        else given
    )


def for_opening(settings: Settings, session: Session) -> Settings:
    """Some tables cannot be described without --where, and its guards need their types."""
    if "where" not in settings:
        return settings
    with suppress(InputError):
        return {**settings, "where": transpiler(session).roughly(settings["where"])}
    return {**settings, "where": None}


class Expressions:
    """Those of one job. Its tables come to hold the carried --where."""

    def __init__(self, tables: Sequence[tuple[str, Table]], session: Session) -> None:
        self.tables, self.session, self.transpiler = tables, session, transpiler(session)
        self.rough: dict[str, str] = {}
        self.typers = {id(table): table.typed for _, table in tables if table.typed}
        for _, table in tables:
            if table.typed and session.engine.reads_files:
                table.typed = partial(self.typed_as_written, table.typed)

    def typed_as_written(
        self, typed: Callable[[Table, Uses], Table], table: Table, uses: Uses
    ) -> Table:
        """A text file's cells get their types by what is done with them, which the guards would hide."""
        return typed(
            table, replace(uses, expressions=[self.rough.get(e, e) for e in uses.expressions])
        )

    def settings(self, settings: Settings) -> Settings:
        found = dict(settings)
        for name, options in (
            ("where", DESCRIBING),
            ("drop_items", ("rankings",)),
        ):
            if name in settings:
                found[name] = self.condition("--" + name.replace("_", "-"), settings[name], options)
        if "seed_column" in settings:
            found["seed_column"] = self.value("--seed-column", settings["seed_column"], RUN_SOURCES)
        for option, table in self.tables:
            table.where = found.get("where") if option in RUN_SOURCES else None
        return found

    def columns(self, mapping: Mapping[str, list[str]]) -> dict[str, list[str]]:
        """What a preset maps is every engine's SQL already."""
        found = dict(mapping)
        is_ready = self.session.macros.is_of_preset
        for key, parts in (one for one in mapping.items() if not is_ready(*one)):
            option, _, role = key.partition(":")[0].strip().rpartition(".")
            options = [option] if option else [one for one in ROLES if role in ROLES[one]]
            found[key] = [self.value(f"-c {key}", part, options) for part in parts]
        return found

    def slices(self, slices: Mapping[str, str]) -> dict[str, str]:
        return {name: self.value("--by", sql, DESCRIBING, "label") for name, sql in slices.items()}

    def value(self, flag: str, sql: str, options: Sequence[str], use: str = "value") -> str:
        tables = [table for option, table in self.tables if option in options]
        if NAME.fullmatch(sql) or any(table.column(sql) for table in tables):
            return sql
        return self.expression(flag, sql, options, use)

    def condition(self, flag: str, sql: str, options: Sequence[str]) -> str:
        """Part by part: one may be for the runs and another for the judgments, and advice quotes them."""
        parts, rough = [], carried_or_refused(flag, sql, self.transpiler.roughly)
        for part in macros_for(self.session.reads).conjuncts(sql):
            parts.append(self.expression(flag, part, options, "condition"))
            self.session.originals.update(
                dict.fromkeys(self.session.macros.conjuncts(parts[-1]), part)
            )
        whole = " AND ".join(f"({part})" for part in parts) if parts[1:] else parts[0]
        self.rough[whole] = rough
        return whole

    def expression(self, flag: str, sql: str, options: Sequence[str], use: str) -> str:
        def carry(sql: str) -> str:
            return self.transpiler.expression(sql, {"": self.columns_for(sql, options)}, use)

        result = carried(flag, sql, self.session, carry)
        self.rough[result] = self.transpiler.roughly(sql)
        return result

    def columns_for(self, sql: str, options: Sequence[str]) -> Columns:
        """Of the tables that it may be put to. Where they disagree on a type, it is not known."""
        names = self.transpiler.names_in(sql)
        tables = [table for option, table in self.tables if option in options and table.columns]
        fitting = [one for one in tables if names <= set(map(str.lower, one.columns or ()))]
        found: dict[str, Any] = {}
        for table in fitting or tables:
            types = table.columns or {}
            if (typed := self.typers.get(id(table))) and names & set(map(str.lower, types)):
                own = [self.transpiler.roughly(sql, "duckdb")]
                types = typed(replace(table, where=None), Uses({}, [], own)).columns or types
            if table.local_sql:
                types = {name_there(name, self.session.macros): of for name, of in types.items()}
            for column in self.transpiler.columns(types):
                first = found.setdefault(column.name.lower(), column)
                if first.kind != column.kind:
                    found[column.name.lower()] = replace(first, kind="unknown")
        return [*found.values(), *UNSEEN]
