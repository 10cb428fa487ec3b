"""The bytes of a file that may be compressed."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from probe_sql.errors import InputError


def open_zstd(file: Path) -> Any:
    import pyarrow

    return pyarrow.input_stream(file, compression="zstd")


# By usual extension: how the content starts, and a reader that notices when it was cut short.
FORMATS: dict[str, tuple[bytes, Callable[[Path], Any]]] = {
    ".gz": (rb"\x1f\x8b", gzip.open),
    ".bz2": (rb"BZh\d1AY&SY", bz2.open),
    ".xz": (rb"\xfd7zXZ", lzma.open),
    ".zst": (rb"\x28\xb5\x2f\xfd", open_zstd),
}
DAMAGE = OSError, EOFError, zlib.error, lzma.LZMAError


def compression_of(file: Path) -> str | None:
    """Goes by the content: a pipe has no extension, and a download may keep a wrong one."""
    with file.open("rb") as raw:
        start = raw.read(10)
    return next((name for name, (magic, _) in FORMATS.items() if re.match(magic, start)), None)


@contextmanager
def unpacked(file: Path) -> Iterator[Any]:
    try:
        compression = compression_of(file)
        with FORMATS[compression][1](file) if compression else file.open("rb") as stream:
            yield stream
    except DAMAGE as error:
        raise InputError(f"{file}: {error}") from error


def start_of(file: Path, size: int) -> bytes:
    with unpacked(file) as stream:
        return bytes(stream.read(size))


def duckdb_can_unpack(file: Path) -> bool:
    """DuckDB goes by the extension, has no bzip2 or xz, and takes cut-short zstd for whole."""
    if file.suffix in FORMATS:
        return compression_of(file) == file.suffix == ".gz"
    return compression_of(file) is None
