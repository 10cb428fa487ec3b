"""A source as the engine sees it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["integer", "number", "boolean", "text", "unknown"]


@dataclass
class Table:
    sql: str  # what follows FROM
    name: str  # of its run
    label: str  # in messages
    columns: Mapping[str, Kind] | None  # None when there is no connection to look through
    where: str | None = None
    read_once: bool = False
    has_empty_lists: bool = False  # each as a row with no item
    # The columns of a file with no header are named by us, so say nothing about their meaning.
    positional: bool = False
    # A text file's cells are all text. This gives types to those that a job computes with.
    typed: Callable[["Table", "Uses"], "Table"] | None = None
    notes: list[str] = field(default_factory=list)

    def column(self, name: str) -> str | None:
        """The column of that name: as spelt, or else ignoring case, spaces, `_` and `-`."""
        if name in (self.columns or ()):
            return name
        # `-distance` and `a-b` are arithmetic, whatever they look like without their minus.
        if "-" in name and all(not part.strip() or self.column(part) for part in name.split("-")):
            return None
        alike = [column for column in self.columns or () if folded(column) == folded(name)]
        return alike[0] if len(alike) == 1 else None


@dataclass
class Uses:
    """What a job does with a table's columns."""

    roles: dict[str, list[str]]
    slices: list[str]
    expressions: list[str]


def folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
