"""Tables for people: a column per metric."""

import re
from collections.abc import Callable
from typing import Any

from tabulate import tabulate

from probe_sql.escaping import markdown_text, printable
from probe_sql.result import Result

FIGURE = re.compile(r"[-+\d.,e]*")


def widened(result: Result) -> tuple[list[str], list[list[str]], int]:
    """The header, the rows, and how many columns at the left say what a row is about."""
    if not result.is_long:
        return result.columns, [list(map(as_text, row)) for row in result.records], 0
    keys = result.columns.index("metric")
    rows: list[tuple[tuple[Any, ...], dict[str, str], dict[str, str]]] = []
    for record in result.records:
        about, row = record[:keys], dict(zip(result.columns[keys:], record[keys:], strict=True))
        metric = row.pop("metric")
        # Ranks may hold one query twice, so a metric that comes again starts a row too.
        if not rows or rows[-1][0] != about or metric in rows[-1][1]:
            rows.append((about, {}, {}))
        _, values, counts = rows[-1]
        values[metric] = decimal(row.pop("value"))
        counts[count_name(metric)] = f"{row.pop('n'):,}"
        if "skipped" in row:
            counts["skipped"] = f"{row.pop('skipped'):,}"
        values |= {f"{metric} {name}": decimal(value) for name, value in row.items()}
    # A count is shown once, however many metrics share it.
    names = sorted(rows[0][2], key=lambda name: (name != "n", name == "skipped"))
    distinct = {(name == "skipped", *(c[name] for *_, c in rows)): name for name in names[::-1]}
    counted = [name for name in names if name in distinct.values()]
    cells = [
        [
            *("(empty)" if key is None else str(key) for key in about),
            *values.values(),
            *(counts[name] for name in counted),
        ]
        for about, values, counts in rows
    ]
    return [*result.columns[:keys], *rows[0][1], "n", *counted[1:]], cells, keys


def count_name(metric: str) -> str:
    """Some metrics count other things than the queries, or leave some out."""
    family = re.split(r"[(@]", metric)[0]
    leaves_out = family in ("diversity", "novelty", "avg_popularity")
    return "predictions" if family == "probe" else f"n of {metric}" if leaves_out else "n"


def as_text(cell: Any) -> str:
    return decimal(cell) if cell is None or isinstance(cell, float) else str(cell)


def decimal(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.4f}" if value == 0 or abs(value) >= 0.00005 else f"{value:.1e}"


def laid_out(
    header: list[str],
    cells: list[list[str]],
    keys: int,
    style: str,
    escape: Callable[[str], str],
    wrap: int | None = None,
) -> str:
    return tabulate(
        [[cell if FIGURE.fullmatch(cell) else escape(cell) for cell in row] for row in cells],
        headers=list(map(escape, header)),
        tablefmt=style,
        colalign=[
            "right" if at >= keys and all(FIGURE.fullmatch(row[at]) for row in cells) else "left"
            for at in range(len(header) if cells else 0)
        ],
        maxcolwidths=wrap if cells else None,
        disable_numparse=True,
    )


def terminal_table(result: Result, width: int | None = None) -> str:
    """Columns that do not fit in `width` go on in another table below."""
    header, cells, keys = widened(result)
    if width and not result.is_long:
        # These rows have no keys to repeat, so long text is wrapped in its cell.
        return laid_out(header, cells, keys, "simple", printable, max(20, width * 3 // 10))
    widths = [
        max([len(name) + 2, *(len(row[at]) for row in cells)]) + 2 for at, name in enumerate(header)
    ]
    blocks: list[list[int]] = []
    for at in range(keys, len(header)):
        if not blocks or (width and sum(widths[i] for i in blocks[-1]) + widths[at] > width):
            blocks.append(list(range(keys)))
        blocks[-1].append(at)
    return "\n\n".join(
        laid_out(
            [header[at] for at in block],
            [[row[at] for at in block] for row in cells],
            keys,
            "simple",
            printable,
        )
        for block in blocks
    )


def markdown_table(result: Result) -> str:
    return laid_out(*widened(result), "pipe", markdown_text)


def latex_table(result: Result) -> str:
    return laid_out(*widened(result), "latex_booktabs", printable)


def html_table(result: Result) -> str:
    return str(laid_out(*widened(result), "html", printable))
