"""What one row of the table of options says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from probe_sql.options.kinds import SWITCH, Kind


@dataclass(frozen=True)
class Option:
    name: str  # the keyword, and the key in probe.toml
    kind: Kind
    commands: set[str]  # by the names of their functions
    help: str
    default: Any = None
    choices: tuple[Any, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    above: float | None = None  # a minimum that is itself left out
    flags: tuple[str, ...] = ()  # where they are not --name
    metavar: str = ""
    help_in: Mapping[str, str] = field(default_factory=dict)  # commands where it differs
    # The macros take it. They then check its range and choices, for the runner and dbt alike.
    in_macros: bool = False
    # A history keeps it, and refuses a call that gives another value.
    in_history: bool = True
    in_python: bool = True
    needs: str = ""  # an option without which it would do nothing
    displaces: str = ""  # the options of probe.toml that it takes the place of, besides its own

    @property
    def flag(self) -> str:
        return self.flags[-1] if self.flags else "--" + self.name.replace("_", "-")

    @property
    def annotation(self) -> Any:
        return Literal[self.choices] if self.choices else self.kind.annotation

    def described(self, command: str) -> str:
        text = self.help_in.get(command, self.help)
        if self.default is None or self.kind is SWITCH:
            return text
        return f"{text} Default: {self.default}."
