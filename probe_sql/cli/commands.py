"""The commands."""

import logging
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from probe_sql import api
from probe_sql.cli.endings import ALERT, TERMINATED, Program, say
from probe_sql.cli.flags import Command
from probe_sql.commands.calling import call, check_output
from probe_sql.engines.leaks import without_secrets
from probe_sql.errors import EngineError, InputError
from probe_sql.options.config_file import DEFAULT_FILE
from probe_sql.options.presets import PRESETS
from probe_sql.options.settings import Settings, without
from probe_sql.output import formats
from probe_sql.result import Result

Handler = Callable[..., None]


@click.group(
    cls=Program, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="probe-sql")
def main() -> None:
    """Ranking metrics as SQL, computed where the data already is."""


def command(function: Callable[..., Any]) -> Callable[[Handler], Handler]:
    """Adds a command that has the options of this function of the API."""

    def add(handler: Handler) -> Handler:
        callback = partial(start, handler, function.__name__)
        main.add_command(
            Command(handler.__name__, function.__name__, callback=callback, help=handler.__doc__)
        )
        return handler

    return add


def start(handler: Handler, function: str, **flags: Any) -> None:
    """Reads probe.toml, and hands the settings to the command."""
    # Drivers log their failures, with whatever those hold.
    logging.disable()
    # So that a scheduler's kill, too, cancels the statement and removes temporary files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    if flags["config"] is None and DEFAULT_FILE.is_file():
        flags["config"] = DEFAULT_FILE
    template = [flags.pop("template")] if "template" in flags else []
    del flags["debug"]  # it bears on how the program ends
    asked = {name: value for name, value in flags.items() if value != ()}
    with call(function, asked, *template) as settings:
        handler(*template, settings)


def show(compute: Callable[[Settings], Result], settings: Settings) -> None:
    pause, settings = settings.get("watch"), without(settings, "watch")
    result = show_once(compute, settings)
    while pause:
        time.sleep(pause)
        try:
            show_once(compute, settings, clear=True)
        except (InputError, EngineError) as error:
            # A log that is being written may end in half a row for a moment.
            say(f"Error: {without_secrets(str(error), settings.values())}")
    if result.alarms:
        raise click.exceptions.Exit(ALERT)


def show_once(
    compute: Callable[[Settings], Result], settings: Settings, clear: bool = False
) -> Result:
    path = settings.get("output")
    format_name = formats.chosen_format(settings.get("format"), path)
    with formats.destination(path) as stream:
        result = compute({**settings, "for_people": format_name in formats.FOR_PEOPLE})
        if clear and not path:
            click.clear()
        for note in result.notes:
            say(note)
        formats.write(result, format_name, stream)
    for alarm in result.alarms:
        say(alarm)
    return result


@command(api.evaluate)
def run(template: Path | None, settings: Settings) -> None:
    """Compute metrics, or run a SQL file that calls the macros."""
    from probe_sql.commands.run import run

    show(partial(run, template), settings)


@command(api.compile)
def compile(template: Path | None, settings: Settings) -> None:
    """Print the SQL that `run` would execute."""
    from probe_sql.commands.run import compile

    with formats.destination(settings.get("output")) as stream:
        print(compile(template, settings), file=stream)


@command(api.compare)
def compare(settings: Settings) -> None:
    """Test whether each run is better than a baseline."""
    from probe_sql.commands.compare import compare

    show(compare, settings)


@command(api.monitor)
def monitor(settings: Settings) -> None:
    """Give each period's values, with bands and alerts.

    It exits with 1 if the latest period alerts.
    """
    from probe_sql.commands.monitor import monitor

    show(monitor, settings)


@command(api.gaps)
def gaps(settings: Settings) -> None:
    """List the queries that most often find nothing.

    Also those whose first hit is most often below -k.
    """
    from probe_sql.commands.gaps import gaps

    show(gaps, settings)


@command(api.bias)
def bias(settings: Settings) -> None:
    """Estimate how much each position is looked at.

    It compares the clicks on an item where one search showed it at several positions.
    """
    from probe_sql.commands.bias import bias

    show(bias, settings)


@command(api.report)
def report(settings: Settings) -> None:
    """Write a page that shows which run wins, where and why."""
    from probe_sql.reporting.page import report

    path = settings.get("output", "report.html")
    if "output" not in settings:
        check_output("report", path, settings)
    with formats.destination(path) as stream:
        built = report(settings)
        stream.write(built.html)
    for note in [*built.notes, built.answer, without_secrets(f"Wrote {path}.", [path])]:
        say(note)


@command(api.consistency)
def consistency(settings: Settings) -> None:
    """Measure how metrics move when a graph lacks true facts."""
    from probe_sql.commands.consistency import consistency

    show(consistency, settings)


@command(api.install)
def install(settings: Settings) -> None:
    """Create native SQL functions, such as mrr(rank)."""
    from probe_sql.commands.install import install

    statements = install(settings)
    if settings.get("dry_run"):
        print(statements)
    else:
        say(f"Installed {statements.count('CREATE OR REPLACE')} functions.")


@command(api.check)
def check(settings: Settings) -> None:
    """Test whether an engine gives the right numbers.

    It sends under 40 small queries, which read no table and write nothing, and exits with 1 if
    any gives a wrong answer or fails.
    """
    from probe_sql.commands.check import check, failures_as_sql

    def telling_failures(settings: Settings) -> Result:
        result = check(settings)
        for failure in failures_as_sql(result):
            say(failure)
        return result

    show(telling_failures, settings)


@main.command()
@click.argument("name", type=click.Choice(list(PRESETS), case_sensitive=False))
@click.option("--debug", is_flag=True, expose_value=False, help="Show the traceback of an error.")
def preset(name: str) -> None:
    """Print the options of a preset, as a probe.toml."""
    click.echo(api.preset(name), nl=False)


@command(api.metrics)
def metrics(settings: Settings) -> None:
    """List the metrics, with their parameters and what they need."""
    from probe_sql.commands.metrics import metrics

    show(metrics, settings)
