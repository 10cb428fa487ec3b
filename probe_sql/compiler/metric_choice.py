"""From `NAME(param=value)@K` and the lists of -k, --alpha and --beta to calls of metric macros."""

import math
import re
from collections.abc import Mapping
from functools import wraps
from itertools import product
from pathlib import Path
from typing import Any

from probe_sql.compiler.macros import metric_files
from probe_sql.compiler.session import Session
from probe_sql.errors import InputError, shortened, suggestion
from probe_sql.options.kinds import listed, values
from probe_sql.options.settings import Settings, setting

ALIASES = {"hits": "hit_rate", "success": "hit_rate"}
FORM = re.compile(r"(?P<name>\w+)(?:\((?P<parameters>[^()]*)\))?(?:@(?P<k>[^@()]+))?")
DIALS = ("k", "alpha", "beta")
MAX_METRICS = 10_000

Metric = dict[str, Any]


def chosen_metrics(settings: Settings, session: Session) -> list[Metric]:
    dials = {name: values(settings[name]) for name in DIALS if name in settings}
    names = listed(settings.get("metrics"))
    # A template gives the results of the metrics' macros.
    if names and all(isinstance(name, Mapping) for name in names):
        return names
    optional = not names and not dials.keys() - {"k"}
    if not names:
        names = [metric["name"] for metric in session.macros.default_metrics("logged" in settings)]
        # The dials reach only what a name leaves open.
        names = [re.sub(r"\(.*|@.*" if "k" in dials else r"\(.*", "", name) for name in names]
    calls = {
        "".join(name.lower().split()): parsed(name, settings, session) for name in map(str, names)
    }
    grids = [
        {dial: dials[dial] for dial in dials if dial in macro.arguments} | parameters
        for macro, parameters in calls.values()
    ]
    if (size := sum(math.prod(map(len, grid.values())) for grid in grids)) > MAX_METRICS:
        raise InputError(f"That is {size:,} metrics; one call takes up to {MAX_METRICS:,}.")
    metrics: dict[str, Metric] = {}
    for (asked, (macro, _)), grid in zip(calls.items(), grids, strict=True):
        cells = list(product(*grid.values()))
        for cell in cells:
            metric = macro(**dict(zip(grid, cell, strict=True)))
            if_possible = optional and metric["over"] == "predictions"
            metric = metrics.setdefault(metric["name"], metric | {"if_possible": if_possible})
            # A result finds a metric by the name that it was asked for, too.
            if len(cells) == 1:
                metric.setdefault("asked", []).append(asked)
    return list(metrics.values())


def parsed(text: str, settings: Settings, session: Session) -> tuple[Any, dict[str, list[Any]]]:
    """A metric's macro, and the values that its name gives to each parameter."""
    form = FORM.fullmatch("".join(text.lower().split()))
    if not form:
        raise InputError(
            f'"{shortened(text)}" is not a metric. Write NAME, NAME@K or NAME(param=value)@K, '
            "with one -m for each."
        )
    name = ALIASES.get(form["name"], form["name"])
    macro = metric_macro(name, settings, session)
    pairs = [pair.partition("=")[::2] for pair in (form["parameters"] or "").split(",") if pair]
    parameters: dict[str, list[Any]] = {}
    for key, value in pairs + ([("k", form["k"])] if form["k"] else []):
        if key == "k" and key not in macro.arguments:
            raise InputError(f"{name} takes no cutoff.")
        if key not in macro.arguments:
            raise InputError(f"{name} has no parameter {key}. {suggestion(key, macro.arguments)}")
        if key in parameters:
            raise InputError(f"{shortened(text)} gives {key} twice.")
        parameters[key] = values(value)
    return macro, parameters


def metric_macro(name: str, settings: Settings, session: Session) -> Any:
    own = {}
    if "macros" in settings or Path(setting(settings, "macros")).is_dir():
        from probe_sql.compiler.templates import UserTemplates

        templates = UserTemplates(settings, session)
        own = templates.metric_files()
    if name in own and name in metric_files():
        raise InputError(f"{own[name]}: {name} is a built-in metric. Give yours another name.")
    if name in own:
        macro = templates.macro(name)
        return wraps(macro)(lambda **parameters: checked(macro(**parameters), name, own[name]))
    if name not in metric_files():
        known = [*metric_files(), *own]
        raise InputError(f"Unknown metric {shortened(name)}. {suggestion(name, known)}")
    return getattr(session.macros, name)


def checked(metric: Any, name: str, file: str) -> Metric:
    if not isinstance(metric, dict) or "over" not in metric:
        raise InputError(f"{file}: {name} must return(probe_sql.define_metric(...)).")
    return metric | {"file": file}
