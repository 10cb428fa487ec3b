"""The statements of `check` that are not a job's own. Each is written from a job and the macros."""

from collections.abc import Mapping
from typing import Any

from probe_sql.commands.check.inputs import FAR, INPUTS, ODD_TEXT
from probe_sql.compiler.literal_tables import literal_table
from probe_sql.compiler.macros import Macros

Job = Mapping[str, Any]


def as_run(job: Job, macros: Macros) -> str:
    return str(macros.statement({**macros.for_people(job), "names_periods": True}))


def in_own_sql(job: Job, macros: Macros) -> str:
    """As an analyst's file holds it. Its periods become numbers, which no driver shifts."""
    kind = "instant" if job["filters"]["every"] == "hour" else "date"
    seconds = macros.as_seconds({"sql": "m.period", "type": kind, "simple": True})
    return f"""\
WITH measured AS (
{macros.statement({**job, "stops": True})}
)
SELECT {seconds} AS period_start, m.value AS value, m.n AS n, m.problem AS problem
FROM measured AS m
ORDER BY m.value"""


def item_overlap(job: Job, macros: Macros) -> str:
    return str(macros.item_overlap(job))


def stored_bands(_job: Job, macros: Macros) -> str:
    table = f"({INPUTS['history'].select(macros)})"
    return str(macros.monitor_stored(table, [macros.mrr()], {"every": "month", "min_points": 2}))


def side_by_side(looks: Mapping[str, str], macros: Macros) -> str:
    """Statements of one row, each under the names of its columns, as one."""
    columns = [
        f"look_{number}.{name} AS {name}_{number}"
        for number, names in enumerate(looks, 1)
        for name in names.split()
    ]
    tables = [f"({sql}) AS look_{number}" for number, sql in enumerate(looks.values(), 1)]
    sql = f"SELECT {', '.join(columns)}\nFROM " + "\nCROSS JOIN ".join(tables)
    return "\n".join(macros.lines_of(sql)).replace(macros.kept_break(), "\n")


def looks(job: Job, macros: Macros) -> str:
    """Those with which the runner confirms what it guessed about a source."""
    log, truth = (macros.as_scanned(job, table) for table in (job["sources"][0], job["truth"]))
    query, item, run = (log["columns"][role] for role in ("query", "item", "run"))
    one_list = log | {"conditions": ["query_id = 'q4'"]}
    requests = {"from": macros.verbatim(f"({INPUTS['requests'].select(macros)}) AS source")}
    return side_by_side(
        {
            "queries mixed uniform contested": macros.run_signs(log, "rank", 100),
            "cut emptied": macros.lists_cut(log, "NOT ad", 100),
            "lists": macros.lists_with_gaps(log, 1, 100),
            "shown in_truth": macros.top_in_truth(log, truth, 100),
            "all_rows filled": macros.count_of_filled(truth, truth["columns"]["item"]),
            "key_1": macros.varying_key(one_list, [run], item),
            "distinct_value": macros.distinct_values(one_list, query, 100),
            "arrays filled": macros.count_of_arrays(requests, "json_ids", 100),
        },
        macros,
    )


def places(ranks: list[int | None], macros: Macros) -> str:
    return literal_table({"place": "BIGINT"}, [(rank,) for rank in ranks], macros)


def expressions(_job: Job, macros: Macros) -> str:
    """The bodies of the native functions."""
    name = macros.quoted('it\'s "a" `name`')
    return f"""\
SELECT
  {macros.reciprocal_rank(f"r.{name}")} AS reciprocal,
  {macros.probe_score(f"r.{name}", 2 * FAR, 0)} AS score,
  {macros.popularity_weight(f"r.{name}", 8)} AS rarity,
  {macros.literal(ODD_TEXT)} AS note
FROM (SELECT t.place AS {name} FROM ({places([None, 3, FAR], macros)}) AS t) AS r
ORDER BY COALESCE(r.{name}, 0)"""


def stopping(_job: Job, macros: Macros) -> str:
    value = macros.reciprocal_rank("t.place")
    return f"SELECT {value} AS reciprocal\nFROM ({places([3, 0], macros)}) AS t"
