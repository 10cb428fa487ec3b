"""Which files a source names, and how DuckDB's readers are told of them."""

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from probe_sql.engines.duck_quoting import literal

EXTENSIONS = tuple(
    ".parquet .pq .csv .tsv .txt .json .jsonl .ndjson .run .trec .qrels .gz .zst .bz2 .xz".split()
)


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
        found.update(data_files_in(match) if match.is_dir() else [match])
    return sorted(found)


def data_files_in(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        # Spark and Hadoop leave markers and checksums beside the data.
        is_hidden = any(part.startswith((".", "_")) for part in path.relative_to(folder).parts)
        if path.is_file() and not is_hidden:
            yield path


def path_list(paths: Iterable[Path]) -> str:
    """The paths for a reader, which would take `*`, `?` and `[` in a name as a pattern."""
    return "[" + ", ".join(literal(glob.escape(str(path))) for path in paths) + "]"


def partition_names(paths: Sequence[Path]) -> list[str]:
    """The columns that Hive-style folders such as `day=2026-03-01` give to all of the files."""
    each = [[part.partition("=")[0] for part in p.parent.parts if "=" in part] for p in paths]
    return [name for name in each[0] if all(name in names for names in each)]


def partition_settings(paths: Sequence[Path]) -> str:
    """A reader's further arguments for those columns. They stay text, as cells do."""
    is_partitioned = partition_names(paths)
    return ", hive_partitioning = true, hive_types_autocast = false" if is_partitioned else ""
