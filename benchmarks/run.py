"""Run the benchmarks: `python benchmarks/run.py [JOB ...]`. See docs/speed.md."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Contender, Values, conda_program, ours, python_with, race

HERE = Path(__file__).parent
FIVE = "-m hit_rate -m mrr -m precision -m recall -m ndcg -k 10".split()
Races = Iterator[tuple[str, list[Contender]]]
JOBS: dict[str, Callable[[Path], Races]] = {}


def job(function: Callable[[Path], Races]) -> Callable[[Path], Races]:
    JOBS[function.__name__] = function
    return function


def generated(writer: str, folder: Path, *sizes: int) -> list[str]:
    """Made in another process, as a child's peak memory starts from its parent's."""
    command = [sys.executable, HERE / "data.py", writer, folder, *map(str, sizes)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def trec_eval_values(output: str) -> Values:
    names = {"success": "hit_rate", "P": "precision", "recall": "recall", "ndcg_cut": "ndcg"}
    names = {f"{theirs}_10": f"{name}@10" for theirs, name in names.items()}
    names |= {"map": "map", "ndcg": "ndcg", "recip_rank": "mrr@10"}
    return {names[name]: float(value) for name, _, value in map(str.split, output.splitlines())}


@job
def parquet(folder: Path) -> Races:
    rectools = python_with(folder, "rectools", "rectools==0.19.*", "pyarrow<21")
    for sizes in [(100_000, 100, 5), (1_000_000, 10, 2)]:
        lists, truth = generated("parquet", folder, *sizes)
        yield (
            "Parquet by rank, {:,} × {:,}".format(*sizes),
            [
                ours("run", "--rankings", lists, "--relevance", truth, *FIVE),
                Contender("RecTools", [rectools, HERE / "peers/with_rectools.py", lists, truth]),
            ],
        )


@job
def scale(folder: Path) -> Races:
    def run(lists: str, truth: str, name: str, compared: bool = True) -> Contender:
        flags = "--rankings", lists, "--relevance", truth, "--memory-limit", "2GB"
        return ours("run", *flags, *FIVE, name=name, compared=compared)

    lists, truth = generated("parquet", folder, 100_000, 100, 5)
    (arrays,) = generated("arrays", folder, 100_000, 100, 5)
    yield (
        "10 million rows, `--memory-limit 2GB`",
        [
            run(lists, truth, "probe-sql"),
            run(arrays, truth, "the same as arrays"),
            run(*generated("parquet", folder, 1_000_000, 100, 5), "100 million rows", False),
        ],
    )


@job
def scores(folder: Path) -> Races:
    def run(predictions: int) -> Contender:
        (path,) = generated("scores", folder, predictions, 10_000)
        flags = "--scores", path, "-m", "mrr", "--memory-limit", "2GB"
        return ours("run", *flags, name=f"{predictions // 100} million rows", compared=False)

    yield "`--scores`, `--memory-limit 2GB`", [run(500), run(5000)]


@job
def metrics(folder: Path) -> Races:
    lists, truth = generated("parquet", folder, 100_000, 100, 5)

    def run(metric: str, dimensions: int = 0) -> Contender:
        (items,) = generated("catalogue", folder, dimensions)
        flags = "--rankings", lists, "--relevance", truth, "--items", items, "--popularity", items
        only_vectors = ["-c", "parent="] * bool(dimensions)
        name = f"`{metric}@10`" + f", {dimensions} dimensions" * bool(dimensions)
        return ours("run", *flags, *only_vectors, "-m", f"{metric}@10", name=name, compared=False)

    plain = "ndcg f1 rbp err judged fresh_mrr soft_mrr diversity coverage novelty composite".split()
    by_meaning = [
        run(name, size) for name in ("soft_mrr", "diversity(on=embedding)") for size in (16, 64)
    ]
    yield "One metric, 100,000 × 100, a million items", [*map(run, plain), *by_meaning]


@job
def trec(folder: Path) -> Races:
    trec_eval = conda_program(folder, "trec_eval", "trec_eval")
    # -M 10 gives recip_rank its cutoff.
    five = "-M 10 -m success.10 -m recip_rank -m P.10 -m recall.10 -m ndcg_cut.10".split()
    run, qrels = generated("trec", folder, 6980, 1000, 1)
    yield (
        "TREC text, 6,980 × 1,000",
        [
            ours("run", "--rankings", run, "--relevance", qrels, *FIVE),
            Contender("trec_eval", [trec_eval, "-c", *five, qrels, run], trec_eval_values, 5.1e-5),
        ],
    )


@job
def grid(_folder: Path) -> Races:
    if "PROBE_SQL_REFERENCE" not in os.environ:
        print("grid: skipped, as PROBE_SQL_REFERENCE is not set", file=sys.stderr)
        return
    graph = Path(os.environ["PROBE_SQL_REFERENCE"], "probe-paper/wn18rr")
    ranks = ["run", "--ranks", graph / "ranks.parquet", "--graph", graph, "-m", "probe"]
    alphas = ",".join(str((step - 10) / 10) for step in range(21))
    betas = ",".join(str(step / 20) for step in range(21))
    yield (
        "PROBE on WN18RR, 21 × 21 grid",
        [
            ours(*ranks, f"--alpha={alphas}", "--beta", betas),
            ours(*ranks, "--alpha", "0.5", "--beta", "0.4", name="one cell of it"),
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(JOBS)}; default: all")
    parser.add_argument("--folder", type=Path, default=HERE / "work", help="for data and peers")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    print("| Job | Program | Seconds | Peak MB | Its time | Its memory |")
    print("| --- | --- | --: | --: | --: | --: |")
    for name in options.jobs or JOBS:
        for title, contenders in JOBS[name](options.folder.resolve()):
            race(title, contenders, options.repeats)
