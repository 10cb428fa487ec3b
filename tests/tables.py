"""Short ways to write a test's tables. A table is a list of rows, the header first."""

import re


def cell(text):
    if text in ("", "true", "false"):
        return {"": None, "true": True, "false": False}[text]
    if re.fullmatch(r"0|-?[1-9]\d*", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d+\.\d+|NaN|-?inf", text) else text


def table(header, rows=""):
    """Rows are separated by spaces and their cells by commas."""
    return [header.split(), *([cell(text) for text in row.split(",")] for row in rows.split())]


def ranked(**lists):
    """Each query's items, best first."""
    rows = (
        f"{query},{item},{rank}"
        for query, items in lists.items()
        for rank, item in enumerate(items.split(), 1)
    )
    return table("query_id item_id rank", " ".join(rows))


def judged(**queries):
    """Each query's items, as `item` or as `item:grade`."""
    rows = " ".join(f"{query},{item}" for query, items in queries.items() for item in items.split())
    return table("query_id item_id" + " grade" * (":" in rows), rows.replace(":", ","))


def from_dicts(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]
