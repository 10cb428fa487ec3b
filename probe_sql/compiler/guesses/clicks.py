"""A column of the clicks is their run only if it holds the runs' names."""

from collections.abc import Mapping, Sequence
from typing import Any

from probe_sql.compiler.guesses.looking import look, plain_column
from probe_sql.compiler.session import Session
from probe_sql.errors import InputError, shortened
from probe_sql.sources.binding import Binding
from probe_sql.sources.tables import folded

MOST_RUNS = 1000


def run_of_clicks(
    clicks: Binding, runs: Sequence[Binding], job: Mapping[str, Any], session: Session
) -> list[str]:
    """What that role should be, in place of what it is bound to."""
    bound = clicks.roles.get("run", [])
    is_doubtful = session.macros.has_stray_run(clicks, runs)
    if not session.may_scan:
        return [] if is_doubtful else bound
    for name in [",".join(bound)] if bound else session.macros.runs_of_clicks(clicks, runs):
        if name not in (clicks.table.columns or ()):
            break
        values = values_in(clicks, job["truth"], name, job, session)
        names = names_of(runs, job, session)
        strange, is_shared = values - names, bool(values & names)
        if not bound and not is_shared:
            continue
        is_misspelt = bool(set(map(folded, strange)) & set(map(folded, names)))
        if is_doubtful and not (is_shared or is_misspelt):
            return []
        if is_misspelt or (strange and names and not is_shared):
            raise InputError(
                f'{clicks.table.label}: {name} names the run "{shortened(min(strange))}", and the '
                f"runs are {shortened(', '.join(sorted(names)))}. Spell them alike with "
                "-c clicks.run=EXPRESSION. To credit every click to all runs, whichever was shown, "
                "add -c clicks.run="
            )
        return [name]
    return bound


def values_in(
    of: Binding, source: Mapping[str, Any], name: str, job: Mapping[str, Any], session: Session
) -> set[str]:
    scanned, column = session.macros.as_scanned(job, source), plain_column(of.table, name, session)
    rows = look(session, "distinct_values", scanned, column, MOST_RUNS)
    return {value for (value,) in rows if value is not None}


def names_of(runs: Sequence[Binding], job: Mapping[str, Any], session: Session) -> set[str]:
    """What a click could call them. Empty where an expression makes the names."""
    if not all("run" in run.roles for run in runs):
        return {name for run in runs for name in session.macros.names_of_source(run.table.name)}
    names: set[str] = set()
    for run, source in zip(runs, job["sources"], strict=True):
        column = ",".join(run.roles["run"])
        if column not in (run.table.columns or ()):
            return set()
        names |= values_in(run, source, column, job, session)
    return names
