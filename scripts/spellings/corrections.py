"""Spellings that sqlglot gets wrong or has no notion of. "*" stands for every engine not named."""

BACKSLASHED = [["\\", "\\\\"], ["'", "\\'"], ["\n", "\\n"], ["\r", "\\r"]]

CORRECTIONS: dict[str, dict[str, object]] = {
    # Compensated, so that the last digit hardly depends on how threads share the rows.
    "sum": {"*": "SUM({0})", "duckdb": "FSUM({0})"},
    "byte_order": {
        "*": "{0}",
        "duckdb postgres": '{0} COLLATE "C"',
        "spark databricks": "{0} COLLATE UTF8_BINARY",
    },
    # Where a float prints as 7.0, and an id of unknown type must be asked whether it is one.
    "is_float": {
        "*": "",
        "duckdb spark databricks trino": "LOWER(TYPEOF({0})) IN ('double', 'float', 'real')",
        "snowflake": "TYPEOF(TO_VARIANT({0})) = 'DOUBLE'",
    },
    # Snowflake's text for a float has 10 digits. This is the whole of one whose type is unknown,
    "float_value": {"*": "", "snowflake": "CAST(TO_VARIANT({0}) AS DOUBLE)"},
    # and this is a text that no other float has.
    "float_text": {
        "*": "",
        "snowflake": "CASE WHEN TRY_TO_DOUBLE(CAST({0} AS VARCHAR)) = {0} "
        "THEN CAST({0} AS VARCHAR) ELSE TO_VARCHAR({0}, 'TME') END",
    },
    # Redshift's has 15 digits, or 6 for a REAL, and it cannot be asked for a type.
    "casts_what_reads_as_number": {"*": False, "redshift": True},
    # On Redshift a bare literal makes a column of no type, which a later step cannot use.
    "typed_text": {"*": "{0}", "redshift": "CAST({0} AS VARCHAR(MAX))"},
    "inlined": {"*": "AS", "duckdb postgres": "AS NOT MATERIALIZED"},
    "try_double": {
        "snowflake": "TRY_TO_DOUBLE({0})",
        "clickhouse": "toFloat64OrNull({0})",
        "postgres redshift": "CAST(CASE WHEN LOWER({0}) ~ '^ *[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)"
        "(e[-+]?[0-9]+)?|inf|infinity) *$' THEN {0} END AS DOUBLE PRECISION)",
    },
    # Trino would cast 41.0 to "4.1E1".
    "readable": {"*": "", "trino": "CASE WHEN {0} IS NOT NULL THEN FORMAT('%s', {0}) END"},
    "infinity": {"snowflake": "CAST('inf' AS DOUBLE)"},
    # ClickHouse's natural logarithm is an approximation, good to nine digits.
    "ln": {
        "clickhouse": "(log2({0}) * 0.6931471805599453)",
        "redshift": "LN(CAST({0} AS DOUBLE PRECISION))",  # that of a decimal runs only on the leader node
    },
    # These have LOG(2, x) only for decimals.
    "log2": {"postgres redshift": "(LN(CAST({0} AS DOUBLE PRECISION)) / 0.6931471805599453)"},
    # Positions set one bit each in blocks of 64. Where bits cannot be counted, blocks are of 32,
    # and a position repeats exactly when the bits' sum is not their OR.
    "position_block": {
        "snowflake": "BITSHIFTRIGHT({0}, 5)",
        "redshift": "({0} >> 5)",
        "clickhouse": "bitShiftRight({0}, 6)",
    },
    "positions_in_block": {
        "duckdb": "BIT_COUNT(BIT_OR(CAST(1 AS UBIGINT) << CAST({0} & 63 AS UBIGINT)))",
        "postgres": "BIT_COUNT(CAST(BIT_OR("
        "CAST(1 AS BIGINT) << CAST({0} & 63 AS INTEGER)) AS BIT(64)))",
        "trino": "BIT_COUNT(BITWISE_OR_AGG("
        "BITWISE_LEFT_SHIFT(CAST(1 AS BIGINT), CAST(BITWISE_AND({0}, 63) AS INTEGER))), 64)",
        "clickhouse": "bitCount(groupBitOr(bitShiftLeft(toUInt64(1), bitAnd({0}, 63))))",
        "snowflake redshift": "COUNT(DISTINCT {0})",
    },
    # Empty where it is enough to compare the rows with `positions_in_block`.
    "repeats_position": {
        "*": "",
        "snowflake": "SUM(BITSHIFTLEFT(CAST(1 AS BIGINT), (BITAND({0}, 31)))) "
        "<> BITOR_AGG(BITSHIFTLEFT(CAST(1 AS BIGINT), (BITAND({0}, 31))))",
        "redshift": "SUM(CAST(1 AS BIGINT) << CAST({0} & 31 AS INTEGER)) "
        "<> BIT_OR(CAST(1 AS BIGINT) << CAST({0} & 31 AS INTEGER))",
    },
    # ClickHouse fills the misses of an outer join with 0 unless the column is nullable.
    "nullable": {"*": "{0}", "clickhouse": "toNullable({0})"},
    # On PostgreSQL a plain cast follows the session's DateStyle.
    "iso_text": {"*": "", "postgres": "BTRIM(CAST(TO_JSON({0}) AS TEXT), '\"')"},
    # How far back a window's frame may reach, short of all the way.
    "longest_frame": {"*": 0, "snowflake": 1000},
    "most_columns": {"*": 0, "postgres redshift": 1600},
    # Spark gives up hashing, and sorts the whole log, for a MIN of text.
    "sorts_for_text_min": {"*": False, "spark databricks": True},
    "reuses_only_equal_plans": {"*": False, "spark databricks": True},
    "small_side": {"*": "", "spark databricks": "/*+ BROADCAST({0}) */ "},
    # On ClickHouse a later step hides a table of its name from an earlier one.
    "steps_hide_tables": {"*": False, "clickhouse": True},
    # On ClickHouse a column's new name hides the table's own column from the rest of the SELECT.
    # The other two also let a SELECT use its own names, and cannot be tested here.
    "aliases_hide_columns": {"*": False, "clickhouse snowflake redshift": True},
    # On ClickHouse `t.x` is named so, and not `x`, if another table of the FROM has one.
    "qualifies_names": {"*": False, "clickhouse": True},
    # {0} is a message, and {1} the condition under which it stops the statement.
    "fail": {
        "duckdb": "error({0})",
        "bigquery": "ERROR({0})",
        "spark databricks": "raise_error({0})",
        "trino": "fail({0})",
        "clickhouse": "throwIf({1}, {0})",
        # These have no such function, but do quote a text that is no number.
        "postgres redshift snowflake": "CAST({0} || CASE WHEN {1} THEN '' END AS DOUBLE PRECISION)",
    },
    # Of the distance at which a hierarchy is searched for cycles. Each doubles the work where a
    # step is computed again wherever it is named.
    "doublings": {"*": 1, "duckdb postgres": 7},
    "deviation": {"*": "STDDEV_SAMP({0})", "clickhouse": "stddevSampStable({0})"},
    "table_settings": {
        "*": "",
        "clickhouse": " ENGINE = MergeTree ORDER BY tuple()",
        "spark": " USING parquet",
    },
    "deletes": {"*": True, "spark trino clickhouse": False},
    # Only DuckDB keeps the rows in the order of their file.
    "row_number": {"*": "ROW_NUMBER() OVER (ORDER BY {0})", "duckdb": "ROW_NUMBER() OVER ()"},
    # DuckDB is quicker to pass over a NULL this way.
    "rare_min": {"*": "MIN({0})", "duckdb": "MIN({0}) FILTER ({0} IS NOT NULL)"},
    "md5": {"trino": "LOWER(TO_HEX(MD5(TO_UTF8({0}))))"},
    "rows": {"*": "values", "bigquery": "structs", "clickhouse": "function", "redshift": "union"},
    "case_of_names": {"*": "kept", "snowflake": "upper", "postgres redshift": "lower"},
    "text_escapes": {
        "*": BACKSLASHED,
        "duckdb postgres trino": [["'", "''"]],
        "redshift": [["\\", "\\\\"], ["'", "''"]],
        # Spark would replace ${env:HOME} even inside a literal.
        "spark databricks": [*BACKSLASHED, ["${", "$' '{"]],
    },
    "name_escapes": {
        "*": [['"', '""']],
        "clickhouse": [["\\", "\\\\"], ['"', '""']],
        "bigquery": [["\\", "\\\\"], ["`", "\\`"], ["\n", "\\n"]],
        "spark databricks": [["`", "``"]],
    },
}
