"""PROBE on a graph as a plain NumPy loop over the cells of a grid."""

import json
import sys

import numpy as np
import pandas as pd

folder, alphas, betas = (
    sys.argv[1],
    *([float(n) for n in text.split(",")] for text in sys.argv[2:4]),
)
ranks = pd.read_parquet(f"{folder}/ranks.parquet")
train = pd.read_csv(f"{folder}/train.txt", sep="\t", names=["head", "relation", "tail"], dtype=str)
ends = train.melt("relation", ["head", "tail"], value_name="target")
ranks["target"] = ranks["tail"].where(ranks["side"] == "tail", ranks["head"])
ranks = ranks.join(ends.groupby("target").size().rename("degree"), on="target")
ranks = ranks.join(
    ends.groupby(["target", "relation"]).size().rename("within"), on=["target", "relation"]
)

values = {}
for _, run in ranks.groupby("model"):
    r, n = run["rank"].to_numpy(float), run["candidates"].to_numpy(float)
    degree, share = (
        part.fillna(0).to_numpy() for part in (run["degree"], run["within"] / run["degree"])
    )
    commonness = (degree + degree[degree > 0].min()) * (share + share[share > 0].min())
    for alpha in alphas:
        for beta in betas:
            score = (
                (r**-alpha - n**-alpha) / (1 - n**-alpha) if alpha else 1 - np.log(r) / np.log(n)
            )
            values[f"probe(alpha={alpha:g},beta={beta:g})"] = np.average(
                score, weights=commonness**-beta
            )
print(json.dumps(values))
