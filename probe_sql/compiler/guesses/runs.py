"""Which column names the runs, in the lists and among the clicks."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from probe_sql.compiler.guesses.looking import look, plain_column, whole
from probe_sql.compiler.session import Session
from probe_sql.errors import InputError, shortened
from probe_sql.sources.binding import Binding
from probe_sql.sources.tables import Table, folded

# Products have these too.
DOUBTFUL_RUNS = {"model", "system", "algorithm"}
OTHER_RUNS = re.compile(
    r"(run|model|system|algo(rithm)?|ranker|retriever|method|arm|variant|experiment|treatment"
    r"|(ab|test)group)(name|id|version)?"
)
FIRST_ROWS = 5000
MOST_RUNS = 1000


def confirm_run(run: Binding, source: Mapping[str, Any], session: Session) -> None:
    name = "".join(run.roles.get("run", []))
    if "run" not in run.guessed or folded(name) not in DOUBTFUL_RUNS or run.array:
        return
    for rows in (FIRST_ROWS, None):
        for place in (role for role in ("rank", "item") if role in source["columns"]):
            ((queries, mixed, uniform, contested),) = look(
                session, "run_signs", source, place, rows
            )
            # A request that was logged twice may contest a position, but no item has two models.
            are_rivals = contested > (mixed / 2 if place == "rank" else 0)
            if are_rivals or (not mixed and (rows is None or uniform > queries / 2)):
                return
    raise InputError(
        f"{run.table.label}: {name} would be the run, but it changes inside a list, as an "
        f"attribute of the items does. If it is one, add -c run= ; if it does name the runs, "
        f"-c run={name}"
    )


def confirm_no_other_run(
    run: Binding, source: Mapping[str, Any], used: Collection[str], session: Session
) -> None:
    """Runs that are merged clash if they have ranks. With scores, nothing else would show it."""
    if "score" not in run.roles or "run" in run.roles or run.used_keys & {"run", "rankings.run"}:
        return
    for name in named_like_runs(run, used):
        column = plain_column(run.table, name, session)
        if "item" in run.roles:
            keys = [source["columns"][role] for role in ("query", "item")]
        else:
            keys = [source["columns"]["query"]]
        for (query,) in look(session, "varying_key", source, keys, column):
            raise InputError(
                f'{run.table.label}: query "{shortened(query)}" is scored under more than one '
                f"{name}. If those are runs, add -c run={name} ; to merge them, -c run="
            )


def named_like_runs(of: Binding, used: Collection[str]) -> list[str]:
    columns = of.table.columns or ()
    return [name for name in columns if OTHER_RUNS.fullmatch(folded(name)) and name not in used]


def values_in(table: Table, name: str, session: Session) -> set[str]:
    column = plain_column(table, name, session)
    rows = look(session, "distinct_values", whole(table, session), column, MOST_RUNS)
    return {value for (value,) in rows if value is not None}


def names_of(runs: Sequence[Binding], session: Session) -> set[str]:
    """What a click could call them. Empty where an expression makes the names."""
    if not all("run" in run.roles for run in runs):
        return {name for run in runs for name in session.macros.names_of_source(run.table.name)}
    columns = [(run.table, ",".join(run.roles["run"])) for run in runs]
    if not all(name in (table.columns or ()) for table, name in columns):
        return set()
    return {value for table, name in columns for value in values_in(table, name, session)}


def bind_runs_of_clicks(clicks: Binding, runs: Sequence[Binding], session: Session) -> None:
    """A column of the clicks is their run only if it holds the runs' names."""
    table, has_column = clicks.table, all("run" in run.roles for run in runs)
    name = ",".join(clicks.roles.get("run", []))
    if not session.may_scan:
        if "run" in clicks.guessed and not has_column:
            del clicks.roles["run"]
    elif not name and not clicks.used_keys & {"run", "clicks.run"}:
        for other in named_like_runs(clicks, ()) if has_column or runs[1:] else ():
            if values_in(table, other, session) & names_of(runs, session):
                clicks.roles["run"] = [other]
                bind_runs_of_clicks(clicks, runs, session)
                break
    elif name in (table.columns or ()):
        values, names = values_in(table, name, session), names_of(runs, session)
        strange = values - names
        is_misspelt = bool(set(map(folded, strange)) & set(map(folded, names)))
        if not is_misspelt and not values & names and "run" in clicks.guessed and not has_column:
            del clicks.roles["run"]
        elif is_misspelt or (strange and names and not values & names):
            raise InputError(
                f'{table.label}: {name} names the run "{shortened(min(strange))}", and the runs are '
                f"{shortened(', '.join(sorted(names)))}. Spell them alike with -c clicks.run=EXPRESSION. "
                "If the column is about something else, add -c clicks.run="
            )
