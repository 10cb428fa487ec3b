"""Run the benchmarks: `python benchmarks/run.py [JOB ...]`. See docs/speed.md."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import PROGRAM, Contender, Values, conda_program, ours, python_with, race

HERE = Path(__file__).parent
FIVE = "-m hit_rate -m mrr -m precision -m recall -m ndcg -k 10".split()
TIES = 1e-4  # the few equal scores are ordered otherwise by the Python libraries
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
def scored(folder: Path) -> Races:
    lists, truth = generated("scored", folder, 100_000, 100, 5)
    replay = [python_with(folder, "replay", "replay-rec==0.22.*"), HERE / "peers/with_replay.py"]
    contenders = [
        ours("run", "--rankings", lists, "--relevance", truth, *FIVE),
        Contender("RePlay on Polars", [*replay, lists, truth], tolerance=TIES),
    ]
    yield "Parquet by score, 100,000 × 100", contenders


@job
def trec(folder: Path) -> Races:
    trec_eval = conda_program(folder, "trec_eval", "trec_eval")
    # -M 10 gives recip_rank its cutoff.
    five = "-M 10 -m success.10 -m recip_rank -m P.10 -m recall.10 -m ndcg_cut.10".split()
    whole = "-m map -m ndcg".split()
    for sizes in [(6980, 1000, 1), (2000, 1000, 200)]:
        run, qrels = generated("trec", folder, *sizes)
        for title, flags, theirs in [("", FIVE, five), (", `map` and `ndcg`", whole, whole)]:
            contenders = [
                ours("run", "--rankings", run, "--relevance", qrels, *flags),
                Contender(
                    "trec_eval", [trec_eval, "-c", *theirs, qrels, run], trec_eval_values, 5.1e-5
                ),
            ]
            yield "TREC text, {:,} × {:,}, {} relevant".format(*sizes) + title, contenders


@job
def libraries(folder: Path) -> Races:
    ranx = [python_with(folder, "ranx", "ranx"), HERE / "peers/with_ranx.py"]
    pytrec_eval = python_with(folder, "pytrec_eval", "pytrec-eval-terrier")
    run, qrels = generated("trec", folder, 6980, 1000, 1)
    contenders = [
        ours("run", "--rankings", run, "--relevance", qrels, *FIVE),
        Contender(
            "pytrec_eval",
            [pytrec_eval, HERE / "peers/with_pytrec_eval.py", run, qrels],
            tolerance=TIES,
        ),
        Contender("ranx", [*ranx, qrels, run], tolerance=TIES),
    ]
    yield "TREC text, 6,980 × 1,000, 1 relevant", contenders

    sizes = 100_000, 20, 3
    (run, qrels), (other,) = (
        generated("trec", folder, *sizes),
        generated("reversed", folder, *sizes),
    )
    contenders = [
        ours("compare", "--rankings", run, "--rankings", other, "--relevance", qrels, *FIVE),
        Contender("ranx", [*ranx, qrels, run, other], tolerance=TIES),
    ]
    yield "`compare`, two TREC runs of 100,000 × 20", contenders


def wn18rr() -> Path | None:
    if "PROBE_SQL_REFERENCE" not in os.environ:
        print("WN18RR is skipped, as PROBE_SQL_REFERENCE is not set", file=sys.stderr)
        return None
    return Path(os.environ["PROBE_SQL_REFERENCE"], "probe-paper/wn18rr")


@job
def grid(folder: Path) -> Races:
    if not (graph := wn18rr()):
        return
    ranks = ["run", "--ranks", graph / "ranks.parquet", "--graph", graph, "-m", "probe"]
    alphas = ",".join(str((step - 10) / 10) for step in range(21))
    betas = ",".join(str(step / 20) for step in range(21))
    numpy = python_with(folder, "numpy", "numpy", "pandas", "pyarrow")
    contenders = [
        ours(*ranks, f"--alpha={alphas}", "--beta", betas),
        ours(*ranks, "--alpha", "0.5", "--beta", "0.4", name="one cell of it"),
        Contender("a NumPy loop", [numpy, HERE / "peers/with_numpy.py", graph, alphas, betas]),
    ]
    yield "PROBE on WN18RR, 21 × 21 grid", contenders


@job
def fixture(_folder: Path) -> Races:
    contenders = [
        Contender("`import duckdb`", [sys.executable, "-c", "import duckdb"], None),
        Contender(
            "probe-sql", [PROGRAM, "run", "--rankings", HERE.parent / "fixtures/clicks.csv"], None
        ),
    ]
    yield "A fixture, from the command line", contenders


@job
def raw(folder: Path) -> Races:
    def jobs(requests: int, bot_percent: int) -> list[Contender]:
        asked, shown, events, inline = generated("raw", folder, requests, bot_percent)
        run = "run", *FIVE, "--memory-limit", "2GB", "--rankings"
        apart = shown, "--requests", asked, "--clicks", events, "--within", "30m"
        return [
            ours(*run, inline, name="inline clicks"),
            ours(*run, *apart, name="`--requests`, `--within`"),
        ]

    yield "10 million impressions, a million requests and events", jobs(1_000_000, 0)
    yield "The same, a tenth by one bot", jobs(1_000_000, 10)
    yield "Ten times that", jobs(10_000_000, 10)


@job
def bias(folder: Path) -> Races:
    metrics = "-m hit_rate -m mrr -m gain -k 10".split()
    for texts in (10_000, 1_000_000):
        (log,) = generated("moving", folder, 1_000_000, texts)
        other, known = generated("reordered", folder, 1_000_000, texts)
        logged = "run", "--rankings", other, "--logged", log, *metrics
        commands = {
            "`run`": ("run", "--rankings", log, *metrics),
            "`bias`": ("bias", "--rankings", log),
            "`--logged`, `--propensities`": (*logged, "--propensities", known),
            "`--logged`": logged,
            "`--logged`, `--ci`": (*logged, "--ci"),
        }
        yield (
            f"10 million impressions, searches from {texts:,} texts",
            [ours(*command, name=name, compared=False) for name, command in commands.items()],
        )


@job
def history(folder: Path) -> Races:
    (log,), kept = generated("days", folder, 91, 500_000), folder / "history.duckdb"
    monitor = "monitor", "--rankings", log, "--into", kept, "--sigma", 10, *FIVE
    first = ours(*monitor, "--until", "2026-04-01", name="the first 90 days", compared=False)
    first.before = lambda: kept.unlink(missing_ok=True)
    yield (
        "`monitor --into`, 500,000 rows a day",
        [first, ours(*monitor, name="one day more", compared=False)],
    )


@job
def report(folder: Path) -> Races:
    def run(name: str, *flags: object) -> Contender:
        return Contender(name, [PROGRAM, "report", *flags, "-o", folder / f"{name}.html"], None)

    logs = {"10,000 log rows": (1000, 10, 2), "10 million log rows": (100_000, 100, 5)}
    reports = [
        run(name, "--rankings", lists, "--clicks", clicks)
        for name, sizes in logs.items()
        for lists, clicks in [generated("parquet", folder, *sizes)]
    ]
    if graph := wn18rr():
        reports.append(run("WN18RR", "--ranks", graph / "ranks.parquet", "--graph", graph))
    yield "`report`", reports
    sizes = (f"{(folder / f'{each.name}.html').stat().st_size / 1e6:.2f} MB" for each in reports)
    print(f"| | Their pages: {', '.join(sizes)} | | | | |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(JOBS)}; default: all")
    parser.add_argument("--folder", type=Path, default=HERE / "work", help="for data and peers")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    print("| Job | Program | Seconds | Peak MB | Its time | Its memory |")
    print("| --- | --- | --: | --: | --: | --: |")
    for name in options.jobs or JOBS:
        for title, contenders in JOBS[name](options.folder.resolve()):
            race(title, contenders, options.repeats)
