"""Times whole processes, and checks that they agree."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("probe-sql")
Values = dict[str, float]


def our_values(output: str) -> Values:
    return {row["metric"]: row["value"] for row in json.loads(output)}


@dataclass
class Contender:
    name: str
    command: Sequence[object]
    values: Callable[[str], Values] | None = json.loads  # None: there is nothing to compare
    tolerance: float = 1e-9
    before: Callable[[], object] = lambda: None  # not timed


@dataclass
class Measured:
    seconds: float
    megabytes: float
    output: str


def ours(*arguments: object, name: str = "probe-sql", compared: bool = True) -> Contender:
    command = [PROGRAM, *arguments, "--format", "json"]
    return Contender(name, command, our_values if compared else None)


def once(command: Sequence[object]) -> Measured:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(f"{command} failed:\n{errors.read()}")
        return Measured(seconds, usage.ru_maxrss / 1024, output.read())


def race(job: str, contenders: Sequence[Contender], repeats: int) -> None:
    """Prints a row for each contender, against the first. They take turns, after a warm-up."""
    rounds = []
    for _ in range(repeats + 1):
        rounds.append([(each.before(), once(each.command))[1] for each in contenders])
    rounds = rounds[1:]
    expected: Values = {}
    for at, (each, runs) in enumerate(zip(contenders, zip(*rounds, strict=True), strict=True)):
        values = each.values(runs[0].output) if each.values else {}
        expected = expected or values
        for name, value in values.items():
            if abs(value - expected[name]) > each.tolerance:
                raise SystemExit(f"{job}: {each.name} has {name} = {value}, not {expected[name]}")
        seconds = statistics.median(run.seconds for run in runs)
        megabytes = statistics.median(run.megabytes for run in runs)
        if at == 0:
            first = seconds, megabytes
        ratios = f"{seconds / first[0]:.1f}× | {megabytes / first[1]:.1f}×" if at else " | "
        cells = job if at == 0 else "", each.name, f"{seconds:.2f}", f"{megabytes:,.0f}", ratios
        print("| " + " | ".join(cells) + " |", flush=True)


def python_with(folder: Path, name: str, *requirements: str) -> Path:
    """The interpreter of an environment that holds one peer."""
    python, ready = folder / name / "bin/python", folder / name / "ready"
    if not ready.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / name], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *requirements], check=True)
        ready.touch()
    return python


def conda_program(folder: Path, package: str, program: str) -> Path:
    """A program on the PATH, or else from conda-forge."""
    path = Path(shutil.which(program) or folder / package / "bin" / program)
    if not path.exists():
        create = ["micromamba", "create", "-qy", "-p", folder / package, "-c", "conda-forge"]
        subprocess.run([*create, package], check=True, stdout=sys.stderr)
    return path
