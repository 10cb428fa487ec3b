"""The table of spellings: each DuckDB spelling, transpiled for every engine.

dbt cannot call sqlglot, so the transpiling is done here, once, and the macros look it up.
"""

import json
import re

import sqlglot

from probe_sql.engines import DIALECTS
from scripts.spellings.arrays import ARRAYS
from scripts.spellings.corrections import CORRECTIONS
from scripts.spellings.estimates import ESTIMATES
from scripts.spellings.literals import LITERALS
from scripts.spellings.reads import READS
from scripts.spellings.times import TIMES

DUCKDB = {
    "text": "CAST({0} AS VARCHAR)",
    "double": "CAST({0} AS DOUBLE)",
    "bigint": "CAST({0} AS BIGINT)",
    "boolean": "CAST({0} AS BOOLEAN)",
    "try_double": "TRY_CAST({0} AS DOUBLE)",
    "infinity": "CAST('Infinity' AS DOUBLE)",
    "ln": "LN({0})",
    "log2": "LOG2({0})",
    "position_block": "({0} >> 6)",
    "positions_in_block": "BIT_COUNT(BIT_OR(CAST(1 AS BIGINT) << ({0} & 63)))",
    "md5": "MD5({0})",
    "quoted": '"{0}"',
}


def transpiled(spelling: str, dialect: str) -> str:
    quiet = sqlglot.ErrorLevel.IGNORE  # what it does not support has a correction
    duckdb = spelling.format("arg0", "arg1")
    (sql,) = sqlglot.transpile(duckdb, read="duckdb", write=dialect, unsupported_level=quiet)
    return re.sub(r"arg(\d)", r"{\1}", sql)


def table() -> dict[str, dict[str, object]]:
    rows: dict[str, dict[str, object]] = {
        name: {
            dialect: transpiled(spelling, dialect) for dialect in DIALECTS if dialect != "duckdb"
        }
        | {"duckdb": spelling}
        for name, spelling in DUCKDB.items()
    }
    for name, corrections in (CORRECTIONS | ARRAYS | LITERALS | ESTIMATES | READS | TIMES).items():
        row = rows.setdefault(name, {})
        for dialects, spelling in corrections.items():
            row |= dict.fromkeys(DIALECTS if dialects == "*" else dialects.split(), spelling)
    return rows | {"name": {dialect: dialect for dialect in DIALECTS}}


def macro() -> str:
    lines = ["{# Written by `python -m scripts.generate`, from scripts/spellings. #}"]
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
