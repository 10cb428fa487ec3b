"""Works out from a text file's first lines where its header is and what separates its cells."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from probe_sql.errors import InputError, shortened
from probe_sql.sources import roles
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.tables import folded

SPACES = " "  # any run of spaces and tabs
SEPARATORS = (",", "\t", ";", "|", SPACES)
HEADER_WITHIN = 50
NUMBER = re.compile(r"[-+]?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?|[-+]?(?:inf|infinity|nan)", re.I)
TREC_RUN = ("query_id", "", "item_id", "trec_rank", "score", "tag")
TREC_JUDGMENTS = ("query_id", "", "item_id", "grade")
# The first row of a graph is a header, and not a triple, when it is made of these.
TRIPLE_WORDS = re.compile(
    r"(head|tail|subj(ect)?|obj(ect)?|source|target|src|dst|from|to|entity|node|[hrtspo]"
    r"|rel(ation(ship)?)?|pred(icate)?|edge|type|label)(id|name|label|entity|type|\d)?"
)


@dataclass(frozen=True)
class Layout:
    separator: str
    names: tuple[str, ...]
    skipped: int = 0  # lines before the first row, the header among them
    has_header: bool = False

    @property
    def is_trec(self) -> bool:
        return not self.has_header and self.names in (TREC_RUN, TREC_JUDGMENTS)


def is_filled(line: str) -> bool:
    return bool(line.strip(" \t,;|"))


def cells(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return line.split()
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        row = line.split(separator)
    return [cell.strip() for cell in row]


def find_layout(lines: Sequence[str], reading: Reading, label: str) -> Layout:
    """A header with names that we know; else a usual layout with none; else any header."""
    filled = [(at, line) for at, line in enumerate(lines) if is_filled(line)][:HEADER_WITHIN]
    if not filled:
        raise InputError(f"{label}: no rows.")
    splits = [(at, sep, cells(line, sep)) for at, line in filled for sep in SEPARATORS]
    known = reading.known_names()

    def fit(split: tuple[int, str, list[str]]) -> tuple[int, bool]:
        # Words of a title may be our names by chance, so spaces must separate the rows too.
        at, separator, row = split
        below = next((line for other, line in filled if other > at), None)
        if separator == SPACES and below and len(below.split()) != len(row):
            return 0, False
        return len(set(map(folded, row)) & known), separator != SPACES

    best = max(splits, key=fit)
    if fit(best)[0] < len(roles.REQUIRED[reading.option]):
        first = next((line for _, line in filled if not line.lstrip().startswith("#")), "")
        if layout := headerless(first, reading.option):
            if layout == Layout(SPACES, tuple(roles.TRIPLE)):
                refuse_title_as_triple([line for _, line in filled], label)
            return layout
        if roles.REQUIRED[reading.option] == roles.TRIPLE:
            # An entity may well be called "head", so only the first line can be a graph's header.
            splits = [split for split in splits if lines[split[0]] == first] or splits
        best = max(splits, key=lambda split: (fit(split), split[1] != SPACES and len(split[2])))
    at, separator, names = best
    above = cells(lines[at - 1], separator) if at else []
    if len(above) == len(names) > 1 and all(above) and any(map(NUMBER.fullmatch, above)):
        raise InputError(
            f'{label}: line {at}, "{shortened(lines[at - 1])}", looks like a row of data, '
            "but stands above the header. Move the header to the top."
        )
    return Layout(separator, tuple(names), at + 1, has_header=True)


def refuse_title_as_triple(lines: Sequence[str], label: str) -> None:
    """A title of three words would pass for a triple, and add two entities to the graph."""
    first, *rest = lines
    if "\t" not in first and rest and all(line.count("\t") == 2 for line in rest):
        raise InputError(
            f'{label}: "{shortened(first)}" may be a title or a triple. '
            "Remove it, or separate it with tabs like the lines below."
        )


def headerless(line: str, option: str) -> Layout | None:
    for separator in ("\t", SPACES, ",", ";"):
        row = cells(line, separator)
        numeric = [bool(NUMBER.fullmatch(cell)) for cell in row]
        # Tabs and spaces are one and the same to TREC.
        loose = SPACES if separator == "\t" else separator
        if option == "rankings" and len(row) >= 6 and numeric[4] and loose == SPACES:
            return Layout(SPACES, TREC_RUN)
        if option == "rankings" and len(row) == 3 and numeric[2]:
            return Layout(separator, ("query_id", "item_id", "rank"))
        if option in ("relevance", "clicks") and len(row) >= 4 and numeric[3] and loose == SPACES:
            # Ratings and a timestamp, as MovieLens has them, are four fields too.
            return None if re.fullmatch(r"\d{9,}", row[3]) else Layout(SPACES, TREC_JUDGMENTS)
        if option in ("train", "known") and len(row) == 3:
            is_header = all(TRIPLE_WORDS.fullmatch(folded(cell)) for cell in row)
            return None if is_header else Layout(separator, tuple(roles.TRIPLE))
    return None
