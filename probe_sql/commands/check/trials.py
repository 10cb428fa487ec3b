"""Plans a case as the runner plans any job, and sends its statement."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from probe_sql.commands.check.cases import MACROS, Case
from probe_sql.commands.check.inputs import INPUTS
from probe_sql.compiler.planning import plan
from probe_sql.compiler.session import Session
from probe_sql.engines.base import Engine, Relation, Rows
from probe_sql.errors import EngineError, InputError, TimeLimitError
from probe_sql.options.kinds import listed
from probe_sql.sources.opening import Opener
from probe_sql.sources.roles import ROLES

# Drivers differ over the other types, so the first table that has one is looked up.
PLAIN_TYPES = {"VARCHAR", "BIGINT", "DOUBLE", "BOOLEAN"}


@dataclass
class Outcome:
    sql: str  # the last that was sent
    rows: list[dict[str, Any]]
    error: str = ""


class Frugal(Engine):
    """Before another engine: it lets no guess look at the data, and asks for no columns twice."""

    def __init__(self, engine: Engine, declared: Mapping[str, dict[str, str]]) -> None:
        super().__init__(engine.dialect, None, {}, compiling=True)
        self.engine, self.last = engine, ""
        self.declared = declared  # the columns of some SELECTs, with DuckDB's types
        self.names = {name: name for name in PLAIN_TYPES}  # the engine's, for those types
        self.described: dict[str, dict[str, str]] = {}

    def describe(self, table: Relation, selected: str = "*") -> dict[str, str]:
        self.last = f"SELECT {selected} FROM {table.sql}"
        selects = (select for select in self.declared if selected == "*" and select in table.sql)
        declared = self.declared.get(next(selects, ""), {})
        if declared and self.names.keys() >= set(declared.values()):
            return {name: self.names[of] for name, of in declared.items()}
        if self.last not in self.described:
            self.described[self.last] = self.engine.describe(
                Relation(table.sql, "columns"), selected
            )
        found = self.described[self.last]
        self.names = dict(zip(declared.values(), found.values(), strict=False)) | self.names
        return found

    def fetch(self, sql: str) -> tuple[list[str], Rows]:
        self.last = sql
        return self.engine.fetch(sql)


class Trials:
    def __init__(self, session: Session) -> None:
        macros = session.macros
        self.selects = {name: table.select(macros) for name, table in INPUTS.items()}
        declared = {
            self.selects[name]: {
                macros.identifier(one)[1:-1]: of for one, of in table.types.items()
            }
            for name, table in INPUTS.items()
            if not table.computed
        }
        self.engine = Frugal(session.engine, declared)
        self.session = replace(session, engine=self.engine)

    def statement(self, case: Case) -> str:
        if not case.options:
            return case.statement({}, self.session.macros)
        sources = {
            option: {name: self.selects[name] for name in listed(case.options[option])}
            for option in case.options.keys() & {*ROLES, "logged"}
        }
        self.engine.sees_tables = case.sees_columns
        session = replace(self.session, sources=Opener(self.engine))
        columns = case.options.get("columns", {}) | case.columns_on.get(self.engine.dialect, {})
        settings = {**case.options, **sources, "columns": columns, "macros": MACROS}
        return case.statement(plan(case.select, settings, session).job, session.macros)

    def outcome(self, case: Case) -> Outcome:
        self.engine.last = ""
        try:
            columns, rows = self.engine.fetch(self.statement(case))
        except TimeLimitError:
            raise  # the user's limit, and no fault to report
        except (InputError, EngineError) as error:
            return Outcome(self.engine.last, [], str(error))
        names = [name.lower() for name in columns]
        return Outcome(self.engine.last, [dict(zip(names, row, strict=True)) for row in rows])
