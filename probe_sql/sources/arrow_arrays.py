"""Python's values as one Arrow array."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

MISSING = frozenset({"None", "nan", "<NA>", "NaT", "--"})  # the last is NumPy's masked


def as_array(values: Any, missing: frozenset[str] = MISSING) -> Any:
    """Values of mixed types become text. Then those that print as `missing` become null."""
    try:
        return pa.array(values, None if len(values) else pa.string())
    except (pa.ArrowException, OverflowError, TypeError):  # of mixed types, or too large
        kept = [None if not isinstance(v, str) and str(v) in missing else v for v in values]
    try:
        return pa.array(kept)
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array([None if value is None else as_text(value) for value in kept])


def as_text(value: Any) -> str:
    return json.dumps(value, default=str) if isinstance(value, dict) else str(value)


def end_to_end(groups: Sequence[Any]) -> Any:
    """The members of all groups. NumPy joins its own, unless it would change their type."""
    if set(map(type, groups)) == {np.ndarray} and len({group.dtype for group in groups}) == 1:
        return np.concatenate(groups)
    return list(chain.from_iterable(groups))
