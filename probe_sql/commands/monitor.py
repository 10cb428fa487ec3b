"""`monitor`: bands and alerts, from the logs or from stored history."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from probe_sql.commands import statistics
from probe_sql.commands.fetching import Fetched, fetch_job, first_problem, for_readers
from probe_sql.commands.history import History
from probe_sql.commands.history_settings import KEPT
from probe_sql.commands.periods import Calendar, incomplete_periods
from probe_sql.compiler.metric_choice import chosen_metrics
from probe_sql.compiler.planning import plan
from probe_sql.compiler.session import Session, open_session
from probe_sql.errors import InputError
from probe_sql.options.config_file import HISTORY_FILES
from probe_sql.options.settings import Settings, only, setting, without
from probe_sql.result import Result
from probe_sql.sources.roles import RUN_SOURCES

COLUMNS = ["run", "period", "metric", "value", "n", "expected", "low", "high", "alert", "cause"]
DEFAULT_TABLE = "probe_sql_history"


def monitor(settings: Settings) -> Result:
    settings = with_history_file(settings)
    with open_session(settings) as session:
        return run_monitor(settings, session)


def with_history_file(settings: Settings) -> Settings:
    """`--into FILE.duckdb` is a table of a fixed name in that file."""
    if "into" not in settings:
        return settings
    writes = bool(settings.keys() & RUN_SOURCES)
    settings = {**settings, "into": str(settings["into"]), "writes": writes}
    if not settings["into"].endswith(HISTORY_FILES):
        return settings
    connection = settings.get("connection", settings["into"])
    if (
        not isinstance(connection, str | Path)
        or Path(connection).resolve() != Path(settings["into"]).resolve()
    ):
        raise InputError(
            "With --connection, the history is kept there: give --into a table's name."
        )
    return settings | {"connection": settings["into"], "into": DEFAULT_TABLE}


def run_monitor(settings: Settings, session: Session) -> Result:
    if settings.get("until") == "now":
        settings = {**settings, "until": datetime.now(UTC).isoformat()}
    fetched = stored(settings, session) if "into" in settings else live(settings, session)
    rows = fetched.dicts()
    statistics.add_bands(rows, setting(settings, "sigma"), fetched.metrics_with("exponential"))
    of_predictions = fetched.metrics_with("counts_predictions")
    for row in rows:
        if row["has_stopped"]:
            row["alert"] = "drop"
            row["cause"] = "no predictions" if row["metric"] in of_predictions else "no lists"
        elif not row["alert"]:
            row["cause"] = None
    result = fetched.result(COLUMNS, rows)
    latest = max((row["period_no"] for row in rows), default=None)
    result.alarms = [
        f"alert: {row['run']} {row['metric']}: {row['alert']} in {row['period']}"
        + (f", {row['cause']}" if row["cause"] else "")
        for row in rows
        if row["alert"] and row["period_no"] == latest
    ]
    return result


def in_periods(settings: Settings) -> dict[str, Any]:
    """A judged query with no list has no time, and so no period."""
    judged = "relevance" in settings and settings.get("queries") in (None, "judged")
    return {"every": "day", **settings} | ({"queries": "common"} if judged else {})


def live(settings: Settings, session: Session) -> Fetched:
    planned = for_readers(plan("monitor", in_periods(settings), session), settings, session)
    return without_just_begun(fetch_job(planned, session), planned.job["filters"])


def without_just_begun(fetched: Fetched, filters: Mapping[str, Any]) -> Fetched:
    """A period that has only begun may well be empty."""
    calendar, period, n = Calendar(filters), *map(fetched.columns.index, ("period", "n"))
    rows = [row for row in fetched.rows if row[n] or not calendar.is_cut(row[period], "until")]
    return replace(fetched, rows=rows)


def stored(settings: Settings, session: Session) -> Fetched:
    history = History(settings["into"], session)
    notes = history.update(in_periods(settings)) if settings.keys() & RUN_SOURCES else []
    if not history.settings:
        raise InputError(
            f"{history.table} holds no history yet. Give the --rankings to make it from."
        )
    if not notes and (unused := sorted(settings.keys() & {*KEPT, "metrics", "k"})):
        notes = [f"not used, as the history has its own: {', '.join(unused)}"]
    metrics = chosen_metrics(only(settings, "macros") | only(history.settings, "metrics"), session)
    options = only(settings, "window", "min_points", "until")
    options |= only(history.settings, "every", "timezone", "since", "within")
    sql = session.macros.monitor_stored(history.table, metrics, options)
    columns, rows = session.engine.fetch(sql)
    if problem := first_problem(rows):
        raise InputError(problem)
    fetched = Fetched(sql, [name.lower() for name in columns], rows, metrics, notes)
    filters = session.macros.plan_filters(session.macros.checked_options(options))
    # A history keeps no times of lists. Only the periods that were just scanned have them.
    scanned = [row | {"run": row["run"] or None} for row in history.scanned]
    stored_at = {name: batch / 1e9 for name, batch in history.periods.values()}
    stored_at = without(stored_at, *{row["period"] for row in history.scanned})
    fetched.incomplete = incomplete_periods(fetched.dicts(), scanned, filters, stored_at)
    return without_just_begun(fetched, filters)
