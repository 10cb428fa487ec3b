"""Goes through all that a command reads, so that its output replaces none of it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from probe_sql.engines import connection_in, dialect_of
from probe_sql.errors import InputError
from probe_sql.options.config_file import HISTORY_FILES, read_text
from probe_sql.options.kinds import SOURCE
from probe_sql.options.settings import Settings, setting
from probe_sql.options.table import OPTIONS
from probe_sql.sources import files
from probe_sql.sources.opening import TABLE_NAME, named_sources
from probe_sql.sources.overwriting import check_file, check_source, check_sql, is_same

DICTIONARIES = "entities.dict", "relations.dict"
GRAPH_FILES = "train.txt", "valid.txt", "test.txt", *DICTIONARIES


def check_not_an_input(path: Any, settings: Settings, template: Any = None) -> None:
    output = Path(path)
    if os.path.exists(output) and not output.is_file():  # noqa: PTH110 - Path's may raise
        return  # a device or a pipe, which holds nothing to lose
    for file, what in single_files(output, settings, template):
        check_file(output, file, what)
    for name, value in settings.items():
        if OPTIONS[name].kind is SOURCE:
            for text in paths_among(value, settings):
                check_source(output, text, OPTIONS[name].flag)
        elif OPTIONS[name].in_macros:  # an expression may hold a SELECT
            check_sql(output, value, OPTIONS[name].flag)
    if template is not None:
        # What its macros read is checked as they open it.
        sql = read_text(Path(template))
        for name, value in settings.get("vars", {}).items():
            variable = rf"\{{\{{\s*(?:{re.escape(name)}|var\(.{re.escape(name)}\b.*?)\s*\}}\}}"
            sql = str(value).join(re.split(variable, sql))
        check_sql(output, sql, str(template))


def paths_among(given: Any, settings: Settings) -> Iterator[str]:
    dialect = settings.get("dialect") or dialect_of(connection_in(settings)) or "duckdb"
    for _, source in named_sources(given):
        if isinstance(source, str | os.PathLike):
            text = os.fspath(source)
            # A warehouse's table has nothing to do with a folder of the same name.
            if dialect == "duckdb" or files.looks_like_path(text) or not TABLE_NAME.fullmatch(text):
                yield text


def single_files(output: Path, settings: Settings, template: Any) -> Iterator[tuple[Any, str]]:
    if template is not None:
        yield template, f"the SQL file {template}"
    if "config" in settings:
        yield settings["config"], f"the options in {settings['config']}"
    if str(settings.get("into")).endswith(HISTORY_FILES):
        yield settings["into"], "the history of --into"
    for database in databases(connection_in(settings), output):
        yield database, "the database of --connection"
        yield f"{database}.wal", "the log of the database of --connection"
    for name in GRAPH_FILES if "graph" in settings else ():
        yield Path(str(settings["graph"]), name), f"the {name} of --graph"
    for train in paths_among(settings.get("train"), settings):
        for name in DICTIONARIES:
            yield Path(train).parent / name, f"the {name} of --train"
    for file in Path(setting(settings, "macros")).rglob("*.sql") if output.exists() else ():
        # `compile` may write among the macros, and again.
        with suppress(InputError):
            if is_same(output, file) and re.search(r"\{%[-+\s]*macro\b", read_text(file)):
                yield file, f"the macros in {file}"


def databases(connection: Any, output: Path) -> list[str]:
    if isinstance(connection, str):
        return [connection.removeprefix("duckdb:///")]
    if dialect_of(connection) != "duckdb" or not output.exists():
        return []
    attached = connection.sql("SELECT path FROM duckdb_databases() WHERE path IS NOT NULL")
    return [path for (path,) in attached.fetchall()]
