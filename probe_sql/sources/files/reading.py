"""What the readers of files share."""

import glob
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from probe_sql.engines.duck_quoting import literal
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

    def known_names(self) -> set[str]:
        """The names, folded, that a header may be recognised by."""
        return roles.known_names(self.option) | {
            folded(word)
            for parts in self.mapping.values()
            for part in parts
            for word in (part, *re.findall(r"[^\W\d]\w*", part))
        }


def path_list(paths: Iterable[Path]) -> str:
    """The paths for a reader, which would take `*`, `?` and `[` in a name as a pattern."""
    return "[" + ", ".join(literal(glob.escape(str(path))) for path in paths) + "]"


def partition_names(paths: Sequence[Path]) -> list[str]:
    """The columns that Hive-style folders such as `day=2026-03-01` give to all of the files."""
    each = [[part.partition("=")[0] for part in p.parent.parts if "=" in part] for p in paths]
    return [name for name in each[0] if all(name in names for names in each)]
