"""From what a caller asked, and probe.toml, to the checked settings of one command."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from probe_sql.errors import InputError, shortened, suggestion
from probe_sql.options import config_file
from probe_sql.options.kinds import BOUNDS, MAPPINGS, bounds
from probe_sql.options.option import Option
from probe_sql.options.table import OPTIONS, names_under, options_of

Settings = Mapping[str, Any]
# The file's `output` is where results go, and must not be overwritten with SQL, a page or a list.
OF_OTHER_OUTPUT = {"compile", "report", "metrics", "check"}
OF_THE_COMMAND = names_under("Engine", "Command") | {"macros", "watch", "split", "max_drop"}
GATES = ("floor", "ceiling")
# What a SQL file gets from probe.toml. The other keys would change the question that it asks.
FOR_SQL_FILES = OF_THE_COMMAND | names_under("Text files") | {"columns", "checks"}


def settings_for(command: str, asked: Mapping[str, Any], template: object = None) -> dict[str, Any]:
    """The file serves all commands, and each takes from it what it has an option for."""
    own = options_of(command)
    for name, value in asked.items():
        if name in OPTIONS and name not in own and not is_unset(value):
            takers = ", ".join(sorted(OPTIONS[name].commands))
            raise InputError(f"{name} does not apply to {command}. It is an option of {takers}.")
    settings = checked(asked, own)
    merged = settings
    if "config" in settings:
        path = Path(settings.pop("config"))
        from_file = checked(config_file.load(path), OPTIONS, f"{path}: ")
        usable = own.keys() - ({"output"} if command in OF_OTHER_OUTPUT else set())
        usable &= FOR_SQL_FILES if template is not None else usable
        merged = over(settings, {name: from_file[name] for name in from_file if name in usable})
    if settings.get("vars") and template is None:
        raise InputError("--var does nothing without a SQL file.")
    for option in (own[name] for name in settings):
        if option.needs and option.needs not in merged:
            raise InputError(f"{option.flag} does nothing without {OPTIONS[option.needs].flag}.")
    return merged


def setting(settings: Settings, name: str) -> Any:
    return settings.get(name, OPTIONS[name].default)


def only(settings: Settings, *names: str) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name in names}


def without(settings: Settings, *names: str) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in names}


def checked(
    given: Mapping[str, Any], known: Mapping[str, Option], where: str = ""
) -> dict[str, Any]:
    """The options that are set."""
    settings = {}
    for name, value in given.items():
        if is_unset(value):
            continue
        if name not in known:
            raise InputError(f"{where}Unknown option {name}. {suggestion(name, known)}")
        option = known[name]
        value = value.lower() if option.choices and isinstance(value, str) else value
        if wording := unmet(option, value):
            shown = " ".join(map(str, value)) if isinstance(value, tuple) else str(value)
            raise InputError(f'{where}{option.flag} is {wording}, not "{shortened(shown)}".')
        settings[name] = value
    return settings


def unmet(option: Option, value: Any) -> str | None:
    """What the value should have been."""
    if not option.kind.accepts(value):
        return option.kind.wording
    if option.in_macros:
        return None
    if option.choices and value not in option.choices:
        return f"one of {', '.join(option.choices)}"
    if option.above is not None and not value > option.above:
        return f"above {option.above}"
    if option.minimum is not None and not value >= option.minimum:
        return f"at least {option.minimum}"
    if option.maximum is not None and not value <= option.maximum:
        return f"at most {option.maximum}"
    return None


def is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def over(asked: Settings, from_file: Settings) -> dict[str, Any]:
    given = (name for name in asked if asked[name] is not False)
    displaced = [other for name in given for other in OPTIONS[name].displaces.split()]
    switched_off = {name for name in asked if asked[name] is False}
    idle = [name for name in from_file if OPTIONS[name].needs in switched_off]
    kept = without(from_file, *displaced, *idle)
    if asked.get("per_query") and "seed_column" not in {**kept, **asked}:
        kept = without(kept, "ci")  # one query has an interval only over seeds
    if "columns" in kept:
        gone = set(displaced) - asked.keys()
        kept["columns"] = columns_left(kept["columns"], asked.get("columns", {}), gone)
    settings = kept | dict(asked)
    for name in kept.keys() & asked.keys():
        if OPTIONS[name].kind in MAPPINGS:
            settings[name] = {**kept[name], **asked[name]}
        elif OPTIONS[name].kind is BOUNDS:
            given_now = bounds(asked[name])
            others = [pair for pair in bounds(from_file[name]) if pair[0] not in dict(given_now)]
            settings[name] = [f"{metric}={bound}" for metric, bound in others + given_now]
    return settings


def columns_left(of_file: Settings, asked: Settings, displaced: set[str]) -> dict[str, Any]:
    """A role with no source takes the place of the file's for every source, as it does a preset's."""
    taken = set(map(role_of, asked))
    if "rows" in taken and "rankings.rows" in set(map(role_of, of_file)) - taken:
        raise InputError(
            "Say whose rows these are: -c rankings.rows=, -c clicks.rows= or -c requests.rows="
        )
    parts = {key: role_of(key).rpartition(".") for key in of_file}
    return {
        key: of_file[key]
        for key, (source, _, role) in parts.items()
        if source not in displaced and not (source and role in taken)
    }


def role_of(key: str) -> str:
    """`clicks.time` for `Clicks.time:date`."""
    return str(key).partition(":")[0].strip().lower()
