"""Keeps users' text as text, wherever it is shown."""

import re
from typing import Any

FORMULA = re.compile(r"(?![-+][\d.]+(?:[eE][-+]?\d+)?\Z)\s*[-+=@]|[\t\r]")
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Control characters spelt out, so that a name cannot move the cursor or break a row."""
    return CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def markdown_text(text: str) -> str:
    # An underscore inside a word is not emphasis.
    return re.sub(r"([\\`*|<>\[\]&~$]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", printable(text))


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
