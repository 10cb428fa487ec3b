"""The kinds of value that an option takes, and how each is recognised."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from numbers import Real
from os import PathLike
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError


@dataclass(frozen=True)
class Kind:
    annotation: Any  # of the keyword
    wording: str  # what a wrong value is not
    metavar: str  # of the flag
    accepts: Callable[[Any], bool] = lambda _: True
    repeats: bool = False  # its flag may be given several times


def of_type(*types: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, types)


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def is_moment(value: Any) -> bool:
    with suppress(ValueError):
        return str(value) == "now" or bool(datetime.fromisoformat(str(value)))
    return False


def is_zone(value: Any) -> bool:
    with suppress(ValueError, OSError, ZoneInfoNotFoundError):
        return isinstance(value, str) and bool(ZoneInfo(value))
    return False


def are_bounds(given: Any) -> bool:
    return all(name and is_number(bound) and math.isfinite(bound) for name, bound in bounds(given))


TEXT = Kind(str, "text", "NAME", of_type(str))
TEXTS = Kind(str | Sequence[str], "text", "NAME", repeats=True)
NAME = Kind(str | int, "a name", "NAME")
WHOLE = Kind(int, "a whole number", "N", lambda value: is_number(value) and value % 1 == 0)
NUMBER = Kind(float, "a number", "NUMBER", is_number)
AMOUNT = Kind(float | str, "a number or a percentage", "D|P%")
NUMBERS = Kind(float | str | Sequence[float], "numbers", "LIST", repeats=True)
SHARES = Kind(str | Sequence[float] | Mapping[str, float], "numbers", "LIST", repeats=True)
SWITCH = Kind(bool, "true or false", "", of_type(bool))
MOMENT = Kind(
    str | date, "a time such as 2026-03-01, 2026-03-01T09:00:00+01:00 or now", "TIME", is_moment
)
DURATION = Kind(str, "a length of time such as 30m or 7d", "LENGTH", of_type(str))
ZONE = Kind(str, "a time zone such as Europe/Berlin", "ZONE", is_zone)
PATH = Kind(str | PathLike[str], "a path", "FILE", of_type(str, PathLike))
# Every source's flag repeats, so that a second one is refused, and not silently preferred.
SOURCE = Kind(Any, "a source", "SOURCE", repeats=True)
# A file, or something of the engine's: a schema, a URL, an open connection.
PLACE = Kind(Any, "a place", "URL")
COLUMNS = Kind(
    Mapping[str, str | Sequence[str]],
    "a mapping of roles to columns",
    "ROLE=EXPR",
    of_type(Mapping),
    repeats=True,
)
FIELDS = Kind(
    Mapping[str, str | Sequence[str]],
    "a mapping of sources to their fields",
    "SOURCE=ROLE,ROLE,_,…",
    of_type(Mapping),
    repeats=True,
)
VARIABLES = Kind(
    Mapping[str, Any], "a mapping of names to values", "NAME=VALUE", of_type(Mapping), repeats=True
)
BOUNDS = Kind(
    Mapping[str, float] | str | Sequence[str],
    "a metric and a number, such as mrr@10=0.4",
    "METRIC=VALUE",
    are_bounds,
    repeats=True,
)
# Their flags are written NAME=VALUE.
MAPPINGS = COLUMNS, FIELDS, VARIABLES


def listed(value: Any) -> list[Any]:
    """One value, or several, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | range) else [value]


def values(given: Any) -> list[Any]:
    """A comma-separated text or a sequence, as numbers and booleans where they are such."""
    several = given.tolist() if hasattr(given, "tolist") else given
    return [scalar(word) for item in listed(several) for word in str(item).split(",")]


def bounds(given: Any) -> list[tuple[str, Any]]:
    """Each metric's name and its number. The name may hold = too, as ndcg(gain=exp) does."""
    texts = (
        map("{0[0]}={0[1]}".format, given.items()) if isinstance(given, Mapping) else listed(given)
    )
    split = (str(text).rpartition("=") for text in texts)
    return [(name.strip(), scalar(number)) for name, _, number in split]


def scalar(word: str) -> Any:
    try:
        number = float(word)
    except ValueError:
        return {"true": True, "false": False}.get(word, word.strip("'\""))
    return int(number) if number.is_integer() else number
