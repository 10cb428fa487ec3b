"""Lays a result's cells out for a terminal, Markdown, LaTeX or a notebook."""

import html
import re
from collections.abc import Callable

from tabulate import tabulate

from probe_sql.output.cells import Cells, cells_of, sizes, tests
from probe_sql.output.escaping import markdown_text, printable
from probe_sql.output.sheet import Sheet

FIGURE = re.compile(r"[-+\d.,e]*|[-+][\d.e+]+%")


def laid_out(
    cells: Cells, style: str, escape: Callable[[str], str], wrap: int | None = None
) -> str:
    def is_figures(at: int) -> bool:
        return at >= cells.keys and all(FIGURE.fullmatch(row[at]) for row in cells.rows)

    return tabulate(
        [[cell if FIGURE.fullmatch(cell) else escape(cell) for cell in row] for row in cells.rows],
        headers=list(map(escape, cells.header)),
        tablefmt=style,
        colalign=[
            "right" if is_figures(at) else "left"
            for at in range(len(cells.header) * bool(cells.rows))
        ],
        maxcolwidths=wrap if cells.rows else None,
        disable_numparse=True,
    )


def terminal_table(result: Sheet, width: int | None = None) -> str:
    cells = cells_of(result)
    if result.shape == "rows":
        # These rows have no keys to repeat, so long text is wrapped in its cell.
        tables = [laid_out(cells, "simple", printable, width and max(26, width * 3 // 10))]
    else:
        tables = [laid_out(block, "simple", printable) for block in fitted(cells, width)]
    if cells.legend:
        tables.append("\n".join(map(printable, cells.legend)))
    if result.shape == "comparison":
        for details in (tests(result), sizes(result)):
            tables += [laid_out(details, "simple", printable), "\n".join(details.legend)]
    return "\n\n".join(filter(None, tables))


def fitted(cells: Cells, width: int | None) -> list[Cells]:
    """Columns that do not fit in `width` go on in another table."""
    widths = [
        max(len(name) + 2, *(len(row[at]) for row in cells.rows)) + 2
        for at, name in enumerate(cells.header)
    ]
    blocks: list[list[int]] = []
    for at in range(cells.keys, len(cells.header)):
        if not blocks or (width and sum(widths[i] for i in blocks[-1]) + widths[at] > width):
            blocks.append(list(range(cells.keys)))
        blocks[-1].append(at)
    return [
        Cells(
            [cells.header[at] for at in block],
            [[row[at] for at in block] for row in cells.rows],
            cells.keys,
        )
        for block in blocks
    ]


def markdown_table(result: Sheet) -> str:
    cells = cells_of(result)
    return "\n\n".join([laid_out(cells, "pipe", markdown_text), *map(markdown_text, cells.legend)])


def latex_table(result: Sheet) -> str:
    cells = cells_of(result)
    # After the \\ that ends a row, [ or * would be read as its option.
    table = re.sub(r"(?m)^ (?=[\[*])", " {}", laid_out(cells, "latex_booktabs", printable))
    return "\n% ".join([table, *map(printable, cells.legend)])


def html_table(result: Sheet) -> str:
    cells = cells_of(result)
    return str(laid_out(cells, "html", printable)) + "<br>".join(map(html.escape, cells.legend))
