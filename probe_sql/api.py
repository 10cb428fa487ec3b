"""The functions behind the commands."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from probe_sql.engines import Engine, open_engine
from probe_sql.errors import InputError
from probe_sql.evaluation import fetch_job, run_job, run_sql
from probe_sql.macros import DEFINITION, metric_files
from probe_sql.metric_names import values
from probe_sql.options import File, InstallOptions, Options, given
from probe_sql.planning import plan
from probe_sql.result import Result

if TYPE_CHECKING:
    from probe_sql.reporting.page import Report

READING_OPTIONS = {"macros", "encoding", "decimal", "date_order"}
TEMPLATE_OPTIONS = READING_OPTIONS | {
    "vars",
    "connection",
    "memory_limit",
    "threads",
    *InstallOptions.__annotations__,
}


def evaluate(template: File | None = None, /, **options: Unpack[Options]) -> Result:
    """Compute metrics, or run a SQL file that calls the macros. Keywords are those of `run`."""
    settings = given(options)
    with open_engine(settings) as engine:
        if template is None:
            return run_job(settings, engine)
        unused = sorted(settings.keys() - TEMPLATE_OPTIONS)
        notes = [f"not used, as the SQL file has its own: {', '.join(unused)}"] if unused else []
        return run_sql(rendered(Path(template), settings, engine, notes), notes, settings, engine)


def compile(template: File | None = None, /, **options: Unpack[Options]) -> str:
    """The SQL that `evaluate` would run."""
    settings = given(options)
    with open_engine(settings, compiling=True) as engine:
        if template is not None:
            return rendered(Path(template), settings, engine, [])
        return str(engine.macros.evaluate(**plan(settings, engine).arguments))


def consistency(**options: Unpack[Options]) -> Result:
    """How far each metric's values, and its order of the runs, move when true facts are hidden."""
    settings = given(options)
    settings["hide"] = values(settings.get("hide", [0.25, 0.5, 0.75]))
    refuse_options(
        settings, "consistency", "by", "every", "per_query", "parts", "ci", "seed_column"
    )
    with open_engine(settings) as engine:
        planned = plan(settings, engine)
        planned.arguments |= {
            name: settings[name] for name in settings.keys() & {"hide", "repeats"}
        }
        fetched = fetch_job(planned, engine)
    return fetched.result(fetched.columns_up_to("kendall_tau"))


def compare(**options: Unpack[Options]) -> Result:
    """Test each run against the baseline. `alarms` lists the drops beyond `max_drop`."""
    from probe_sql.comparison import run_comparison

    settings = given(options)
    with open_engine(settings) as engine:
        return run_comparison(settings, engine)


def monitor(**options: Unpack[Options]) -> Result:
    """Each period's values, with expected bands. `alarms` lists the latest period's alerts."""
    from probe_sql.monitoring import run_monitor, with_history_file

    settings = with_history_file(given(options))
    refuse_options(settings, "monitor", "per_query", "parts", "ci", "seed_column")
    with open_engine(settings) as engine:
        return run_monitor(settings, engine)


def gaps(**options: Unpack[Options]) -> Result:
    """The queries that most often find nothing, and those whose hit is most often ranked low."""
    from probe_sql.content_gaps import run_gaps

    settings = given(options)
    with open_engine(settings) as engine:
        return run_gaps(settings, engine)


def report(**options: Unpack[Options]) -> "Report":
    """Charts, and a page of them. `output` saves the page."""
    from probe_sql.reporting.page import build_report

    settings = given(options)
    built = build_report(settings)
    if "output" in settings:
        built.save(settings["output"])
    return built


def refuse_options(options: Mapping[str, Any], command: str, *names: str) -> None:
    for name in (name for name in names if options.get(name)):
        raise InputError(f"--{name.replace('_', '-')} does not apply to {command}.")


def install(connection: Any = None, **options: Unpack[InstallOptions]) -> str:
    """Create the native SQL functions, unless `dry_run`. Returns their DDL."""
    from probe_sql.native import install_functions

    settings = given({**options, "connection": connection})
    with open_engine(settings | {"writes": True}, bool(settings.get("dry_run"))) as engine:
        return install_functions(settings.get("schema"), engine)


def metrics(**options: Unpack[Options]) -> Result:
    """The metrics, the user's own among them, with their parameters and what they need."""
    from probe_sql.templates import UserTemplates

    templates = UserTemplates("duckdb", given(options))
    texts = {name: path.read_text("utf-8") for name, path in metric_files().items()}
    texts |= {name: templates.texts[file] for name, file in templates.metric_files().items()}
    rows = []
    for name, text in texts.items():
        definition = next(found for found in DEFINITION.finditer(text) if found[1] == name)
        comment = re.search(r"(?s)\{#((?:(?!#\}).)*)#\}\s*\Z", text[: definition.start()])
        about, _, needs = " ".join(comment[1].split() if comment else []).partition(" Needs: ")
        parameters = " ".join(definition[2].replace("'", "").replace("k=none", "@k").split())
        rows.append((name, parameters, needs, about))
    return Result(["metric", "parameters", "needs", "about"], list(rows), sql="")


def rendered(path: Path, options: Mapping[str, Any], engine: Engine, notes: list[str]) -> str:
    """In a template, `evaluate` finds files and columns as the command does."""
    from probe_sql.templates import UserTemplates

    templates = UserTemplates(engine.dialect, options)
    engine.in_template = True
    engine.expect_user_sql()
    shared = {name: options[name] for name in options.keys() & READING_OPTIONS}

    def planned_macro(compares: bool, **arguments: Any) -> str:
        for name in arguments.keys() & {"config", "macros"}:
            raise InputError(f"{name} is an option of the command, and not of a macro.")
        engine.tables.clear()  # another call may read the same file another way
        planned = plan(shared | given(arguments) | {"compares": compares}, engine)
        notes.extend(note for note in planned.notes if note not in notes)
        return str(macro(**planned.arguments))

    macro = templates.package.evaluate
    vars(templates.package).update(
        evaluate=partial(planned_macro, False), compare=partial(planned_macro, True)
    )
    return templates.render(path)
