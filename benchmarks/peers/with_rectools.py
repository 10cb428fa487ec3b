"""Five metrics at 10 with RecTools."""

import json
import sys

import pandas as pd
from rectools.metrics import MRR, NDCG, HitRate, Precision, Recall, calc_metrics

metrics = {
    "hit_rate@10": HitRate(10),
    "mrr@10": MRR(10),
    "precision@10": Precision(10),
    "recall@10": Recall(10),
    "ndcg@10": NDCG(10, divide_by_achievable=True),
}
lists, truth = map(pd.read_parquet, sys.argv[1:3])
print(json.dumps(calc_metrics(metrics, reco=lists, interactions=truth)))
