"""Seeded inputs for the benchmarks."""

import sys
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

CATALOGUE = 1_000_003  # a prime, so that stepping through it never repeats an item


def lists_and_truth(lists: int, length: int, relevant: int) -> tuple[pa.Table, pa.Table]:
    """Lists of distinct items, and `relevant` items for each, of which about half are listed."""
    random = np.random.default_rng(lists + length)
    start = random.integers(CATALOGUE, size=(lists, 1))
    stride = random.integers(1, CATALOGUE, size=(lists, 1))
    scores = -np.sort(-random.normal(10, 3, size=(lists, length)), axis=1)
    rankings = pa.table(
        {
            "user_id": np.repeat(np.arange(lists), length),
            "item_id": ((start + stride * np.arange(length)) % CATALOGUE).ravel(),
            "rank": np.tile(np.arange(1, length + 1), lists),
            "score": scores.round(6).ravel(),
        }
    )
    gaps = random.geometric(min(1, relevant / (2 * length)), size=(lists, relevant))
    truth = pa.table(
        {
            "user_id": np.repeat(np.arange(lists), relevant),
            "item_id": ((start + stride * (gaps.cumsum(axis=1) - 1)) % CATALOGUE).ravel(),
        }
    )
    return rankings, truth


def write_parquet(folder: Path, lists: int, length: int, relevant: int) -> tuple[Path, Path]:
    paths = folder / f"lists-{lists}x{length}.parquet", folder / f"truth-{lists}x{length}.parquet"
    if not all(path.exists() for path in paths):
        rankings, truth = lists_and_truth(lists, length, relevant)
        pq.write_table(rankings.drop_columns("score"), paths[0])
        pq.write_table(truth, paths[1])
    return paths


def write_scored(folder: Path, lists: int, length: int, relevant: int) -> tuple[Path, Path]:
    path = folder / f"scored-{lists}x{length}.parquet"
    if not path.exists():
        pq.write_table(lists_and_truth(lists, length, relevant)[0].drop_columns("rank"), path)
    return path, write_parquet(folder, lists, length, relevant)[1]


def write_reversed(folder: Path, lists: int, length: int, relevant: int) -> tuple[Path]:
    """The TREC run of these sizes, upside down."""
    path = folder / f"{lists}x{length}-reversed.run"
    if not path.exists():
        rankings = duckdb.from_arrow(lists_and_truth(lists, length, relevant)[0])
        run = rankings.select("user_id, 'Q0', 'D' || item_id, rank, -score, 'reversed'")
        run.write_csv(str(path), sep=" ", header=False)
    return (path,)


def write_days(folder: Path, days: int, rows: int) -> tuple[Path]:
    """A click log with this many rows a day, from 1 January 2026."""
    path = folder / f"days-{days}x{rows}.parquet"
    if not path.exists():
        duckdb.sql(
            "SELECT range // 10 AS request_id, hash(range) % 99991 AS item_id, range % 10 + 1 AS rank, "
            "hash(range, 1) % 15 = 0 AS clicked, "
            f"TIMESTAMP '2026-01-01' + to_days((range // {rows})::INT) AS ts FROM range({days * rows})"
        ).to_parquet(str(path))
    return (path,)


def write_raw(folder: Path, requests: int, bot_percent: int) -> tuple[Path, ...]:
    """Requests, ten impressions for each, as many events, and the impressions with their clicks.

    A user makes ten requests, one every 20 minutes, and is shown items from a pool of a hundred.
    DuckDB's own ASOF JOIN gives the last table, so that the values can be held against it.
    """
    names = "requests", "impressions", "events", "inline"
    paths = tuple(folder / f"raw-{requests}-{bot_percent}-{name}.parquet" for name in names)
    item = f"(hash(user_id) + (hash(request_id) + 7 * {{}}) % 100) % {CATALOGUE}"
    asked, shown, events = (f"'{path}'" for path in paths[:3])
    selects = [
        f"SELECT range AS request_id, CASE WHEN hash(range) % 100 < {bot_percent} THEN -1 "
        "ELSE range // 10 END AS user_id, TIMESTAMP '2026-01-01' + "
        f"to_milliseconds(range * 100 + range % 10 * 1200001) AS ts FROM range({requests})",
        f"SELECT request_id, ({item.format('rank')})::BIGINT AS item_id, rank "
        f"FROM (SELECT *, unnest(range(1, 11)) AS rank FROM {asked})",
        f"SELECT user_id, ({item.format('(1 + hash(request_id, 1) % 12)')})::BIGINT AS item_id, "
        f"ts + to_seconds((hash(request_id, 2) % 2000)::INT) AS ts FROM {asked}",
        f"FROM {shown} LEFT JOIN (SELECT DISTINCT request_id, e.item_id, true AS hit FROM {events} e "
        f"ASOF JOIN (FROM {shown} JOIN {asked} USING (request_id)) s "
        "ON e.user_id = s.user_id AND e.item_id = s.item_id AND e.ts >= s.ts "
        "WHERE e.ts <= s.ts + INTERVAL 30 MINUTES) USING (request_id, item_id) "
        "SELECT request_id, item_id, rank, hit IS NOT NULL AS clicked ORDER BY request_id, rank",
    ]
    for path, select in zip(paths, selects, strict=True):
        if not path.exists():
            duckdb.sql(select).to_parquet(str(path))
    return paths


def write_moving(folder: Path, requests: int, texts: int) -> tuple[Path]:
    """A click log of ten items a request. Texts follow Zipf's law, and their orders waver."""
    path = folder / f"moving-{requests}-{texts}.parquet"
    if not path.exists():
        random = np.random.default_rng(texts)
        text = (texts ** random.random(requests)).astype(int) - 1
        relevance = random.beta(0.5, 1.8, (texts, 10))[text]
        order = np.argsort(-(relevance + random.normal(0, 0.3, relevance.shape)))
        ranks = np.arange(1, 11)
        chance = np.take_along_axis(relevance, order, axis=1) / ranks
        log = {
            "request_id": np.repeat(np.arange(requests), 10),
            "search": np.repeat(text, 10),
            "item_id": ((text[:, None] * 7919 + order * 104729) % CATALOGUE).ravel(),
            "rank": np.tile(ranks, requests),
            "clicked": (random.random(chance.shape) < chance).ravel(),
        }
        rows = duckdb.from_arrow(pa.table(log))
        rows.select("* REPLACE ('a search for ' || search AS search)").to_parquet(str(path))
    return (path,)


def write_reordered(folder: Path, requests: int, texts: int) -> tuple[Path, Path]:
    """The lists of that log upside down, and propensities."""
    paths = folder / f"reordered-{requests}-{texts}.parquet", folder / "propensities.parquet"
    if not all(path.exists() for path in paths):
        log = duckdb.read_parquet(str(write_moving(folder, requests, texts)[0]))
        log.select("request_id, item_id, 11 - rank AS rank").to_parquet(str(paths[0]))
        known = "SELECT range AS position, 1 / range AS propensity FROM range(1, 11)"
        duckdb.sql(known).to_parquet(str(paths[1]))
    return paths


def write_arrays(folder: Path, lists: int, length: int, relevant: int) -> tuple[Path]:
    path = folder / f"arrays-{lists}x{length}.parquet"
    if not path.exists():
        rows = duckdb.read_parquet(str(write_parquet(folder, lists, length, relevant)[0]))
        arrays = rows.aggregate("user_id, list(item_id ORDER BY rank) AS item_ids").order("user_id")
        arrays.to_parquet(str(path), row_group_size=10_000)
    return (path,)


def write_catalogue(folder: Path, dimensions: int) -> tuple[Path]:
    """Ten items under each parent, and embeddings if `dimensions` is not 0."""
    path = folder / f"catalogue-{dimensions}.parquet"
    if not path.exists():
        random, ids = np.random.default_rng(0), np.arange(CATALOGUE)
        columns = {"item_id": ids, "parent": pa.array(ids // 10, mask=ids == 0)}
        columns |= {
            name: random.integers(500, size=CATALOGUE) for name in ("category", "age", "count")
        }
        if dimensions:
            numbers = random.normal(size=CATALOGUE * dimensions).astype("float32")
            columns["embedding"] = pa.FixedSizeListArray.from_arrays(numbers, dimensions)
        pq.write_table(pa.table(columns), path)
    return (path,)


def write_scores(folder: Path, predictions: int, candidates: int) -> tuple[Path]:
    path = folder / f"scores-{predictions}x{candidates}.parquet"
    if not path.exists():
        rows = f"SELECT range // {candidates} AS p, range % {candidates} AS c"
        duckdb.sql(
            "SELECT 'e' || p % 997 AS head, 'r' || p // 997 AS relation, 'tail' AS side, "
            f"'e' || p * 7 % {candidates} AS tail, 'e' || c AS candidate, "
            f"(hash(p, c) % 1000000)::FLOAT AS score FROM ({rows} FROM range({predictions * candidates}))"
        ).to_parquet(str(path))
    return (path,)


def write_trec(folder: Path, lists: int, length: int, relevant: int) -> tuple[Path, Path]:
    paths = folder / f"{lists}x{length}.run", folder / f"{lists}x{length}.qrels"
    if not all(path.exists() for path in paths):
        rankings, truth = map(duckdb.from_arrow, lists_and_truth(lists, length, relevant))
        run = rankings.select("user_id, 'Q0', 'D' || item_id, rank, score, 'bench'")
        qrels = truth.select("user_id, 0, 'D' || item_id, 1 + item_id % 3")
        for table, path in zip((run, qrels), paths, strict=True):
            table.write_csv(str(path), sep=" ", header=False)
    return paths


if __name__ == "__main__":
    writer, folder, *sizes = sys.argv[1:]
    print(*globals()[f"write_{writer}"](Path(folder), *map(int, sizes)), sep="\n")
