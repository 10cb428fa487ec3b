"""What a job returns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from probe_sql.errors import suggestion

SHOWN_ROWS = 60


@dataclass(repr=False)
class Result:
    columns: list[str]
    records: list[tuple[Any, ...]]
    sql: str
    notes: list[str] = field(default_factory=list)
    shape: str = "rows"  # "values" or "comparison" are shown with a column per metric
    alarms: list[str] = field(default_factory=list)  # why the command exits with 1

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """The long rows, as dicts."""
        return [dict(zip(self.columns, record, strict=True)) for record in self.records]

    def __getitem__(self, metric: str) -> Any:
        """A metric's value: a float for one run and no slice, else a dict by run and slice."""
        if not {"metric", "value"} <= set(self.columns):
            raise KeyError(f"This result has no metrics. Its columns: {', '.join(self.columns)}.")
        at, value = self.columns.index("metric"), self.columns.index("value")
        values = {record[:at]: record[value] for record in self.records if record[at] == metric}
        if not values:
            raise KeyError(f"No metric {metric}. {suggestion(metric, self.column('metric'))}")
        if at != 1:
            return values
        return (
            next(iter(values.values()))
            if len(values) == 1
            else {k[0]: v for k, v in values.items()}
        )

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

    def __repr__(self) -> str:
        from probe_sql.display import terminal_table

        return terminal_table(self._shown()) + self._footer("\n")

    def _repr_html_(self) -> str:
        from probe_sql.display import html_table

        return html_table(self._shown()) + self._footer("<br>")

    def _shown(self) -> "Result":
        """Whole rows of the wide table, and not so many that a notebook stalls."""
        metrics = len(set(self.column("metric"))) if self.shape != "rows" else 1
        return replace(self, records=self.records[: SHOWN_ROWS * metrics])

    def _footer(self, separator: str) -> str:
        hidden = len(self.records) - len(self._shown().records)
        return f"{separator}and {hidden:,} more in .rows" if hidden else ""
