"""Check values against PyKEEN, trec_eval and ir_measures: `python benchmarks/agreement.py FOLDER`."""

import json
import subprocess
import sys
from pathlib import Path

from measure import conda_program, python_with

import probe_sql

FIXTURES = Path(__file__).parents[1] / "fixtures"


def printed(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def agree(peer: str, theirs: dict[str, float], tolerance: float, **job: object) -> None:
    result = probe_sql.evaluate(metrics=list(theirs), **job)
    for (name, value), ours in zip(theirs.items(), result.column("value"), strict=True):
        if abs(ours - value) > tolerance * max(1, value):
            raise SystemExit(f"{peer} has {name} = {value}, not {ours}")
    print(f"{peer}: {', '.join(theirs)} agree")


def with_pykeen(folder: Path) -> None:
    python = python_with(folder, "pykeen", "pykeen", "pyarrow")
    values = json.loads(printed(python, Path(__file__).parent / "peers/with_pykeen.py", folder))
    for ties, theirs in values.items():
        job = {"scores": folder / "scores.parquet", "ties": ties.replace("realistic", "average")}
        ranks = {"ranks": folder / f"{ties}.parquet"}
        # PyKEEN works in single precision.
        agree(f"PyKEEN, {ties}", theirs, 1e-5, graph=folder / "graph", **job)
        each = [
            probe_sql.evaluate(
                graph=folder / "graph", metrics="mean_rank", per_query=True, **source
            ).rows
            for source in (job, ranks)
        ]
        if len({tuple((row["query"], row["value"]) for row in rows) for rows in each}) > 1:
            raise SystemExit(f"PyKEEN has other {ties} ranks")
        print(f"PyKEEN, {ties}: all {len(each[0])} ranks agree")


def with_retrieval_tools(folder: Path) -> None:
    # Half of the judgments, so that some items have none.
    graded, run = folder / "half.qrels", FIXTURES / "bm25.run"
    graded.write_text("".join((FIXTURES / "qrels.txt").read_text().splitlines(True)[::2]))
    trec_eval = conda_program(folder, "trec_eval", "trec_eval")
    value = float(printed(trec_eval, "-m", "set_F", graded, run).split()[2])
    agree("trec_eval", {"f1": value}, 5e-5, rankings=run, relevance=graded)
    python = python_with(folder, "ir_measures", "ir_measures")
    for ours, name in {"err@10": "ERR@10", "judged@10": "Judged@10"}.items():
        value = float(printed(python, "-m", "ir_measures", graded, run, name, "-p", 6).split()[1])
        agree("ir_measures", {ours: value}, 1e-5, rankings=run, relevance=graded)


if __name__ == "__main__":
    with_retrieval_tools(Path(sys.argv[1]).resolve())
    with_pykeen(Path(sys.argv[1]).resolve())
