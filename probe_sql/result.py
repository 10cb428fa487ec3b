"""What a job returns."""

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from probe_sql.errors import suggestion
from probe_sql.output.escaping import printable
from probe_sql.output.sheet import Sheet

SHOWN_ROWS = 60


@dataclass(repr=False)
class Result(Sheet, Mapping[str, Any]):
    """The rows of a job, and a mapping from each metric's name to its values.

    Attributes:
        rows: The long rows, as dicts.
        sql: The statement that ran.
        notes: What the command prints on standard error.
        alarms: Why the command would exit with 1.
    """

    sql: str
    notes: list[str] = field(default_factory=list)
    alarms: list[str] = field(default_factory=list)
    # The canonical name of each metric that was asked for by another.
    aliases: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, metric: str) -> Any:
        """A metric's value: a float for one run and no slice, else a dict by run and slice."""
        if not self._by_metric:
            raise KeyError(f"This result has no metrics. Its columns: {', '.join(self.columns)}.")
        typed = "".join(str(metric).lower().split())
        name = metric if metric in self._by_metric else self.aliases.get(typed, typed)
        if name not in self._by_metric:
            raise KeyError(f"No metric {metric}. {suggestion(typed, self._by_metric)}")
        values = self._by_metric[name]
        if self.columns.index("metric") != 1:
            return dict(values)
        by_run = {run: value for (run,), value in values.items()}
        return by_run if len(by_run) > 1 else next(iter(by_run.values()))

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_metric)

    def __len__(self) -> int:
        return len(self._by_metric)

    def __bool__(self) -> bool:
        return bool(self.records)

    @cached_property
    def _by_metric(self) -> dict[str, dict[tuple[Any, ...], Any]]:
        found: dict[str, dict[tuple[Any, ...], Any]] = {}
        if {"metric", "value"} <= set(self.columns):
            at, value = self.columns.index("metric"), self.columns.index("value")
            for record in self.records:
                found.setdefault(record[at], {})[record[:at]] = record[value]
        return found

    def __repr__(self) -> str:
        from probe_sql.output.tables import terminal_table

        shown = self._first_rows()
        return "\n".join([terminal_table(shown), *self._remarks(shown)])

    def _repr_html_(self) -> str:
        from probe_sql.output.tables import html_table

        shown = self._first_rows()
        return "<br>".join([html_table(shown), *map(html.escape, self._remarks(shown))])

    def _first_rows(self) -> "Result":
        """Whole rows of the wide table, and not so many that a notebook stalls."""
        metrics = len(self) if self.shape != "rows" else 1
        most = SHOWN_ROWS * metrics
        return replace(self, records=self.records[:most], totals=self.totals[:most])

    def _remarks(self, shown: "Result") -> list[str]:
        hidden = len(self.records) - len(shown.records)
        in_total = ", which the total includes" if shown.totals else ""
        rest = [f"and {hidden:,} more in .rows{in_total}"] if hidden else []
        return [*map(printable, self.notes + self.alarms), *rest]
