"""entities.dict and relations.dict, for ranks that use a graph's numeric ids."""

from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.engines.duck_quoting import quoted
from probe_sql.sources.binding import Binding

ROLES = {"entities.dict": ("head", "tail", "candidate"), "relations.dict": ("relation",)}


def name_the_ids(binding: Binding, folder: Path, engine: Engine) -> None:
    """Replaces ids by names where every value is an id, and some value is no name."""
    table = binding.table
    for file, roles in ROLES.items():
        columns = [name for role in roles for name in binding.roles.get(role, [])]
        if not (columns and (folder / file).is_file() and set(columns) <= set(table.columns or ())):
            continue
        from probe_sql.sources.files.rows import whole_lines

        # Each line is an id, white space, and a name.
        names = (
            r"(SELECT regexp_extract(line, '^\s*(\d+)\s', 1) AS id, "
            rf"min(trim(regexp_replace(line, '^\s*\d+\s+', ''))) AS name "
            f"FROM {whole_lines([folder / file])} GROUP BY id)"
        )
        cells = [f"CAST(r.{quoted(column)} AS VARCHAR)" for column in columns]
        values = f"SELECT unnest([{', '.join(cells)}]) AS cell FROM {table.sql} AS r"
        # Names that are no numbers show at once that there is nothing to look up.
        ((are_numbers,),) = engine.fetch(
            rf"SELECT bool_and(regexp_full_match(cell, '0|[1-9]\d*')) FROM ({values} LIMIT 1000)"
        )[1]
        if (
            not are_numbers
            or not engine.fetch(
                f"SELECT bool_and(cell IN (SELECT id FROM {names})) "
                f"AND NOT bool_and(cell IN (SELECT name FROM {names})) FROM ({values})"
            )[1][0][0]
        ):
            continue
        renamed = ", ".join(f"d{at}.name AS {quoted(name)}" for at, name in enumerate(columns))
        joins = " ".join(
            f"LEFT JOIN {names} AS d{at} ON d{at}.id = {c}" for at, c in enumerate(cells)
        )
        table.sql = f"(SELECT r.* REPLACE ({renamed}) FROM {table.sql} AS r {joins})"
        table.columns = engine.describe(table)
        table.notes.append(f"{table.label}: numeric ids read through {folder / file}")
