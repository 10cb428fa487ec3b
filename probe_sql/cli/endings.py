"""Ends every failure with a short message and its exit status. Only an alert has status 1."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import click

from probe_sql.engines.leaks import without_secrets
from probe_sql.errors import EngineError, InputError, shortened
from probe_sql.output.escaping import printable

ALERT, BAD_INPUT, FAILED = 1, 2, 3
INTERRUPTED, PIPE_CLOSED, TERMINATED = 130, 141, 143


class Program(click.Group):
    """It sees a failure before click does, which would exit with 1 and quote any argument."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        context.meta["arguments"] = list(args)
        with ending(context.meta["arguments"]):
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        with ending(context.meta["arguments"]):
            return super().invoke(context)


def say(message: str) -> None:
    for line in message.split("\n"):
        click.echo(printable(line), err=True)


@contextmanager
def ending(arguments: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit:
        raise
    except click.UsageError as error:
        vars(error)["message"] = without_secrets(error.message, arguments)
        raise
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(PIPE_CLOSED)
    except BaseException as error:  # a library may panic, or call sys.exit
        if isinstance(error, SystemExit) and error.code == TERMINATED:
            raise
        with suppress(Exception):  # standard error may be what failed
            explain(error, arguments)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else FAILED)


def explain(error: BaseException, arguments: Sequence[str]) -> None:
    if "--debug" in arguments:
        from traceback import format_exception

        say(without_secrets("".join(format_exception(error)).rstrip(), arguments))
    message = without_secrets(str(error), arguments)
    if isinstance(error, MemoryError):
        message = "Out of memory. If the job is small, report it, with the output of --debug."
    elif not isinstance(error, InputError | EngineError | OSError):
        gist = ": ".join([type(error).__name__, *message.strip().splitlines()[:1]])
        message = (
            f"probe-sql failed unexpectedly ({shortened(gist, 200)}). "
            "Please report it, with the output of --debug."
        )
    say(f"Error: {message}")
