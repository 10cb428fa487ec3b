"""Text and names in DuckDB's SQL, without the time that importing sqlglot takes."""


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
