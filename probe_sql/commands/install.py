"""Installs the native SQL functions."""

from probe_sql.compiler.session import Session, open_session
from probe_sql.errors import InputError
from probe_sql.options.settings import Settings, setting
from probe_sql.sources.opening import TABLE_NAME

MARK = "probe-sql:"


def install(settings: Settings) -> str:
    with open_session(
        {**settings, "writes": True}, compiling=setting(settings, "dry_run")
    ) as session:
        return install_functions(settings.get("schema"), session)


def install_functions(schema: str | None, session: Session) -> str:
    if schema and not TABLE_NAME.fullmatch(schema):
        raise InputError(f"--schema: {schema} is not the name of a schema.")
    functions = session.macros.native_functions(schema)
    statements = [function["create"] for function in functions.values()]
    if not session.engine.compiling:
        for name, function in functions.items():
            if not all(MARK in text for text in definitions(function["existing"], session)):
                raise InputError(
                    f"A function {name} is already there, and is not probe-sql's. "
                    "Nothing was installed. Choose another --schema."
                )
        session.engine.change(statements)
    return "\n\n".join(f"{statement};" for statement in statements)


def definitions(query: str, session: Session) -> list[str]:
    """One text for each function that the query finds."""
    if not query.startswith("DESCRIBE"):
        return [str(row) for row in session.engine.fetch(query)[1]]
    try:
        return [str(session.engine.fetch(query)[1])]
    except InputError as error:
        if "UNRESOLVED_ROUTINE" not in str(error):
            raise
        return []
