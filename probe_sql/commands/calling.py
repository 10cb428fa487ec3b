"""What surrounds every command, on the command line and in Python alike."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from probe_sql.engines.leaks import secrets_hidden
from probe_sql.options.settings import Settings, settings_for, without
from probe_sql.output import extensions

# What these write whatever the file is called. The others write a result.
WRITES = {"compile": "sql", "report": "html"}


@contextmanager
def call(
    command: str, asked: Mapping[str, Any], template: object = None, in_python: bool = False
) -> Iterator[Settings]:
    """The settings, with an output that is safe to write. No error inside shows a secret."""
    given = [template, *asked.values()]
    with secrets_hidden(given):
        settings = settings_for(command, asked, template)
        given += settings.values()
        if asked.get("config"):
            settings["config"] = asked["config"]  # it is an input too
        if in_python and not asked.get("output"):
            # A call in a notebook must not replace what probe.toml names.
            settings = without(settings, "output")
        if not asked.get("format") and (in_python or extensions.promised(asked.get("output"))):
            settings = without(settings, "format")  # that of probe.toml
        if "output" in settings:
            check_output(command, settings["output"], settings, template)
        yield settings


def check_output(command: str, path: Any, settings: Settings, template: object = None) -> None:
    from probe_sql.commands.inputs import check_not_an_input

    check_not_an_input(path, settings, template)
    if command in WRITES:
        extensions.check_fits(path, WRITES[command])
    else:
        extensions.format_for(path, settings.get("format"))
