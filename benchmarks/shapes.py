"""Times calls from Python: `python -m benchmarks.shapes FOLDER`.

Each shape of input is timed at two sizes, to show anything that grows faster than its input.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import polars as pl

import probe_sql
from benchmarks.data import lists_and_truth, write_parquet

FIVE = {"metrics": ["hit_rate", "mrr", "precision", "recall", "ndcg"], "k": 10}
WHOLE = {"metrics": ["map", "ndcg", "bpref"]}
LONG = "md5(({})::VARCHAR) || '-0000-0000'"
# Rows are numbered i. A shape is the lists' length, their columns, the share that is relevant, and the job.
SHAPES: dict[str, tuple[int, dict[str, str], int, dict[str, Any]]] = {
    "plain": (100, {}, 20, FIVE),
    "shuffled": (100, {"order": "hash(i)"}, 20, FIVE),
    "long text ids": (100, {"query": LONG.format("i // 100"), "item": LONG.format("i")}, 20, FIVE),
    "lists of 2": (2, {}, 3, FIVE),
    "lists of 500,000, by score": (500_000, {"place": "hash(i) % 999983 AS score"}, 1000, WHOLE),
    "500 relevant a query, by score": (1000, {"place": "hash(i) % 9973 AS score"}, 2, WHOLE),
    "all scores tied": (100, {"place": "1 AS score"}, 20, FIVE | {"ties": "pessimistic"}),
    "every row logged twice": (100, {"rows": "range // 2"}, 20, FIVE),
    "50 runs": (100, {"rows": "range // 50", "more": "range % 50 AS model"}, 20, FIVE),
    "10,000 slices": (
        10,
        {"more": "i // 10 % 10000 AS shop"},
        5,
        FIVE | {"by": "shop", "ci": True},
    ),
    "per query": (100, {}, 20, FIVE | {"per_query": True}),
    "PROBE on lists": (100, {}, 20, {"metrics": "probe", "alpha": [1, 0], "candidates": 1000}),
}


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def shapes(folder: Path) -> None:
    print("| Shape | 1 million rows | 4 million rows |\n| --- | --: | --: |")
    lists, truth = folder / "shape.parquet", folder / "shape-truth.parquet"
    for name, (length, given, one_in, job) in SHAPES.items():
        sql = {"query": f"i // {length}", "item": "i", "place": f"i % {length} + 1 AS rank"}
        sql |= {"rows": "range", "more": "0 AS unused", "order": "1"} | given
        times = []
        for rows in (1_000_000, 4_000_000):
            ids = f"SELECT {sql['query']} AS query_id, {sql['item']} AS item_id"
            source = f"FROM (SELECT range, {sql['rows']} AS i FROM range({rows}))"
            duckdb.sql(
                f"{ids}, {sql['place']}, {sql['more']} {source} ORDER BY {sql['order']}"
            ).to_parquet(str(lists))
            duckdb.sql(f"{ids} {source} WHERE hash(i) % {one_in} = 0 GROUP BY ALL").to_parquet(
                str(truth)
            )
            times.append(
                seconds(partial(probe_sql.evaluate, rankings=lists, relevance=truth, **job), 1)
            )
        print(f"| {name} | {times[0]:.2f} | {times[1]:.2f} |", flush=True)


def interfaces() -> None:
    print("\n| Source | 1,000 rows | 1 million rows |\n| --- | --: | --: |")

    def nested(table: Any) -> dict[int, dict[int, float]]:
        found: dict[int, dict[int, float]] = {}
        for row in table.to_pylist():
            found.setdefault(row["user_id"], {})[row["item_id"]] = row.get("score", 1)
        return found

    sizes = [lists_and_truth(lists, 100, 5) for lists in (10, 10_000)]
    forms = {
        "Arrow": lambda t: t,
        "pandas": pd.DataFrame.from_arrow,
        "Polars": pl.from_arrow,
        "dicts": nested,
    }
    for name, form in forms.items():
        jobs = [{"rankings": form(lists), "relevance": form(truth)} for lists, truth in sizes]
        times = [seconds(partial(probe_sql.evaluate, **job, **FIVE), 7) for job in jobs]
        print(f"| {name} | {times[0]:.3f} | {times[1]:.3f} |", flush=True)

    connection = duckdb.connect()
    probe_sql.install(connection)
    native = "SELECT hit_rate(r, 10), mrr(r), probe(r, 100, r, 0.5, 0.4) "
    native += "FROM (SELECT range % 99 + 1 AS r FROM range({}))"
    times = [
        seconds(partial(connection.execute, native.format(rows))) for rows in (1000, 1_000_000)
    ]
    print(f"| Three native functions, on ranks | {times[0]:.3f} | {times[1]:.3f} |")


def intervals(folder: Path) -> None:
    lists, truth = write_parquet(folder, 100_000, 100, 5)
    job = partial(probe_sql.evaluate, rankings=lists, relevance=truth, **FIVE)
    plain, with_ci = (seconds(partial(job, ci=ci), 7) for ci in (False, True))
    print(f"\n`--ci` on 100,000 × 100: {with_ci:.2f} s, against {plain:.2f} s without.")


if __name__ == "__main__":
    probe_sql.evaluate(rankings=[[1]], relevance=[[1]], ci=True)  # the imports
    shapes(Path(sys.argv[1]))
    interfaces()
    intervals(Path(sys.argv[1]))
