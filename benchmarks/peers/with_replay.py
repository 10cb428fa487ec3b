"""Five metrics at 10 with RePlay, on Polars."""

import json
import sys

import polars as pl
from replay.metrics import MRR, NDCG, HitRate, OfflineMetrics, Precision, Recall

NAMES = {
    "HitRate": "hit_rate",
    "MRR": "mrr",
    "Precision": "precision",
    "Recall": "recall",
    "NDCG": "ndcg",
}
metrics = OfflineMetrics(
    [metric(10) for metric in (HitRate, MRR, Precision, Recall, NDCG)],
    query_column="user_id",
    item_column="item_id",
    rating_column="score",
)
values = metrics(*map(pl.read_parquet, sys.argv[1:3]))
print(json.dumps({f"{ours}@10": values[f"{theirs}@10"] for theirs, ours in NAMES.items()}))
