"""Runs the macros of sql/ in plain Jinja, with the few names that dbt would provide."""

import marshal
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn
from zoneinfo import ZoneInfo

import jinja2
from jinja2.bccache import Bucket, bc_version
from jinja2.runtime import Macro

from probe_sql.errors import InputError

PACKAGE = Path(__file__).parents[1]
# A wheel holds sql/ inside the package; a checkout, beside it.
FOLDER = (PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parent) / "sql" / "macros"
DEFINITION = re.compile(r"\{%-?\s*macro\s+(\w+)\s*\((.*?)\)\s*-?%\}", re.DOTALL)
VERSIONS = f"{sys.implementation.cache_tag}_{bc_version}"
SETTINGS: dict[str, Any] = {
    "extensions": ["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    "undefined": jinja2.StrictUndefined,
}
# These depend on nothing but their arguments and the dialect, and a statement calls them often.
CONSTANT = {
    "spellings",
    "spelling",
    "dialect",
    "largest",
    "kept_break",
    "option_table",
    "role_table",
    "name_table",
    "pattern_table",
    "kind_table",
    "preset_table",
    "folded",
    "kind_of",
    "fields_of",
}


class Returned(Exception):
    """Carries the value of `return(...)` out of a macro."""


def _return(value: Any) -> NoReturn:
    raise Returned(value)


def _refuse(reason: str) -> NoReturn:
    raise InputError(reason)


def _timezone(name: str) -> SimpleNamespace:
    """The one call of pytz that the macros make."""
    return SimpleNamespace(localize=lambda moment: moment.replace(tzinfo=ZoneInfo(name)))


def dbt_names(dialect: str) -> dict[str, Any]:
    return {
        "return": _return,
        "target": SimpleNamespace(type=dialect),
        "var": lambda _name, default: default,
        "modules": SimpleNamespace(
            datetime=SimpleNamespace(datetime=datetime, time=time, timedelta=timedelta),
            pytz=SimpleNamespace(timezone=_timezone, utc=UTC),
            re=SimpleNamespace(
                escape=re.escape,
                findall=re.findall,
                fullmatch=re.fullmatch,
                match=re.match,
                sub=re.sub,
            ),
        ),
        "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
    }


def returning(macro: Macro) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return macro(*args, **kwargs)
        except Returned as returned:
            return returned.args[0]

    call.arguments = macro.arguments  # type: ignore[attr-defined]
    return call


@cache
def files_by_macro() -> dict[str, str]:
    return {
        name: file
        for file in jinja2.FileSystemLoader(FOLDER).list_templates()
        for name in re.findall(r"\{% macro (\w+)", (FOLDER / file).read_text("utf-8"))
    }


@cache
def metric_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((FOLDER / "metrics").glob("*.sql"))}


class CompiledMacros(jinja2.FileSystemBytecodeCache):
    """Jinja's own unmarshals from a stream, a few bytes at a time, which takes four times as long."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, ValueError):
            stored = Path(self.directory, self.pattern % bucket.key).read_bytes()
            checksum, code = marshal.loads(stored)
            bucket.code = code if checksum == bucket.checksum else None

    def dump_bytecode(self, bucket: Bucket) -> None:
        path = Path(self.directory, self.pattern % bucket.key)
        draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
        with suppress(OSError):
            draft.write_bytes(marshal.dumps((bucket.checksum, bucket.code)))
            draft.replace(path)


class Macros:
    """The `probe_sql` of the templates. A file is compiled when one of its macros is first used."""

    def __init__(self, dialect: str, environment: type[jinja2.Environment]) -> None:
        self._jinja = environment(
            loader=jinja2.FileSystemLoader(FOLDER),
            bytecode_cache=CompiledMacros(pattern=f"{environment.__name__}_{VERSIONS}_%s"),
            **SETTINGS,
        )
        self._jinja.globals |= dbt_names(dialect) | {"probe_sql": self}

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in files_by_macro():
            raise AttributeError(name)
        macro = returning(getattr(self._jinja.get_template(files_by_macro()[name]).module, name))
        macro = cache(macro) if name in CONSTANT else macro
        setattr(self, name, macro)
        return macro


@cache
def macros_for(dialect: str, environment: type[jinja2.Environment] = jinja2.Environment) -> Macros:
    return Macros(dialect, environment)
