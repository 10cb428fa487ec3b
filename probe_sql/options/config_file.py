"""probe.toml: the same options as the flags, under the same names."""

import glob
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from probe_sql.errors import InputError
from probe_sql.options.kinds import MAPPINGS, PATH, PLACE, SOURCE
from probe_sql.options.table import OPTIONS

DEFAULT_FILE = Path("probe.toml")
HISTORY_FILES = (".duckdb", ".db")
NAMES = {flag.lstrip("-"): name for name, option in OPTIONS.items() for flag in option.flags}


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as that.") from error


def load(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        written = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from error
    options = {}
    for key, value in written.items():
        name = key.lower().lstrip("-").replace("-", "_")
        name = NAMES.get(name, name)
        if name in options:
            raise InputError(f"{path} gives {name} twice.")
        options[name] = as_asked(name, value, path.parent) if name in OPTIONS else value
    if os.environ.get("PROBE_SQL_CONNECTION"):
        options.pop("connection", None)
    return options


def as_asked(name: str, value: Any, folder: Path) -> Any:
    """The value as a caller in the current folder would give it."""
    kind = OPTIONS[name].kind
    if kind in MAPPINGS:
        return pairs(value)
    if kind in (SOURCE, PLACE):
        return beside(folder, value)
    is_table = name == "into" and not str(value).endswith(HISTORY_FILES)
    is_path = kind is PATH and isinstance(value, str) and value.strip() and not is_table
    return str(folder / value) if is_path else value


def pairs(given: Any) -> Any:
    """From `["a=b"]`, as the flag is written, or from a table, in which `a.b = c` nests."""
    if isinstance(given, Mapping):
        return {
            f"{key}.{inner}" if inner else key: value
            for key, outer in given.items()
            for inner, value in (outer.items() if isinstance(outer, Mapping) else [("", outer)])
        }
    texts = given if isinstance(given, list) else [given]
    if not all(isinstance(text, str) and "=" in text for text in texts):
        return given
    return dict(text.split("=", 1) for text in texts)


def beside(folder: Path, source: Any) -> Any:
    """A path in the file is relative to the file. Anything else is a table, and stays."""
    if isinstance(source, list):
        return [beside(folder, one) for one in source]
    if isinstance(source, Mapping):
        return {name: beside(folder, one) for name, one in source.items()}
    if not isinstance(source, str) or folder == Path():
        return source
    name, equals, rest = source.partition("=")
    for prefix, text in [("", source), (name + equals, rest)]:
        if text and names_files(str(folder / text)):
            return prefix + str(folder / text)
    return source


def names_files(pattern: str) -> bool:
    return os.path.exists(pattern) or bool(glob.glob(pattern, recursive=True))  # noqa: PTH110, PTH207
