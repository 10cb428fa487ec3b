"""Trains a small model, exports it with the manual's recipe, and prints PyKEEN's own metrics."""

import json
import runpy
import sys
from pathlib import Path

from pykeen.datasets import get_dataset
from pykeen.evaluation import RankBasedEvaluator
from pykeen.pipeline import pipeline

NAMES = {
    "mrr": "inverse_harmonic_mean_rank",
    "hit_rate@3": "hits_at_3",
    "mean_rank": "arithmetic_mean_rank",
    "geometric_mean_rank": "geometric_mean_rank",
    "amri": "adjusted_arithmetic_mean_rank_index",
}
recipe = runpy.run_path(str(Path(__file__).parents[2] / "examples/pykeen_export.py"))
folder, dataset = Path(sys.argv[1]), get_dataset(dataset="umls")
model = pipeline(dataset=dataset, model="DistMult", epochs=10, random_seed=1, use_tqdm=False).model
exact = model.predict
# Rounded, so that there are ties for the rules to differ on.
model.predict = lambda *args, **kwargs: exact(*args, **kwargs).round(decimals=2)

recipe["export_graph"](dataset, folder / "graph")
recipe["export_scores"](model, dataset, folder / "scores.parquet")
known = [dataset.training.mapped_triples, dataset.validation.mapped_triples]
result = RankBasedEvaluator().evaluate(
    model, dataset.testing.mapped_triples, recipe["BATCH"], additional_filter_triples=known
)
values = {}
for ties in ("optimistic", "realistic", "pessimistic"):
    recipe["export_ranks"](model, dataset, folder / f"{ties}.parquet", ties)
    values[ties] = {
        ours: result.get_metric(f"both.{ties}.{name}")
        for ours, name in NAMES.items()
        if ties == "realistic" or ours != "amri"
    }
print(json.dumps(values))
