"""Waits for a statement in a way that shows progress and that Ctrl-C can end."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
QUIET_SECONDS = 1.0


def wait_for(work: Callable[[], T], cancel: Callable[[], object]) -> T:
    """A driver that blocks in C never sees Ctrl-C, so the work has a thread of its own."""
    results: list[T] = []
    errors: list[BaseException] = []
    done = threading.Event()

    def attempt() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)
        done.set()

    try:
        threading.Thread(target=attempt, daemon=True).start()
        if not done.wait(QUIET_SECONDS):
            with progress():
                while not done.wait(0.1):
                    pass
    except BaseException:
        cancel()
        done.wait(10)
        raise
    if errors:
        raise errors[0]
    return results[0]


@contextmanager
def progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "Computing", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as shown:
        shown.add_task("")
        yield
