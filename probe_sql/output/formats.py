"""Writes a result in each format, to standard output or, whole or not at all, to a file."""

import csv
import io
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TextIO

from probe_sql.errors import InputError
from probe_sql.output import extensions
from probe_sql.output.escaping import inert
from probe_sql.output.sheet import Sheet

FOR_PEOPLE = ("table", "markdown", "latex", "html")


def chosen_format(name: str | None, path: str | os.PathLike[str] | None) -> str:
    name = extensions.format_for(path, name)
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
    # A device or a pipe is written in place: replacing it would destroy it. So too for the
    # file that the shell has opened behind /dev/stdout.
    in_place = path.exists() and (not path.is_file() or str(path.parent) in ("/dev", "/dev/fd"))
    target = path if in_place else path.resolve()
    draft = target if in_place else target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        stream = draft.open("a" if in_place else "w", encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"-o {path}: {error.strerror}.") from error
    try:
        with stream, compressed(stream, extensions.extension(path)) as inner:
            yield inner
        if not in_place:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


@contextmanager
def compressed(stream: TextIO, extension: str) -> Iterator[TextIO]:
    if extension not in extensions.COMPRESSORS:
        yield stream
        return
    content = io.BytesIO()
    with io.TextIOWrapper(content, "utf-8", newline="", write_through=True) as inner:
        yield inner
        compressor = import_module(extensions.COMPRESSORS[extension])
        stream.buffer.write(compressor.compress(content.getvalue()))


def write(result: Sheet, format_name: str, stream: TextIO) -> None:
    if format_name in ("csv", "tsv"):
        rows = (map(inert, row) for row in (result.columns, *result.records))
        delimiter = "," if format_name == "csv" else "\t"
        csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(rows)
    elif format_name in ("json", "jsonl"):
        rows_as_json = (json.dumps(row, ensure_ascii=False, default=str) for row in result.rows)
        if format_name == "json":
            stream.write("[\n" + ",\n".join(rows_as_json) + "\n]\n")
        else:
            stream.writelines(f"{row}\n" for row in rows_as_json)
    elif format_name == "feather":
        import pyarrow.ipc

        table = result.to_arrow()
        with pyarrow.ipc.new_file(stream.buffer, table.schema) as writer:
            writer.write_table(table)
    elif format_name == "parquet":
        import pyarrow.parquet

        pyarrow.parquet.write_table(result.to_arrow(), stream.buffer)
    else:
        from probe_sql.output import tables

        if format_name == "table":
            width = shutil.get_terminal_size().columns if stream.isatty() else None
            print(tables.terminal_table(result, width), file=stream)
        elif format_name == "html":
            print('<!DOCTYPE html>\n<meta charset="utf-8">', file=stream)
            print(tables.html_table(result), file=stream)
        else:
            table = tables.latex_table if format_name == "latex" else tables.markdown_table
            print(table(result), file=stream)
