"""From what the user names (a file, a table, a SELECT) to a table."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from probe_sql.engines import Engine
from probe_sql.engines.leaks import has_login, is_url, without_keys
from probe_sql.errors import InputError, shortened
from probe_sql.options.kinds import listed
from probe_sql.options.settings import Settings, setting
from probe_sql.sources import files, frames, roles
from probe_sql.sources.files.copies import Copies
from probe_sql.sources.tables import Table

NAMED = re.compile(r"([^=/\\\s()'\"]+(?: [\w.-]+)*)=(.+)", re.DOTALL)
QUERY = re.compile(
    r"(?:\s|\(|--[^\n]*\n|/\*(?:(?!\*/).)*\*/)*(select|with|from)[\s(*]", re.I | re.S
)
NAME_PART = r'(?:[^\W\d][\w$]*(?:-\w+)*|"(?:[^"]|"")+"|`[^`\\]+`)'
TABLE_NAME = re.compile(rf"{NAME_PART}(?:\.{NAME_PART}){{0,3}}")
SENT = "relevance", "items", "popularity", "propensities"  # to a warehouse, from files and frames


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
        and not is_pasted_login(source)
        and (named := NAMED.fullmatch(source))
        else (None, source)
        for source in listed(given)
    ]


def is_pasted_login(text: str) -> bool:
    """A password may hold `=`, and so pass for NAME=SOURCE."""
    named = NAMED.fullmatch(text)
    return has_login(text) and not (named and (files.find(named[2]) or is_file_url(named[2])))


def is_file_url(text: str) -> bool:
    """And not a warehouse's, which belongs in --connection."""
    return is_url(text) and (
        text.lower().startswith(("http", "s3", "gs", "gcs")) or not has_login(text)
    )


def as_meant(text: str) -> str:
    """A URL without the spaces or quotes that it was pasted with, and with its scheme in lower case."""
    scheme, between, rest = text.strip().strip("\"'").partition("://")
    return scheme.lower() + between + rest if is_url(scheme + between + rest) else text


class Opener:
    """Opens each source once: a report plans many jobs on one, and a stream has only one start."""

    def __init__(self, engine: Engine, output: str | Path | None = None) -> None:
        self.engine = engine
        self.output = output
        self.copies = Copies(engine)
        self.opened: dict[tuple[str, str | int], tuple[Any, Table]] = {}
        self.streams: dict[int, Any] = {}
        self.urls: dict[str, list[str]] = {}  # by label
        self.in_template = False  # there, a source may be one of the analyst's own WITH steps

    @cached_property
    def local_engine(self) -> Engine:
        """It reads the files and frames that are sent to a warehouse."""
        from probe_sql.engines.duck import DuckDB

        return self.engine.cleanup.enter_context(DuckDB("duckdb", None, {}, compiling=False))

    def is_local(self, source: Any) -> bool:
        """Whether DuckDB reads it. A warehouse's table has nothing to do with a file of its name."""
        is_sql = isinstance(source, str) and not files.looks_like_path(source)
        is_sql = is_sql and bool(QUERY.match(source) or TABLE_NAME.fullmatch(source))
        if self.engine.reads_files or is_sql:
            return self.engine.reads_files
        is_path = isinstance(source, str | os.PathLike)
        return not self.engine.takes(source) or (is_path and files.is_no_parquet(os.fspath(source)))

    def open(
        self, option: str, source: Any, mapping: Mapping[str, list[str]], settings: Settings
    ) -> Table:
        source = as_meant(source) if isinstance(source, str) else source
        where = settings.get("where") if option in roles.RUN_SOURCES else None
        key = option, str(source) if isinstance(source, str | Path) else id(source)
        if key not in self.opened:
            rows = self.whole(source)
            reading = files.Reading(
                option,
                mapping,
                self.copies,
                listed(settings.get("encoding")),
                settings.get("decimal"),
                settings.get("date_order"),
                setting(settings, "checks"),
                settings.get("fields", {}),
            )
            # The source is kept too, so that no other object can take its id.
            is_sent = not self.engine.reads_files and self.is_local(source)
            table = (
                self.sent(rows, reading)
                if is_sent
                else self.table_of(rows, reading, where, self.engine)
            )
            self.opened[key] = source, table
            frames.check_paired(table for _, table in self.opened.values())
        table = self.opened[key][1]
        return replace(table, where=where, notes=list(table.notes))

    def whole(self, source: Any) -> Any:
        """A stream of Arrow's can be read only once, and may be the source of several options."""
        if hasattr(source, "read_all") and id(source) not in self.streams:
            self.streams[id(source)] = source.read_all()
        return self.streams.get(id(source), source)

    def label_of(self, url: str) -> str:
        """Two URLs may differ only in what is not shown."""
        label = without_keys(url)
        alike = self.urls.setdefault(label, [])
        alike += [url] * (url not in alike)
        return f"{label} ({alike.index(url) + 1})" if alike.index(url) else label

    def sent(self, source: Any, reading: files.Reading) -> Table:
        is_path = isinstance(source, str | os.PathLike)
        if reading.option not in SENT and not (is_path and has_login(os.fspath(source))):
            what = (
                f"{shortened(self.label_of(os.fspath(source)))} is a file"
                if is_path
                else f"this is a {type(source).__name__}"
            )
            raise InputError(
                f"--{reading.option}: {what}, and {self.engine.dialect} can be sent one only as "
                "--relevance, --items, --popularity or --propensities. Name a table, or use --dialect duckdb."
            )
        self.copies.engine = self.local_engine
        table = self.table_of(source, reading, None, self.local_engine)
        return replace(table, local_sql=table.sql)

    def table_of(
        self, source: Any, reading: files.Reading, where: str | None, engine: Engine
    ) -> Table:
        if not isinstance(source, str | os.PathLike):
            return frames.open_frame(source, reading, engine)
        text = os.fspath(source)
        if engine.reads_files and is_file_url(text):
            from probe_sql.sources.remote import open_url

            return open_url(text, self.label_of(text), reading, engine)
        if has_login(text) and not files.find(text):
            raise InputError(
                f"--{reading.option} names no file, and looks like a URL with a password. "
                f"Give the URL with --connection, and a table's name with --{reading.option}."
            )
        if self.output and self.in_template and engine.reads_files:
            from probe_sql.sources.overwriting import check_source

            check_source(Path(self.output), text, "the SQL file")
        may_be_sql = isinstance(source, str) and not files.looks_like_path(text)
        if may_be_sql and QUERY.match(text):
            engine.expect_user_sql()
            label = f"the SELECT of --{reading.option}"
            table = Table(f"({text.strip().rstrip(';')}\n) AS source", label, "query")
        elif engine.reads_files and (paths := files.find(text)):
            return files.open_files(text, paths, reading, engine)
        elif may_be_sql and TABLE_NAME.fullmatch(text):
            table = Table(text, text, text)
        elif engine.reads_files:
            raise InputError(f"--{reading.option}: there is no file {shortened(text)}.")
        else:
            table = Table(engine.path_source(text), text, Path(text).name)
        table.where = where
        try:
            table.columns = engine.describe(table) if engine.sees_tables else None
        except InputError as error:
            if reading.option in SENT and table.sql == text and files.find(text):
                error.args = (f"{error}\nFor the local file or folder, write ./{text}",)
            if not self.in_template:
                raise
        return table
