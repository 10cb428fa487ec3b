"""`compare`: the checks on an experiment's arms, and the gate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from probe_sql.commands.fetching import Fetched, fetch_job, for_readers
from probe_sql.compiler.planning import plan
from probe_sql.compiler.session import Session, open_session
from probe_sql.errors import InputError, shortened
from probe_sql.options.kinds import bounds, is_number, values
from probe_sql.options.settings import Settings, without
from probe_sql.output.cells import EMPTY
from probe_sql.result import Result

TESTED = ["low", "high", "p_value", "p_holm", "wins", "ties", "losses"]
SIZES = ["lift", "lift_low", "lift_high", "smallest_effect", "units_needed"]
UNLIKELY = 0.001
UNSURE = "so far, but that may still be chance (--max-drop with --sequential)"
Row = dict[str, Any]


def compare(settings: Settings) -> Result:
    with open_session(settings) as session:
        return run_comparison(settings, session)


def run_comparison(settings: Settings, session: Session) -> Result:
    planned = for_readers(plan("comparison", settings, session), settings, session)
    fetched = fetch_job(planned, session)
    rows, columns = fetched.dicts(), fetched.columns_up_to("diff")
    if settings.get("per_query"):
        if "max_drop" in settings:
            raise InputError("--max-drop is for the runs' values, and not for --per-query.")
        return fetched.result(columns, [row for row in rows if row["diff"] is not None])

    sizes = SIZES if "effect" in settings else SIZES[:-1]
    result = fetched.result(columns + TESTED + sizes, rows, "comparison")
    result.is_sequential = planned.job["statistics"]["is_sequential"]
    result.notes += split_notes(rows, settings.get("split")) + crossing_notes(rows)
    if "max_drop" in settings:
        if "baseline" not in settings:
            check_default_baseline(rows, planned.job, session)
        gate(result, fetched, settings["max_drop"])
        # A slice that only one run has cannot be compared, so the whole must pass too.
        if fetched.totals and not result.no_total:
            gate(result, replace(fetched, rows=fetched.totals), settings["max_drop"], False)
        elif settings.keys() & {"by", "every"}:
            whole = run_comparison(without(settings, "by", "every"), session)
            result.alarms += whole.alarms
            result.notes += [note for note in whole.notes if note.endswith(UNSURE)]
    return result


def check_default_baseline(rows: Sequence[Row], job: Mapping[str, Any], session: Session) -> None:
    """The order of sources is the user's choice. That of a column's values could turn a gate round."""
    prefix = f"{job['sources'][0]['name']}/" if session.macros.has_named_sources(job) else ""
    names = {str(row[column]) for row in rows for column in ("run", "baseline")}
    runs = sorted(name for name in names if name.startswith(prefix))
    controls = [run for run in runs if run[len(prefix) :].lower() in session.macros.control_names()]
    if len(runs) > 1 and len(controls) != 1:
        raise InputError(
            "--max-drop needs to know which run the others must not fall below. "
            f"Add --baseline with one of: {shortened(', '.join(runs))}."
        )


def gate(result: Result, fetched: Fetched, limit: float, names_slices: bool = True) -> None:
    """Looked at every day, a bare difference would soon trip it, so --sequential goes by the interval."""
    keys = ["run", *fetched.columns_up_to("metric")[2 if names_slices else -1 :]]
    for row in fetched.dicts():
        about = " ".join(label(row[name]) for name in keys)
        is_reversed = row["metric"] in fetched.metrics_with("lower_is_better")
        drop, least = (
            (row[name] or 0) * (1 if is_reversed else -1)
            for name in ("diff", "low" if is_reversed else "high")
        )
        if row["value"] is None and row["baseline_value"] is not None:
            result.alarms.append(
                f"{about} has no value, and {row['baseline']} has one (--max-drop)"
            )
        elif drop > limit + 1e-12:
            worse = f"{about} is worse than {row['baseline']} by {drop:.4f}"
            if result.is_sequential and least <= limit:
                result.notes.append(f"{worse} {UNSURE}")
            else:
                result.alarms.append(f"{worse} (--max-drop)")


def crossing_notes(rows: Sequence[Row]) -> list[str]:
    """The statement leaves the counts empty for runs that answer the same queries."""
    arms = {label(row["run"]): row for row in rows}
    found = [
        f"units in both {arm} and {label(row['baseline'])}: {row['units_in_both']:,}"
        for arm, row in arms.items()
        if row["units_in_both"]
    ]
    if others := {arm: n for arm, row in arms.items() if (n := row["units_in_others"])}:
        counts = ", ".join(f"{count:,} of {arm}" for arm, count in others.items())
        found.append(f"units in several arms besides the baseline: {counts}")
    return [
        f"warning: {units}. The test allows for that, but a unit that met both arms may carry one's "
        "effect into the other. Check the assignment, and that the unit is what was randomised."
        for units in found
    ]


def label(cell: Any) -> str:
    return EMPTY if cell is None else str(cell)


def intended_shares(split: Any, arms: Sequence[str]) -> list[float]:
    """Those of --split, which gives them in the arms' order or by name."""
    shares = values(split)
    if isinstance(split, Mapping) or any("=" in str(share) for share in shares):
        named = bounds(split if isinstance(split, Mapping) else shares)
        if sorted(name for name, _ in named) != sorted(arms):
            given = ", ".join(name or f"{share} with no name" for name, share in named)
            raise InputError(
                f"--split must name each arm once. The arms are {shortened(', '.join(arms))}, "
                f"and it has {shortened(given)}."
            )
        shares = [dict(named)[arm] for arm in arms]
    if len(shares) != len(arms) or not all(is_number(n) and 0 < n < inf for n in shares):
        raise InputError(
            f"--split needs a number above 0 for each of {', '.join(arms)}, in that order or as "
            f"NAME=NUMBER, and has {shortened(', '.join(map(str, shares)))}."
        )
    return shares


def split_notes(rows: Sequence[Row], split: Any) -> list[str]:
    """Arms of other sizes than intended are a sign that assignment or logging is broken."""
    counted = [row for row in rows if row["run_units"] and row["baseline_units"]]
    # PROBE on lists has only the units with a click, and arms may rightly differ in those.
    counted.sort(key=lambda row: -row["baseline_units"])
    sizes = {
        row["run"]: row["run_units"] for row in counted if row["metric"] == counted[0]["metric"]
    }
    if not counted:
        return []
    sizes = {counted[0]["baseline"]: counted[0]["baseline_units"]} | sizes
    arms = list(map(label, sizes))
    intended = [1] * len(arms) if split is None else intended_shares(split, arms)
    is_paired = counted[0]["shared_units"] * 2 > counted[0]["run_units"]
    if is_paired and split is None:
        return []
    expected = [sum(sizes.values()) * share / sum(intended) for share in intended]
    pairs = zip(sizes.values(), expected, strict=True)
    distance = sum((size - mean) ** 2 / mean for size, mean in pairs)
    # Pearson's test. SciPy is slow to import, and under 10 no number of arms makes it unlikely.
    if distance < 10:
        return []
    from scipy.special import chdtrc

    if (chance := chdtrc(len(sizes) - 1, distance)) >= UNLIKELY:
        return []
    found = ", ".join(f"{label(run)} {size:,}" for run, size in sizes.items())
    return [
        f"warning: the arms' units ({found}) do not fit a split of {':'.join(map(str, intended))} "
        f"(p = {chance:.1e}). Check the assignment and the logging, or give the intended --split."
    ]
