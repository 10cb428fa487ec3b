"""From the user's options to the arguments of the macros."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from probe_sql import binding, roles
from probe_sql.binding import Binding
from probe_sql.bound import PLURALS, bound_source
from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.files import Reading
from probe_sql.files.dictionaries import name_the_ids
from probe_sql.metric_names import chosen_metrics
from probe_sql.options import MACRO_OPTIONS, listed
from probe_sql.sources import TABLE_NAME, named_sources, open_table
from probe_sql.tables import folded

RUN_OPTIONS = ("rankings", "ranks", "scores")
TIME_OPTIONS = {"since", "until", "last", "every"}
REPEATABLE = (*RUN_OPTIONS, "known")


@dataclass
class Plan:
    arguments: dict[str, Any]
    notes: list[str]
    roles: dict[str, list[str]] = field(default_factory=dict)  # of the first run


def plan(options: Mapping[str, Any], engine: Engine) -> Plan:
    metrics = chosen_metrics(options, engine)
    options = with_graph(options, engine)
    seed = {"seed": options["seed_column"]} if "seed_column" in options else {}
    mapping = binding.mapped_columns({**options.get("columns", {}), **seed}, engine.dialect)
    slices = slices_by_name(options.get("by"))
    arguments = {name: options[name] for name in MACRO_OPTIONS if name in options}
    arguments |= {
        "metrics": metrics,
        "columns": {key: as_assumed(key, parts) for key, parts in mapping.items()},
        "by": slices,
        "closed_graph": "graph" in options,
        "named_sources": any(
            name for option in RUN_OPTIONS for name, _ in named_sources(options.get(option))
        ),
    }
    bindings = [
        found
        for option in roles.ROLES
        if option in options
        for found in bind_option(option, options, mapping, engine)
    ]
    check_together(bindings, mapping, engine.dialect)
    for found in bindings:
        # A log that is its own table of clicks has no item where there was no click.
        if found.option == "clicks" and found.table.sql == bindings[0].table.sql:
            found.table.has_empty_lists = True
        if found.option in ("ranks", "scores") and "train" in options and engine.reads_files:
            name_the_ids(found, Path(str(listed(options["train"])[0])).parent, engine)
    # With a source of popularity, that slice is no column: the macros make its buckets.
    has_buckets = options.keys() & {"popularity", "train"}
    read = [sql for sql in slices.values() if not (has_buckets and sql.lower() == "popularity")]
    notes = []
    for found in bindings:
        table, is_run = found.table, found.option in RUN_OPTIONS
        source = {"from": table.sql, "name": table.name, "label": table.label}
        if table.columns is not None:
            source = bound_source(found, read if is_run else [], options, engine)
            notes += [*table.notes, found.describe()]
        if found.option in REPEATABLE:
            arguments.setdefault(found.option, []).append(source)
        else:
            arguments[found.option] = source
    first = next((found for found in bindings if found.option in RUN_OPTIONS), None)
    return Plan(arguments, notes, first.roles if first and first.table.columns else mapping)


def with_graph(options: Mapping[str, Any], engine: Engine) -> Mapping[str, Any]:
    """--graph is a folder of three files, or a schema of three tables."""
    if "graph" not in options:
        return options
    if "train" in options:
        raise InputError("--graph already stands for --train DIR/train.txt: give only one of them.")
    graph, splits = str(options["graph"]), ("train", "valid", "test")
    is_folder = engine.reads_files and (Path(graph).is_dir() or engine.given is None)
    if is_folder or not TABLE_NAME.fullmatch(graph):
        train, *known = (str(Path(graph, f"{name}.txt")) for name in splits)
        for path in (path for path in (train, *known) if not Path(path).is_file()):
            raise InputError(
                f"--graph: there is no {path}. Name the files with --train and --known."
            )
    else:
        train, *known = (f"{graph}.{name}" for name in splits)
    return {**options, "train": train, "known": known + listed(options.get("known"))}


def as_assumed(key: str, parts: list[str]) -> list[str]:
    """Where a table cannot be seen, `results.doc_id` and `items` are taken for arrays."""
    path = binding.ARRAY_PATH.fullmatch(",".join(parts))
    if (
        path
        and key.endswith(("item", "rank", "score", "grade"))
        and (path["field"] or folded(path[0]) in PLURALS)
    ):
        return [f"{path['array']}[]{path['field']}"]
    return parts


def slices_by_name(given: Any) -> dict[str, str]:
    """Each `--by COLUMN` or `--by NAME=EXPRESSION`, as the SQL under its name."""
    if isinstance(given, Mapping):
        return dict(given)
    matches = [(by, re.fullmatch(r"(\w+)=(.+)", by, re.DOTALL)) for by in map(str, listed(given))]
    return dict((named[1], named[2]) if named else (by, by) for by, named in matches)


def bind_option(
    option: str, options: Mapping[str, Any], mapping: Mapping[str, list[str]], engine: Engine
) -> list[Binding]:
    sources = named_sources(options[option])
    if not sources or (len(sources) > 1 and option not in REPEATABLE):
        raise InputError(f"--{option} takes one source, not {len(sources)}.")
    separate_truth = option == "rankings" and options.keys() & {"relevance", "clicks"}
    skip = {"grade"} if separate_truth else set()
    if not options.keys() & ({"since"} if option == "clicks" else TIME_OPTIONS):
        skip.add("time")
    if not options.keys() & {"scores", "hide", "seed_column"}:
        skip.add("seed")
    if not options.get("ci") and not options.get("compares"):
        skip.add("unit")
    if not options.get("reads_text"):
        skip.add("text")
    reading = Reading(
        option,
        mapping,
        listed(options.get("encoding")),
        options.get("decimal"),
        options.get("date_order"),
    )
    where = options.get("where") if option in RUN_OPTIONS else None
    bindings: list[Binding] = []
    for name, source in sources:
        # A report plans many jobs on one source, and a stream can be opened only once.
        key = option, str(source) if isinstance(source, str | Path) else id(source)
        if key not in engine.tables:
            engine.tables[key] = source, open_table(source, reading, where, engine)
        table = engine.tables[key][1]
        table = replace(table, name=name or table.name, where=where, notes=list(table.notes))
        if option in RUN_OPTIONS and any(other.table.name == table.name for other in bindings):
            raise InputError(
                f"Two runs are named {table.name}. Name them, as in --{option} NAME=SOURCE."
            )
        bindings.append(
            Binding(option, table, used_keys=set(mapping))
            if table.columns is None
            else binding.bind(option, table, mapping, skip, engine.dialect)
        )
    return bindings


def check_together(bindings: list[Binding], mapping: Mapping[str, list[str]], dialect: str) -> None:
    used = {key for found in bindings for key in found.used_keys}
    for key in mapping.keys() - used:
        for found in (found for found in bindings if key in roles.ROLES[found.option]):
            binding.check_present(found.table, mapping[key], f"-c {key}", dialect)
        raise InputError(f"-c {key} applies to none of the sources given.")
    for found in (found for found in bindings if found.table.columns is not None):
        binding.check_required(found)
        for run in (run for run in bindings if run.option in RUN_OPTIONS):
            if found.option not in RUN_OPTIONS:
                binding.check_tiers(run, found)
