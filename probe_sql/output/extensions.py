"""What a file's extension promises of its content."""

import os
from pathlib import Path

from probe_sql.errors import InputError
from probe_sql.options.table import FORMATS

File = str | os.PathLike[str]

WRITTEN = {f".{name}": name for name in (*FORMATS, "tsv", "jsonl", "html", "feather")} | {
    ".md": "markdown",
    ".tex": "latex",
    ".pq": "parquet",
    ".ndjson": "jsonl",
    ".htm": "html",
    ".arrow": "feather",
}
COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
NOT_WRITTEN = (
    ".xlsx .xls .xlsm .xlsb .ods .numbers .doc .docx .odt .rtf .ppt .pptx .pdf .png .jpg .jpeg "
    ".gif .svg .webp .eps .xml .yaml .yml .toml .ipynb .orc .avro .ipc .pkl .pickle .npy .npz .h5 "
    ".hdf5 .mat .rds .dta .sav .db .duckdb .sqlite .sqlite3 .zip .zst .lz4 .br .7z .rar .tar .tgz"
).split()
# The --format that may be given with each. Any may be with the rest, which are plain text.
AGREES_WITH = {"tsv": "csv", "jsonl": "json", "html": "table", "parquet": "parquet", "feather": ""}


def extension(path: File | None) -> str:
    return Path(path or "").suffix.lower()


def promised(path: File | None) -> bool:
    """Whether the name says what is inside. `.txt` and `.out` do not."""
    return extension(unpacked(path)) in (*WRITTEN, *NOT_WRITTEN)


def unpacked(path: File | None) -> File | None:
    return Path(path).stem if path and extension(path) in COMPRESSORS else path


def format_for(path: File | None, asked: str | None) -> str:
    ending = extension(unpacked(path))
    if ending in NOT_WRITTEN:
        raise InputError(
            f"-o {path}: probe-sql does not write {ending} files. It writes .csv, which "
            "spreadsheets open, .tsv, .json, .jsonl, .parquet, .feather, .md, .tex, .html and .txt."
        )
    implied = WRITTEN.get(ending, "table")
    if implied not in AGREES_WITH:
        return asked or implied
    if asked not in (None, AGREES_WITH[implied]):
        raise InputError(f"-o {path}: a {ending} file cannot hold {asked}. Leave out --format.")
    return implied


def check_fits(path: File, content: str) -> None:
    """For a command that writes only one kind of file."""
    if promised(path) and WRITTEN.get(extension(unpacked(path))) != content:
        raise InputError(f"-o {path}: this writes {content.upper()}. Name a .{content} file.")
