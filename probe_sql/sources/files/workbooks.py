"""The sheets of an .xlsx workbook as CSV, so that the rules for text hold for them too."""

import csv
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl

from probe_sql.sources.files.copies import Copies
from probe_sql.sources.files.layout import NUMBER
from probe_sql.sources.tables import folded

Rows = list[list[str]]


def filled_sheets(file: Path, decimal: str | None) -> dict[str, Rows]:
    with file.open("rb") as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and other things that are not cells
        typed, computed = (
            openpyxl.load_workbook(stream, read_only=True, data_only=only) for only in (False, True)
        )
        sheets = {
            sheet.title: [
                [as_text(cell, decimal) for cell in row]
                for row in with_results(sheet, computed[sheet.title])
            ]
            for sheet in typed.worksheets
        }
    return {name: rows for name, rows in sheets.items() if any(map(any, rows))}


def with_results(typed: Any, computed: Any) -> Iterator[Any]:
    """A formula that was saved with no result stays a formula, lest it pass for an empty cell."""
    for sheet in typed, computed:
        sheet.reset_dimensions()  # some programs write too small a size, which would cut off rows
    results = enumerate(computed.iter_rows())  # read no further than the last formula
    for at, row in enumerate(typed.iter_rows()):
        if any(cell.data_type == "f" for cell in row):
            values = next(values for other, values in results if other == at)
            row = [
                cell if value.value is None and value.data_type == "n" else value
                for cell, value in zip(row, values, strict=True)
            ]
        yield row


def as_text(cell: Any, decimal: str | None) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # an id that is shown as 007
    if isinstance(value, float) and decimal == "comma":
        return str(value).replace(".", ",")
    if (
        isinstance(value, datetime)
        and value.time() == time()
        and "h" not in cell.number_format.lower()
    ):
        value = value.date()
    return "" if value is None else str(value)


def is_prose(rows: Rows, known_names: set[str]) -> bool:
    """Whether a sheet has only lines of words: no two cells side by side, header or number."""
    lines = [[cell for cell in row if cell] for row in rows if any(row)]
    return not any(
        more or folded(cell) in known_names or NUMBER.fullmatch(cell) for cell, *more in lines
    )


def write_csv(rows: Rows, path: Path, copies: Copies) -> Path:
    width = max(at + 1 for row in rows for at, cell in enumerate(row) if cell)
    copy = copies.place_for(path)
    with copy.open("w", encoding="utf-8", newline="") as text:
        csv.writer(text, lineterminator="\n").writerows(
            # Alone in its row, an empty cell would be written as "", which says that it is a miss.
            (row + [""] * width)[:width] if width > 1 or any(row) else []
            for row in rows
        )
    copies.decoded.add(copy)
    return copy
