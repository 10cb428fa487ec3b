"""Zip archives and workbooks, as folders of files and of sheets."""

import shutil
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from probe_sql.errors import InputError, shortened, suggestion
from probe_sql.sources.files.compression import DAMAGE
from probe_sql.sources.files.paths import is_hidden
from probe_sql.sources.files.reading import Reading

# The mark of an office document, of which only .xlsx is read.
OF_DOCUMENTS = {"[Content_Types].xml", "mimetype"}


def members(
    path: Path, file: Path, wanted: str | None, reading: Reading, notes: list[str]
) -> list[tuple[Path, Path]]:
    """The path and a copy of each file or sheet that is `wanted`, or of the only one."""
    try:
        with ZipFile(file) as archive:
            if OF_DOCUMENTS.isdisjoint(archive.namelist()):
                return extracted(path, archive, wanted, reading)
    except (BadZipFile, RuntimeError, *DAMAGE) as error:
        raise unreadable(path, error) from error
    from probe_sql.sources.files.workbooks import filled_sheets, is_prose, write_csv

    try:
        sheets = filled_sheets(file, reading.decimal)
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise unreadable(path, error) from error
    prose = [name for name, rows in sheets.items() if is_prose(rows, reading.known_names())]
    if wanted in (None, "*") and 0 < len(prose) < len(sheets):
        notes.append(f"{path}: skipped sheets with no table: {', '.join(prose)}")
        sheets = {name: rows for name, rows in sheets.items() if name not in prose}
    names = chosen(path, list(sheets), wanted, "sheets")
    return [(path / n, write_csv(sheets[n], path / n, reading.copies)) for n in names]


def extracted(
    path: Path, archive: ZipFile, wanted: str | None, reading: Reading
) -> list[tuple[Path, Path]]:
    entries = {
        entry.filename.lstrip("/").removeprefix("./"): entry
        for entry in archive.infolist()
        if not entry.is_dir()
    }
    shown = [name for name in entries if name == wanted or not any(map(is_hidden, name.split("/")))]
    copies = []
    for name in chosen(path, shown, wanted, "files"):
        copy = reading.copies.place_for(path / name)
        with archive.open(entries[name]) as packed, copy.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        copies.append((path / name, copy))
    return copies


def chosen(path: Path, names: Sequence[str], wanted: str | None, kind: str) -> Sequence[str]:
    if not names:
        raise InputError(f"{path}: no rows.")
    if wanted is None:
        if len(names) > 1:
            raise InputError(
                f"{path} has several {kind}: {shortened(', '.join(names), 300)}. "
                f"Name one, as in '{path / names[0]}', or all with '{path / '*'}'."
            )
        return names
    if wanted in names:
        return [wanted]
    if matches := [n for n in names if fnmatchcase(n, wanted) or fnmatchcase(n, f"{wanted}/*")]:
        return matches
    raise InputError(f"{path} has no {wanted}. {suggestion(wanted, names)}")


def unreadable(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path}: it cannot be read as an .xlsx workbook or a zip archive "
        f"({shortened(str(error))}). Save the sheet as CSV, or unpack the archive."
    )
