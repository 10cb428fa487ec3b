"""The program."""

import gc
import os
import sys
from contextlib import suppress


def run() -> None:
    # A short process: collecting while it imports, and freeing what it holds as it ends, only
    # cost time. Every file and connection has been closed by then.
    gc.set_threshold(200_000)
    try:
        run_command()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        # Outside any command, as when a library is missing. Python's own status, 1, is an alert.
        with suppress(Exception):
            from probe_sql.engines.leaks import without_secrets

            problem = without_secrets(f"{type(error).__name__}: {error}", sys.argv)
            print(f"Error: probe-sql failed unexpectedly ({problem}).", file=sys.stderr)
        sys.exit(3)


def run_command() -> None:
    from probe_sql.cli import main

    try:
        main(prog_name="probe-sql")
    except SystemExit as end:
        if end.code or "pyspark" in sys.modules:
            raise
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(0)


if __name__ == "__main__":
    run()
