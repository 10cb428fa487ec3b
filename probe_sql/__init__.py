"""Ranking metrics as SQL, computed where the data already is."""

from typing import Any

from probe_sql.api import (
    bias,
    check,
    compare,
    compile,
    consistency,
    evaluate,
    gaps,
    install,
    metrics,
    monitor,
    preset,
    report,
)
from probe_sql.errors import EngineError, InputError
from probe_sql.result import Result

__all__ = [
    "EngineError",
    "InputError",
    "Report",
    "Result",
    "bias",
    "check",
    "compare",
    "compile",
    "consistency",
    "evaluate",
    "gaps",
    "install",
    "metrics",
    "monitor",
    "preset",
    "report",
]


def __getattr__(name: str) -> Any:
    """Report brings in the charting libraries, which take a second to import."""
    if name != "Report":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from probe_sql.reporting.page import Report

    return Report
