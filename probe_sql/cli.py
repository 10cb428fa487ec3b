"""The commands."""

import logging
import os
import signal
import sys
import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from probe_sql import api, config, flags, output
from probe_sql.errors import EngineError, InputError
from probe_sql.escaping import printable
from probe_sql.options import given
from probe_sql.result import Result


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="probe-sql")
def main() -> None:
    """Ranking metrics as SQL, computed where the data already is."""


def command(function: Callable[..., None]) -> click.Command:
    """A command that reads probe.toml, and ends with a short message and the right exit status."""

    @main.command()
    @flags.general
    @wraps(function)
    def guarded(debug: bool, **options: Any) -> None:
        # Drivers log their failures, with whatever those hold.
        logging.disable()
        # So that a scheduler's kill, too, cancels the statement and removes temporary files.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        if options["config"] is None and config.DEFAULT_FILE.is_file():
            options["config"] = config.DEFAULT_FILE
        template = [options.pop("template")] if "template" in options else []
        try:
            settings = given({name: value for name, value in options.items() if value != ()})
            # The file serves all commands, and each takes what it has a flag for.
            function(*template, **{name: settings[name] for name in settings.keys() & options})
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:
            # Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except (InputError, EngineError, OSError) as error:
            if debug:
                import traceback

                traceback.print_exc()
            say(f"Error: {error}")
            sys.exit(2 if isinstance(error, InputError) else 3)

    return guarded


def say(message: str) -> None:
    for line in message.split("\n"):
        click.echo(printable(line), err=True)


def output_flag() -> Path | None:
    """The file's `output` is where results go, and must not be overwritten with SQL or a page."""
    path: Path | None = click.get_current_context().params["output"]
    return path


def show(compute: Callable[..., Result], *arguments: Any, **options: Any) -> None:
    pause = options.pop("watch", None)
    result = show_once(compute, *arguments, **options)
    while pause:
        time.sleep(pause)
        try:
            show_once(compute, *arguments, clear=True, **options)
        except (InputError, EngineError) as error:
            # A log that is being written may end in half a row for a moment.
            say(f"Error: {error}")
    if result.alarms:
        sys.exit(1)


def show_once(
    compute: Callable[..., Result], *arguments: Any, clear: bool = False, **options: Any
) -> Result:
    path = Path(options.pop("output")) if "output" in options else None
    format_name = output.chosen_format(options.pop("format", None), path)
    with output.destination(path) as stream:
        result = compute(*arguments, **options)
        if clear and not path:
            click.clear()
        for note in result.notes:
            say(note)
        output.write(result, format_name, stream)
    for alarm in result.alarms:
        say(alarm)
    return result


@command
@flags.template
@flags.job
@flags.breakdown
@flags.uncertainty
@flags.watch
@flags.bill
@flags.output
def run(template: Path | None, **options: Any) -> None:
    """Compute metrics, or run a SQL file that calls the macros."""
    show(api.evaluate, template, **options)


@command
@flags.template
@flags.job
@flags.breakdown
@flags.uncertainty
@flags.output_file
def compile(template: Path | None, **options: Any) -> None:
    """Print the SQL that `run` would execute."""
    with output.destination(output_flag()) as stream:
        print(api.compile(template, **options), file=stream)


@command
@flags.job
@flags.comparing
@flags.gate
@flags.output
def compare(**options: Any) -> None:
    """Test whether each run is better than a baseline."""
    show(api.compare, **options)


@command
@flags.job
@flags.monitoring
@flags.watch
@flags.output
def monitor(**options: Any) -> None:
    """Give each period's values, with bands and alerts.

    It exits with 1 if the latest period alerts. --every is day by default.
    """
    show(api.monitor, **options)


@command
@flags.job
@flags.top
@flags.output
def gaps(**options: Any) -> None:
    """List the queries that most often find nothing.

    Also those whose first hit is most often below -k, by default 5.
    """
    show(api.gaps, **options)


@command
@flags.job
@flags.uncertainty
@flags.comparing
@flags.bands
@flags.page
def report(**options: Any) -> None:
    """Write a page that shows which run wins, where and why."""
    options.pop("output", None)
    path = output_flag() or Path("report.html")
    with output.destination(path) as stream:
        built = api.report(**options)
        stream.write(built.html)
    for note in [*built.notes, built.answer, f"Wrote {path}."]:
        say(note)


@command
@flags.job
@flags.hiding
@flags.output
def consistency(**options: Any) -> None:
    """Measure how metrics move when a graph lacks true facts."""
    show(api.consistency, **options)


@command
@flags.engine
@flags.installing
def install(**options: Any) -> None:
    """Create native SQL functions, such as mrr(rank)."""
    statements = api.install(**options)
    if options.get("dry_run"):
        print(statements)
    else:
        say(f"Installed {statements.count('CREATE OR REPLACE')} functions.")


@command
@flags.macros
@flags.output_format
def metrics(**options: Any) -> None:
    """List the metrics, with their parameters and what they need."""
    show(api.metrics, **options)
