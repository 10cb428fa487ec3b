"""What every engine does for the runner."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from probe_sql.macros import macros_for
from probe_sql.tables import Kind, Table

Rows = list[tuple[Any, ...]]


class Engine(ABC):
    dialect: str

    def __init__(self, options: Mapping[str, Any], compiling: bool) -> None:
        self.macros = macros_for(self.dialect)
        self.compiling = compiling
        self.sees_tables = not compiling or "connection" in options
        self.cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.cleanup.close()

    @cached_property
    def scratch(self) -> Path:
        """A private folder that goes when the job ends."""
        return Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="probe-sql-")))

    def expect_user_sql(self) -> None:  # noqa: B027 - most engines need no warning
        """The statement will hold joins that are not the macros' own."""

    @abstractmethod
    def describe(self, table: Table, selected: str = "*") -> dict[str, Kind]:
        """The names and kinds of a SELECT's columns, without a scan."""

    @abstractmethod
    def fetch(self, sql: str) -> tuple[list[str], Rows]:
        """The column names and all rows of a SELECT."""
