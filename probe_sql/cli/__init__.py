"""The command line."""

from probe_sql.cli.commands import main

__all__ = ["main"]
