"""probe.toml: the same options as the flags, under the same names."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from probe_sql.errors import InputError

DEFAULT_FILE = Path("probe.toml")
HISTORY_FILES = (".duckdb", ".db")
FLAG_NAMES = {"metric": "metrics", "m": "metrics", "column": "columns", "c": "columns"}
FLAG_NAMES |= {"var": "vars", "o": "output"}
PATHS = "rankings relevance clicks ranks scores items train known graph popularity macros connection".split()
# What each flag takes the place of in the file, besides its own value.
DISPLACES = {
    "rankings": "ranks scores graph train known side",
    "ranks": "rankings scores relevance clicks queries",
    "scores": "rankings ranks relevance clicks queries",
    "relevance": "clicks",
    "clicks": "relevance",
    "graph": "train known",
    "train": "graph",
}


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
        name = FLAG_NAMES.get(name, name)
        if name in options:
            raise InputError(f"{path} gives {name} twice.")
        options[name] = beside(path.parent, value) if name in PATHS else value
    if str(options.get("into")).endswith(HISTORY_FILES):
        options["into"] = str(path.parent / options["into"])
    for name in options.keys() & {"columns", "vars"}:
        options[name] = pairs(options[name])
    if os.environ.get("PROBE_SQL_CONNECTION"):
        options.pop("connection", None)
    return options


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
    from probe_sql.files import find

    if isinstance(source, list):
        return [beside(folder, one) for one in source]
    if isinstance(source, Mapping):
        return {name: beside(folder, one) for name, one in source.items()}
    if not isinstance(source, str) or folder == Path():
        return source
    name, equals, rest = source.partition("=")
    for prefix, text in [("", source), (name + equals, rest)]:
        if text and find(str(folder / text)):
            return prefix + str(folder / text)
    return source


def merged(from_file: Mapping[str, Any], flags: Mapping[str, Any]) -> dict[str, Any]:
    displaced = {name for flag in flags for name in DISPLACES.get(flag, "").split()}
    options = {name: value for name, value in from_file.items() if name not in displaced} | dict(
        flags
    )
    for name in from_file.keys() & flags.keys() & {"columns", "vars"}:
        options[name] = {**from_file[name], **flags[name]}
    return options
