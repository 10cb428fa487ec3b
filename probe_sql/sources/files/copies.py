"""Private copies of the files that DuckDB cannot read, or read twice, where they are."""

import shutil
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from probe_sql.engines import Engine
from probe_sql.errors import InputError


class Copies:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.of_pipes: dict[Path, Path] = {}
        self.originals: dict[Path, Path] = {}
        self.decoded: set[Path] = set()  # written by us, so UTF-8 whatever --encoding says

    def settled(self, path: Path) -> Path:
        """The file itself, or a copy of standard input or of a pipe, which can be read only once."""
        is_stdin = str(path) == "-"
        if not is_stdin and path.is_file():
            return path
        if path not in self.of_pipes:
            self.of_pipes[path] = self.place_for(path)
            with (
                nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb") as pipe,
                self.of_pipes[path].open("wb") as copy,
            ):
                shutil.copyfileobj(pipe, copy)
        return self.of_pipes[path]

    def place_for(self, path: Path) -> Path:
        if self.engine.compiling:
            raise InputError(f"{path}: SQL alone cannot read this. Save it as a plain UTF-8 file.")
        partitions = [part for part in path.parent.parts if "=" in part]
        folder = Path(tempfile.mkdtemp(dir=self.engine.scratch), *partitions)
        folder.mkdir(parents=True, exist_ok=True)
        self.originals[folder / "copy"] = path
        return folder / "copy"

    def naming_originals(self, message: str) -> str:
        for copy, original in self.originals.items():
            message = message.replace(str(copy), str(original))
        return message
