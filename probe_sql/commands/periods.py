"""Which periods are incomplete, and why. The statement says when each period's lists were served."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from statistics import median
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

Row = Mapping[str, Any]
DAY = 86_400
LENGTHS = {"hour": timedelta(hours=1), "day": timedelta(1), "week": timedelta(7)}
# A plain silence takes this share of its period, or is this long; and by chance it is this unlikely.
SHARE_OF_PERIOD, LONG, UNLIKELY = 1 / 20, DAY / 2, 0.01


class Span(NamedTuple):
    """A period's bounds, and the time that its lists take up, in seconds since 1970."""

    period: str
    start: float
    end: float
    first: float
    last: float
    lists: float

    def mirrored(self) -> "Span":
        return Span(self.period, -self.end, -self.start, -self.last, -self.first, self.lists)


@dataclass
class Calendar:
    filters: Mapping[str, Any]  # as sql/macros/plan/filters.sql makes them
    has_dates: bool = False  # the times are whole days

    def __post_init__(self) -> None:
        self.zone = ZoneInfo(self.filters["zone"] or "UTC")

    def instant(self, local: datetime) -> float:
        return (local if local.tzinfo else local.replace(tzinfo=self.zone)).timestamp()

    def bounds(self, period: str) -> tuple[float, float]:
        start, length = datetime.fromisoformat(period), LENGTHS.get(self.filters["every"])
        end = start + length if length else (start + timedelta(31)).replace(day=1)
        return self.instant(start), self.instant(end)

    def time_of(self, seconds: float, days_later: int = 0) -> float:
        """A date comes as its midnight in UTC, and is that day in any zone."""
        if not self.has_dates:
            return seconds
        day = datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)
        return self.instant(day + timedelta(days_later))

    def is_cut(self, period: str, by: str) -> bool:
        """By `since` or `until`."""
        if not (bound := self.filters[by]) or not is_real(period):
            return False
        start, end = self.bounds(period)
        at = self.time_of(bound["next_day" if self.has_dates else "instant"].timestamp())
        return start < at if by == "since" else at < end

    def written(self, seconds: float) -> str:
        local = datetime.fromtimestamp(seconds, self.zone)
        return f"on {local:%Y-%m-%d}" if self.has_dates else f"at {local:%Y-%m-%d %H:%M}"


def incomplete_periods(
    shown: Iterable[Row],
    rows: Sequence[Row],
    filters: Mapping[str, Any],
    stored_at: Mapping[str, float] = {},
) -> dict[tuple[Any, str], str]:
    """The reason for each run and period of `shown` that has one. `rows` are the statement's."""
    timed = {(row["run"], row["period"]): row for row in rows if has_times(row)}
    calendar, now = Calendar(filters, are_dates(timed.values(), filters)), time.time()
    by_run: dict[Any, list[Row]] = {}
    for (run, _), row in timed.items():
        by_run.setdefault(run, []).append(row)
    of_all = dict(ragged_ends(timed.values(), calendar, "the data"))
    of_run = {run: dict(ragged_ends(by_run[run], calendar, "a run's data")) for run in by_run}

    def reasons(run: Any, period: str) -> Iterator[str]:
        (start, end), row = calendar.bounds(period), timed.get((run, period), {})
        if end > now:
            yield "not over yet"
        if end > stored_at.get(period, end):
            yield "stored before it was over"
        yield from (f"cut by --{by}" for by in ("since", "until") if calendar.is_cut(period, by))
        dropped, last_event = row.get("probe_sql_dropped_seconds"), row.get("probe_sql_last_event")
        if dropped is not None and calendar.time_of(dropped) >= start:
            yield "cut by --last"
        yield from (found[period] for found in (of_all, of_run.get(run, {})) if period in found)
        if (
            last_event is not None
            and last_event < row["probe_sql_last_seconds"] + filters["within"]
        ):
            when = calendar.written(calendar.time_of(last_event))
            yield f"--within had not run out by the last event, {when}"

    keys = {(row["run"], row["period"]) for row in shown if is_real(row["period"])}
    return {key: reason for key in keys if (reason := next(reasons(*key), None))}


def is_real(period: str | None) -> bool:
    """Years such as 1 and 9999 stand for "unknown", and leave no room for a zone or a next day."""
    return bool(re.match(r"[12]\d{3}-", period or ""))


def has_times(row: Row) -> bool:
    return is_real(row["period"]) and row.get("probe_sql_first_seconds") is not None


def are_dates(rows: Iterable[Row], filters: Mapping[str, Any]) -> bool:
    """In UTC, it is all one whether midnights are dates or timestamps."""
    flags = [
        row["probe_sql_has_dates"]
        if filters["zone"]
        else row["probe_sql_first_seconds"] % DAY == row["probe_sql_last_seconds"] % DAY == 0
        for row in rows
    ]
    return bool(flags) and all(flags)


def ragged_ends(rows: Iterable[Row], calendar: Calendar, whose: str) -> Iterator[tuple[str, str]]:
    """The first and the last period, if the lists of these rows plainly start or end inside it."""
    by_period: dict[str, list[Row]] = {}
    for row in rows:
        by_period.setdefault(row["period"], []).append(row)
    spans = [
        Span(
            period,
            *calendar.bounds(period),
            calendar.time_of(min(row["probe_sql_first_seconds"] for row in some)),
            calendar.time_of(max(row["probe_sql_last_seconds"] for row in some), days_later=1),
            sum(row["probe_sql_timed_lists"] for row in some),
        )
        for period, some in by_period.items()
    ]
    # One wrong clock must not hide where the data ends.
    spans = sorted(
        (span for span in spans if span.start < time.time()), key=lambda span: span.start
    )
    if not spans:
        return
    edges: dict[str, list[str]] = {}
    if ends_early([span.mirrored() for span in reversed(spans)]):
        edges[spans[0].period] = [f"starts {calendar.written(spans[0].first)}"]
    if ends_early(spans):
        last = spans[-1].last - calendar.has_dates
        edges.setdefault(spans[-1].period, []).append(f"ends {calendar.written(last)}")
    yield from ((period, f"{whose} {' and '.join(words)}") for period, words in edges.items())


def ends_early(spans: Sequence[Span]) -> bool:
    """Whether the last period falls silent long before the others do, which may have nights or weekends."""
    *others, edge = spans
    missing = edge.end - edge.last
    if others := [one for one in others if 2 * one.lists >= edge.lists] or others:
        silences = sorted(one.end - one.last for one in others)
        low, high = silences[len(silences) // 4], silences[len(silences) * 3 // 4]
        # Tukey's fence. And lists that come in one batch a period are never missed.
        missing = min(
            missing - high - 1.5 * (high - low), median(one.last - one.first for one in others)
        )
    opens = edge.start + min((one.first - one.start for one in others), default=0)
    elapsed = edge.last - (opens if opens <= edge.first else edge.start)
    return (
        missing > min(SHARE_OF_PERIOD * (edge.end - edge.start), LONG)
        and any(one.first < one.last for one in spans)
        and (elapsed / (elapsed + missing)) ** edge.lists < UNLIKELY
    )
