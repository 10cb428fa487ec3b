"""Makes a file one that DuckDB reads: UTF-8, and plain, gzip or zstd."""

import codecs
import importlib
import json
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from probe_sql.engines import Engine
from probe_sql.errors import InputError

OPENERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def readable(path: Path, encodings: Sequence[str], engine: Engine) -> Path:
    """The file itself, or else a copy of it in the engine's scratch folder."""
    module = OPENERS.get(path.suffix)
    opener: Any = importlib.import_module(module).open if module else open
    try:
        with opener(path, "rb") as file:
            start = file.read(1 << 20)
        encoding = named_encoding(path, encodings) or json.detect_encoding(start)
        # DuckDB refuses a file that two editors have given two kinds of line end.
        mixed = 0 < start.count(b"\r\n") < start.count(b"\n") and path.suffix != ".zst"
        is_plain = encoding.startswith("utf-8") and path.suffix not in (".bz2", ".xz")
        if is_plain and (engine.compiling or not mixed):
            return path
        if engine.compiling:
            raise InputError(f"{path}: SQL alone cannot read this file. Save it as plain UTF-8.")
        partitions = [part for part in path.parent.parts if "=" in part]
        copy = Path(tempfile.mkdtemp(dir=engine.scratch), *partitions, path.name)
        copy = copy.with_suffix("") if module else copy
        copy.parent.mkdir(parents=True, exist_ok=True)
        with opener(path, "rt", encoding=encoding) as text, copy.open("w", encoding="utf-8") as out:
            shutil.copyfileobj(text, out)
    except (OSError, EOFError, UnicodeError, LookupError) as error:
        raise InputError(f"{path}: {error}") from error
    return copy


def named_encoding(path: Path, encodings: Sequence[str]) -> str | None:
    by_file = dict(text.rpartition("=")[::2] for text in encodings)
    name = by_file.get(str(path)) or by_file.get(path.name) or by_file.get("")
    return codecs.lookup(name).name if name else None
