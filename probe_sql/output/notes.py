"""Puts the statement's counts into words."""

from typing import Any

from probe_sql.output.cells import key_text

COUNTS = {
    "lists_left_out": "lists left out, for want of judgments or of a relevant item: {:,}",
    "unlisted_scored_0": "judged queries with no list, scored 0: {:,}",
    "unlisted_left_out": "judged or clicked queries with no list, left out: {:,}",
    "unanswered": "requests with no list: {:,}",
    "unranked": "logged requests that no run ranks by exactly that id or text, left out: {:,}",
    "unasked": "lists for no logged request that counts, left out: {:,}",
    "weightless_clicks": "clicks that it shows at a position with no propensity, which earn nothing: {:,}",
    "deep_clicks": "clicks moved up from a position with no propensity, so it is underrated: {:,}",
    "stray_clicks": "clicks on items that the log does not show, which earn nothing: {:,}",
    "capped_clicks": "clicks at the cap of --max-weight: {:,}",
    "unrated": "rows of the truth with an empty grade, taken as not judged: {:,}",
    "unknown_items": "items shown that --items or --popularity does not describe: {:,}",
    "slices_lacked": "slices of the baseline in which it has no list, so not compared: {:,}",
    "tied_items": "relevant items whose position a tie decided (see --ties): {:,}",
}
OF_NO_RUN = {
    "lists_unrequested": "lists with no request, left out: {:,}",
    "requests_left_out": "requests with no list, left out: {:,}",
    "log_skipped": "bad lists of the log left out (--max-bad): {:,}",
    "log_unlisted": "clicked queries with no list in the log, left out: {:,}",
    "log_left_out": "lists of the log left out, for want of a click: {:,}",
    "uncredited": "events that found no list within the window: {:,}",
    "itemless_events": "events with no item, left out: {:,}",
    "shown_to_no_unit": "items shown to no unit, left out with their lists: {:,}",
    "repeated_events": "events that repeat an item of a list, which keeps its highest grade: {:,}",
}
MAX_PROBE_NOTES = 6


def count_notes(columns: list[str], rows: list[tuple[Any, ...]], hidden: list[str]) -> list[str]:
    """Notes from the columns that the result hides. A run's counts are on each of its rows."""
    by_run = {row[0]: {name: row[columns.index(name)] for name in hidden} for row in runs(rows)}
    notes = [
        f"{key_text(run)}: {wording.format(counts[name])}"
        for run, counts in by_run.items()
        for name, wording in COUNTS.items()
        if counts.get(name)
    ]
    notes += [trust_note(run, counts) for run, counts in by_run.items() if counts.get("top_items")]
    for counts in list(by_run.values())[:1]:
        notes += [text.format(counts[name]) for name, text in OF_NO_RUN.items() if counts.get(name)]
    if "skipped" in columns:
        at, metric = columns.index("skipped"), columns.index("metric")
        if skipped := sum(row[at] for row in rows if row[metric] == rows[0][metric]):
            notes.append(f"bad lists left out (--max-bad): {skipped:,}")
    return notes + (probe_notes(columns, rows) if "upper_bound" in hidden else [])


def trust_note(run: Any, counts: dict[str, Any]) -> str:
    return (
        f"{key_text(run)}: the log did not show {counts['unshown_items'] / counts['top_items']:.1%} "
        f"of its top, which earns nothing; the effective sample size is "
        f"{counts['effective_clicks'] or 0:,} of {counts['weighed_clicks'] or 0:,} clicks"
    )


def runs(rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    return list({row[0]: row for row in rows}.values())


def probe_notes(columns: list[str], rows: list[tuple[Any, ...]]) -> list[str]:
    notes = []
    keys = columns.index("metric") + 1
    for values in rows:
        row = dict(zip(columns, values, strict=True))
        where = " ".join(str(key) for key in values[:keys] if key is not None)
        if row["upper_bound"] is not None and row["upper_bound"] > row["value"]:
            notes.append(
                f"{where}: items that the lists lack scored 0; had each come next, "
                f"it would be {row['upper_bound']:.4f} (missing=best)"
            )
        if row.get("unpopular_share"):
            notes.append(
                f"{where}: {row['unpopular_share']:.1%} of the weight is on items of popularity 0"
            )
        if len(notes) > MAX_PROBE_NOTES:
            return [*notes[:MAX_PROBE_NOTES], "and so on: `compile` gives these for every row"]
    return notes
