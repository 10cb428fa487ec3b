"""`run` and `compile`."""

from os import PathLike
from pathlib import Path

from probe_sql.commands.fetching import fetch_job, for_readers
from probe_sql.commands.gates import alarms, gates_of, with_gated_metrics
from probe_sql.compiler.planning import Plan, plan, statement_of
from probe_sql.compiler.session import Session, open_session
from probe_sql.errors import EngineError, InputError
from probe_sql.options.settings import Settings, without
from probe_sql.result import Result

SqlFile = str | PathLike[str] | None
# What a result ends with: the column that the first of these options adds, or else `n`.
LAST_COLUMNS = {"max_bad": "skipped", "seed_column": "seeds", "parts": "denominator"}


def run(template: SqlFile, settings: Settings) -> Result:
    with open_session(settings) as session:
        gates = gates_of(settings, session)
        if template is None:
            settings = with_gated_metrics(settings, gates, session)
        result = computed(template, settings, session)
    result.alarms += alarms(gates, result)
    return result


def computed(template: SqlFile, settings: Settings, session: Session) -> Result:
    if template is None and not settings.get("dry_run") and "step" not in settings:
        return run_job(settings, session)
    sql, notes, stopping = statement(template, without(settings, "for_people"), session)
    if settings.get("dry_run"):
        return Result(["bytes_billed"], [(session.engine.bytes_billed(sql),)], sql, notes)
    try:
        return run_sql(sql, notes, session)
    except (InputError, EngineError) as error:
        if not stopping or session.macros.stop_message() not in str(error):
            raise
    # Alone, a job is refused with its reason, or turns out to be only a poor run.
    for stopped, planned in stopping.items():
        sql = sql.replace(stopped, fetch_job(planned, session, names_periods=False).sql)
    return run_sql(sql, notes, session)


def compile(template: SqlFile, settings: Settings) -> str:
    with open_session(settings, compiling=True) as session:
        return statement(template, settings, session)[0]


def statement(
    template: SqlFile, settings: Settings, session: Session
) -> tuple[str, list[str], dict[str, Plan]]:
    """Its SQL, the notes on how the sources are read, and its parts that stop at a problem."""
    if template is not None:
        from probe_sql.compiler.sql_files import rendered

        return rendered(Path(template), settings, session)
    planned = plan("values", settings, session)
    return statement_of(planned.job, session), planned.notes, {}


def run_job(settings: Settings, session: Session) -> Result:
    fetched = fetch_job(for_readers(plan("values", settings, session), settings, session), session)
    last = next((column for name, column in LAST_COLUMNS.items() if settings.get(name)), "n")
    columns = fetched.columns_up_to(last)
    if not settings.get("ci"):
        return fetched.result(columns, shape="values")
    return fetched.result([*columns, "se", "low", "high"], fetched.dicts(), "values")


def run_sql(sql: str, notes: list[str], session: Session) -> Result:
    """Any statement. Its rows come back as they are, those with a problem too."""
    columns, rows = session.engine.fetch(sql)
    columns = [name.lower() if name.isupper() else name for name in columns]
    result = Result(columns, rows, sql, notes)
    if "problem" in columns:
        notes += [f"problem: {text}" for text in filter(None, result.column("problem"))][:1]
    return result
