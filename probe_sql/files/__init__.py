"""Local files, as SELECTs over DuckDB's readers."""

import glob
import os
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.files.reading import Reading, path_list
from probe_sql.tables import Table

__all__ = ["Reading", "find", "looks_like_path", "open_files"]

EXTENSIONS = tuple(
    ".parquet .pq .csv .tsv .txt .json .jsonl .ndjson .run .trec .qrels .gz .zst .bz2 .xz".split()
)


def looks_like_path(text: str) -> bool:
    return text.lower().endswith(EXTENSIONS)


def find(text: str) -> list[Path]:
    """The files that a path, folder or glob stands for."""
    text = os.path.expanduser(text)  # noqa: PTH111 - Path's raises for an unknown user
    if "\0" in text:
        return []
    matches = [text] if os.path.exists(text) else glob.glob(text, recursive=True)  # noqa: PTH110, PTH207
    found: set[Path] = set()
    for match in map(Path, matches):
        inside = match.rglob("*") if match.is_dir() else []
        # Spark and Hadoop leave markers and checksums beside the data.
        found |= {
            path
            for path in inside
            if path.is_file()
            and not any(part.startswith((".", "_")) for part in path.relative_to(match).parts)
        }
        found |= set() if match.is_dir() else {match}
    return sorted(found)


def open_files(text: str, paths: list[Path], reading: Reading, engine: Engine) -> Table:
    name = Path(text).name or text
    if all(map(is_parquet, paths)):
        # Files of one folder may differ in the order and the types of their columns.
        merged = ", union_by_name = true" if len(paths) > 1 else ""
        table = Table(f"read_parquet({path_list(paths)}{merged})", name, text, None)
        table.columns = engine.describe(table)
        return table
    from probe_sql.files.text import open_text

    return open_text(Table("", name, text, None, read_once=True), paths, reading, engine)


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"
