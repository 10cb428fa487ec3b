"""The options of a job, under the names that the command line and Python share."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from probe_sql.errors import InputError, suggestion

Source: TypeAlias = Any
Numbers: TypeAlias = float | str | Sequence[float]


class Options(TypedDict, total=False):
    rankings: Source
    relevance: Source
    clicks: Source
    ranks: Source
    train: Source
    known: Source
    graph: Source
    popularity: Source
    columns: Mapping[str, str | Sequence[str]]
    encoding: str | Sequence[str]
    decimal: str
    metrics: str | Sequence[str]
    k: Numbers
    alpha: Numbers
    beta: Numbers
    by: str | Sequence[str]
    where: str
    queries: str
    min_grade: float
    first_rank: int
    renumber: bool
    ties: str
    candidates: int
    side: str
    max_bad: float
    allow_unmatched: bool
    per_query: bool
    parts: bool
    dialect: str
    connection: Any
    timeout: float
    dry_run: bool


# These reach the macros as they are.
MACRO_OPTIONS = (
    "where queries min_grade first_rank renumber ties candidates side max_bad allow_unmatched "
    "per_query parts"
).split()


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were set."""
    for name in options.keys() - Options.__annotations__.keys():
        raise InputError(f"Unknown option {name}. {suggestion(name, Options.__annotations__)}")
    return {name: value for name, value in options.items() if not is_unset(value)}


def is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def listed(value: Any) -> list[Any]:
    """One value, or several, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | range) else [value]
