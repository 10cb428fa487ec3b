"""The bulk format of OpenSearch and Elasticsearch: JSON lines, with an action before each record."""

import re
from collections.abc import Mapping

from probe_sql.engines.duck_quoting import quoted
from probe_sql.errors import InputError

FIRST_ACTION = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(index|create)"\s*:\s*\{[^{}]*\}\s*\}\s*\n')
ADDING, CHANGING = ("index", "create"), ("update", "delete")


def without_actions(sql: str, types: Mapping[str, str], label: str) -> str:
    """A record may have a field called `index` too. An action has nothing else."""
    for name in (name for name in CHANGING if re.match(r'STRUCT\(.*\b_id"? ', types.get(name, ""))):
        raise InputError(
            f'{label} has "{name}" actions, which change its other records. Export the index itself.'
        )
    is_record = [" AND ".join(f"{quoted(name)} IS NULL" for name in ADDING if name in types)]
    is_record += [f"{quoted(name)} IS NOT NULL" for name in types if name not in ADDING]
    return f"(SELECT * FROM {sql} WHERE {' OR '.join(is_record)})"
