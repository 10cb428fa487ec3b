"""`--floor` and `--ceiling`: the bounds that every value of a metric must keep."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from probe_sql.compiler.metric_choice import Metric, chosen_metrics
from probe_sql.compiler.session import Session
from probe_sql.errors import InputError
from probe_sql.options.kinds import bounds, is_number
from probe_sql.options.settings import GATES, Settings
from probe_sql.options.table import OPTIONS
from probe_sql.result import Result

MOST_NAMED = 100  # rows, for each gate


@dataclass(frozen=True)
class Gate:
    option: str
    metric: Metric
    bound: float


def gates_of(settings: Settings, session: Session) -> list[Gate]:
    """A name means what it would after -m, so -k may make several gates of it."""
    gates = []
    for option in GATES:
        for name, bound in bounds(settings.get(option)):
            try:
                metrics = chosen_metrics({**settings, "metrics": name}, session)
            except InputError as error:
                reason = str(error).replace("one -m for", f"one --{option} for")
                raise InputError(f"--{option}: {reason}") from None
            for metric in metrics:
                session.macros.check_gate(metric, option, bound, "--")
                gates.append(Gate(option, metric, bound))
    for name in (name for name in ("step", "dry_run") if gates and settings.get(name)):
        raise InputError(f"{OPTIONS[name].flag} gives no values to hold to --{gates[0].option}.")
    return gates


def with_gated_metrics(settings: Settings, gates: Sequence[Gate], session: Session) -> Settings:
    if not gates:
        return settings
    metrics = {metric["name"]: metric for metric in chosen_metrics(settings, session)}
    for gate in gates:
        asked = metrics.get(gate.metric["name"], {}).get("asked", [])
        # It takes the place of a default that would be left out where it cannot be computed.
        metrics[gate.metric["name"]] = gate.metric | {"asked": asked + gate.metric.get("asked", [])}
    return {**settings, "metrics": list(metrics.values())}


def alarms(gates: Sequence[Gate], result: Result) -> list[str]:
    if gates and not {"metric", "value"} <= set(result.columns):
        raise InputError(f"--{gates[0].option} needs a result with the columns metric and value.")
    found = []
    for gate in gates:
        failed = list(failures(gate, result))
        if len(failed) > MOST_NAMED:
            failed[MOST_NAMED:] = [f"{gate.metric['name']}: {len(failed) - MOST_NAMED:,} more fail"]
        found += [f"{text} (--{gate.option})" for text in failed]
    return list(dict.fromkeys(found))


def failures(gate: Gate, result: Result) -> Iterator[str]:
    name, side = gate.metric["name"], "below" if gate.option == "floor" else "above"
    at, of_value = map(result.columns.index, ("metric", "value"))
    records = [record for record in result.records if record[at] == name]
    if not records:
        yield f"{name} is not in the result"
    for record in records:
        value = record[of_value]
        if not (is_number(value) or isinstance(value, Decimal)) or math.isnan(value):
            fault = "has no value"
        elif not keeps(gate, float(value)):
            fault = f"is {apart(float(value), gate.bound)}, {side} {gate.bound:.15g}"
        else:
            continue
        keys = zip(result.columns[:at], record, strict=False)
        yield " ".join([*(described(*key) for key in keys if key[0] != "value"), name, fault])


def keeps(gate: Gate, value: float) -> bool:
    """A mean that is exactly the bound may miss it in its last bits, as 0.1 + 0.2 does 0.3."""
    is_inside = value >= gate.bound if gate.option == "floor" else value <= gate.bound
    return is_inside or math.isclose(value, gate.bound, rel_tol=1e-12)


def apart(value: float, bound: float) -> str:
    """With four decimals, or as many as show on which side of the bound it is."""
    rounded = (f"{value:.{decimals}f}" for decimals in range(4, 17))
    on_its_side = (text for text in rounded if (float(text) - bound) * (value - bound) > 0)
    return next(on_its_side, repr(value))


def described(column: str, cell: Any) -> str:
    text = "(empty)" if cell is None else str(cell)
    return text if column == "run" else f"{column}={text}"
