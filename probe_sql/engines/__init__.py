"""Where statements run."""

from collections.abc import Mapping
from typing import Any

from probe_sql.engines.base import Engine
from probe_sql.errors import InputError, suggestion

__all__ = ["DIALECTS", "Engine", "open_engine"]

DIALECTS = ("duckdb",)


def open_engine(options: Mapping[str, Any], compiling: bool = False) -> Engine:
    dialect = options.get("dialect", "duckdb")
    if dialect not in DIALECTS:
        raise InputError(f"Unknown dialect {dialect}. {suggestion(dialect, DIALECTS)}")
    from probe_sql.engines.duck import DuckDB

    return DuckDB(options, compiling)
