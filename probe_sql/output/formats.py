"""Writes a result in each format, to standard output or, whole or not at all, to a file."""

import csv
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from probe_sql.errors import InputError
from probe_sql.options.table import FORMATS
from probe_sql.output.escaping import inert
from probe_sql.output.sheet import Sheet

EXTENSIONS = {f".{name}": name for name in FORMATS} | {".md": "markdown", ".tex": "latex"}


def chosen_format(name: str | None, path: str | os.PathLike[str] | None) -> str:
    name = name or EXTENSIONS.get(Path(path or "").suffix.lower(), "table")
    if name == "parquet" and not path and sys.stdout.isatty():
        raise InputError("--format parquet needs -o FILE.")
    return name


@contextmanager
def destination(path: str | os.PathLike[str] | None) -> Iterator[TextIO]:
    """Opened before the work starts, so that a wrong path costs nothing."""
    if path is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    path = Path(path)
    # A device or a pipe is written in place: replacing it would destroy it.
    in_place = path.exists() and not path.is_file()
    target = path if in_place else path.resolve()
    draft = target if in_place else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        stream = draft.open("w", encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"-o {path}: {error.strerror}.") from error
    try:
        with stream:
            yield stream
        if not in_place:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


def write(result: Sheet, format_name: str, stream: TextIO) -> None:
    if format_name == "csv":
        rows = (map(inert, row) for row in (result.columns, *result.records))
        csv.writer(stream, lineterminator="\n").writerows(rows)
    elif format_name == "json":
        rows_as_json = (json.dumps(row, ensure_ascii=False, default=str) for row in result.rows)
        stream.write("[\n" + ",\n".join(rows_as_json) + "\n]\n")
    elif format_name == "parquet":
        import pyarrow.parquet

        pyarrow.parquet.write_table(result.to_arrow(), stream.buffer)
    else:
        from probe_sql.output import tables

        if format_name == "table":
            width = shutil.get_terminal_size().columns if stream.isatty() else None
            print(tables.terminal_table(result, width), file=stream)
        else:
            table = tables.latex_table if format_name == "latex" else tables.markdown_table
            print(table(result), file=stream)
