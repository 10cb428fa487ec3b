"""Five metrics with pytrec_eval. Its MRR has no cutoff, so is computed and not compared."""

import json
import sys
from pathlib import Path
from statistics import fmean

import pytrec_eval

NAMES = {"success": "hit_rate", "P": "precision", "recall": "recall", "ndcg_cut": "ndcg"}
with Path(sys.argv[1]).open() as run, Path(sys.argv[2]).open() as qrels:
    measures = {"recip_rank", *(f"{name}.10" for name in NAMES)}
    evaluator = pytrec_eval.RelevanceEvaluator(pytrec_eval.parse_qrel(qrels), measures)
    queries = evaluator.evaluate(pytrec_eval.parse_run(run)).values()
print(
    json.dumps(
        {f"{ours}@10": fmean(q[f"{name}_10"] for q in queries) for name, ours in NAMES.items()}
    )
)
