"""Gives each function of the API the signature and the help of its own options."""

import re
from collections.abc import Callable
from functools import cache
from inspect import Parameter, cleandoc, signature
from typing import Any, TypeVar

from probe_sql.options.table import OPTIONS, options_of

T = TypeVar("T")


def with_keywords(function: Callable[..., T]) -> Callable[..., T]:
    """The function takes `**options`, so that a wrong keyword is bad input, with a suggestion."""
    command, declared = function.__name__, signature(function)
    options = [option for option in options_of(command).values() if option.in_python]
    first = [one for one in declared.parameters.values() if one.kind is not Parameter.VAR_KEYWORD]
    keywords = [keyword(one.name) for one in options if one.name not in declared.parameters]
    described = "".join(
        f"\n    {one.name}: {as_keywords(one.described(command))}" for one in options
    )

    vars(function)["__signature__"] = declared.replace(parameters=first + keywords)
    function.__doc__ = f"{cleandoc(function.__doc__ or '')}\n\nArgs:{described}"
    return function


@cache
def keyword(name: str) -> Parameter:
    annotation = OPTIONS[name].annotation
    return Parameter(
        name,
        Parameter.KEYWORD_ONLY,
        default=None,
        annotation=annotation if annotation is Any else annotation | None,
    )


@cache
def as_keywords(text: str) -> str:
    return re.sub(r"--([\w-]+)", lambda flag: f"`{flag[1].replace('-', '_')}`", text)
