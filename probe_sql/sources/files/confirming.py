"""Holds every line of a file with no header to the layout that its first line suggested."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from probe_sql.engines import Engine
from probe_sql.engines.duck_quoting import literal
from probe_sql.errors import InputError, shortened
from probe_sql.sources.files.headerless import GRADED, RANKED, advice
from probe_sql.sources.files.layout import TREC_JUDGMENTS, TREC_RUN, Layout, cells, is_filled
from probe_sql.sources.tables import Table

MEANINGS = {
    TREC_RUN: "a TREC run (query, Q0, item, rank, score, tag)",
    TREC_JUDGMENTS: "TREC judgments (query, 0, item, grade)",
    RANKED: "query, item and a rank that counts up from 0 or 1",
    GRADED: "query, item and a grade of up to 10",
}
PLACEHOLDERS = {"0", "Q0"}
# What else stands in TREC's second field: the number of a subtopic, or of a round of judging.
ROUND = r"(?i)Q?\d\d?(\.\d+)?"


@dataclass
class Guess:
    layout: Layout
    sample: Sequence[Sequence[str]]  # the first rows
    option: str
    label: str

    @classmethod
    def of(cls, layout: Layout, lines: Sequence[str], option: str, label: str) -> Self:
        rows = [line for line in lines if is_filled(line) and not line.lstrip().startswith("#")]
        # Between tabs, a space is part of an id.
        by_tabs = ([cell.strip() for cell in row.split("\t") if cell.strip()] for row in rows)
        sample = [
            tabbed if len(tabbed) >= len(layout.names) else cells(row, layout.separator)
            for row, tabbed in zip(rows, by_tabs, strict=True)
        ]
        return cls(layout, sample, option, label)

    @property
    def doubt(self) -> str:
        meaning = MEANINGS.get(self.layout.names, "head, relation and tail")
        help_ = advice(self.option, len(self.sample[0]))
        return f"it has no header, and does not read as {meaning}. {help_}"

    def misfit(self, values: Sequence[str]) -> str | None:
        """SQL for whether a row, whose fields are `values`, does not fit."""
        if self.layout.names == GRADED:
            grade = f"TRY_CAST(replace({values[2]}, ',', '.') AS DOUBLE)"
            return f"{values[2]} IS NOT NULL AND coalesce(abs({grade}) > 10, true)"
        if not self.layout.is_trec:
            return None
        # The cheap tests spare nearly all lines the others.
        second, fourth = values[1], values[3]
        unusual = f"{second} <> {literal(self.sample[0][1])}"
        misfit = f"CASE WHEN {unusual} THEN NOT regexp_full_match({second}, {literal(ROUND)}) END"
        if self.layout.names == TREC_RUN:
            fraction = f"TRY_CAST({fourth} AS DOUBLE) % 1 <> 0"
            return f"{misfit} OR CASE WHEN contains({fourth}, '.') THEN {fraction} END"
        # A time is no grade, and a further number is no remark.
        is_time = f"CASE WHEN strlen({fourth}) > 7 THEN TRY_CAST({fourth} AS DOUBLE) >= 1e7 END"
        return f"{misfit} OR {is_time} OR TRY_CAST(cells[5] AS DOUBLE) IS NOT NULL"

    def confirm(self, table: Table, engine: Engine) -> None:
        """Checks what no single row shows."""
        rows = [row for row in self.sample if len(row) >= len(self.layout.names)]
        seconds, thirds = {row[1] for row in rows}, {row[2] for row in rows}
        if self.layout.is_trec:
            # Items vary more than whatever stands before them.
            fits = seconds <= PLACEHOLDERS or len(seconds) < len(thirds)
        elif self.layout.names == GRADED:
            fits = not seconds <= PLACEHOLDERS
        else:
            fits = self.layout.names != RANKED or not counts_down(rows)
        if rows and not fits:
            raise InputError(f"{self.label}: {self.doubt} Line: {shortened(' '.join(rows[0]))}")
        if self.layout.names == RANKED and (query := query_without_ranks(table, engine)):
            raise InputError(f"{self.label}: {self.doubt} Query: {shortened(query)}")


def counts_down(rows: Sequence[Sequence[str]]) -> bool:
    """Lists are written best first, so 3, 2, 1 in every one of them are scores."""
    lists = defaultdict(list)
    for query, _, number in (row[:3] for row in rows):
        if (whole := number.partition(".")[0]).isdecimal():
            lists[query].append(float(whole))
    falls = [before > after for numbers in lists.values() for before, after in pairwise(numbers)]
    return bool(falls) and all(falls)


def query_without_ranks(table: Table, engine: Engine) -> str | None:
    numbers = f"SELECT query_id, TRY_CAST(replace(rank, ',', '.') AS DOUBLE) AS n FROM {table.sql}"
    ((query,),) = engine.fetch(
        f"SELECT min(query_id) FROM (SELECT query_id FROM ({numbers}) GROUP BY query_id "
        "HAVING min(n) < 0 OR max(n) > count(*) OR bool_or(n <> trunc(n)))"
    )[1]
    return str(query) if query else None
