"""A command whose flags are its options in the table, and whose help goes by their topics."""

from functools import cached_property
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from probe_sql import api
from probe_sql.options import kinds
from probe_sql.options.option import Option
from probe_sql.options.table import TOPICS, options_of

TYPES = {kinds.WHOLE: click.INT, kinds.NUMBER: click.FLOAT}
NAME_FILES = kinds.SOURCE, kinds.PLACE, kinds.PATH
WITH_SQL_FILE = options_of("evaluate")["vars"].commands


class Command(click.Command):
    def __init__(self, name: str, function: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        self.function = function
        del self.params

    @cached_property
    def params(self) -> list[click.Parameter]:  # type: ignore[override]
        """Made when first needed, as only one command of a process ever runs."""
        sql_file = click.Argument(
            ["template"], required=False, metavar="[FILE.sql]", type=click.Path(path_type=Path)
        )
        return [
            *([sql_file] if self.function in WITH_SQL_FILE else []),
            *(flag_of(option, self.function) for option in options_of(self.function).values()),
            click.Option(["--debug"], is_flag=True, help="Show the traceback of an error."),
        ]

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        topics = {option.name: topic for topic, options in TOPICS.items() for option in options}
        sections: dict[str, list[tuple[str, str]]] = {}
        for flag in self.get_params(context):
            if isinstance(flag, click.Option) and (record := flag.get_help_record(context)):
                sections.setdefault(topics.get(str(flag.name), "Command"), []).append(record)
        for topic, records in sections.items():
            with formatter.section(topic):
                formatter.write_dl(records)


def flag_of(option: Option, command: str) -> click.Option:
    """It only reads the value. Checking it is the same for the command line and Python."""
    described = option.described(command)
    if option.kind is kinds.SWITCH:
        # With the --no- form, a flag overrides probe.toml.
        return click.Option([f"{option.flag}/--no-{option.flag[2:]}"], default=None, help=described)
    is_mapping = option.kind in kinds.MAPPINGS
    choices = f"[{'|'.join(map(str, option.choices))}]" if option.choices else ""
    return click.Option(
        [*(option.flags or [option.flag]), option.name],
        type=TYPES.get(option.kind, click.STRING),
        multiple=option.kind.repeats,
        metavar=choices or option.metavar or option.kind.metavar,
        callback=variables if option.kind is kinds.VARIABLES else pairs if is_mapping else None,
        shell_complete=lambda _context, _flag, start: completions(option, start),
        help=described,
    )


def completions(option: Option, start: str) -> list[CompletionItem]:
    if option.kind in NAME_FILES:
        return [CompletionItem(start, type="file")]
    words = api.metrics().column("metric") if option.name == "metrics" else option.choices
    return [CompletionItem(word) for word in map(str, words) if word.startswith(start.lower())]


def pairs(_context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> Any:
    split = [text.partition("=") for text in given]
    if not all(equals for _, equals, _ in split):
        raise click.BadParameter(f"write it as {flag.metavar}")
    if len({name for name, _, _ in split}) < len(split):
        raise click.BadParameter("one name is given twice")
    return {name: value for name, _, value in split} or None


def variables(context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> Any:
    """A value is a number or a boolean only if it reads back as it was written."""
    texts = pairs(context, flag, given)
    return texts and {
        name: kinds.scalar(text) if str(kinds.scalar(text)).lower() == text else text
        for name, text in texts.items()
    }
