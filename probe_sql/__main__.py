"""The program."""

import gc
import os
import sys


def run() -> None:
    # A short process: collecting while it imports, and freeing what it holds as it ends, only
    # cost time. Every file and connection has been closed by then.
    gc.set_threshold(200_000)
    from probe_sql.cli import main

    try:
        main(prog_name="probe-sql")
    except SystemExit as end:
        if end.code or "pyspark" in sys.modules:
            raise
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    run()
