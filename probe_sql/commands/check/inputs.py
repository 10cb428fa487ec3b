"""The tables that `check` writes into its statements. Their values are where engines go wrong."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from math import inf, nan
from typing import Any

from probe_sql.compiler.literal_tables import literal_table
from probe_sql.compiler.macros import Macros


@dataclass(frozen=True)
class Input:
    columns: str  # as in a CREATE TABLE of DuckDB's
    rows: Sequence[tuple[Any, ...]]
    # Further columns, of types that literals lack: the SQL of each, by dialect.
    computed: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def types(self) -> dict[str, str]:
        return dict(column.split() for column in self.columns.split(","))

    def select(self, macros: Macros) -> str:
        table = literal_table(self.types, self.rows, macros)
        more = [f"{spelt(sql, macros.dialect())} AS {name}" for name, sql in self.computed.items()]
        return f"SELECT t.*, {', '.join(more)} FROM ({table}) AS t" if more else table


def spelt(forms: Mapping[str, str], dialect: str) -> str:
    return next((sql for names, sql in forms.items() if dialect in names.split()), forms["*"])


def as_json(column: str) -> dict[str, str]:
    return {
        "*": f"PARSE_JSON({column})",
        "duckdb": f"CAST({column} AS JSON)",
        "postgres": f"CAST({column} AS JSONB)",
        "trino redshift": f"JSON_PARSE({column})",
        "clickhouse": f"trim(BOTH '\"' FROM {column})",  # its JSON type holds only objects
    }


def objects(array: str, element: str) -> str:
    """An array of the items a, b and c."""
    return array.format(", ".join(map(element.format, "abc")))


def march(day: int, hour: int = 12, minute: int = 0) -> datetime:
    """In 2026, when the 1st is a Sunday, and New York's clocks go forward on the 8th."""
    return datetime(2026, 3, day, hour, minute)


def epoch(moment: datetime) -> int:
    """In milliseconds."""
    return int(moment.replace(tzinfo=UTC).timestamp()) * 1000


# Quotes, a backslash, a line break, and what drivers and Spark take for a parameter.
ODD_TEXT = 'it\'s "é" \\ %s ? ${env:HOME}\nend'
# Its reciprocal is lost in six decimals, and 0.8 to its power underflows.
FAR = 30_000
# A double cannot tell the integers from here on apart.
LONG_ID = 2**53

ABOUT = json.dumps({"page": {"kind": "list"}})

# A locale sorts "TV" last, and bytes sort it first.
REQUESTS = {
    "q1": ("u1", "TV", march(1, 23, 30)),
    "q2": ("u1", "app", march(2, 0, 30)),
    "q3": ("u2", "app", march(3)),
    "q4": ("u3", None, march(5)),
    "q5": ("u3", "TV", march(5, 13)),
}
CLICKS = [("q1", "b"), ("q1", "c"), ("q2", "d"), ("q2", "a"), ("q3", "c"), ("q4", "a"), ("q5", "b")]
# Each list's items, with their positions and grades. 1, 33 and 65 have the same bit of a word.
LISTS = {
    ("control", "q1"): [("a", 1, 0), ("b", 2, 2), ("c", 3, 1)],
    ("control", "q2"): [("d", 1, 0), ("b", 33, 0), ("e", 64, 0), ("c", 65, 0), ("a", FAR, 1)],
    ("control", "q3"): [("c", 1, 1), ("c", 1, 1), ("e", 2, 0)],
    ("control", "q4"): [("e", 1, 0), ("a", 2, 0)],
    ("control", "q5"): [("d", 1, 0), ("a", 2, 0), ("b", 3, 1)],
    ("new", "q1"): [("b", 1, 2), ("e", 2, 0)],
    ("new", "q2"): [("d", 1, 0), ("a", 2, 1)],
    ("new", "q3"): [("a", 1, 0), ("b", 2, 0), ("c", 4, 1)],
    ("new", "q4"): [("d", 1, 1)],
}
SCORED = "query_id DOUBLE, item_id VARCHAR, score DOUBLE, grade VARCHAR"
# Ids and scores that differ only past their tenth digit, and a tie that the ids' bytes break.
SCORES = [
    (12345678901234, "a", 0.1234567890124, "0"),
    (12345678901234, "b", 0.1234567890123, "no"),
    (12345678901234, "c", 0.1234567890122, "yes"),
    (12345678901235, "B", 1e-300, "1.0"),
    (12345678901235, "a", 1e-300, "0"),
    (12345678901235, "é", 1e-300, "0"),
    (12345678901235, "z", inf, "0"),
    (12345678901235, "y", -inf, "0"),
]
TRIPLE = "head VARCHAR, relation VARCHAR, tail VARCHAR"
QUESTIONS = [
    ("a", "r", "c", "tail"),
    ("a", "r", "d", "tail"),
    ("a", "r", "c", "head"),
    ("e", "s", "b", "head"),
]
TIMED = "query_id BIGINT, item_id BIGINT, rank BIGINT, grade BOOLEAN, ts "
# In New York: a minute before March; Sunday's end and Monday's start; the 16th; and March's start.
MOMENTS = [march(1, 4, 59), march(9, 3, 59), march(9, 4), march(16, 4), march(1, 5)]


def timed(type_name: str, times: Sequence[Any]) -> Input:
    """A list for each time. The last is that of a late row of the first list."""
    rows = [(LONG_ID + n, 7, n + 1, True, time) for n, time in enumerate(times[:-1])]
    return Input(TIMED + type_name, [*rows, (LONG_ID, 8, 2, True, times[-1])])


INPUTS = {
    "log": Input(
        "model VARCHAR, query_id VARCHAR, item_id VARCHAR, rank BIGINT, grade BIGINT, "
        "ad BOOLEAN, user_id VARCHAR, device VARCHAR, ts TIMESTAMPTZ",
        [
            (model, query, item, rank, grade, item == "d", *REQUESTS[query])
            for (model, query), shown in LISTS.items()
            for item, rank, grade in shown
        ],
    ),
    # Two items change places. Of 12 showings, each has 10 clicks at the top and 5 below.
    "swaps": Input(
        "query_id BIGINT, search VARCHAR, item_id BIGINT, rank BIGINT, grade BOOLEAN, worth DOUBLE",
        [
            (n, "tent", (n + rank) % 2, rank, n < 20 / rank, 0.5)
            for n in range(24)
            for rank in (1, 2)
        ],
    ),
    "orders": Input(
        "run VARCHAR, search VARCHAR, item_id BIGINT, rank BIGINT",
        [("a", "tent", 0, 1), ("a", "tent", 1, 2), ("b", "tent", 1, 1)],
    ),
    "judgments": Input(
        "query_id VARCHAR, item_id VARCHAR, grade BIGINT, weight DOUBLE",
        [
            *(("q1", item, grade, 1) for item, grade in [("a", 0), ("b", 3), ("c", 1), ("f", 2)]),
            ("q2", "a", 1, 0.5),
            ("q3", "c", 2, 2),
            ("q3", "b", 0, 2),
            ("q6", "a", 1, 1),
        ],
    ),
    "clicks": Input("query_id VARCHAR, item_id VARCHAR", CLICKS),
    "clicks_of_a_run": Input(
        "query_id VARCHAR, item_id VARCHAR, served_by VARCHAR", [(*row, "A") for row in CLICKS]
    ),
    # q6 has no list, and is logged twice.
    "searches": Input(
        "query_id VARCHAR, user_id VARCHAR, ts BIGINT",
        [(query, user, epoch(at)) for query, (user, _, at) in REQUESTS.items()]
        + [("q6", "u1", epoch(march(6)))] * 2,
    ),
    # At the end of q2's window, a millisecond past q3's, and at the moment of q4.
    "events": Input(
        "user_id VARCHAR, item_id VARCHAR, ts BIGINT",
        [
            ("u1", "a", epoch(march(2, 1))),
            ("u2", "c", epoch(march(3, 12, 30)) + 1),
            ("u3", "e", epoch(march(5))),
        ],
    ),
    "strangers": Input("query_id VARCHAR, item_id VARCHAR, grade BIGINT", [("q1", "Z", 1)]),
    "catalogue": Input(
        "item_id VARCHAR, popularity BIGINT, category VARCHAR, parent VARCHAR, published VARCHAR",
        [
            ("a", 3_000_000_000, "x", None, "2026-01-01"),
            ("b", 40, "x", "a", "2026-02-20"),
            ("c", 3, "X", "b", "2025-03-01"),
            ("d", 0, "y", "a", None),
            ("e", 1, None, "c", "2026-02-28"),
            ("f", 7, "y", None, "2026-02-01"),
        ],
    ),
    "vectors": Input(
        "item_id VARCHAR, embedding DOUBLE[]",
        [("a", [3, 4]), ("b", [4, 3]), ("c", [0, 0.5]), ("d", [-1, 0]), ("e", [1, 0])],
    ),
    "scored": Input(SCORED, SCORES),
    "served": Input(
        "query_id BIGINT, item_id VARCHAR, rank BIGINT, clicked BOOLEAN, note VARCHAR",
        [
            (*row, True, ODD_TEXT)
            for row in [(SCORES[0][0], "c", 1), (SCORES[0][0], "a", 3), (SCORES[-1][0], "B", 2)]
        ],
    ),
    "looks": Input("position BIGINT, propensity DOUBLE", [(1, 1), (2, 0.5), (3, 0.25), (4, 0.2)]),
    "scored_at": Input(f"{SCORED}, ts TIMESTAMPTZ", [(*row, march(2, 0, 30)) for row in SCORES]),
    "instants": timed("TIMESTAMPTZ", MOMENTS),
    # With a date, so that one look-up gives the names of both types.
    "timestamps": Input(
        TIMED + "TIMESTAMP, served DATE",
        [(*row, row[-1].date()) for row in timed("", MOMENTS).rows],
    ),
    "epochs": timed("BIGINT", list(map(epoch, MOMENTS))),
    "dates": timed("DATE", [date(2026, 3, 1) + timedelta(days) for days in (-1, 7, 8, 15, -1)]),
    # All but the last are in one hour of India's, which starts at half past in UTC.
    "written_times": Input(
        TIMED + "VARCHAR",
        [
            (n, 7, n, True, text)
            for n, text in enumerate(
                [
                    "2026-03-01 09:30:00",
                    "2026-03-01T10:29:59.999Z",
                    "2026-03-01T01:45:00-0800",
                    "2026-03-01 09:45:00+00",
                    "2026-03-01 15:00:00 +05:30",
                    "1772358000",
                    "2026-03-01T10:30",
                ],
                1,
            )
        ],
    ),
    # On Snowflake, unnesting has a column `path` of its own.
    "requests": Input(
        "query_id VARCHAR, path VARCHAR, items VARCHAR[], answers VARCHAR, id_text VARCHAR, "
        "ids_text VARCHAR, about_text VARCHAR",
        [
            (
                query,
                path,
                items,
                json.dumps([{"docId": good}]),
                f'"{query}"',
                json.dumps([good]),
                ABOUT,
            )
            for query, path, items, good in [
                ("r1", "/", ["a", "b", "c"], "c"),
                ("r2", "/", [], "a"),
                ("r3", "/shop", ["b", "a"], "b"),
            ]
        ],
        {
            "json_id": as_json("t.id_text"),
            "json_ids": as_json("t.ids_text"),
            "about": as_json("t.about_text"),
            "params": {
                "*": "0",
                "duckdb": objects("[{}]", "{{'key': '{0}', 'value': {{'word': '{0}{0}'}}}}"),
                "bigquery": objects(
                    "[{}]", "STRUCT('{0}' AS key, STRUCT('{0}{0}' AS word) AS value)"
                ),
                "spark databricks": objects(
                    "ARRAY({})", "STRUCT('{0}' AS key, STRUCT('{0}{0}' AS word) AS value)"
                ),
                "trino": objects(
                    "CAST(ARRAY[{}] AS ARRAY(ROW(key VARCHAR, value ROW(word VARCHAR))))",
                    "ROW('{0}', ROW('{0}{0}'))",
                ),
                "clickhouse": objects(
                    "CAST([{}] AS Array(Tuple(key String, value Tuple(word String))))",
                    "('{0}', tuple('{0}{0}'))",
                ),
            },
            "results": {
                "*": objects("[{}]", "{{'item_id': '{}', 'price': 1}}"),
                "snowflake": objects("ARRAY_CONSTRUCT({})", "OBJECT_CONSTRUCT('item_id', '{}')"),
                "bigquery": objects("[{}]", "STRUCT('{}' AS item_id, 1 AS price)"),
                "spark databricks": objects("ARRAY({})", "STRUCT('{}' AS item_id, 1 AS price)"),
                "postgres": objects("CAST(ARRAY[{}] AS JSONB[])", """'{{"item_id": "{}"}}'"""),
                "redshift": objects("JSON_PARSE('[{}]')", '{{"item_id": "{}"}}'),
                "trino": objects(
                    "CAST(ARRAY[{}] AS ARRAY(ROW(item_id VARCHAR, price INTEGER)))", "ROW('{}', 1)"
                ),
                "clickhouse": objects(
                    "CAST([{}] AS Array(Tuple(item_id String, price Int8)))", "('{}', 1)"
                ),
            },
        },
    ),
    "train": Input(TRIPLE, [("a", "r", "b"), ("a", "s", "c"), ("b", "r", "c"), ("e", "s", "a")]),
    "known": Input(TRIPLE, [("a", "r", "f"), ("g", "s", "h")]),
    "ranks": Input(
        f"model VARCHAR, {TRIPLE}, side VARCHAR, rank DOUBLE",
        [
            (model, *question, rank)
            for model, ranks in [("control", (1, 3, 2.5, 6)), ("new", (2, 1, 5, 1))]
            for question, rank in zip(QUESTIONS, ranks, strict=True)
        ],
    ),
    # The smaller arm has the smaller spread, and two users are in both.
    "experiment": Input(
        "arm VARCHAR, user_id BIGINT, rank BIGINT",
        [("control", user, 2 + user % 2) for user in range(12)]
        + [("new", user, 1 + user % 4) for user in range(10, 40)],
    ),
    "bare_ranks": Input("rank BIGINT", [(1,), (3,), (FAR,)]),
    "scores": Input(
        f"seed BIGINT, {TRIPLE}, side VARCHAR, candidate VARCHAR, score DOUBLE, ts BIGINT",
        [
            (seed, "a", "r", tail, "tail", candidate, score, 1772358000 + (tail == "d"))
            for seed, tail, scores in [
                (1, "c", (0.9, 0.5, 0.5, 0.8)),
                (1, "d", (0.9, 0.7, 0.2, 0.8)),
                (2, "d", (0.3, 0.7, 0.3, 0.1)),
            ]
            for candidate, score in zip("bcdf", scores, strict=True)
        ],
    ),
    # Each run but the first has one fault.
    "faults": Input(
        "model VARCHAR, query_id VARCHAR, item_id VARCHAR, rank BIGINT, grade DOUBLE",
        [
            ("a sound run", "q", "a", 2, 1),
            ("a sound run", "q", "a", 2, 1),
            ("clash", "q", "a", 64, 1),
            ("clash", "q", "b", 64, 0),
            ("no item", "q", None, 1, 1),
            ("no rank", "q", "a", None, 1),
            ("rank 0", "q", "a", 0, 1),
        ],
    ),
    "bad_scores": Input(
        "query_id VARCHAR, item_id VARCHAR, score DOUBLE, grade BIGINT, ts BIGINT, "
        "served_by VARCHAR",
        [
            ("q1", "a", 1, 1, 1772358001, "A"),
            ("q2", "a", nan, 1, 1772358002, "A"),
            ("q3", "a", 1, 1, 1772358003, "A"),
            ("q3", "b", 2, 0, 1772358003, "A"),
            ("q4", "a", 1, 1, 1772358004, "A"),
        ],
    ),
    "history": Input(
        "batch BIGINT, run VARCHAR, period_no BIGINT, slice VARCHAR, metric VARCHAR, "
        "numerator DOUBLE, denominator DOUBLE, n BIGINT",
        [
            (batch, "live", month, "", "mrr", numerator, n, n)
            for batch, month, numerator, n in [
                (1, 2025 * 12 + 10, 5, 10),
                (1, 2025 * 12 + 11, 9, 10),
                (2, 2025 * 12 + 11, 12, 20),
                (2, 2026 * 12 + 1, 1, FAR),
            ]
        ],
    ),
}
