"""--into: keeps each period's parts in a table, whose format sql/macros/selects/history.sql sets."""

import json
import math
import os
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any, NamedTuple

from probe_sql.commands.fetching import fetch_job, for_readers
from probe_sql.commands.history_settings import COUNTS_EMPTIED, settings_of
from probe_sql.commands.periods import LENGTHS
from probe_sql.compiler.planning import plan
from probe_sql.compiler.session import Session
from probe_sql.engines.base import Relation
from probe_sql.errors import EngineError, InputError, shortened
from probe_sql.options.kinds import listed
from probe_sql.options.settings import setting
from probe_sql.sources.opening import TABLE_NAME

ROWS_A_STATEMENT = 2000
Counts = Counter[tuple[str, int]]  # by run and period


class Part(NamedTuple):
    run: str
    period_no: int
    period: str
    slice: str
    metric: str
    numerator: float
    denominator: float
    n: int


class History:
    def __init__(self, table: str, session: Session) -> None:
        if not TABLE_NAME.fullmatch(table):
            raise InputError(f"--into: {table} is neither a table's name nor a .duckdb file.")
        self.table, self.session = table, session
        self.engine, self.macros = session.engine, session.macros
        self.settings: dict[str, Any] = {}
        self.periods: dict[int, tuple[str, int]] = {}  # each one's name and batch, by number
        self.scanned: list[dict[str, Any]] = []  # the statement's rows that `update` stored
        self.exists = self.read()

    def read(self) -> bool:
        try:
            columns = self.engine.describe(Relation(self.table, self.table))
        except InputError:
            return False
        if "probe_sql_format" not in map(str.lower, columns):
            raise InputError(
                f"--into: {self.table} is not a history of probe-sql's. Name a new table."
            )
        newest = self.engine.fetch(f"SELECT MAX(probe_sql_format) FROM {self.table}")[1][0][0]
        if (newest or 0) > self.macros.history_format():
            raise InputError(
                f"--into: {self.table} was written by a newer probe-sql (format {newest})."
            )
        rows = self.engine.fetch(self.macros.stored_periods(self.table))[1]
        if len({row[0] for row in rows}) > 1:
            raise InputError(
                f"--into: {self.table} holds rows of different settings. Name a new table."
            )
        self.settings = json.loads(rows[0][0]) if rows else {}
        self.periods = {number: (name, batch) for _, number, name, batch in rows}
        return True

    def update(self, options: Mapping[str, Any]) -> list[str]:
        if "last" in options:
            raise InputError("--last is a sliding window, and cannot be kept with --into.")
        options = self.macros.with_implied(options)  # another release's preset may differ
        last = self.resume_from(options)
        lookback = max(setting(options, "lookback"), self.periods_in_window(options))
        # One period more is scanned, so that a list that began in it is not cut in two.
        starts = [] if last is None else [self.start_of(last, lookback + 1).isoformat()]
        since = max([*starts, *listed(options.get("since"))], key=self.seconds, default=None)
        scan = {**options, "since": since} if since else {**options}
        # A few new periods may well have no click, and so nothing to match.
        scan |= {} if last is None else {"allow_unmatched": True}
        planned = plan("history", scan, self.session, continues=last is not None)
        settings = settings_of(options, planned.job, self.session)
        self.check_same(settings)
        fetched = fetch_job(for_readers(planned, options, self.session), self.session)
        parts = [Part(*row[: len(Part._fields)]) for row in fetched.rows if row[1] is not None]
        fresh = {part[:2] for part in parts}
        if self.periods:
            first = min(self.periods) if last is None else last - lookback
            rows = self.engine.fetch(self.macros.stored_rows(self.table, first))[1]
            kept = purged([Part(*row) for row in rows], parts, "until" in options, planned.job)
            parts = [part for part in parts if part.period_no >= first or last is None]
            rewritten = {part.period_no for part in parts}
            lost = {part[:2] for part in kept}
            parts = [part for part in parts if part[:2] not in lost]
            fresh = {part[:2] for part in parts}
            parts += [part for part in kept if part.period_no in rewritten]
        self.scanned = [row for row in fetched.dicts() if (row["run"], row["period_no"]) in fresh]
        self.write(sorted(parts, key=lambda part: part.period_no), settings)
        return fetched.notes

    def periods_in_window(self, options: Mapping[str, Any]) -> int:
        """Their lists may still get events."""
        window = self.macros.window_seconds(options["within"]) if "within" in options else 0
        return math.ceil(timedelta(seconds=window) / LENGTHS.get(options["every"], timedelta(28)))

    def seconds(self, moment: Any) -> float:
        return float(
            self.macros.time_bound(moment, self.settings.get("timezone"))["instant"].timestamp()
        )

    def resume_from(self, options: Mapping[str, Any]) -> int | None:
        """The last period that had begun when it was stored: one wrong clock must not skip years."""
        end = self.seconds(options["until"]) if "until" in options else math.inf
        for number, (name, batch) in reversed(self.periods.items()):
            if self.seconds(name) < min(end, batch / 1e9):
                return number
        return None

    def start_of(self, period: int, periods_back: int) -> datetime:
        start = datetime.fromisoformat(self.periods[period][0])
        if self.settings["every"] != "month":
            return start - min(periods_back * LENGTHS[self.settings["every"]], timedelta(40_000))
        year, month = divmod(start.year * 12 + start.month - 1 - min(periods_back, 1200), 12)
        return start.replace(year=year, month=month + 1)

    def check_same(self, settings: dict[str, Any]) -> None:
        for name in sorted({*settings, *self.settings} - {COUNTS_EMPTIED} if self.settings else ()):
            if settings.get(name) != self.settings.get(name):
                raise InputError(
                    f"--into: {self.table} was made with {name} {shortened(str(self.settings.get(name)))}, "
                    f"not {shortened(str(settings.get(name)))}. Use the same settings, or a new table."
                )
        if self.settings and settings.get(COUNTS_EMPTIED) != self.settings.get(COUNTS_EMPTIED):
            raise InputError(
                f"--into: {self.table} left out the lists that --where emptied, which now score 0. "
                "It can still be read. To add to it would mix the two, so name a new table."
            )

    def write(self, rows: list[Part], settings: dict[str, Any]) -> None:
        if not self.exists:
            self.engine.change([self.macros.create_history(self.table)])
            # Someone else may have got there first.
            self.read()
            self.check_same(settings)
        last_batch = max((batch for _, batch in self.periods.values()), default=0)
        # Later than any stored, whatever the clocks say, and not that of a process beside us.
        batch = max(last_batch + 1, time.time_ns() // 10**6 * 10**6) + int.from_bytes(os.urandom(2))
        text = json.dumps(settings, sort_keys=True)
        for some in in_whole_periods(rows):
            self.engine.change([self.macros.insert_history(self.table, text, batch, some)])
            replaced = sorted({row.period_no for row in some} & self.periods.keys())
            if replaced and (tidy := self.macros.delete_superseded(self.table, batch, replaced)):
                with suppress(EngineError):  # readers pass over those rows anyway
                    self.engine.change([tidy])
        self.settings = settings if rows else self.settings


def purged(
    stored: list[Part], scanned: list[Part], has_end: bool, job: Mapping[str, Any]
) -> list[Part]:
    """The stored parts that the logs can no longer give, judged for each run's period."""
    of_clicks = {metric["name"] for metric in job["metrics"] if not metric.get("ignores_truth")}

    def sums(parts: list[Part]) -> tuple[Counts, Counts, Counts]:
        """The queries; and how many parts have a click, and a query with results."""
        of_metric: Counter[tuple[str, int, str]] = Counter()
        lists: Counts = Counter()
        credit: Counts = Counter()
        answered: Counts = Counter()
        for part in parts:
            key = part.run, part.period_no
            of_metric[*key, part.metric] += part.n
            lists[key] = max(lists[key], of_metric[*key, part.metric])
            if part.metric in of_clicks:
                credit[key] += part.numerator != 0
            if part.metric in job["needs"]["emptiness"]:
                answered[key] += not math.isclose(part.numerator, part.denominator)
        return lists, credit, answered

    lists, credit, answered = sums(scanned)
    stored_lists, stored_credit, stored_answered = sums(stored)
    spans: dict[str, list[float]] = {
        run: [n for other, n in lists if other == run] or [math.inf] for run, _ in stored_lists
    }

    def is_lost(run: str, number: int) -> bool:
        key = run, number
        is_at_edge = number <= min(spans[run]) or (has_end and number >= max(spans[run]))
        # A metric such as ctr counts none of the requests whose lists are gone.
        has_the_same_queries = key in lists and lists[key] in (0, stored_lists[key])
        is_emptied = (
            stored_credit[key] > 0 == credit[key] or stored_answered[key] > 0 == answered[key]
        )
        return (is_at_edge and lists[key] < stored_lists[key]) or (
            has_the_same_queries and is_emptied
        )

    lost = {key for key in stored_lists if is_lost(*key)}
    return [part for part in stored if part[:2] in lost]


def in_whole_periods(rows: list[Part]) -> Iterator[list[Part]]:
    """Oldest first, so that a writer that is killed leaves no hole."""
    some: list[Part] = []
    for _, period in groupby(rows, key=lambda row: row.period_no):
        some += period
        if len(some) >= ROWS_A_STATEMENT:
            yield some
            some = []
    if some:
        yield some
