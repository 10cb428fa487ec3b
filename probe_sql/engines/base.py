"""What every engine does for the runner."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from probe_sql.errors import InputError
from probe_sql.macros import macros_for
from probe_sql.tables import Table

Rows = list[tuple[Any, ...]]


class Engine(ABC):
    reads_files = False
    in_template = False

    def __init__(
        self, dialect: str, connection: Any, options: Mapping[str, Any], compiling: bool
    ) -> None:
        self.dialect = dialect
        self.given = connection
        self.macros = macros_for(dialect)
        self.compiling = compiling
        self.sees_tables = not compiling or connection is not None
        self.timeout: float | None = options.get("timeout")
        self.writes = bool(options.get("writes"))
        self.tables: dict[Any, tuple[Any, Table]] = {}  # those opened, with their sources
        self.copies: dict[Path, Path] = {}  # of pipes, which can be read only once
        self.copied_from: dict[Path, Path] = {}
        self.cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.cleanup.close()
        if isinstance(error, InputError):
            for copy, original in self.copied_from.items():
                error.args = (str(error).replace(str(copy), str(original)),)

    @cached_property
    def scratch(self) -> Path:
        """A private folder that goes when the job ends."""
        return Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="probe-sql-")))

    def expect_user_sql(self) -> None:  # noqa: B027 - most engines need no warning
        """The statement will hold joins that are not the macros' own."""

    def path_source(self, path: str) -> str:
        """What follows FROM for a path, on an engine that the runner's readers do not serve."""
        raise InputError(
            f"{path} is a file, and {self.dialect} reads only its own tables. "
            "Name a table, or use --dialect duckdb."
        )

    def register(self, frame: Any, option: str) -> str:
        """What follows FROM for a table that the caller holds in memory."""
        raise InputError(f"{option}: {self.dialect} cannot read a {type(frame).__name__}.")

    def change(self, statements: Sequence[str]) -> None:
        """Runs statements that write: all of them or none, where the engine has transactions."""
        for statement in statements:
            self.fetch(statement)

    def bytes_billed(self, sql: str) -> int:
        raise InputError("--dry-run is for BigQuery. `probe-sql compile` prints the SQL.")

    @abstractmethod
    def describe(self, table: Table, selected: str = "*") -> dict[str, str]:
        """The names and types of a SELECT's columns, without a scan."""

    @abstractmethod
    def fetch(self, sql: str) -> tuple[list[str], Rows]:
        """The column names and all rows of a SELECT."""
