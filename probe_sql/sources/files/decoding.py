"""Makes a text file one that DuckDB reads: UTF-8, with one kind of line end, plain or gzip."""

import codecs
import io
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.sources.files.compression import duckdb_can_unpack, start_of, unpacked
from probe_sql.sources.files.paths import spellings
from probe_sql.sources.files.reading import Reading


def readable(path: Path, file: Path, reading: Reading, engine: Engine) -> Path:
    """`file`, which holds what the user calls `path`, or else a copy of it."""
    if file in reading.copies.decoded:
        return file
    start = start_of(file, 1 << 20)
    # DuckDB refuses a file that two editors have given two kinds of line end.
    mend_line_ends = 0 < start.count(b"\r\n") < start.count(b"\n") and not engine.compiling
    try:
        # DuckDB's own `encoding` lacks code pages and UTF-32, and misreads big-endian UTF-16.
        encoding = named_encoding(path, reading.encodings) or json.detect_encoding(start)
        if encoding.startswith("utf-8") and duckdb_can_unpack(file) and not mend_line_ends:
            return file
        copy = reading.copies.place_for(path)
        with unpacked(file) as stream, copy.open("w", encoding="utf-8") as text:
            shutil.copyfileobj(io.TextIOWrapper(stream, encoding), text)
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: {error}. Name its encoding with --encoding.") from error
    return copy


def named_encoding(path: Path, encodings: Sequence[str]) -> str | None:
    """Each of `encodings` is `FILE=NAME`, or a name alone for all files."""
    by_file = {file: name for file, _, name in (text.rpartition("=") for text in encodings)}
    name = next(filter(None, map(by_file.get, [*spellings(path), ""])), None)
    return codecs.lookup(name).name if name else None
