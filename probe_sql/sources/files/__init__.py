"""Local files, as SELECTs over DuckDB's readers."""

import glob
import os
import re
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.tables import Table

__all__ = ["Reading", "find", "looks_like_path", "open_files"]

EXTENSIONS = tuple(
    ".parquet .pq .csv .tsv .txt .json .jsonl .ndjson .run .trec .qrels .gz .zst .bz2 .xz".split()
)
JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[{\[\]])')


def looks_like_path(text: str) -> bool:
    return text.lower().endswith(EXTENSIONS)


def find(text: str) -> list[Path]:
    """The files that a path, folder or glob stands for."""
    if text == "-":
        return [Path(text)]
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
    from probe_sql.sources.files.compression import start_of
    from probe_sql.sources.files.decoding import readable

    name = "stdin" if text == "-" else Path(text).name or text
    table = Table("", name if text == "-" else text, name)
    files = {path: reading.copies.settled(path) for path in paths}
    # Spark leaves a file of no bytes for a partition with no rows.
    if (
        filled := {p: file for p, file in files.items() if file.stat().st_size}
    ) and filled != files:
        table.notes.append(f"{table.label}: skipped empty files: {len(files) - len(filled)}")
        files = filled
    if all(start_of(file, 4) == b"PAR1" for file in files.values()):
        from probe_sql.sources.files.parquet import open_parquet

        return open_parquet(table, list(files.values()), engine)

    table.read_once = True
    files = {path: readable(path, file, reading, engine) for path, file in files.items()}
    path, file = next(iter(files.items()))
    if {".json", ".jsonl", ".ndjson"} & set(path.suffixes) or JSON_START.match(
        start_of(file, 4096)
    ):
        from probe_sql.sources.files.json_files import open_json

        return open_json(table, list(files.values()), reading, engine)
    from probe_sql.sources.files.text import open_text

    return open_text(table, files, reading, engine)
