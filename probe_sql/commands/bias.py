"""`bias`: the chance that each position is looked at."""

from collections.abc import Iterator
from typing import Any

from probe_sql.commands.fetching import fetch_job
from probe_sql.compiler.planning import plan
from probe_sql.compiler.session import open_session
from probe_sql.errors import InputError, shortened
from probe_sql.options.settings import Settings, setting
from probe_sql.output.notes import COUNTS, OF_NO_RUN
from probe_sql.result import Result

NO_TEXT = (
    "with no text (-c text=), an item is compared with itself across all requests: "
    "that is right only if its positions were random"
)
LEFT_OUT = {
    "skipped": "bad lists left out (--max-bad): {:,}",
    "textless": "lists with no text, left out: {:,}",
}


def bias(settings: Settings) -> Result:
    if "rankings" not in settings:
        raise InputError("Give --rankings: a log of the items that were shown, with positions.")
    with open_session(settings) as session:
        planned = plan("bias", settings, session)
        fetched = fetch_job(planned, session)
    columns, rows = fetched.columns_up_to("clicks"), fetched.dicts()
    notes = fetched.notes + ([] if planned.job["key"]["searched"] else [NO_TEXT])
    wordings = (COUNTS | OF_NO_RUN | LEFT_OUT).items()
    notes += [text.format(rows[0][name]) for name, text in wordings if rows[0].get(name)]
    notes += unknown_positions(rows, columns[: columns.index("position")])
    if (deepest := rows[0]["deepest"]) > (estimated := setting(settings, "positions")):
        notes.append(f"positions go down to {deepest:,}; only {estimated} are read (--positions)")
    return Result(columns, [row[: len(columns)] for row in fetched.rows], fetched.sql, notes)


def unknown_positions(rows: list[dict[str, Any]], slices: list[str]) -> Iterator[str]:
    if unknown := [row for row in rows if row["propensity"] is None]:
        places = (" ".join(str(row[name]) for name in [*slices, "position"]) for row in unknown)
        yield f"too few clicks link these positions to the first: {shortened(', '.join(places))}"
