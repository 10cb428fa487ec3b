"""The options that the readers of files share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from probe_sql.sources import roles
from probe_sql.sources.files.copies import Copies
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

    def known_names(self) -> set[str]:
        """The names, folded, that a header may be recognised by."""
        return roles.known_names(self.option) | {
            folded(word)
            for parts in self.mapping.values()
            for part in parts
            for word in (part, *re.findall(r"[^\W\d]\w*", part))
        }
