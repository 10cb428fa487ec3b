"""From what the user names (a file, a table, a SELECT) to a table."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from probe_sql import files, frames
from probe_sql.engines import Engine
from probe_sql.errors import InputError, shortened
from probe_sql.options import listed
from probe_sql.tables import Table

NAMED = re.compile(r"([^=/\\\s()'\"]+(?: [\w.-]+)*)=(.+)", re.DOTALL)
QUERY = re.compile(
    r"(?:\s|\(|--[^\n]*\n|/\*(?:(?!\*/).)*\*/)*(select|with|from)[\s(*]", re.I | re.S
)
NAME_PART = r'(?:[^\W\d][\w$]*(?:-\w+)*|"(?:[^"]|"")+"|`[^`\\]+`)'
TABLE_NAME = re.compile(rf"{NAME_PART}(?:\.{NAME_PART}){{0,3}}")


def named_sources(given: Any) -> list[tuple[str | None, Any]]:
    """Each of an option's sources, with the name that the user gave it."""
    if frames.is_nested(given):
        return [(None, given)]
    if isinstance(given, Mapping):
        return [(str(name), source) for name, source in given.items()]
    return [
        (named[1], named[2])
        if isinstance(source, str)
        and not QUERY.match(source)
        and not files.find(source)
        and (named := NAMED.fullmatch(source))
        else (None, source)
        for source in listed(given)
    ]


def open_table(source: Any, reading: files.Reading, where: str | None, engine: Engine) -> Table:
    if not isinstance(source, str | os.PathLike):
        return frames.open_frame(source, reading, engine)
    text = os.fspath(source)
    is_query = isinstance(source, str) and QUERY.match(text) and not files.looks_like_path(text)
    if is_query:
        engine.expect_user_sql()
        label = f"the SELECT of --{reading.option}"
        table = Table(f"({text.strip().rstrip(';')}\n) AS source", "query", label, None)
    elif engine.reads_files and (paths := files.find(text)):
        return files.open_files(text, paths, reading, engine)
    elif isinstance(source, str) and TABLE_NAME.fullmatch(text) and not files.looks_like_path(text):
        table = Table(text, text, text, None)
    elif engine.reads_files:
        raise InputError(f"--{reading.option}: there is no file {shortened(text)}.")
    else:
        table = Table(engine.path_source(text), Path(text).name, text, None)
    table.where = where
    if not engine.sees_tables:
        return table
    try:
        return replace(table, columns=engine.describe(table))
    except InputError:
        # In a template, a source may be one of the analyst's own WITH steps.
        if engine.in_template:
            return table
        raise
