"""Feather, Arrow and ORC files, which DuckDB has no reader for."""

from pathlib import Path

import pyarrow
from pyarrow import feather, parquet

from probe_sql.errors import InputError
from probe_sql.sources.files.copies import Copies


def as_parquet(path: Path, file: Path, start: bytes, copies: Copies) -> Path:
    copy = copies.place_for(path)
    try:
        parquet.write_table(rows_of(file, start), copy)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path}: {error}") from error
    return copy


def rows_of(file: Path, start: bytes) -> pyarrow.Table:
    if start.startswith(b"ORC"):
        from pyarrow import orc

        return orc.read_table(str(file))
    if start.startswith(b"\xff"):
        return pyarrow.ipc.open_stream(pyarrow.memory_map(str(file))).read_all()
    return feather.read_table(str(file), memory_map=True)
