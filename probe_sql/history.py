"""--into: keeps each period's parts in a table, whose format sql/macros/statistics/history.sql sets."""

import hashlib
import json
import os
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from probe_sql.engines import Engine
from probe_sql.engines.base import Rows
from probe_sql.errors import EngineError, InputError, shortened
from probe_sql.evaluation import fetch_job
from probe_sql.options import listed
from probe_sql.planning import Plan, plan
from probe_sql.sources import TABLE_NAME
from probe_sql.tables import Table

# The options that bear on the parts. A table keeps those that it was made with.
SETTINGS = (
    "rankings ranks scores relevance clicks train known graph popularity items columns by where "
    "since every timezone sample seed queries min_grade first_rank renumber ties candidates side "
    "max_bad as_of decimal date_order"
).split()
ROWS_A_STATEMENT = 2000
LENGTHS = {"hour": timedelta(hours=1), "day": timedelta(1), "week": timedelta(7)}


class History:
    def __init__(self, table: str, engine: Engine) -> None:
        if not TABLE_NAME.fullmatch(table):
            raise InputError(f"--into: {table} is neither a table's name nor a .duckdb file.")
        self.table, self.engine, self.macros = table, engine, engine.macros
        self.settings: dict[str, Any] = {}
        self.lists: dict[int, int] = {}  # by period number
        self.last_period = ""
        self.last_batch = 0
        self.exists = self.read()

    def read(self) -> bool:
        try:
            columns = self.engine.describe(Table(self.table, self.table, self.table, None))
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
        if len({row[1] for row in rows}) > 1:
            raise InputError(
                f"--into: {self.table} holds rows of different settings. Name a new table."
            )
        if rows:
            self.settings, self.last_period = json.loads(rows[0][1]), rows[-1][3]
            self.lists = {row[2]: row[5] for row in rows}
            self.last_batch = max(row[4] for row in rows)
        return True

    def update(self, options: Mapping[str, Any]) -> list[str]:
        if "last" in options:
            raise InputError("--last is a sliding window, and cannot be kept with --into.")
        lookback = options.get("lookback", 1)
        first = max(self.lists) - lookback if self.lists else None
        # One period more is scanned, so that a list that began in it is not cut in two.
        since = self.start_of(lookback + 1) if self.lists else options.get("since")
        planned = plan(
            {**options, **({"since": self.later(since, options)} if since else {})}, self.engine
        )
        arguments = planned.arguments | {"stores": True, "continues": bool(self.lists)}
        settings = settings_of(options, self.macros.job(**arguments), planned)
        self.check_same(settings)
        # A few new periods may well have no click, and so nothing to match.
        arguments |= {"allow_unmatched": True} if self.lists else {}
        fetched = fetch_job(Plan(arguments, planned.notes), self.engine)
        rows = sorted((row for row in fetched.rows if row[1] is not None), key=lambda row: row[1])
        self.write(self.to_keep(rows, first, "until" in options), settings)
        return fetched.notes

    def start_of(self, periods_back: int) -> datetime:
        """Of a period before the last one stored."""
        last = datetime.fromisoformat(self.last_period)
        if self.settings["every"] != "month":
            return last - periods_back * LENGTHS[self.settings["every"]]
        year, month = divmod(last.year * 12 + last.month - 1 - periods_back, 12)
        return last.replace(year=year, month=month + 1)

    def later(self, since: Any, options: Mapping[str, Any]) -> Any:
        moments = [str(moment) for moment in (since, options.get("since")) if moment]
        return max(
            moments, key=lambda m: self.macros.time_bound(m, options.get("timezone"))["instant"]
        )

    def check_same(self, settings: dict[str, Any]) -> None:
        for name in sorted({*settings, *self.settings} if self.settings else ()):
            if settings.get(name) != self.settings.get(name):
                raise InputError(
                    f"--into: {self.table} was made with {name} {shortened(str(self.settings.get(name)))}, "
                    f"not {shortened(str(settings.get(name)))}. Use the same settings, or a new table."
                )

    def to_keep(self, rows: Rows, first: int | None, has_end: bool) -> Rows:
        """A period at the edge of the scan may have been purged or cut short, and then stays as stored."""
        lists: Counter[int] = Counter()
        for row in rows:
            lists[row[1]] += row[7]
        edges = {min(lists), *[max(lists)] * has_end} if lists else set()
        cut = {period for period in edges if lists[period] < self.lists.get(period, 0)}
        return [row for row in rows if row[1] not in cut and (first is None or row[1] >= first)]

    def write(self, rows: Rows, settings: dict[str, Any]) -> None:
        if not self.exists:
            self.engine.change([self.macros.create_history(self.table)])
            # Someone else may have got there first.
            self.read()
            self.check_same(settings)
        # Later than any stored, whatever the clocks say, and not that of a process beside us.
        batch = max(self.last_batch + 1, time.time_ns() // 10**6 * 10**6) + int.from_bytes(
            os.urandom(2)
        )
        text = json.dumps(settings, sort_keys=True)
        for some in in_whole_periods(rows):
            self.engine.change([self.macros.insert_history(self.table, text, batch, some)])
            replaced = sorted({row[1] for row in some} & self.lists.keys())
            if replaced and (tidy := self.macros.delete_superseded(self.table, batch, replaced)):
                with suppress(EngineError):  # readers pass over those rows anyway
                    self.engine.change([tidy])
        self.settings = settings if rows else self.settings


def in_whole_periods(rows: Rows) -> Iterator[Rows]:
    """Oldest first, so that a writer that is killed leaves no hole."""
    some: Rows = []
    for _, period in groupby(rows, key=lambda row: row[1]):
        some += period
        if len(some) >= ROWS_A_STATEMENT:
            yield some
            some = []
    if some:
        yield some


def settings_of(
    options: Mapping[str, Any], job: Mapping[str, Any], planned: Plan
) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {str(key): plain(one) for key, one in value.items()}
        if isinstance(value, list | tuple) and len(value) == 1:
            return plain(value[0])
        if isinstance(value, list | tuple):
            return list(map(plain, listed(value)))
        is_simple = isinstance(value, str | int | float | os.PathLike) or hasattr(
            value, "isoformat"
        )
        return value if isinstance(value, int | float) else str(value) if is_simple else "in memory"

    settings = {
        name: plain(options[name]) for name in SETTINGS if options.get(name, False) is not False
    }
    settings["metrics"] = [metric["name"] for metric in job["metrics"]]
    files = {metric["file"] for metric in planned.arguments["metrics"] if "file" in metric}
    if files:
        text = "".join(Path(file).read_text("utf-8") for file in sorted(files))
        settings["own_metrics"] = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:16]
    return settings
