"""Runs the macros of sql/ in plain Jinja, with the few names that dbt would provide."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import jinja2
from jinja2.runtime import Macro

from probe_sql.errors import InputError

PACKAGE = Path(__file__).parent
# A wheel holds sql/ inside the package; a checkout, beside it.
FOLDER = (PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parent) / "sql" / "macros"
DEFINITION = re.compile(r"\{%-?\s*macro\s+(\w+)")


class Returned(Exception):
    """Carries the value of `return(...)` out of a macro."""


def _return(value: Any) -> NoReturn:
    raise Returned(value)


def _refuse(reason: str) -> NoReturn:
    raise InputError(reason)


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
        name: path.relative_to(FOLDER).as_posix()
        for path in FOLDER.rglob("*.sql")
        for name in DEFINITION.findall(path.read_text("utf-8"))
    }


def metric_names() -> list[str]:
    return sorted(path.stem for path in (FOLDER / "metrics").glob("*.sql"))


class Macros:
    """The `probe_sql` of the templates. A file is compiled when one of its macros is first used."""

    def __init__(self, dialect: str) -> None:
        self._jinja = jinja2.Environment(
            loader=jinja2.FileSystemLoader(FOLDER),
            bytecode_cache=jinja2.FileSystemBytecodeCache(),
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
            undefined=jinja2.StrictUndefined,
        )
        self._jinja.globals |= {
            "probe_sql": self,
            "return": _return,
            "target": SimpleNamespace(type=dialect),
            "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
        }

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name not in files_by_macro():
            raise AttributeError(name)
        macro = returning(getattr(self._jinja.get_template(files_by_macro()[name]).module, name))
        setattr(self, name, macro)
        return macro


macros_for = cache(Macros)
