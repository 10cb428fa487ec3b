"""`monitor`: bands and alerts, from the logs or from stored history."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from probe_sql import statistics
from probe_sql.config import HISTORY_FILES
from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.evaluation import Fetched, fetch_job, first_problem
from probe_sql.history import History
from probe_sql.history_settings import SETTINGS
from probe_sql.metric_names import chosen_metrics
from probe_sql.planning import RUN_OPTIONS, Plan, plan
from probe_sql.result import Result

COLUMNS = ["run", "period", "metric", "value", "n", "expected", "low", "high", "alert", "cause"]
DEFAULT_TABLE = "probe_sql_history"


def with_history_file(options: dict[str, Any]) -> dict[str, Any]:
    """`--into FILE.duckdb` is a table of a fixed name in that file."""
    if "into" not in options:
        return options
    options = options | {"into": str(options["into"]), "writes": bool(options.keys() & RUN_OPTIONS)}
    if not options["into"].endswith(HISTORY_FILES):
        return options
    connection = options.get("connection", options["into"])
    if (
        not isinstance(connection, str | Path)
        or Path(connection).resolve() != Path(options["into"]).resolve()
    ):
        raise InputError(
            "With --connection, the history is kept there: give --into a table's name."
        )
    return options | {"connection": options["into"], "into": DEFAULT_TABLE}


def run_monitor(options: Mapping[str, Any], engine: Engine) -> Result:
    sigma = options.get("sigma", 3)
    if not 0 < sigma <= 10:
        raise InputError(f"--sigma is a number above 0 and up to 10, not {sigma}.")
    if options.get("until") == "now":
        options = {**options, "until": datetime.now(UTC).isoformat()}
    fetched = stored(options, engine) if "into" in options else live(options, engine)
    rows = fetched.dicts()
    statistics.add_bands(rows, sigma, fetched.metrics_with("exponential"))
    result = fetched.result(COLUMNS, rows)
    latest = max((row["period_no"] for row in rows), default=None)
    result.alarms = [
        f"alert: {row['run']} {row['metric']}: {row['alert']} in {row['period']}"
        + (f", {row['cause']}" if row["cause"] else "")
        for row in rows
        if row["alert"] and row["period_no"] == latest
    ]
    return result


def watch_settings(options: Mapping[str, Any], engine: Engine) -> Any:
    names = options.keys() & {"window", "min_points", "until", "timezone"}
    return engine.macros.watch_settings(**{name: options[name] for name in names})


def in_periods(options: Mapping[str, Any]) -> dict[str, Any]:
    """A judged query with no list has no time, and so no period."""
    judged = "relevance" in options and options.get("queries") in (None, "judged")
    return {"every": "day", **options} | ({"queries": "common"} if judged else {})


def live(options: Mapping[str, Any], engine: Engine) -> Fetched:
    planned = plan(in_periods(options), engine)
    arguments = planned.arguments | {"watch": watch_settings(options, engine)}
    return fetch_job(Plan(arguments, planned.notes), engine)


def stored(options: Mapping[str, Any], engine: Engine) -> Fetched:
    history = History(options["into"], engine)
    notes = history.update(in_periods(options)) if options.keys() & RUN_OPTIONS else []
    if not history.settings:
        raise InputError(
            f"{history.table} holds no history yet. Give the --rankings to make it from."
        )
    if not notes and (unused := sorted(options.keys() & {*SETTINGS, "metrics", "k"})):
        notes = [f"not used, as the history has its own: {', '.join(unused)}"]
    own = {
        name: options[name] for name in options.keys() & {"macros", "window", "min_points", "until"}
    }
    options = own | history.settings
    metrics = chosen_metrics({**own, "metrics": options["metrics"]}, engine)
    sql = engine.macros.monitor_stored(
        history.table,
        metrics,
        options["every"],
        options.get("timezone"),
        watch_settings(options, engine),
    )
    columns, rows = engine.fetch(sql)
    if problem := first_problem(rows):
        raise InputError(problem)
    return Fetched({"metrics": metrics}, sql, [name.lower() for name in columns], rows, notes)
