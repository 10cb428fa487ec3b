"""A result as text cells for people: a column per metric."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from probe_sql.output.sheet import Sheet

MARKS = {"***": 0.001, "**": 0.01, "*": 0.05}
LEGEND = "In brackets: the difference from {}. Holm-adjusted p: * < 0.05, ** < 0.01, *** < 0.001."
SEQUENTIAL = "Intervals and p-values hold at every look."
TOO_FEW = "A row with too few units has no interval yet."
SMALLEST = "The smallest effect is the true difference that this sample finds 80% of the time."
NEEDED = "The units needed for --effect are those of the run and the baseline together."
EMPTY, TOTAL, PARTIAL = "(empty)", "(total)", "(partial)"
MAX_REASONS = 6
Row = dict[str, Any]


@dataclass
class Cells:
    header: list[str]
    rows: list[list[str]]
    keys: int = 0  # how many columns at the left say what a row is about
    legend: list[str] = field(default_factory=list)  # the lines under the table


def cells_of(result: Sheet) -> Cells:
    cells = {"rows": plain, "values": values, "comparison": comparison}[result.shape](result)
    cells.legend += partial_lines(result)
    cells.legend += [
        f"The total is empty where it would not be exact: {why}." for why in result.no_total
    ]
    return cells


def plain(result: Sheet) -> Cells:
    shown = [at for at, name in enumerate(result.columns) if name not in result.not_in_tables]
    rows = [[as_text(record[at]) for at in shown] for record in result.records]
    for cells, row in zip(rows, result.rows if result.incomplete else (), strict=False):
        (cells[result.columns.index("period")],) = slice_texts(result, row, ["period"], "run")
    return Cells([result.columns[at] for at in shown], rows)


def partial_lines(result: Sheet) -> list[str]:
    """A line for each reason why a period of the table is marked."""
    periods: dict[str, dict[str, None]] = {}
    for row in result.rows if result.incomplete else ():
        for run in ("run", "baseline") if result.shape == "comparison" else ("run",):
            if reason := result.incomplete.get((row[run], row["period"])):
                periods.setdefault(reason, {})[row["period"]] = None
    lines = [
        f"{' and '.join(some) if len(some) < 3 else f'{min(some)} to {max(some)}'} {PARTIAL}: {reason}."
        for reason, some in sorted(periods.items(), key=lambda item: min(item[1]))
    ]
    return lines if len(lines) <= MAX_REASONS else [*lines[:MAX_REASONS], "And so on."]


def with_totals(result: Sheet) -> Iterator[tuple[Row, bool]]:
    yield from ((row, False) for row in result.rows)
    yield from ((dict(zip(result.columns, total, strict=True)), True) for total in result.totals)


def slice_texts(
    result: Sheet, row: Row, slices: list[str], *runs: str, is_total: bool = False
) -> list[str]:
    """The period is marked if it is incomplete for a run in one of the columns `runs`."""
    if is_total:
        return [TOTAL, *[""] * len(slices[1:])]
    texts = [key_text(row[name]) for name in slices]
    if result.incomplete and any((row[run], row["period"]) in result.incomplete for run in runs):
        texts[slices.index("period")] += f" {PARTIAL}"
    return texts


def decimal(value: float | None, sign: str = "") -> str:
    if value is None:
        return ""
    return (
        f"{value:{sign}.4f}"
        if abs(value) < 1e-13 or abs(value) >= 0.00005
        else f"{value:{sign}.1e}"
    )


def percentage(share: float | None) -> str:
    if share is None:
        return ""
    return f"{share:+.2%}" if abs(share) < 1e4 else f"{100 * share:+.1e}%"


def as_text(cell: Any) -> str:
    return decimal(cell) if cell is None or isinstance(cell, float) else str(cell)


def key_text(key: Any) -> str:
    return EMPTY if key is None else f'"{key}"' if key in (EMPTY, TOTAL) else str(key)


def count(number: int | None) -> str:
    return "" if number is None else f"{number:,}"


def interval(row: Row, sign: str = "") -> str:
    return (
        ""
        if row.get("low") is None
        else f"[{decimal(row['low'], sign)}, {decimal(row['high'], sign)}]"
    )


def values(result: Sheet) -> Cells:
    keys = result.columns[: result.columns.index("metric")]
    rows: list[tuple[list[str], dict[str, str], dict[str, str]]] = []
    for row, is_total in with_totals(result):
        slices, metric = slice_texts(result, row, keys[1:], "run", is_total=is_total), row["metric"]
        about = [key_text(row[keys[0]]), *slices]
        # Ranks may hold one query twice, so a metric that comes again starts a row too.
        if not rows or rows[-1][0] != about or metric in rows[-1][1]:
            rows.append((about, {}, {}))
        _, shown, counts = rows[-1]
        extras = {name: row[name] for name in result.columns[len(keys) :]}
        spread = "" if extras.get("sd") is None else f"± {decimal(row['sd'])}"
        shown[metric] = " ".join(filter(None, [decimal(row["value"]), spread, interval(extras)]))
        shown |= {
            f"{metric} {p}": decimal(row[p]) for p in ("numerator", "denominator") if p in extras
        }
        counts[result.counted.get(metric, "n")] = count(row["n"])
        for name in extras.keys() & {"seeds", "skipped"}:
            counts[name] = count(row[name]) or counts.get(name, "")
    # A count of queries is shown once, however many metrics share it.
    names = sorted(rows[0][2], key=lambda name: (name != "n", name == "skipped", name == "seeds"))
    distinct = {
        name if name in ("seeds", "skipped") else tuple(counts[name] for *_, counts in rows): name
        for name in reversed(names)
    }
    counted = [name for name in names if name in distinct.values()]
    return Cells(
        [*keys, *rows[0][1], "n", *counted[1:]],
        [
            [*about, *shown.values(), *(counts[name] for name in counted)]
            for about, shown, counts in rows
        ],
        len(keys),
    )


def mark(p: float | None) -> str:
    return next((stars for stars, level in MARKS.items() if p is not None and p < level), "")


def comparison(result: Sheet) -> Cells:
    slices = result.columns[2 : result.columns.index("metric")]
    table: dict[tuple[Any, ...], dict[tuple[str, ...], dict[str, str]]] = {}
    for row, is_total in with_totals(result):
        runs = table.setdefault((is_total, *(row[name] for name in slices)), {})
        diff = "" if row["diff"] is None else f" ({decimal(row['diff'], '+')}){mark(row['p_holm'])}"
        cells = {"baseline": decimal(row["baseline_value"]), "run": decimal(row["value"]) + diff}
        for run, cell in cells.items():
            about = key_text(row[run]), *slice_texts(result, row, slices, run, is_total=is_total)
            runs.setdefault(about, {})[row["metric"]] = cell
    legend = [LEGEND.format(key_text(result.rows[0]["baseline"]))]
    if result.is_sequential:
        is_early = any(row["low"] is None and row["p_value"] is not None for row in result.rows)
        legend += [SEQUENTIAL, TOO_FEW] if is_early else [SEQUENTIAL]
    return Cells(
        ["run", *slices, *dict.fromkeys(result.column("metric"))],
        [[*about, *shown.values()] for runs in table.values() for about, shown in runs.items()],
        1 + len(slices),
        legend,
    )


def tests(result: Sheet) -> Cells:
    """What stands behind each mark of a comparison."""
    return details(
        result,
        lambda row: {
            "diff": decimal(row["diff"], "+"),
            "95% interval": interval(row, "+"),
            "p_holm": decimal(row["p_holm"]),
            **{name: count(row[name]) for name in ("wins", "ties", "losses")},
        },
    )


def sizes(result: Sheet) -> Cells:
    """How large each difference is, and how large it had to be."""
    has_needs = "units_needed" in result.columns

    def cells(row: Row) -> dict[str, str]:
        low, high = percentage(row["lift_low"]), percentage(row["lift_high"])
        return {
            "lift": percentage(row["lift"]),
            "95% interval": low and f"[{low}, {high}]",
            "smallest effect": decimal(row["smallest_effect"]),
        } | ({"units needed": count(row["units_needed"])} if has_needs else {})

    return replace(details(result, cells), legend=[SMALLEST, *[NEEDED] * has_needs])


def details(result: Sheet, cells: Callable[[Row], dict[str, str]]) -> Cells:
    """A line for each row of a comparison, with its `cells` by their headings."""
    keys = ["run", *result.columns[2 : result.columns.index("value")]]
    rows = [
        [
            key_text(row["run"]),
            *slice_texts(result, row, keys[1:-1], "run", "baseline", is_total=is_total),
            row["metric"],
            *cells(row).values(),
        ]
        for row, is_total in with_totals(result)
    ]
    return Cells([*keys, *cells(result.rows[0])], rows, len(keys))
