"""`metrics`: what the macros' files say about each metric."""

import re
from collections.abc import Mapping
from typing import Any

from probe_sql.macros import DEFINITION, metric_files
from probe_sql.result import Result
from probe_sql.templates import UserTemplates


def list_metrics(options: Mapping[str, Any]) -> Result:
    templates = UserTemplates("duckdb", options)
    texts = {name: path.read_text("utf-8") for name, path in metric_files().items()}
    texts |= {name: templates.texts[file] for name, file in templates.metric_files().items()}
    rows = []
    for name, text in texts.items():
        definition = next(found for found in DEFINITION.finditer(text) if found[1] == name)
        comment = re.search(r"(?s)\{#((?:(?!#\}).)*)#\}\s*\Z", text[: definition.start()])
        about, _, needs = " ".join(comment[1].split() if comment else []).partition(" Needs: ")
        parameters = " ".join(definition[2].replace("'", "").replace("k=none", "@k").split())
        rows.append((name, parameters, needs, about))
    return Result(["metric", "parameters", "needs", "about"], list(rows), sql="")
