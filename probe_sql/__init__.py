"""Ranking metrics as SQL, computed where the data already is."""

from probe_sql.api import (
    compare,
    compile,
    consistency,
    evaluate,
    gaps,
    install,
    metrics,
    monitor,
    report,
)
from probe_sql.errors import EngineError, InputError
from probe_sql.result import Result

__all__ = [
    "EngineError",
    "InputError",
    "Result",
    "compare",
    "compile",
    "consistency",
    "evaluate",
    "gaps",
    "install",
    "metrics",
    "monitor",
    "report",
]
