"""What `check` runs. Between them the cases reach every step and spelling, as the tests show.

After a change, `python -m scripts.answers` stores DuckDB's answers again.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from probe_sql.commands.check import statements
from probe_sql.commands.check.inputs import FAR
from probe_sql.compiler.macros import Macros


@dataclass(frozen=True)
class Case:
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)  # its sources name INPUTS
    select: str = "values"
    statement: Callable[[statements.Job, Macros], str] = statements.as_run
    sees_columns: bool = True  # or else it is planned as `compile` does with no connection
    needs: str = ""  # a spelling without which an engine has no such statement
    # Columns that some dialects map another way.
    columns_on: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    stops_with: str = ""  # the statement is to fail, with these words


# In place of the user's own folder.
MACROS = Path(__file__).with_name("macros")
LOG = {"rankings": "log", "columns": {"run": "model"}}
TIMED_LOG = {"rankings": "log", "columns": {"run": "model", "time": "ts", "unit": "user_id"}}
RANKS = {"ranks": "ranks", "train": "train", "columns": {"run": "model"}}
BY_KEY = {"clicks.rows": "params.b.word = 'bb'"}
# Where an array's type names the fields of its objects, the id is found among them.
ID_BY_TYPE = {
    dialect: {"rankings.item": "results", **BY_KEY}
    for dialect in "duckdb spark databricks trino clickhouse".split()
} | {"bigquery": BY_KEY}
OF_LISTS = (
    "hit_rate@1 mrr precision precision(divisor=shown)@3 recall@2 map ndcg@3 ndcg(gain=exp) "
    "ndcg(ideal=full)@3 r_precision bpref f1@3 rbp rbp(p=0.5) err(max_grade=3) judged@3 "
    "ctr ctr@3 zero_results gain@3 dcg"
).split()

# fmt: off
CASES = [
    Case("list metrics", {**LOG, "relevance": "judgments", "columns": {"run": "model", "relevance.weight": "weight"}, "metrics": OF_LISTS}),
    Case("slices and intervals", {**LOG, "columns": {"run": "model", "unit": "user_id"}, "by": "device", "ci": True, "metrics": ["mrr", "ndcg@3"]}),
    Case("close scores and ties", {"rankings": "scored", "logged": "served", "propensities": "looks", "columns": {"score": "score"}, "max_weight": 3, "per_query": True, "by": "note", "metrics": "mrr@10"}),
    Case("columns of unknown type", {"rankings": "scored_at", "columns": {"score": "score", "time": "ts"}, "per_query": True, "every": "hour", "metrics": "mrr"}, statement=statements.in_own_sql, sees_columns=False),
    Case("filters and a sample", {**LOG, "clicks": "clicks", "columns": {"run": "model", "clicks.run": ""}, "where": "rank < 65 AND user_id <> 'u3'", "drop_items": "ad", "sample": 0.3, "candidates": 2 * FAR, "metrics": ["mrr", "probe(alpha=0)"]}),
    Case("latest lists, in your own SQL", {"rankings": "bad_scores", "clicks": "clicks_of_a_run", "columns": {"score": "score", "rankings.time": "ts", "run": "served_by"}, "last": 3, "every": "day", "max_bad": 0.5, "metrics": "precision"}, statement=statements.in_own_sql),
    Case("refusals", {"rankings": "faults", "columns": {"run": "model"}, "metrics": "mrr"}),
    Case("weeks, bounds and long ids", {"rankings": ["instants", "timestamps", "epochs", "dates"], "columns": {"time": "ts"}, "since": "2026-03-01", "until": "2026-03-16", "every": "week", "timezone": "America/New_York", "per_query": True, "metrics": "mrr"}),
    Case("times as text", {"rankings": "written_times", "columns": {"time": "ts"}, "every": "hour", "timezone": "Asia/Kolkata", "metrics": ["mrr@10", "ndcg@3"]}),
    Case("arrays and JSON text", {"rankings": "requests", "relevance": "requests", "columns": {"rankings.item": "items[]", "relevance.item": "answers[].docId", "page": "CASE WHEN query_id = 'r3' THEN 2 ELSE 1 END"}, "page_size": 3, "where": "query_id <> 'r0'", "by": "path", "metrics": "mrr"}),
    Case("objects and JSON", {"rankings": "requests", "clicks": "requests", "columns": {"rankings.query": "json_id", "rankings.item": "results[].item_id", "clicks.item": "json_ids[]", "clicks.rows": "query_id <> 'r0'", "rankings.rows": "about.page.kind = 'list' AND about_text.page.kind = 'list'"}, "metrics": "mrr"}, columns_on=ID_BY_TYPE),
    Case("item metrics", {**LOG, "items": "catalogue", "popularity": "catalogue", "columns": {"run": "model", "category": "category", "parent": "parent", "published": "published"}, "as_of": "2026-03-01", "metrics": ["fresh_mrr", "soft_hit_rate@2", "diversity", "novelty", "avg_popularity", "coverage@1", "composite"]}),
    Case("embeddings", {**LOG, "items": "vectors", "columns": {"run": "model", "embedding": "embedding"}, "metrics": ["soft_mrr", "diversity(on=embedding)"]}, needs="dot"),
    Case("PROBE on lists", {**LOG, "popularity": "catalogue", "candidates": 2 * FAR, "by": "popularity", "top": 3, "metrics": ["probe(alpha=16,beta=8)", "probe(alpha=0)", "probe(alpha=-1,beta=0.5)"]}, "top_slices"),
    Case("ranks on a graph", {**RANKS, "known": "known", "metrics": ["mean_rank", "geometric_mean_rank", "amri", "own_metric@2", "probe(beta=0.8)", "probe(alpha=0)"]}),
    Case("PROBE with no checks", {"ranks": "bare_ranks", "candidates": 2 * FAR, "per_query": True, "checks": False, "metrics": ["probe(alpha=0)", "probe(alpha=16)"]}),
    Case("candidates' scores and seeds", {"scores": "scores", "known": "known", "columns": {"time": "ts"}, "where": "score > 0.1 AND ts > 0", "last": 9, "seed_column": "seed", "ci": True, "metrics": ["mrr", "geometric_mean_rank"]}),
    Case("consistency", {**RANKS, "hide": [0.5], "repeats": 2, "metrics": "mrr"}, "consistency"),
    Case("compare", {**TIMED_LOG, "every": "month", "candidates": 2 * FAR, "effect": "5%", "metrics": ["mrr", "probe"]}, "comparison"),
    Case("compare at every look", {"ranks": "experiment", "columns": {"run": "arm", "unit": "user_id"}, "sequential": True, "planned_units": 100, "effect": 0.1, "metrics": ["mrr", "geometric_mean_rank"]}, "comparison"),
    Case("monitor", {**TIMED_LOG, "by": "device", "every": "day", "min_points": 2, "metrics": "mrr"}, "monitor"),
    Case("stored history", statement=statements.stored_bands),
    # It counts what its second metric counts, and takes its misses from the first.
    Case("gaps, from requests and events", {**LOG, "requests": "searches", "clicks": "events", "within": "30m", "columns": {"run": "model", "clicks.run": ""}, "last": 5, "per_query": True, "metrics": ["hit_rate", "hit_rate@1"]}, "gaps"),
    Case("position bias", {"rankings": "swaps", "columns": {"weight": "worth"}, "positions": 3}, "bias"),
    Case("estimated propensities", {"rankings": "orders", "logged": "swaps", "columns": {"run": "run", "unit": ""}, "positions": 2, "metrics": "gain"}, "comparison"),
    Case("the report's curves", {"ranks": "ranks", "candidates": 6, "metrics": "probe(alpha=0.5)"}, "curves"),
    Case("ids that do not match", {**LOG, "relevance": "strangers", "metrics": "mrr"}, statement=statements.item_overlap),
    Case("looks that confirm a guess", {**LOG, "clicks": "clicks", "metrics": "mrr"}, statement=statements.looks),
    Case("more metrics than columns", {**TIMED_LOG, "metrics": "hit_rate", "k": list(range(1, 121))}, "comparison", needs="most_columns"),
    Case("expressions and quotes", statement=statements.expressions),
    Case("a bad value stops a statement", statement=statements.stopping, stops_with="a rank is below 1"),
]
# fmt: on


def cases_for(macros: Macros) -> list[Case]:
    return [case for case in CASES if not case.needs or macros.spelling(case.needs)]
