"""Where statements run."""

import importlib
import os
from collections.abc import Mapping
from typing import Any

from probe_sql.engines.base import Engine
from probe_sql.engines.leaks import has_login
from probe_sql.errors import InputError
from probe_sql.options.dialects import DIALECTS

__all__ = ["DIALECTS", "Engine", "open_engine"]


def open_engine(options: Mapping[str, Any], compiling: bool = False) -> Engine:
    connection = connection_in(options)
    is_open = connection is not None and not isinstance(connection, str)
    implied = dialect_of(connection)
    dialect = options.get("dialect") or implied or "duckdb"
    if is_open and not implied and "dialect" not in options:
        raise InputError(f"Say which dialect a {type(connection).__name__} speaks, with dialect=.")
    if not is_open and implied not in (None, dialect):
        if "connection" in options:
            raise InputError(f"--connection is for {implied}, but --dialect is {dialect}.")
        connection = None

    # An open connection brings its own driver: psycopg may well be talking to Redshift.
    driver = implied if is_open else dialect
    module, name = (DIALECTS[driver].engine if driver else "warehouse.Warehouse").split(".")
    engine: type[Engine] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    return engine(dialect, connection, options, compiling)


def connection_in(options: Mapping[str, Any]) -> Any:
    connection = options.get("connection", os.environ.get("PROBE_SQL_CONNECTION") or None)
    return os.fspath(connection) if isinstance(connection, os.PathLike) else connection


def dialect_of(connection: Any) -> str | None:
    if not isinstance(connection, str):
        package = type(connection).__module__.partition(".")[0]
        return next(
            (name for name, entry in DIALECTS.items() if package in entry.packages.split()), None
        )
    if "://" not in connection:
        # A driver would quote it, or a piece of it. libpq's `password=a:b@c` is no URL.
        if has_login(connection) and "=" not in connection.partition(":")[0]:
            raise InputError("The connection's URL lacks its scheme, such as postgresql://.")
        return None
    scheme = connection.partition("://")[0].partition("+")[0].lower()
    for name, entry in DIALECTS.items():
        if scheme in entry.schemes.split():
            return name
    raise InputError(f"--connection: the URL starts with none of {', '.join(DIALECTS)}.")
