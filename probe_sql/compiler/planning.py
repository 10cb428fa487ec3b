"""From the settings to a job: opens the sources, binds their columns, and has the macros plan."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from probe_sql.compiler.guesses.clicks import run_of_clicks
from probe_sql.compiler.guesses.confirming import confirm_guesses
from probe_sql.compiler.guesses.looking import plain_column
from probe_sql.compiler.logged import settings_by_job
from probe_sql.compiler.metric_choice import chosen_metrics
from probe_sql.compiler.session import Session
from probe_sql.compiler.source_arguments import bound_source, columns_read
from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.options.kinds import listed
from probe_sql.options.settings import Settings, without
from probe_sql.options.table import MACRO_OPTIONS
from probe_sql.sources import binding, roles
from probe_sql.sources.binding import Binding
from probe_sql.sources.files.dictionaries import name_the_ids
from probe_sql.sources.opening import TABLE_NAME, named_sources
from probe_sql.sources.roles import RUN_SOURCES
from probe_sql.sources.tables import Table

CONSTANT = re.compile(r"(?i)\s*('[^']*'|-?[\d.]+|true|false)\s*")


@dataclass
class Plan:
    job: Mapping[str, Any]  # as sql/macros/plan/plan.sql describes it
    notes: list[str]
    roles: dict[str, list[str]]  # of the first run, and of its requests
    used_keys: set[str]  # of -c


def plan(select: str, settings: Settings, session: Session, continues: bool = False) -> Plan:
    """`select` names the last SELECT of the statement, in sql/macros/selects."""
    if "logged" not in settings:
        return plan_job(select, settings, session, continues)
    of_log, of_runs, shared = settings_by_job(select, settings, session)
    try:
        log = plan_job("values", of_log, session, optional=shared)
    except InputError as error:
        raise InputError(session.macros.as_advice_on_log(str(error))) from None
    runs = plan_job(select, of_runs | {"logged": log.job}, session, optional=shared & log.used_keys)
    return replace(runs, notes=log.notes + runs.notes, roles=log.roles)


def plan_job(
    select: str,
    settings: Settings,
    session: Session,
    continues: bool = False,
    optional: Collection[str] = (),
) -> Plan:
    """The `optional` keys of -c need fit no source."""
    engine, metrics = session.engine, chosen_metrics(settings, session)
    settings = session.macros.with_implied(with_graph(settings, engine))
    seed = {"seed": settings["seed_column"]} if "seed_column" in settings else {}
    typed = binding.mapped_columns({**settings.get("columns", {}), **seed}, session.reads)
    mapping, _ = session.macros.split_types(typed)
    session.macros.check_columns(mapping, {name: True for name in roles.ROLES if name in settings})
    if "fields" in settings:
        from probe_sql.sources.files.fields import check_sources

        given = {name: named_sources(settings[name]) for name in roles.ROLES if name in settings}
        check_sources(settings["fields"], given, session.sources.is_local)
    tables, slices = open_sources(settings, mapping, session), slices_by_name(settings.get("by"))
    if session.transpiles:
        from probe_sql.compiler.own_sql import Expressions

        own = Expressions(tables, session)
        settings, typed = own.settings(settings), own.columns(typed)
        slices = own.slices(slices)
        mapping, _ = session.macros.split_types(typed)
    bindings = bind_sources(select, tables, settings, mapping, session)
    session.macros.settle_roles(bindings, mapping, "within" in settings)
    session.macros.check_together(bindings, without(mapping, *optional), columns_read(session))
    for found in bindings:
        # A log that is its own table of clicks has no item where there was no click.
        if found.option == "clicks" and found.table.is_also(bindings[0].table):
            found.table.has_empty_lists = True
        if found.option in ("ranks", "scores") and "train" in settings and engine.reads_files:
            name_the_ids(found, Path(str(listed(settings["train"])[0])).parent, engine)

    if sends_rows := any(found.table.local_sql for found in bindings):
        from probe_sql.compiler.local_sources import add_rows, bound_without_rows

    sources: dict[str, list[dict[str, Any]]] = {}
    for found in bindings:
        table = found.table
        source: dict[str, Any] = {"from": table.sql, "name": table.name, "label": table.label}
        if table.columns is not None:
            bind = bound_without_rows if table.local_sql else bound_source
            source = bind(found, list(slices.values()), settings, session)
        source |= {"is_named": table.is_named, "is_whole_graph": "graph" in settings}
        source["is_trec"] = table.is_trec
        source["quotes_names"] = session.transpiles and table.columns is not None
        source["has_exact_ids"] = all(one.table.is_trec for one in bindings)  # as in trec_eval
        sources.setdefault(found.option, []).append(source)

    options = {name: settings[name] for name in settings.keys() & MACRO_OPTIONS} | sources
    options |= {"metrics": metrics, "by": slices}
    options["columns"] = {key: as_assumed(key, parts, session) for key, parts in typed.items()}
    first = next((found for found in bindings if found.option in RUN_SOURCES), None)
    job = session.macros.plan(select, options, continues)
    if sends_rows:
        add_rows(bindings, sources, job, session)
        job = session.macros.plan(select, options, continues)
    if not job["credits"] and with_run_of_clicks(sources, bindings, job, session):
        job = session.macros.plan(select, options, continues)
    confirm_guesses(job, bindings, session)
    for found in bindings:  # notes show these, and a command may give them to another job
        found.roles = as_written(found.roles, session)
    seen = (found for found in bindings if found.table.columns is not None)
    notes = [
        note
        for found in seen
        for note in (*found.table.notes, found.describe(session.macros.counts_every_row(found)))
    ]
    bound = first.roles if first and first.table.columns else as_written(mapping, session)
    for requests in (found for found in bindings if found.option == "requests"):
        bound = bound | requests.roles
    return Plan(job, notes, bound, {key for found in bindings for key in found.used_keys})


def statement_of(job: Mapping[str, Any], session: Session) -> str:
    sql = str(session.macros.statement(job))
    if not session.literals:
        return sql
    from probe_sql.compiler.local_sources import written_once

    return written_once(sql, session)


def as_written(parts: Mapping[str, list[str]], session: Session) -> dict[str, list[str]]:
    return {role: list(map(session.as_written, some)) for role, some in parts.items()}


def with_run_of_clicks(
    sources: Mapping[str, list[dict[str, Any]]],
    bindings: list[Binding],
    job: Mapping[str, Any],
    session: Session,
) -> bool:
    """Whether the data gave that role another column, or none. It is seen through the job's filters."""
    runs = [found for found in bindings if found.option == "rankings"]
    for clicks in (found for found in bindings if found.option == "clicks" and found.table.columns):
        if (run := run_of_clicks(clicks, runs, job, session)) != clicks.roles.get("run", []):
            columns = sources["clicks"][0]["columns"]
            if run:
                clicks.roles["run"], columns["run"] = (
                    run,
                    plain_column(clicks.table, run[0], session),
                )
            else:
                del clicks.roles["run"], columns["run"]
            return True
    return False


def with_graph(settings: Settings, engine: Engine) -> Settings:
    """--graph is a folder of three files, or a schema of three tables."""
    if "graph" not in settings:
        return settings
    if "train" in settings:
        raise InputError("--graph already stands for --train DIR/train.txt: give only one of them.")
    graph, splits = str(settings["graph"]), ("train", "valid", "test")
    is_folder = engine.reads_files and (Path(graph).is_dir() or engine.given is None)
    if is_folder or not TABLE_NAME.fullmatch(graph):
        train, *known = (str(Path(graph, f"{name}.txt")) for name in splits)
        for path in (path for path in (train, *known) if not Path(path).is_file()):
            raise InputError(
                f"--graph: there is no {path}. Name the files with --train and --known."
            )
    else:
        train, *known = (f"{graph}.{name}" for name in splits)
    return {**settings, "train": train, "known": known + listed(settings.get("known"))}


def as_assumed(key: str, parts: list[str], session: Session) -> list[str]:
    """Where a table cannot be seen, `results.doc_id` and `items` are taken for arrays."""
    path = session.macros.column_path(",".join(parts))
    if (
        path
        and key.endswith(("item", "rank", "score", "grade"))
        and (path["field"] or session.macros.is_plural(",".join(parts)))
    ):
        return [f"{path['column']}[]{path['field']}"]
    return parts


def slices_by_name(given: Any) -> dict[str, str]:
    """Each `--by COLUMN` or `--by NAME=EXPRESSION`, as the SQL under its name."""
    if isinstance(given, Mapping):
        return dict(given)
    slices = {}
    for by in map(str, listed(given)):
        named = re.fullmatch(r"(\w+)=(.+)", by, re.DOTALL)
        if named and CONSTANT.fullmatch(named[2]):  # a comparison: a constant slices nothing
            name = "_".join([named[1], "is", *re.findall(r"\w+", named[2])])
            slices[name] = f"CASE WHEN {by} THEN 'true' WHEN NOT ({by}) THEN 'false' END"
        else:
            slices[named[1] if named else by] = named[2] if named else by
    return slices


def open_sources(
    settings: Settings, mapping: Mapping[str, list[str]], session: Session
) -> list[tuple[str, Table]]:
    if session.transpiles:
        from probe_sql.compiler import own_sql

        settings = own_sql.for_opening(settings, session)
    tables = []
    for option in (option for option in roles.ROLES if option in settings):
        if not (sources := named_sources(settings[option])):
            raise InputError(f"--{option} has no source.")
        for name, source in sources:
            source = own_sql.source(option, source, session) if session.transpiles else source
            table = session.sources.open(option, source, mapping, settings)
            if settings.get("logged") is True and table.label == "rankings":  # a frame
                table = replace(table, label="logged")
            tables.append((option, replace(table, name=name or table.name, is_named=bool(name))))
    return tables


def bind_sources(
    select: str,
    tables: list[tuple[str, Table]],
    settings: Settings,
    mapping: Mapping[str, list[str]],
    session: Session,
) -> list[Binding]:
    bindings, given = [], [name for name in settings if settings[name] is not False]
    for option, table in tables:
        found: dict[str, Any] = {"used_keys": mapping, "guessed": []}
        if table.columns is not None:
            found = session.macros.bound_roles(
                option,
                table,
                table.with_named_fields(option, mapping),
                session.macros.skipped_roles(option, select, given),
                [one for of, one in tables if of != option and not one.positional],
                columns_read(session),
            )
        found |= {name: set(found[name]) for name in ("used_keys", "guessed")}
        bindings.append(Binding(option, table, **found))
    return bindings
