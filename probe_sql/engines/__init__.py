"""Where statements run."""

import importlib
import os
from collections.abc import Mapping
from typing import Any

from probe_sql.engines.base import Engine
from probe_sql.errors import InputError, suggestion

__all__ = ["DIALECTS", "Engine", "open_engine"]

# Each dialect's class, the URL schemes that imply it, and the modules of its connections.
DIALECTS = {
    "duckdb": ("duck.DuckDB", "duckdb", "duckdb _duckdb"),
    "snowflake": ("snowflake.Snowflake", "snowflake", "snowflake"),
    "bigquery": ("bigquery.BigQuery", "bigquery", "google"),
    "databricks": ("databricks.Databricks", "databricks", "databricks"),
    "spark": ("spark.Spark", "spark sc k8s", "pyspark"),
    "postgres": ("postgres.Postgres", "postgres postgresql", "psycopg psycopg2"),
    "redshift": ("redshift.Redshift", "redshift", "redshift_connector"),
    "trino": ("trino.Trino", "trino", "trino"),
    "clickhouse": ("clickhouse.ClickHouse", "clickhouse clickhouses chdb", "clickhouse_connect"),
}


def open_engine(options: Mapping[str, Any], compiling: bool = False) -> Engine:
    connection = options.get("connection", os.environ.get("PROBE_SQL_CONNECTION") or None)
    connection = os.fspath(connection) if isinstance(connection, os.PathLike) else connection
    is_open = connection is not None and not isinstance(connection, str)
    implied = dialect_of(connection)
    dialect = str(options.get("dialect") or implied or "duckdb").lower()
    if dialect not in DIALECTS:
        raise InputError(f"Unknown dialect {dialect}. {suggestion(dialect, DIALECTS)}")
    if is_open and not implied and "dialect" not in options:
        raise InputError(f"Say which dialect a {type(connection).__name__} speaks, with dialect=.")
    if not is_open and implied not in (None, dialect):
        if "connection" in options:
            raise InputError(f"--connection is for {implied}, but --dialect is {dialect}.")
        connection = None

    # An open connection brings its own driver: psycopg may well be talking to Redshift.
    driver = implied if is_open else dialect
    module, name = (DIALECTS[driver][0] if driver else "warehouse.Warehouse").split(".")
    engine: type[Engine] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    return engine(dialect, connection, options, compiling)


def dialect_of(connection: Any) -> str | None:
    if not isinstance(connection, str):
        package = type(connection).__module__.partition(".")[0]
        return next((name for name, entry in DIALECTS.items() if package in entry[2].split()), None)
    if "://" not in connection:
        return None
    scheme = connection.partition("://")[0].partition("+")[0].lower()
    for name, (_, schemes, _) in DIALECTS.items():
        if scheme in schemes.split():
            return name
    raise InputError(f"--connection: the URL starts with none of {', '.join(DIALECTS)}.")
