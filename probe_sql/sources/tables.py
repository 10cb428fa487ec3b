"""A source as the engine sees it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from probe_sql.engines.base import Relation

# The kinds of column that the macros know, by the names that engines give their types. Integers
# are those that fit 64 bits with a sign; an instant has a zone, and a timestamp has none.
KINDS = {
    "array": r"(?s)array.*|.*\[\d*\]",
    "json": r"json|variant|object",
    "integer": r"u?(tinyint|smallint|integer)|bigint|int(8|16|32|64)?|uint(8|16|32)",
    "number": r"u?hugeint|ubigint|u?int\d+|float\d*|real|double|(decimal|(big)?numeric).*",
    "boolean": r"bool(ean)?",
    "instant": r"timestamp(_?l?tz.*|.* with time zone)|datetime.*",
    "timestamp": r"timestamp.*",
    "date": r"date(32)?",
    "unknown": r"unknown",
}
# What names are matched without. RecBole writes a column's type behind its name: `user_id:token`.
NOISE = r"[\s_-]|:(token|float)(_seq)?$"


def kind_of(type_name: str) -> str:
    name = type_name.lower()
    return next((kind for kind, names in KINDS.items() if re.fullmatch(names, name)), "text")


@dataclass
class Table(Relation):
    name: str  # of its run
    columns: Mapping[str, str] | None = None  # their types; None with no connection to look through
    is_named: bool = False  # by the user
    read_once: bool = False
    is_trec: bool = False
    has_empty_lists: bool = False  # each as a row with no item
    lists_by_index: int = 0  # how many, where their place in a sequence is their query
    items_by_index: int = 0  # how many, where they are the columns of a matrix
    # The columns of a file with no header are named by us, so say nothing about their meaning.
    positional: bool = False
    is_guessed_layout: bool = False  # and not named by --fields
    named_fields: Mapping[str, str] = field(default_factory=dict)  # by role, from --fields
    # A text file's cells are all text. This gives types to those that a job computes with.
    typed: Callable[["Table", "Uses"], "Table"] | None = None
    local_sql: str = ""  # what DuckDB reads, where the rows are to be sent to another engine
    notes: list[str] = field(default_factory=list)

    def with_named_fields(
        self, option: str, mapping: Mapping[str, list[str]]
    ) -> Mapping[str, list[str]]:
        """`-c`, and what --fields said of the roles that `-c` leaves open."""
        named = {role: name for role, name in self.named_fields.items() if role not in mapping}
        return {**{f"{option}.{role}": [name] for role, name in named.items()}, **mapping}

    def is_also(self, other: "Table") -> bool:
        """Whether the user gave one source twice. Its two readings may differ."""
        return self.sql == other.sql or self.label == other.label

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
    return re.sub(NOISE, "", name).lower()
