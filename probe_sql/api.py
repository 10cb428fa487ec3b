"""The functions behind the commands. Each imports its own work, so that none pays for another's."""

from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any

from probe_sql.commands.calling import call
from probe_sql.errors import InputError
from probe_sql.options.keywords import with_keywords
from probe_sql.options.presets import PRESETS
from probe_sql.options.settings import Settings
from probe_sql.options.table import OPTIONS
from probe_sql.output import formats
from probe_sql.result import Result

if TYPE_CHECKING:
    from probe_sql.reporting.page import Report


@with_keywords
def evaluate(template: str | PathLike[str] | None = None, /, **options: Any) -> Result:
    """Compute metrics, or run `template`: a SQL file that calls the macros."""
    from probe_sql.commands.run import run

    return computed("evaluate", partial(run, template), options, template)


@with_keywords
def compile(template: str | PathLike[str] | None = None, /, **options: Any) -> str:
    """The SQL that `evaluate` would run."""
    from probe_sql.commands.run import compile

    with call("compile", options, template, in_python=True) as settings:
        sql = compile(template, settings)
        if "output" in settings:
            with formats.destination(settings["output"]) as stream:
                print(sql, file=stream)
    return sql


@with_keywords
def compare(**options: Any) -> Result:
    """Test each run against the baseline. `alarms` lists the drops beyond `max_drop`."""
    from probe_sql.commands.compare import compare

    return computed("compare", compare, options)


@with_keywords
def monitor(**options: Any) -> Result:
    """Each period's values, with expected bands. `alarms` lists the latest period's alerts."""
    from probe_sql.commands.monitor import monitor

    return computed("monitor", monitor, options)


@with_keywords
def consistency(**options: Any) -> Result:
    """How far each metric's values, and its order of the runs, move when true facts are hidden."""
    from probe_sql.commands.consistency import consistency

    return computed("consistency", consistency, options)


@with_keywords
def gaps(**options: Any) -> Result:
    """The queries that most often find nothing, and those whose hit is most often ranked low."""
    from probe_sql.commands.gaps import gaps

    return computed("gaps", gaps, options)


@with_keywords
def bias(**options: Any) -> Result:
    """The chance that each position is looked at, relative to the first, from a click log."""
    from probe_sql.commands.bias import bias

    return computed("bias", bias, options)


@with_keywords
def report(**options: Any) -> "Report":
    """Charts, and a page of them."""
    from probe_sql.reporting.page import report

    with call("report", options, in_python=True) as settings:
        built = report(settings)
        if "output" in settings:
            built.save(settings["output"])
    return built


@with_keywords
def install(connection: Any = None, **options: Any) -> str:
    """Create the native SQL functions, unless `dry_run`. Returns their DDL."""
    from probe_sql.commands.install import install

    with call("install", {**options, "connection": connection}, in_python=True) as settings:
        return install(settings)


@with_keywords
def check(**options: Any) -> Result:
    """Try every step on the engine, with built-in inputs. `alarms` is empty if all pass."""
    from probe_sql.commands.check import check

    return computed("check", check, options)


@with_keywords
def metrics(**options: Any) -> Result:
    """The metrics, your own among them, with their parameters and what they need."""
    from probe_sql.commands.metrics import metrics

    return computed("metrics", metrics, options)


def preset(name: str) -> str:
    """The options that a preset stands for, as the text of a probe.toml."""
    if name not in PRESETS:
        raise InputError(f"There is no preset {name}. There are: {', '.join(PRESETS)}.")
    return PRESETS[name].read_text("utf-8")


def computed(
    command: str,
    work: Callable[[Settings], Result],
    asked: Mapping[str, Any],
    template: object = None,
) -> Result:
    with call(command, asked, template, in_python=True) as settings:
        for name in (name for name in settings if not OPTIONS[name].in_python and asked.get(name)):
            raise InputError(f"{name} is only for the command line.")
        if asked.get("format") and not asked.get("output"):
            raise InputError("format is that of the file that output names. Give both.")
        result = work({**settings, "for_people": True})
        if path := settings.get("output"):
            with formats.destination(path) as stream:
                formats.write(result, formats.chosen_format(settings.get("format"), path), stream)
    return result
