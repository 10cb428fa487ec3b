"""DuckDB, in this process."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from probe_sql.engines.base import Engine, Rows, kind_of
from probe_sql.engines.waiting import wait_for
from probe_sql.errors import EngineError, InputError, shortened
from probe_sql.tables import Kind, Table

ENGINE_FAULTS = duckdb.OutOfMemoryException, duckdb.InternalException, duckdb.FatalException


class DuckDB(Engine):
    reads_files = True

    def __init__(
        self, dialect: str, given: Any, options: Mapping[str, Any], compiling: bool
    ) -> None:
        super().__init__(dialect, given, options, compiling)
        self.has_tables = given is not None
        if isinstance(given, duckdb.DuckDBPyConnection):
            self.connection = given
            return
        given = given and given.removeprefix("duckdb:///")
        if given is not None and not Path(given).is_file():
            from probe_sql.engines.address import redacted

            raise EngineError(
                redacted(f"--connection: there is no DuckDB file {given}", given)
                + " (for another engine, add --dialect)."
            )
        try:
            # A database of our own, so that its settings are too, whoever else has the file open.
            config: dict[str, Any] = {"temp_directory": str(self.scratch / "spill")}
            self.connection = self.cleanup.enter_context(duckdb.connect(config=config))
            self.connection.execute("SET enable_progress_bar = false")
            if given is None:
                # The macros put the small side of each join on the right. DuckDB's estimates
                # for files are rough, and its own order takes up to twice the memory.
                self.connection.execute(
                    "SET disabled_optimizers = 'join_order,build_side_probe_side'"
                )
            else:
                name = self.macros.quoted(Path(given).stem)
                path = self.macros.literal(given)
                self.connection.execute(f"ATTACH {path} AS {name} (READ_ONLY); USE {name}")
        except duckdb.Error as error:
            self.cleanup.close()
            raise EngineError(f"Could not open {given}: {error}") from error

    def expect_user_sql(self) -> None:
        if not self.has_tables:
            self.connection.execute("RESET disabled_optimizers")

    def describe(self, table: Table, selected: str = "*") -> dict[str, Kind]:
        try:
            with translated_errors(table.label):
                found = self.connection.sql(f"SELECT {selected} FROM {table.sql}")
        except InputError as error:
            if isinstance(error.__cause__, duckdb.CatalogException) and table.sql == table.label:
                advice = "" if self.has_tables else " For a table, give its file with --connection."
                raise InputError(f"There is no file or table {table.label}.{advice}") from error
            raise
        return {name: kind_of(str(of)) for name, of in zip(found.columns, found.types, strict=True)}

    def fetch(self, sql: str) -> tuple[list[str], Rows]:
        def work() -> tuple[list[str], Rows]:
            cursor = self.connection.execute(sql)
            return [column[0] for column in cursor.description], cursor.fetchall()

        with translated_errors():
            return wait_for(work, self.connection.interrupt, self.timeout)


@contextmanager
def translated_errors(label: str = "") -> Iterator[None]:
    try:
        yield
    except ENGINE_FAULTS as error:
        raise EngineError(f"DuckDB failed: {gist(error)}") from error
    except duckdb.Error as error:
        raise InputError(f"{label}: {gist(error)}" if label else gist(error)) from error


def gist(error: Exception) -> str:
    """DuckDB's message, without the statement and the advice about its own options."""
    text = re.sub(r"^[\w ]+ Error: ", "", str(error))
    file = re.search(r"^\s*file = (.*)$", text, re.MULTILINE)
    text = re.split(r"\n\s*(?:LINE \d+:|Possible (?:fixes|Solution)|file = )", text)[0]
    lines = [shortened(line.strip(), 400) for line in text.splitlines() if line.strip()][:4]
    if "unicode" in text.lower():
        lines = ["it is not UTF-8 text. Name its encoding, as in --encoding cp1252."]
    return (f"{file[1]}: " if file else "") + "\n".join(lines)
