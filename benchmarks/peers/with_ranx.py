"""Five metrics at 10 with ranx, or with two runs, its paired t-tests of them."""

import json
import sys

from ranx import Qrels, Run, compare, evaluate

METRICS = [f"{name}@10" for name in ("hit_rate", "mrr", "precision", "recall", "ndcg")]
qrels = Qrels.from_file(sys.argv[1], kind="trec")
runs = [Run.from_file(path, kind="trec", name=str(at)) for at, path in enumerate(sys.argv[2:])]
if len(runs) == 1:
    print(json.dumps(evaluate(qrels, runs[0], METRICS)))
else:
    print(json.dumps(compare(qrels, runs, METRICS, stat_test="student").results["1"]))
