"""The options that the readers of files share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from probe_sql.sources import roles
from probe_sql.sources.files.copies import Copies
from probe_sql.sources.files.paths import spellings
from probe_sql.sources.tables import folded


@dataclass
class Reading:
    """The options that bear on how a source's files are read."""

    option: str
    mapping: Mapping[str, list[str]]
    copies: Copies
    encodings: Sequence[str] = ()
    decimal: str | None = None
    date_order: str | None = None
    checks: bool = True
    fields: Mapping[str, Any] = field(default_factory=dict)

    def known_names(self) -> set[str]:
        """The names, folded, that a header may be recognised by."""
        return roles.known_names(self.option) | words_in(*self.mapping.values())

    def own_names(self, *wanted: str) -> set[str]:
        """The names, folded, that fill one of these roles by themselves."""
        return {name for role in wanted for tier in roles.tiers(self.option, role) for name in tier}

    def names_of(self, *wanted: str) -> set[str]:
        """Those, and the names that -c gives for these roles."""
        keys = (key for role in wanted for key in (role, f"{self.option}.{role}"))
        return self.own_names(*wanted) | words_in(*(self.mapping.get(key, []) for key in keys))

    def fields_of(self, path: Path, source: str) -> Any:
        """What --fields says of a file, or else None."""
        if not self.fields:
            return None
        names = [name for name in spellings(path, source) if name not in roles.ROLES]
        return next((self.fields[n] for n in (*names, self.option) if n in self.fields), None)


def words_in(*mapped: Sequence[str]) -> set[str]:
    return {
        folded(word)
        for parts in mapped
        for part in parts
        for word in (part, *re.findall(r"[^\W\d]\w*", part))
    }
