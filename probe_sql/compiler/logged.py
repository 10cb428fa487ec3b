"""--logged: shares the settings out between the log's job and that of the runs."""

from collections.abc import Mapping
from typing import Any

from probe_sql.compiler.metric_choice import chosen_metrics
from probe_sql.compiler.session import Session
from probe_sql.errors import InputError
from probe_sql.options.kinds import is_number
from probe_sql.options.settings import Settings, only, without
from probe_sql.result import Result
from probe_sql.sources.opening import named_sources


def settings_by_job(
    select: str, settings: Settings, session: Session
) -> tuple[Settings, dict[str, Any], set[str]]:
    """The log's, the runs', and the keys of -c that both have."""
    if len(named_sources(settings["logged"])) != 1:
        raise InputError("--logged takes one source.")
    split = session.macros.split_logged(settings, select)
    of_log, of_runs = fields_by_job(settings)
    of_runs["metrics"] = chosen_metrics(settings, session)
    if "propensities" in settings:
        of_runs["propensities"] = as_rows(settings["propensities"])
    return (
        without(split["log"], "fields") | of_log,
        without(split["runs"], "fields") | of_runs,
        set(split["shared"]),
    )


def as_rows(propensities: Any) -> Any:
    """In Python they may be what `bias` returned, numbers by position, or numbers in order."""
    if isinstance(propensities, Result):
        return [only(row, "position", "propensity") for row in propensities.rows]
    if not isinstance(propensities, Mapping | list | tuple):
        return propensities
    pairs = dict(propensities if isinstance(propensities, Mapping) else enumerate(propensities, 1))
    if not pairs or not all(map(is_number, pairs.values())):
        return propensities
    return [{"position": position, "propensity": float(one)} for position, one in pairs.items()]


def fields_by_job(settings: Settings) -> tuple[dict[str, Any], dict[str, Any]]:
    """--fields names an option or a file."""
    of_runs = str([settings["rankings"], settings.get("propensities"), "rankings propensities"])
    log, runs = {}, {}
    for name, fields in settings.get("fields", {}).items():
        if name in of_runs:
            runs[name] = fields
        else:
            log["rankings" if name == "logged" else name] = fields
    return {"fields": log} if log else {}, {"fields": runs} if runs else {}
