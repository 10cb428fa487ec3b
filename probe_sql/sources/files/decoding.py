"""Makes a file one that DuckDB reads, and can read twice: on disk, UTF-8, and plain or gzip."""

import codecs
import importlib
import io
import json
import lzma
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.sources.files.reading import Reading

GZIP = b"\x1f\x8b"


@contextmanager
def unpacked(file: Path) -> Iterator[Any]:
    """The file's bytes, decompressed. All of these libraries notice when it was cut short."""
    try:
        with file.open("rb") as raw:
            start = raw.read(10)
            raw.seek(0)
            if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
                raise ValueError("it is a workbook or a zip archive. Save the sheet as CSV.")
            if start.startswith(b"\x28\xb5\x2f\xfd"):
                yield importlib.import_module("pyarrow").CompressedInputStream(raw, "zstd")
            elif start.startswith((GZIP, b"\xfd7zXZ")) or start[4:] == b"1AY&SY":
                module = {GZIP: "gzip", b"BZ": "bz2"}.get(start[:2], "lzma")
                yield importlib.import_module(module).open(raw)
            else:
                yield raw
    except InputError:
        raise
    except (OSError, EOFError, ValueError, LookupError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{file}: {error}") from error


def start_of(file: Path, size: int) -> bytes:
    with unpacked(file) as stream:
        return bytes(stream.read(size))


def readable(path: Path, file: Path, reading: Reading, engine: Engine) -> Path:
    """`file`, which holds what the user calls `path`, or else a copy of it."""
    with unpacked(file) as stream:
        start = stream.read(1 << 20)
        encoding = named_encoding(path, reading.encodings) or json.detect_encoding(start)
        # DuckDB goes by the extension, and does not notice when zstd is cut short.
        is_direct = type(stream).__name__ == {".gz": "GzipFile", ".zst": None}.get(
            file.suffix, "BufferedReader"
        )
    # DuckDB refuses a file that two editors have given two kinds of line end.
    mixed = 0 < start.count(b"\r\n") < start.count(b"\n")
    if is_direct and encoding.startswith("utf-8") and (engine.compiling or not mixed):
        return file
    copy = reading.copies.place_for(path)
    with unpacked(file) as stream, copy.open("w", encoding="utf-8") as text:
        shutil.copyfileobj(io.TextIOWrapper(stream, encoding), text)
    return copy


def named_encoding(path: Path, encodings: Sequence[str]) -> str | None:
    by_file = dict(text.rpartition("=")[::2] for text in encodings)
    name = by_file.get(str(path)) or by_file.get(path.name) or by_file.get("")
    return codecs.lookup(name).name if name else None
