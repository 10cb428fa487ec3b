"""Recognises Python's containers, without importing the libraries that make them."""

import sys
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import fields, is_dataclass
from types import SimpleNamespace
from typing import Any

COLLECTIONS = Mapping, list, tuple, AbstractSet


def is_ndarray(value: Any) -> bool:
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray)


def is_group(value: Any) -> bool:
    """The items of one query: an array of NumPy's too."""
    if isinstance(value, COLLECTIONS):
        return not (isinstance(value, tuple) and field_names(value))
    return getattr(value, "ndim", None) == 1


def field_names(value: Any) -> Sequence[str]:
    """Of a named tuple, a dataclass or the like. Anything else has none."""
    kind = type(value)
    if is_dataclass(kind):
        return [field.name for field in fields(kind)]
    if hasattr(kind, "_fields"):  # SQLAlchemy's rows too
        return list(value._fields)
    if hasattr(kind, "__attrs_attrs__"):
        return [field.name for field in kind.__attrs_attrs__]
    if isinstance(value, tuple):  # Spark's rows
        return getattr(value, "__fields__", ())
    if kind is SimpleNamespace or hasattr(kind, "model_fields"):  # Pydantic's
        return list(vars(value))
    return ()
