"""The commands."""

import logging
import os
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from probe_sql import api, flags, output
from probe_sql.errors import EngineError, InputError
from probe_sql.escaping import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="probe-sql")
def main() -> None:
    """Ranking metrics as SQL, computed where the data already is."""


def command(function: Callable[..., None]) -> click.Command:
    """A command that ends with a short message and the right exit status."""

    @main.command()
    @click.option("--debug", is_flag=True, help="Show the traceback of an error.")
    @wraps(function)
    def guarded(debug: bool, **options: Any) -> None:
        # Drivers log their failures, with whatever those hold.
        logging.disable()
        try:
            function(**{name: value for name, value in options.items() if value != ()})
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


@command
@flags.job
@flags.breakdown
@flags.dry_run
@flags.output
def run(format: str | None, output_path: Path | None, **options: Any) -> None:
    """Compute metrics."""
    format_name = output.chosen_format(format, output_path)
    with output.destination(output_path) as stream:
        result = api.evaluate(**options)
        for note in result.notes:
            say(note)
        output.write(result, format_name, stream)


@command
@flags.job
@flags.breakdown
@flags.output_file
def compile(output_path: Path | None, **options: Any) -> None:
    """Print the SQL that `run` would execute."""
    with output.destination(output_path) as stream:
        print(api.compile(**options), file=stream)
