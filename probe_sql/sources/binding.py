"""Gives each role of a source its column, or the user's expression."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from probe_sql.errors import InputError, shortened, suggestion
from probe_sql.options.kinds import listed
from probe_sql.sources import expressions, roles
from probe_sql.sources.tables import Table, folded

# Words alone, with no keyword among them, can only be meant as a column's name.
WORDS = re.compile(r"[^\W\d][\w ]*")
KEYWORD = re.compile(r"\b(and|or|not|is|case|like|true)\b", re.IGNORECASE)
ARRAY_PATH = re.compile(r"(?P<array>[^.\[\]]+)(?P<brackets>\[\])?(?P<field>(?:\.\w+)*)")


@dataclass
class Binding:
    option: str
    table: Table
    roles: dict[str, list[str]] = field(default_factory=dict)  # columns or expressions
    tiers: dict[str, int] = field(default_factory=dict)  # of roles not mapped for this source alone
    used_keys: set[str] = field(default_factory=set)
    guessed: set[str] = field(default_factory=set)
    guesses_grade: bool = False
    joined_with: Sequence[Table] = ()
    array: str | None = None  # the column that holds the items, if one does

    @property
    def counts_every_row(self) -> bool:
        """Whether that is assumed of a truth, for want of a grade."""
        is_truth = self.option in ("relevance", "clicks")
        return is_truth and self.guesses_grade and "grade" not in self.roles

    def describe(self) -> str:
        pairs = (
            role if parts == [role] else f"{role} = {','.join(parts)}"
            for role, parts in self.roles.items()
        )
        assumed = "; no grade, so every row is relevant" if self.counts_every_row else ""
        return f"{self.table.label}: {', '.join(pairs)}{assumed}"


def mapped_columns(given: Mapping[str, Any], dialect: str) -> dict[str, list[str]]:
    """`-c` as lists of parts. An empty list switches a role off."""
    mapping = {}
    for key, value in given.items():
        texts = expressions.split(value, dialect) if isinstance(value, str) else listed(value)
        mapping[str(key).strip().lower()] = [str(text) for text in texts if text != ""]
    return mapping


def bind(binding: Binding, mapping: Mapping[str, list[str]], skip: set[str], dialect: str) -> None:
    option, table = binding.option, binding.table
    open_roles = []
    for role in roles.ROLES[option]:
        if role in skip:
            # It may be mapped for all of a team's commands, and needed by only some.
            binding.used_keys |= {role, f"{option}.{role}"} if role != "grade" else set()
            continue
        key = f"{option}.{role}" if f"{option}.{role}" in mapping else role
        # An unscoped mapping is for the sources that have its columns.
        if key in mapping and (key != role or not missing(table, mapping[key], dialect)):
            check_present(table, mapping[key], f"-c {key}", dialect)
            binding.used_keys.add(key)
            if mapping[key]:
                binding.roles[role] = [table.column(part) or part for part in mapping[key]]
            for tier, names in enumerate(roles.tiers(option, role) if key == "query" else ()):
                if folded("".join(mapping[key])) in names:
                    binding.tiers[role] = tier
        else:
            open_roles.append(role)
    binding.guesses_grade = "grade" in open_roles
    taken = {
        parts[0] for role, parts in binding.roles.items() if len(parts) == 1 and role != "unit"
    }
    for role in open_roles:
        if not {"rank", "score"} <= {role, *binding.roles}:
            guess(binding, role, taken)
        if role == "query" and len(binding.roles.get(role, [])) == 1:
            taken |= set(
                binding.roles[role]
            )  # so that a user who is the query is not also the unit


def guess(binding: Binding, role: str, taken: set[str]) -> None:
    table = binding.table
    for tier, names in enumerate(roles.tiers(binding.option, role)):
        fits = [name for name in table.columns or () if folded(name) in names and name not in taken]
        shared = [name for name in fits if any(one.column(name) for one in binding.joined_with)]
        if role in ("query", "item") and len(shared) == 1:
            fits = shared
        if len(fits) > 1:
            raise InputError(
                f"{table.label}: both {fits[0]} and {fits[1]} could be the {role}. "
                f"Choose with -c {role}={fits[0]}."
            )
        if fits:
            binding.roles[role] = fits
            binding.guessed.add(role)
            # "item" is no other kind of id than "item_id", as "sku" may be.
            if not table.positional and folded(fits[0]) not in ("item", "items"):
                binding.tiers[role] = tier
            return


def missing(table: Table, parts: Sequence[str], dialect: str) -> list[str]:
    """The columns that `parts` name and the table lacks."""
    lacking: list[str] = []
    have = {name.lower() for name in table.columns or ()}
    for part in (part for part in parts if not table.column(part)):
        if (path := ARRAY_PATH.fullmatch(part)) and table.column(path["array"]):
            continue
        if WORDS.fullmatch(part) and not KEYWORD.search(part):
            lacking.append(part)
        else:
            names = expressions.column_names(part, dialect)
            lacking += sorted(name for name in names if name.lower() not in have)
    return lacking


def check_present(table: Table, parts: Sequence[str], flag: str, dialect: str) -> None:
    for name in missing(table, parts, dialect):
        hint = suggestion(name, table.columns or ())
        raise InputError(f"{flag}: {table.label} has no column {shortened(name)}. {hint}")


def check_tiers(left: Binding, right: Binding) -> None:
    """Two tables are never joined on columns of different tiers by guess."""
    for role in left.tiers.keys() & right.tiers.keys() & {"query", "item"}:
        if left.tiers[role] != right.tiers[role]:
            (ours,), (theirs,) = left.roles[role], right.roles[role]
            raise InputError(
                f"The {role} would be {ours} in {left.table.label} but {theirs} in "
                f"{right.table.label}, which may be different things. Say which to join, as in "
                f"-c {left.option}.{role}={ours} -c {right.option}.{role}={theirs}."
            )
