"""Write sql/macros/engine/spellings.sql: each DuckDB spelling, transpiled for every engine.

dbt cannot call sqlglot, so the transpiling is done here, once, and the macros look it up.
"""

import json
import re
from pathlib import Path

import sqlglot

TARGET = Path(__file__).parents[1] / "sql/macros/engine/spellings.sql"
DIALECTS = "duckdb snowflake bigquery databricks spark postgres redshift trino clickhouse".split()

DUCKDB = {
    "text": "CAST({0} AS VARCHAR)",
    "double": "CAST({0} AS DOUBLE)",
    "bigint": "CAST({0} AS BIGINT)",
    "try_double": "TRY_CAST({0} AS DOUBLE)",
    "infinity": "CAST('Infinity' AS DOUBLE)",
    "ln": "LN({0})",
    "bit_and": "({0} & {1})",
    "shift_left": "({0} << {1})",
    "shift_right": "({0} >> {1})",
    "bit_or_all": "BIT_OR({0})",
    "quoted": '"{0}"',
}

# What sqlglot gets wrong or has no notion of. "*" stands for every engine not named.
CORRECTIONS: dict[str, dict[str, object]] = {
    # Compensated, so that the last digit hardly depends on how threads share the rows.
    "sum": {"*": "SUM({0})", "duckdb": "FSUM({0})"},
    "byte_order": {"*": "{0}", "postgres": '{0} COLLATE "C"'},
    "inlined": {"*": "AS", "duckdb postgres": "AS NOT MATERIALIZED"},
    "has_values": {"*": True, "bigquery redshift clickhouse": False},
    "text_escapes": {
        "*": [["\\", "\\\\"], ["'", "\\'"], ["\n", "\\n"], ["\r", "\\r"]],
        "duckdb postgres trino": [["'", "''"]],
    },
    "name_escapes": {"*": [['"', '""']]},
}


def transpiled(spelling: str, dialect: str) -> str:
    sql = sqlglot.transpile(spelling.format("arg0", "arg1"), read="duckdb", write=dialect)[0]
    return re.sub(r"arg(\d)", r"{\1}", sql)


def table() -> dict[str, dict[str, object]]:
    rows: dict[str, dict[str, object]] = {
        name: {dialect: transpiled(spelling, dialect) for dialect in DIALECTS[1:]}
        | {"duckdb": spelling}
        for name, spelling in DUCKDB.items()
    }
    for name, corrections in CORRECTIONS.items():
        row = rows.setdefault(name, {})
        for dialects, spelling in corrections.items():
            row |= dict.fromkeys(DIALECTS if dialects == "*" else dialects.split(), spelling)
    return rows


def macro() -> str:
    lines = ["{# Written by scripts/spellings.py: edit that, and run it. #}"]
    lines.append("{% macro spellings() %}{{ return({")
    for name, row in table().items():
        lines.append(f'  "{name}": {{')
        lines += [
            f'    "{dialect}": {json.dumps(row[dialect])},'
            for dialect in DIALECTS
            if dialect == "duckdb" or row[dialect] != row["duckdb"]
        ]
        lines.append("  },")
    return "\n".join([*lines, "}) }}{% endmacro %}", ""])


if __name__ == "__main__":
    TARGET.write_text(macro())
