"""`gaps`: the queries that find nothing."""

from collections.abc import Mapping
from typing import Any

from probe_sql.engines import Engine
from probe_sql.errors import InputError
from probe_sql.evaluation import fetch_job
from probe_sql.metric_names import values
from probe_sql.planning import plan
from probe_sql.result import Result

DEFAULT_K = 5


def run_gaps(options: Mapping[str, Any], engine: Engine) -> Result:
    cutoff, *more = values(options.get("k", DEFAULT_K))
    if more:
        raise InputError("gaps takes one -k: the position below which a hit counts as ranked low.")
    # These are counts of requests, which no weight, slice or period applies to.
    unused = ("by", "every", "ci", "parts", "per_query", "seed_column")
    options = {name: value for name, value in options.items() if name not in unused}
    columns = {
        key: sql for key, sql in options.get("columns", {}).items() if not key.endswith("weight")
    }
    options |= {
        "metrics": engine.macros.gap_metrics(cutoff),
        "columns": columns,
        "reads_text": True,
    }
    text = plan(options, engine).roles.get("text")
    planned = plan(options | ({"by": {"query": text[0]}} if text else {"per_query": True}), engine)
    planned.arguments |= {"final": "select_gaps", "top": options.get("top", 20)}
    fetched = fetch_job(planned, engine)
    return fetched.result(fetched.columns_up_to("ranked_low"))
