"""Local files, as SELECTs over DuckDB's readers."""

import re
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.sources.files.paths import find, looks_like_path
from probe_sql.sources.files.reading import Reading
from probe_sql.sources.tables import Table

__all__ = ["Reading", "find", "looks_like_path", "open_files"]

JSON_EXTENSIONS = {".json", ".jsonl", ".ndjson"}
JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[{\[\]])')


def open_files(text: str, paths: list[Path], reading: Reading, engine: Engine) -> Table:
    """Imports each reader only when it is needed, to keep start-up short."""
    from probe_sql.sources.files.compression import start_of
    from probe_sql.sources.files.decoding import readable

    name = "stdin" if text == "-" else Path(text).name or text
    table = Table("", name if text == "-" else text, name)
    files = {path: reading.copies.settled(path) for path in paths}
    # Spark leaves a file of no bytes for a partition with no rows.
    filled = {path: file for path, file in files.items() if file.stat().st_size}
    if 0 < len(filled) < len(files):
        table.notes.append(f"{table.label}: skipped empty files: {len(files) - len(filled)}")
        files = filled
    if all(start_of(file, 4) == b"PAR1" for file in files.values()):
        from probe_sql.sources.files.parquet import open_parquet

        return open_parquet(table, list(files.values()), engine)

    table.read_once = True
    files = {path: readable(path, file, reading, engine) for path, file in files.items()}
    path, file = next(iter(files.items()))
    if JSON_EXTENSIONS & set(path.suffixes) or JSON_START.match(start_of(file, 4096)):
        from probe_sql.sources.files.json_files import open_json

        return open_json(table, list(files.values()), reading, engine)
    from probe_sql.sources.files.text import open_text

    return open_text(table, files, reading, engine)
