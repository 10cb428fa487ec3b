"""Write the files that follow from tables in Python: `python -m scripts.generate`.

dbt cannot call Python, and editors do not run it, so each reads a copy. A test keeps them current.
"""

import inspect
import json
import textwrap
from pathlib import Path
from typing import Any

from probe_sql import api
from probe_sql.compiler.macros import metric_files
from probe_sql.options import config_file, kinds
from probe_sql.options.option import Option
from probe_sql.options.presets import PRESETS
from probe_sql.options.table import MACRO_OPTIONS, OPTIONS
from probe_sql.sources import roles
from probe_sql.sources.tables import KINDS, NOISE
from scripts import spellings

ROOT = Path(__file__).parents[1]
STUB_HEAD = """\
# Written by `python -m scripts.generate`, from probe_sql/options/table.py, for editors.
from collections.abc import Mapping, Sequence
from datetime import date
from os import PathLike
from typing import Any, Literal

from probe_sql.api import preset as preset
from probe_sql.errors import EngineError as EngineError
from probe_sql.errors import InputError as InputError
from probe_sql.reporting.page import Report as Report
from probe_sql.result import Result as Result
"""


def for_macros(option: Option) -> dict[str, Any]:
    row = {
        "default": option.default,
        "choices": option.choices or None,
        "range": None if option.minimum is None else [option.minimum, option.maximum],
        "is_whole": option.kind is kinds.WHOLE or None,
        "commands": sorted(option.commands & {"compile", "compare", "bias"}),
    }
    return {name: value for name, value in row.items() if value is not None}


def as_macro(name: str, table: dict[str, Any]) -> str:
    rows = "".join(f'  "{key}": {json.dumps(row)},\n' for key, row in table.items())
    return f"{{% macro {name}() %}}{{{{ return({{\n{rows}}}) }}}}{{% endmacro %}}\n"


def plan_tables() -> str:
    options = {name: for_macros(OPTIONS[name]) for name in MACRO_OPTIONS}
    tables: dict[str, dict[str, Any]] = {
        "option_table": options,
        "role_table": roles.ROLES,
        "name_table": {key: list(map(sorted, roles.tiers("", key))) for key in roles.NAMES},
        "pattern_table": {"noise": NOISE, "label": roles.LABEL, "outcome": roles.OUTCOME},
        "kind_table": KINDS,
        "preset_table": {name: config_file.load(path) for name, path in PRESETS.items()},
    }
    macros = "".join(f"{as_macro(name, table)}\n" for name, table in tables.items())
    return (
        "{# Written by `python -m scripts.generate`, from options, roles, types, presets and metrics/. #}\n"
        f"{macros}"
        f"{{% macro built_in_metrics() %}}{{{{ return({list(metric_files())}) }}}}{{% endmacro %}}\n"
    )


def as_written(annotation: Any) -> str:
    text = inspect.formatannotation(annotation)
    for module in ("collections.abc.", "datetime.", "os.", "typing.", "probe_sql.result."):
        text = text.replace(module, "")
    if text.startswith("Optional["):
        text = text.removeprefix("Optional[").removesuffix("]") + " | None"
    return text.strip("'")


def stub_of(function: Any) -> str:
    signature, lines = inspect.signature(function), []
    for one in signature.parameters.values():
        lines += ["*"] if one.kind is one.KEYWORD_ONLY and "*" not in lines else []
        lines.append(f"{one.name}: {as_written(one.annotation)} = None")
        lines += ["/"] if one.kind is one.POSITIONAL_ONLY else []
    parameters = "".join(f"    {line},\n" for line in lines)
    docstring = textwrap.indent(f'"""{function.__doc__}\n"""', "    ")
    returned = as_written(signature.return_annotation)
    return f"\ndef {function.__name__}(\n{parameters}) -> {returned}:\n{docstring}\n"


def files() -> dict[Path, str]:
    functions = [
        one
        for one in vars(api).values()
        if inspect.isfunction(one) and "__signature__" in vars(one)
    ]
    return {
        ROOT / "sql/macros/dialect/spellings.sql": spellings.macro(),
        ROOT / "sql/macros/plan/tables.sql": plan_tables(),
        ROOT / "probe_sql/__init__.pyi": STUB_HEAD + "".join(map(stub_of, functions)),
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, "utf-8")
