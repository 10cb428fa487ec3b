"""The exports of fixtures/vendors.py as tables, and their metrics in plain Python."""

import json
from statistics import fmean


def credited(views, acts, kind, window):
    """With a window, an act goes to its user's latest list that had the item, and else to its own."""
    for act in (act for act in acts if act.kind == kind):
        fitting = [
            view
            for view in views
            if act.item in view.items
            and view.user == act.user
            and (0 <= act.time - view.time <= window if window else view.id == act.view)
        ]
        if fitting:
            yield max(fitting, key=lambda view: view.time), act.item


def mrr(views, acts, kind="click", window=None, only=None):
    best = dict.fromkeys((view.id for view in views), 0)
    for view, item in credited(views, acts, kind, window):
        best[view.id] = max(best[view.id], 1 / (view.items.index(item) + 1))
    return fmean(best[view.id] for view in views if only in (None, view.name))


def flat(records):
    """As a table, with JSON text for what is nested."""
    return [
        list(records[0]),
        *(
            [json.dumps(cell) if isinstance(cell, dict | list) else cell for cell in row.values()]
            for row in records
        ),
    ]


def nested(records, dialect):
    """As a SELECT, with the types that the vendor's loader gives them on that engine."""

    def literal(value):
        if not isinstance(value, dict | list):
            return repr(value)
        if dialect == "snowflake":
            parsed = f"PARSE_JSON('{json.dumps(value)}')"
            return f"TO_ARRAY({parsed})" if isinstance(value, list) else parsed
        if isinstance(value, dict):
            return f"STRUCT({fields(value)})"
        return ("[{}]" if dialect == "bigquery" else "ARRAY({})").format(
            ", ".join(map(literal, value))
        )

    def fields(record):
        return ", ".join(f"{literal(value)} AS {name}" for name, value in record.items())

    return " UNION ALL ".join(f"SELECT {fields(record)}" for record in records)
