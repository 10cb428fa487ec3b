"""Installs the native SQL functions."""

from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.sources import TABLE_NAME

MARK = "probe-sql:"


def install_functions(schema: str | None, engine: Engine) -> str:
    if schema and not TABLE_NAME.fullmatch(schema):
        raise InputError(f"--schema: {schema} is not the name of a schema.")
    functions = engine.macros.native_functions(schema)
    statements = [function["create"] for function in functions.values()]
    if not engine.compiling:
        for name, function in functions.items():
            if not all(MARK in text for text in definitions(function["existing"], engine)):
                raise InputError(
                    f"A function {name} is already there, and is not probe-sql's. "
                    "Nothing was installed. Choose another --schema."
                )
        engine.change(statements)
    return "\n\n".join(f"{statement};" for statement in statements)


def definitions(query: str, engine: Engine) -> list[str]:
    """One text for each function that the query finds."""
    if not query.startswith("DESCRIBE"):
        return [str(row) for row in engine.fetch(query)[1]]
    try:
        return [str(engine.fetch(query)[1])]
    except InputError as error:
        if "UNRESOLVED_ROUTINE" not in str(error):
            raise
        return []
