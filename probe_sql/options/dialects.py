"""The engines that --dialect can name."""

from typing import NamedTuple


class Dialect(NamedTuple):
    engine: str  # its module and class in probe_sql.engines
    schemes: str  # of the URLs that imply it
    packages: str  # of the open connections that imply it


DIALECTS = {
    "duckdb": Dialect("duck.DuckDB", "duckdb", "duckdb _duckdb"),
    "snowflake": Dialect("snowflake.Snowflake", "snowflake", "snowflake"),
    "bigquery": Dialect("bigquery.BigQuery", "bigquery", "google"),
    "databricks": Dialect("databricks.Databricks", "databricks", "databricks"),
    "spark": Dialect("spark.Spark", "spark sc k8s", "pyspark"),
    "postgres": Dialect("postgres.Postgres", "postgres postgresql", "psycopg psycopg2"),
    "redshift": Dialect("redshift.Redshift", "redshift", "redshift_connector"),
    "trino": Dialect("trino.Trino", "trino", "trino"),
    "clickhouse": Dialect(
        "clickhouse.ClickHouse", "clickhouse clickhouses chdb", "clickhouse_connect"
    ),
}
