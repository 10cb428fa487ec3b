"""The functions behind the commands. Each imports its own work, so that none pays for another's."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from probe_sql import output
from probe_sql.engines import Engine, open_engine
from probe_sql.errors import InputError
from probe_sql.evaluation import run_consistency, run_job
from probe_sql.options import File, InstallOptions, Options, given
from probe_sql.planning import plan
from probe_sql.result import Result

if TYPE_CHECKING:
    from probe_sql.reporting.page import Report

Work = Callable[[Mapping[str, Any], Engine], Result]
OF_RUN_ALONE = "per_query", "parts", "ci", "seed_column"


def evaluate(template: File | None = None, /, **options: Unpack[Options]) -> Result:
    """Compute metrics, or run a SQL file that calls the macros. Keywords are those of `run`."""
    if template is None:
        return computed(run_job, options, given(options))
    from probe_sql.sql_files import run_file

    return computed(partial(run_file, Path(template)), options, given(options))


def compile(template: File | None = None, /, **options: Unpack[Options]) -> str:
    """The SQL that `evaluate` would run."""
    settings = given(options)
    with open_engine(settings, compiling=True) as engine:
        if template is None:
            return str(engine.macros.evaluate(**plan(settings, engine).arguments))
        from probe_sql.sql_files import rendered

        return rendered(Path(template), settings, engine, [])


def compare(**options: Unpack[Options]) -> Result:
    """Test each run against the baseline. `alarms` lists the drops beyond `max_drop`."""
    from probe_sql.comparison import run_comparison

    return computed(run_comparison, options, given(options))


def monitor(**options: Unpack[Options]) -> Result:
    """Each period's values, with expected bands. `alarms` lists the latest period's alerts."""
    from probe_sql.monitoring import run_monitor, with_history_file

    return computed(run_monitor, options, with_history_file(given(options)), *OF_RUN_ALONE)


def consistency(**options: Unpack[Options]) -> Result:
    """How far each metric's values, and its order of the runs, move when true facts are hidden."""
    return computed(run_consistency, options, given(options), "by", "every", *OF_RUN_ALONE)


def gaps(**options: Unpack[Options]) -> Result:
    """The queries that most often find nothing, and those whose hit is most often ranked low."""
    from probe_sql.content_gaps import run_gaps

    return computed(run_gaps, options, given(options))


def report(**options: Unpack[Options]) -> "Report":
    """Charts, and a page of them. `output` saves the page."""
    from probe_sql.reporting.page import build_report

    built = build_report(given(options))
    if options.get("output"):
        built.save(Path(options["output"]))
    return built


def install(connection: Any = None, **options: Unpack[InstallOptions]) -> str:
    """Create the native SQL functions, unless `dry_run`. Returns their DDL."""
    from probe_sql.native import install_functions

    settings = given({**options, "connection": connection})
    with open_engine(settings | {"writes": True}, bool(settings.get("dry_run"))) as engine:
        return install_functions(settings.get("schema"), engine)


def metrics(**options: Unpack[Options]) -> Result:
    """The metrics, the user's own among them, with their parameters and what they need."""
    from probe_sql.metric_list import list_metrics

    return list_metrics(given(options))


def computed(
    work: Work, asked: Mapping[str, Any], settings: Mapping[str, Any], *refused: str
) -> Result:
    """`settings` are what was `asked`, over a file of options that serves other commands too."""
    for name in (name for name in (*refused, "watch") if asked.get(name)):
        raise InputError(f"--{name.replace('_', '-')} does not apply here.")
    with open_engine(settings) as engine:
        result = work(
            {name: value for name, value in settings.items() if name not in refused}, engine
        )
    if asked.get("output"):
        path = Path(asked["output"])
        with output.destination(path) as stream:
            output.write(result, output.chosen_format(asked.get("format"), path), stream)
    return result
