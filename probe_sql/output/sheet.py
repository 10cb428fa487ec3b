"""Rows to be shown or written."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

# For people, values and comparisons have a column for each metric.
Shape = Literal["rows", "values", "comparison"]


@dataclass(repr=False)
class Sheet:
    columns: list[str]
    records: list[tuple[Any, ...]]
    shape: Shape = field(default="rows", kw_only=True)
    # The heading of `n`, for the metrics that count other things than all the queries.
    counted: dict[str, str] = field(default_factory=dict, kw_only=True)
    # Columns too long for a table that people read.
    not_in_tables: tuple[str, ...] = field(default=(), kw_only=True)
    # A comparison's intervals and p-values hold at every look.
    is_sequential: bool = field(default=False, kw_only=True)
    # Only in tables for people: the records of all slices together, and why any of those is empty;
    totals: list[tuple[Any, ...]] = field(default_factory=list, kw_only=True)
    no_total: list[str] = field(default_factory=list, kw_only=True)
    # and why a run's period is incomplete.
    incomplete: dict[tuple[Any, str], str] = field(default_factory=dict, kw_only=True)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """The long rows, as dicts."""
        return [dict(zip(self.columns, record, strict=True)) for record in self.records]

    def column(self, name: str) -> list[Any]:
        at = self.columns.index(name)
        return [record[at] for record in self.records]

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self._by_column())

    def to_polars(self) -> Any:
        import polars

        return polars.DataFrame(self._by_column())

    def to_arrow(self) -> Any:
        import pyarrow

        return pyarrow.table(self._by_column())

    def _by_column(self) -> dict[str, list[Any]]:
        return {name: self.column(name) for name in self.columns}
