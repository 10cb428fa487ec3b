"""The settings that a table of history keeps, in a form that is the same for the same job."""

import hashlib
import os
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from probe_sql.compiler.session import Session
from probe_sql.engines.leaks import without_keys
from probe_sql.options.kinds import PLACE, SOURCE
from probe_sql.options.settings import Settings
from probe_sql.options.table import options_of
from probe_sql.sources.files import find
from probe_sql.sources.opening import as_meant, named_sources

KEPT = {name: option for name, option in options_of("monitor").items() if option.in_history}
COUNTS_EMPTIED = "counts_emptied_lists"  # set where --where removes items


def settings_of(options: Settings, job: Mapping[str, Any], session: Session) -> dict[str, Any]:
    engine = session.engine
    # A file is known by its path from the history's, whatever the current folder.
    home = (
        Path(engine.given).parent if engine.reads_files and isinstance(engine.given, str) else None
    )

    def plain(value: Any, is_source: bool) -> Any:
        if isinstance(value, Mapping):
            return {str(key): plain(one, is_source) for key, one in value.items()}
        if isinstance(value, list | tuple):
            several = [plain(one, is_source) for one in value]
            return several[0] if len(several) == 1 else several
        if isinstance(value, int | float):
            return value
        if not isinstance(value, str | os.PathLike | date):
            return "in memory"
        for name, source in named_sources(value) if is_source else ():
            if (url := as_meant(str(source))).startswith(("http://", "https://")):
                # It is the same file when it is signed anew.
                return (f"{name}=" if name else "") + without_keys(url)
        is_file = is_source and home and str(value) != "-" and find(str(value))
        return os.path.relpath(str(value), home) if is_file else str(value)

    given = (name for name in KEPT if options.get(name, False) is not False)
    settings = {name: plain(options[name], KEPT[name].kind in (SOURCE, PLACE)) for name in given}
    if job["truth"] and not session.macros.may_name_runs(job["truth"]):
        # An empty one then only lifts a refusal, and a history that meets it can go on.
        columns = {
            key: sql
            for key, sql in settings.pop("columns", {}).items()
            if sql or key != "clicks.run"
        }
        settings |= {"columns": columns} if columns else {}
    settings["metrics"] = [metric["name"] for metric in job["metrics"]]
    if any(source["of_items"] for source in job["conditions"]["sources"]):
        settings[COUNTS_EMPTIED] = True
    if session.transpiles and session.originals:  # with no SQL to read, --read changes no value
        settings["read"] = session.read
    files = {metric["file"] for metric in job["metrics"] if "file" in metric}
    if files:
        text = b"".join(Path(file).read_bytes() for file in sorted(files))
        settings["own_metrics"] = hashlib.sha256(b" ".join(text.split())).hexdigest()[:16]
    return settings
