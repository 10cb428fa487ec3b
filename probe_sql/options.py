"""The options of a job, under the names that the command line and Python share."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypedDict
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from probe_sql import config
from probe_sql.errors import InputError, suggestion

Source: TypeAlias = Any
File: TypeAlias = str | PathLike[str]
Columns: TypeAlias = Mapping[str, str | Sequence[str]]
Numbers: TypeAlias = float | str | Sequence[float]


class InstallOptions(TypedDict, total=False):
    dialect: str
    timeout: float
    dry_run: bool
    schema: str
    config: File


class Options(InstallOptions, total=False):
    rankings: Source
    relevance: Source
    clicks: Source
    ranks: Source
    scores: Source
    items: Source
    as_of: str | date
    hide: Numbers
    repeats: int
    train: Source
    known: Source
    graph: Source
    popularity: Source
    columns: Columns
    encoding: str | Sequence[str]
    decimal: str
    metrics: str | Sequence[str]
    k: Numbers
    alpha: Numbers
    beta: Numbers
    by: str | Sequence[str]
    where: str
    since: str | date
    until: str | date
    last: int
    every: str
    timezone: str
    date_order: str
    sample: float
    seed: int
    memory_limit: str
    threads: int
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
    connection: Any
    step: str
    top: int
    ci: bool
    seed_column: str
    baseline: Any
    split: Numbers
    max_drop: float
    window: int
    min_points: int
    sigma: float
    into: File
    lookback: int
    watch: float
    macros: File
    vars: Mapping[str, Any]
    format: str
    output: File


SIMPLE_TYPES: dict[Any, tuple[Any, str]] = {
    str: (str, "text"),
    File: (str | PathLike, "a path"),
    bool: (bool, "true or false"),
    int: (Real, "a number"),
    float: (Real, "a number"),
    Columns: (Mapping, "a mapping of roles to columns"),
    Mapping[str, Any]: (Mapping, "a mapping of names to values"),
}
MOMENT = (
    lambda text: text == "now" or datetime.fromisoformat(text),
    "a time such as 2026-03-01, 2026-03-01T09:00:00+01:00 or now",
)
PARSERS: dict[str, tuple[Callable[[str], object], str]] = {
    "since": MOMENT,
    "until": MOMENT,
    "as_of": MOMENT,
    "timezone": (ZoneInfo, "a time zone such as Europe/Berlin"),
    "decimal": (("point", "comma").index, "point or comma"),
    "date_order": (("dmy", "mdy").index, "dmy or mdy"),
}
# These reach the macros as they are.
MACRO_OPTIONS = (
    "where queries min_grade first_rank renumber ties candidates side max_bad allow_unmatched "
    "per_query parts step since until last every timezone sample seed as_of "
    "ci seed_column compares baseline"
).split()


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were set, over those of the file that `config` names, checked."""
    settings = {name: value for name, value in options.items() if not is_unset(value)}
    check(settings, "")
    if "config" not in settings:
        return settings
    path = Path(settings.pop("config"))
    from_file = config.load(path)
    check(from_file, f"{path}: ")
    return config.merged({k: v for k, v in from_file.items() if not is_unset(v)}, settings)


def check(options: Mapping[str, Any], where: str) -> None:
    known = Options.__annotations__
    for name, value in options.items():
        if name not in known:
            raise InputError(f"{where}Unknown option {name}. {suggestion(name, known)}")
        accepted, wording = SIMPLE_TYPES.get(known[name], (object, ""))
        if not isinstance(value, accepted) or (isinstance(value, bool) and accepted is Real):
            raise InputError(f"{where}{name} must be {wording}.")
        if name in PARSERS:
            parse, wording = PARSERS[name]
            try:
                parse(str(value))
            except (ValueError, OSError, ZoneInfoNotFoundError) as error:
                raise InputError(f'{where}--{name}: "{value}" is not {wording}.') from error


def is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def listed(value: Any) -> list[Any]:
    """One value, or several, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | range) else [value]
