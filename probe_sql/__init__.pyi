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

def evaluate(
    template: str | PathLike[str] | None = None,
    /,
    *,
    rankings: Any = None,
    relevance: Any = None,
    clicks: Any = None,
    requests: Any = None,
    ranks: Any = None,
    scores: Any = None,
    train: Any = None,
    known: Any = None,
    graph: Any = None,
    popularity: Any = None,
    items: Any = None,
    preset: Literal['ga4', 'snowplow', 'ubi-hits', 'ubi'] | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    logged: Any = None,
    propensities: Any = None,
    max_weight: float | None = None,
    fields: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | Sequence[str] | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy'] | None = None,
    metrics: str | Sequence[str] | None = None,
    k: float | str | Sequence[float] | None = None,
    alpha: float | str | Sequence[float] | None = None,
    beta: float | str | Sequence[float] | None = None,
    candidates: int | None = None,
    as_of: str | date | None = None,
    macros: str | PathLike[str] | None = None,
    where: str | None = None,
    drop_items: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    last: int | None = None,
    sample: float | None = None,
    seed: int | None = None,
    queries: Literal['judged', 'served', 'common', 'relevant', 'listed'] | None = None,
    within: str | None = None,
    min_grade: float | None = None,
    first_rank: Literal[0, 1] | None = None,
    page_size: int | None = None,
    first_page: Literal[0, 1] | None = None,
    renumber: bool | None = None,
    ties: Literal['optimistic', 'pessimistic', 'average'] | None = None,
    side: Literal['head', 'tail'] | None = None,
    max_bad: float | None = None,
    allow_unmatched: bool | None = None,
    by: str | Sequence[str] | None = None,
    every: Literal['hour', 'day', 'week', 'month'] | None = None,
    per_query: bool | None = None,
    parts: bool | None = None,
    ci: bool | None = None,
    seed_column: str | None = None,
    step: str | None = None,
    positions: int | None = None,
    floor: Mapping[str, float] | str | Sequence[str] | None = None,
    ceiling: Mapping[str, float] | str | Sequence[str] | None = None,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    read: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    dry_run: bool | None = None,
    vars: Mapping[str, Any] | None = None,
    format: Literal['table', 'csv', 'json', 'markdown', 'latex', 'parquet'] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Result:
    """Compute metrics, or run `template`: a SQL file that calls the macros.

    Args:
        rankings: Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.
        relevance: Judgments: query, item, optional grade. Every judged query counts.
        clicks: Clicks: query, item, optional grade. Every served list counts.
        requests: One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.
        ranks: One row per prediction, with the rank of its true answer.
        scores: A score for each candidate of each prediction: head, relation, tail, side, candidate, score.
        train: A knowledge graph's training triples, for PROBE.
        known: More true triples, left out of the candidates. There may be several.
        graph: A folder with train.txt, valid.txt and test.txt, or a schema with tables of those names, in place of `train` and `known`.
        popularity: Item and a count, or one row per interaction, for PROBE.
        items: The catalogue: item, and any of age, published, parent, category, embedding.
        preset: Read `rankings` as this vendor's export of events, clicks included. `probe-sql preset` prints the options that it stands for.
        columns: The column, columns or SQL expression for a role. There may be several.
        logged: A click log with positions. Estimate what each of `rankings` would have scored had it been shown: gain, hit_rate and mrr.
        propensities: Position and propensity, as `bias` writes them. Default: estimated from the log.
        max_weight: Count no click more than this many times. It narrows the intervals, and lowers the estimates.
        fields: The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several.
        encoding: Of text files that are not Unicode, such as cp1252.
        decimal: The decimal mark, where a file leaves it open.
        date_order: How a file writes dates such as 03/04/2026.
        metrics: A metric, or several. Default: hit_rate@1,3,5,10, mrr, ndcg@10, and probe where its N is known.
        k: Cutoffs for the metrics that name none, such as 1,5,10.
        alpha: PROBE's sharpness, from -16 to 16, such as 1,0,-1.
        beta: PROBE's weight against popularity, from 0 to 8, such as 0,0.4,0.8.
        candidates: PROBE's number of candidates, or the size of the catalogue.
        as_of: The time from which `published` gives an item's age. Default: now.
        macros: The folder of your own macros and metrics. Default: macros.
        where: Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.
        drop_items: Take these items, such as ads, out of their lists, with their clicks.
        since: Keep the rows from this time on, such as 2026-03-01.
        until: Keep the rows before this time.
        timezone: Of the periods, `since` and `until`. Default: UTC.
        last: Keep each run's latest N lists.
        sample: Keep this share of the queries, the same for every run.
        seed: Of what is chosen at random. Default: 0.
        queries: Which queries count. Default: judged with `relevance`, else served. With `requests`, listed leaves out those with no list.
        within: Credit an event of `clicks` that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.
        min_grade: The lowest relevant grade. Default: any above 0.
        first_rank: The number of the first position. Default: 1.
        page_size: The items on a full page, where positions start again on each page.
        first_page: The number of the first page. Default: 1, if that is the lowest in the source.
        renumber: Close the gaps between positions.
        ties: Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for `scores`, average.
        side: The end that was predicted, for ranks with no side column.
        max_bad: Leave out up to this share of a run's lists when they are bad, in place of refusing. Default: 0.
        allow_unmatched: Go on when the sources' ids do not seem to match.
        by: Slice by a property of a list: a column, or NAME=EXPR; or by the targets' `popularity`. There may be several.
        every: Slice by period.
        per_query: One row for each query.
        parts: Add each value's numerator and denominator.
        ci: Add standard errors and 95% intervals.
        seed_column: Give the mean and standard deviation over these training seeds.
        step: Give the rows of one step of the statement, such as hits.
        positions: Estimate the bias of this many positions, from the first. Default: 20.
        floor: Raise an alarm, and exit with 1, if this metric is below this value, or empty, in any row. There may be several.
        ceiling: The same for a metric where lower is better, such as zero_results=0.05.
        dialect: The engine. Default: what `connection` implies, else duckdb.
        read: The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, `where`, `drop_items` and `by`. It is transpiled for the engine. Default: the engine's, passed on as written.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        memory_limit: DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.
        threads: DuckDB's threads. Default: one for each core.
        dry_run: On BigQuery: give the bytes that it would bill, and compute nothing.
        vars: A variable of the SQL file. There may be several.
        format: Default: table, or what the extension of `output` says.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def compile(
    template: str | PathLike[str] | None = None,
    /,
    *,
    rankings: Any = None,
    relevance: Any = None,
    clicks: Any = None,
    requests: Any = None,
    ranks: Any = None,
    scores: Any = None,
    train: Any = None,
    known: Any = None,
    graph: Any = None,
    popularity: Any = None,
    items: Any = None,
    preset: Literal['ga4', 'snowplow', 'ubi-hits', 'ubi'] | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    logged: Any = None,
    propensities: Any = None,
    max_weight: float | None = None,
    fields: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | Sequence[str] | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy'] | None = None,
    metrics: str | Sequence[str] | None = None,
    k: float | str | Sequence[float] | None = None,
    alpha: float | str | Sequence[float] | None = None,
    beta: float | str | Sequence[float] | None = None,
    candidates: int | None = None,
    as_of: str | date | None = None,
    macros: str | PathLike[str] | None = None,
    where: str | None = None,
    drop_items: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    last: int | None = None,
    sample: float | None = None,
    seed: int | None = None,
    queries: Literal['judged', 'served', 'common', 'relevant', 'listed'] | None = None,
    within: str | None = None,
    min_grade: float | None = None,
    first_rank: Literal[0, 1] | None = None,
    page_size: int | None = None,
    first_page: Literal[0, 1] | None = None,
    renumber: bool | None = None,
    ties: Literal['optimistic', 'pessimistic', 'average'] | None = None,
    side: Literal['head', 'tail'] | None = None,
    max_bad: float | None = None,
    allow_unmatched: bool | None = None,
    by: str | Sequence[str] | None = None,
    every: Literal['hour', 'day', 'week', 'month'] | None = None,
    per_query: bool | None = None,
    parts: bool | None = None,
    ci: bool | None = None,
    seed_column: str | None = None,
    step: str | None = None,
    checks: bool | None = None,
    positions: int | None = None,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    read: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    vars: Mapping[str, Any] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> str:
    """The SQL that `evaluate` would run.

    Args:
        rankings: Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.
        relevance: Judgments: query, item, optional grade. Every judged query counts.
        clicks: Clicks: query, item, optional grade. Every served list counts.
        requests: One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.
        ranks: One row per prediction, with the rank of its true answer.
        scores: A score for each candidate of each prediction: head, relation, tail, side, candidate, score.
        train: A knowledge graph's training triples, for PROBE.
        known: More true triples, left out of the candidates. There may be several.
        graph: A folder with train.txt, valid.txt and test.txt, or a schema with tables of those names, in place of `train` and `known`.
        popularity: Item and a count, or one row per interaction, for PROBE.
        items: The catalogue: item, and any of age, published, parent, category, embedding.
        preset: Read `rankings` as this vendor's export of events, clicks included. `probe-sql preset` prints the options that it stands for.
        columns: The column, columns or SQL expression for a role. There may be several.
        logged: A click log with positions. Estimate what each of `rankings` would have scored had it been shown: gain, hit_rate and mrr.
        propensities: Position and propensity, as `bias` writes them. Default: estimated from the log.
        max_weight: Count no click more than this many times. It narrows the intervals, and lowers the estimates.
        fields: The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several.
        encoding: Of text files that are not Unicode, such as cp1252.
        decimal: The decimal mark, where a file leaves it open.
        date_order: How a file writes dates such as 03/04/2026.
        metrics: A metric, or several. Default: hit_rate@1,3,5,10, mrr, ndcg@10, and probe where its N is known.
        k: Cutoffs for the metrics that name none, such as 1,5,10.
        alpha: PROBE's sharpness, from -16 to 16, such as 1,0,-1.
        beta: PROBE's weight against popularity, from 0 to 8, such as 0,0.4,0.8.
        candidates: PROBE's number of candidates, or the size of the catalogue.
        as_of: The time from which `published` gives an item's age. Default: now.
        macros: The folder of your own macros and metrics. Default: macros.
        where: Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.
        drop_items: Take these items, such as ads, out of their lists, with their clicks.
        since: Keep the rows from this time on, such as 2026-03-01.
        until: Keep the rows before this time.
        timezone: Of the periods, `since` and `until`. Default: UTC.
        last: Keep each run's latest N lists.
        sample: Keep this share of the queries, the same for every run.
        seed: Of what is chosen at random. Default: 0.
        queries: Which queries count. Default: judged with `relevance`, else served. With `requests`, listed leaves out those with no list.
        within: Credit an event of `clicks` that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.
        min_grade: The lowest relevant grade. Default: any above 0.
        first_rank: The number of the first position. Default: 1.
        page_size: The items on a full page, where positions start again on each page.
        first_page: The number of the first page. Default: 1, if that is the lowest in the source.
        renumber: Close the gaps between positions.
        ties: Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for `scores`, average.
        side: The end that was predicted, for ranks with no side column.
        max_bad: Leave out up to this share of a run's lists when they are bad, in place of refusing. Default: 0.
        allow_unmatched: Go on when the sources' ids do not seem to match.
        by: Slice by a property of a list: a column, or NAME=EXPR; or by the targets' `popularity`. There may be several.
        every: Slice by period.
        per_query: One row for each query.
        parts: Add each value's numerator and denominator.
        ci: Add standard errors and 95% intervals.
        seed_column: Give the mean and standard deviation over these training seeds.
        step: Give the rows of one step of the statement, such as hits.
        checks: Check the input. Without the checks, the SQL is the calculation alone.
        positions: Estimate the bias of this many positions, from the first. Default: 20.
        dialect: The engine. Default: what `connection` implies, else duckdb.
        read: The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, `where`, `drop_items` and `by`. It is transpiled for the engine. Default: the engine's, passed on as written.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        memory_limit: DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.
        threads: DuckDB's threads. Default: one for each core.
        vars: A variable of the SQL file. There may be several.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def compare(
    *,
    rankings: Any = None,
    relevance: Any = None,
    clicks: Any = None,
    requests: Any = None,
    ranks: Any = None,
    scores: Any = None,
    train: Any = None,
    known: Any = None,
    graph: Any = None,
    popularity: Any = None,
    items: Any = None,
    preset: Literal['ga4', 'snowplow', 'ubi-hits', 'ubi'] | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    logged: Any = None,
    propensities: Any = None,
    max_weight: float | None = None,
    fields: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | Sequence[str] | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy'] | None = None,
    metrics: str | Sequence[str] | None = None,
    k: float | str | Sequence[float] | None = None,
    alpha: float | str | Sequence[float] | None = None,
    beta: float | str | Sequence[float] | None = None,
    candidates: int | None = None,
    as_of: str | date | None = None,
    macros: str | PathLike[str] | None = None,
    where: str | None = None,
    drop_items: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    last: int | None = None,
    sample: float | None = None,
    seed: int | None = None,
    queries: Literal['judged', 'served', 'common', 'relevant', 'listed'] | None = None,
    within: str | None = None,
    min_grade: float | None = None,
    first_rank: Literal[0, 1] | None = None,
    page_size: int | None = None,
    first_page: Literal[0, 1] | None = None,
    renumber: bool | None = None,
    ties: Literal['optimistic', 'pessimistic', 'average'] | None = None,
    side: Literal['head', 'tail'] | None = None,
    max_bad: float | None = None,
    allow_unmatched: bool | None = None,
    by: str | Sequence[str] | None = None,
    every: Literal['hour', 'day', 'week', 'month'] | None = None,
    per_query: bool | None = None,
    positions: int | None = None,
    baseline: str | int | None = None,
    split: str | Sequence[float] | Mapping[str, float] | None = None,
    sequential: bool | None = None,
    planned_units: int | None = None,
    effect: float | str | None = None,
    max_drop: float | None = None,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    read: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    format: Literal['table', 'csv', 'json', 'markdown', 'latex', 'parquet'] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Result:
    """Test each run against the baseline. `alarms` lists the drops beyond `max_drop`.

    Args:
        rankings: Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.
        relevance: Judgments: query, item, optional grade. Every judged query counts.
        clicks: Clicks: query, item, optional grade. Every served list counts.
        requests: One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.
        ranks: One row per prediction, with the rank of its true answer.
        scores: A score for each candidate of each prediction: head, relation, tail, side, candidate, score.
        train: A knowledge graph's training triples, for PROBE.
        known: More true triples, left out of the candidates. There may be several.
        graph: A folder with train.txt, valid.txt and test.txt, or a schema with tables of those names, in place of `train` and `known`.
        popularity: Item and a count, or one row per interaction, for PROBE.
        items: The catalogue: item, and any of age, published, parent, category, embedding.
        preset: Read `rankings` as this vendor's export of events, clicks included. `probe-sql preset` prints the options that it stands for.
        columns: The column, columns or SQL expression for a role. There may be several.
        logged: A click log with positions. Estimate what each of `rankings` would have scored had it been shown: gain, hit_rate and mrr.
        propensities: Position and propensity, as `bias` writes them. Default: estimated from the log.
        max_weight: Count no click more than this many times. It narrows the intervals, and lowers the estimates.
        fields: The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several.
        encoding: Of text files that are not Unicode, such as cp1252.
        decimal: The decimal mark, where a file leaves it open.
        date_order: How a file writes dates such as 03/04/2026.
        metrics: A metric, or several. Default: hit_rate@1,3,5,10, mrr, ndcg@10, and probe where its N is known.
        k: Cutoffs for the metrics that name none, such as 1,5,10.
        alpha: PROBE's sharpness, from -16 to 16, such as 1,0,-1.
        beta: PROBE's weight against popularity, from 0 to 8, such as 0,0.4,0.8.
        candidates: PROBE's number of candidates, or the size of the catalogue.
        as_of: The time from which `published` gives an item's age. Default: now.
        macros: The folder of your own macros and metrics. Default: macros.
        where: Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.
        drop_items: Take these items, such as ads, out of their lists, with their clicks.
        since: Keep the rows from this time on, such as 2026-03-01.
        until: Keep the rows before this time.
        timezone: Of the periods, `since` and `until`. Default: UTC.
        last: Keep each run's latest N lists.
        sample: Keep this share of the queries, the same for every run.
        seed: Of what is chosen at random. Default: 0.
        queries: Which queries count. Default: judged with `relevance`, else served. With `requests`, listed leaves out those with no list.
        within: Credit an event of `clicks` that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.
        min_grade: The lowest relevant grade. Default: any above 0.
        first_rank: The number of the first position. Default: 1.
        page_size: The items on a full page, where positions start again on each page.
        first_page: The number of the first page. Default: 1, if that is the lowest in the source.
        renumber: Close the gaps between positions.
        ties: Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for `scores`, average.
        side: The end that was predicted, for ranks with no side column.
        max_bad: Leave out up to this share of a run's lists when they are bad, in place of refusing. Default: 0.
        allow_unmatched: Go on when the sources' ids do not seem to match.
        by: Slice by a property of a list: a column, or NAME=EXPR; or by the targets' `popularity`. There may be several.
        every: Slice by period.
        per_query: List the queries, the biggest losses first.
        positions: Estimate the bias of this many positions, from the first. Default: 20.
        baseline: The run to compare the others with. Default: the control, or the first.
        split: The intended sizes of an experiment's arms, baseline first, such as 90,10, or by name, such as control=90,new=10. Default: equal.
        sequential: Give intervals and p-values that hold however often you look, so that an experiment may stop at any look.
        planned_units: The units, of a run and the baseline together, at which `sequential` is sharpest. Choose it before the first look. Default: 2000.
        effect: Add the units, of a run and the baseline together, that are needed to find this difference, such as 0.01, or this lift, such as 2%.
        max_drop: Raise an alarm, and exit with 1, if a run is worse than the baseline by more than this; with `sequential`, if its whole interval is.
        dialect: The engine. Default: what `connection` implies, else duckdb.
        read: The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, `where`, `drop_items` and `by`. It is transpiled for the engine. Default: the engine's, passed on as written.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        memory_limit: DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.
        threads: DuckDB's threads. Default: one for each core.
        format: Default: table, or what the extension of `output` says.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def monitor(
    *,
    rankings: Any = None,
    relevance: Any = None,
    clicks: Any = None,
    requests: Any = None,
    ranks: Any = None,
    scores: Any = None,
    train: Any = None,
    known: Any = None,
    graph: Any = None,
    popularity: Any = None,
    items: Any = None,
    preset: Literal['ga4', 'snowplow', 'ubi-hits', 'ubi'] | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    fields: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | Sequence[str] | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy'] | None = None,
    metrics: str | Sequence[str] | None = None,
    k: float | str | Sequence[float] | None = None,
    alpha: float | str | Sequence[float] | None = None,
    beta: float | str | Sequence[float] | None = None,
    candidates: int | None = None,
    as_of: str | date | None = None,
    macros: str | PathLike[str] | None = None,
    where: str | None = None,
    drop_items: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    last: int | None = None,
    sample: float | None = None,
    seed: int | None = None,
    queries: Literal['judged', 'served', 'common', 'relevant', 'listed'] | None = None,
    within: str | None = None,
    min_grade: float | None = None,
    first_rank: Literal[0, 1] | None = None,
    page_size: int | None = None,
    first_page: Literal[0, 1] | None = None,
    renumber: bool | None = None,
    ties: Literal['optimistic', 'pessimistic', 'average'] | None = None,
    side: Literal['head', 'tail'] | None = None,
    max_bad: float | None = None,
    allow_unmatched: bool | None = None,
    by: str | Sequence[str] | None = None,
    every: Literal['hour', 'day', 'week', 'month'] | None = None,
    window: int | None = None,
    min_points: int | None = None,
    sigma: float | None = None,
    into: str | PathLike[str] | None = None,
    lookback: int | None = None,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    read: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    format: Literal['table', 'csv', 'json', 'markdown', 'latex', 'parquet'] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Result:
    """Each period's values, with expected bands. `alarms` lists the latest period's alerts.

    Args:
        rankings: Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.
        relevance: Judgments: query, item, optional grade. Every judged query counts.
        clicks: Clicks: query, item, optional grade. Every served list counts.
        requests: One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.
        ranks: One row per prediction, with the rank of its true answer.
        scores: A score for each candidate of each prediction: head, relation, tail, side, candidate, score.
        train: A knowledge graph's training triples, for PROBE.
        known: More true triples, left out of the candidates. There may be several.
        graph: A folder with train.txt, valid.txt and test.txt, or a schema with tables of those names, in place of `train` and `known`.
        popularity: Item and a count, or one row per interaction, for PROBE.
        items: The catalogue: item, and any of age, published, parent, category, embedding.
        preset: Read `rankings` as this vendor's export of events, clicks included. `probe-sql preset` prints the options that it stands for.
        columns: The column, columns or SQL expression for a role. There may be several.
        fields: The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several.
        encoding: Of text files that are not Unicode, such as cp1252.
        decimal: The decimal mark, where a file leaves it open.
        date_order: How a file writes dates such as 03/04/2026.
        metrics: A metric, or several. Default: hit_rate@1,3,5,10, mrr, ndcg@10, and probe where its N is known.
        k: Cutoffs for the metrics that name none, such as 1,5,10.
        alpha: PROBE's sharpness, from -16 to 16, such as 1,0,-1.
        beta: PROBE's weight against popularity, from 0 to 8, such as 0,0.4,0.8.
        candidates: PROBE's number of candidates, or the size of the catalogue.
        as_of: The time from which `published` gives an item's age. Default: now.
        macros: The folder of your own macros and metrics. Default: macros.
        where: Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.
        drop_items: Take these items, such as ads, out of their lists, with their clicks.
        since: Keep the rows from this time on, such as 2026-03-01.
        until: Keep the rows before this time.
        timezone: Of the periods, `since` and `until`. Default: UTC.
        last: Keep each run's latest N lists.
        sample: Keep this share of the queries, the same for every run.
        seed: Of what is chosen at random. Default: 0.
        queries: Which queries count. Default: judged with `relevance`, else served. With `requests`, listed leaves out those with no list.
        within: Credit an event of `clicks` that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.
        min_grade: The lowest relevant grade. Default: any above 0.
        first_rank: The number of the first position. Default: 1.
        page_size: The items on a full page, where positions start again on each page.
        first_page: The number of the first page. Default: 1, if that is the lowest in the source.
        renumber: Close the gaps between positions.
        ties: Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for `scores`, average.
        side: The end that was predicted, for ranks with no side column.
        max_bad: Leave out up to this share of a run's lists when they are bad, in place of refusing. Default: 0.
        allow_unmatched: Go on when the sources' ids do not seem to match.
        by: Slice by a property of a list: a column, or NAME=EXPR; or by the targets' `popularity`. There may be several.
        every: The length of a period. Default: day.
        window: Compare each period with this many before it. Default: 1440.
        min_points: Periods with lists that a band needs. Default: 10.
        sigma: Half of the band's width, in normal deviations. Default: 3.
        into: Keep each period's parts in this table or DuckDB file, and scan only new periods.
        lookback: Stored periods to compute again besides the last, for late clicks. Default: 1.
        dialect: The engine. Default: what `connection` implies, else duckdb.
        read: The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, `where`, `drop_items` and `by`. It is transpiled for the engine. Default: the engine's, passed on as written.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        memory_limit: DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.
        threads: DuckDB's threads. Default: one for each core.
        format: Default: table, or what the extension of `output` says.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def consistency(
    *,
    rankings: Any = None,
    relevance: Any = None,
    clicks: Any = None,
    requests: Any = None,
    ranks: Any = None,
    scores: Any = None,
    train: Any = None,
    known: Any = None,
    graph: Any = None,
    popularity: Any = None,
    items: Any = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    fields: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | Sequence[str] | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy'] | None = None,
    metrics: str | Sequence[str] | None = None,
    k: float | str | Sequence[float] | None = None,
    alpha: float | str | Sequence[float] | None = None,
    beta: float | str | Sequence[float] | None = None,
    candidates: int | None = None,
    as_of: str | date | None = None,
    macros: str | PathLike[str] | None = None,
    where: str | None = None,
    drop_items: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    last: int | None = None,
    sample: float | None = None,
    seed: int | None = None,
    queries: Literal['judged', 'served', 'common', 'relevant', 'listed'] | None = None,
    within: str | None = None,
    min_grade: float | None = None,
    first_rank: Literal[0, 1] | None = None,
    page_size: int | None = None,
    first_page: Literal[0, 1] | None = None,
    renumber: bool | None = None,
    ties: Literal['optimistic', 'pessimistic', 'average'] | None = None,
    side: Literal['head', 'tail'] | None = None,
    max_bad: float | None = None,
    allow_unmatched: bool | None = None,
    hide: float | str | Sequence[float] | None = None,
    repeats: int | None = None,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    read: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    format: Literal['table', 'csv', 'json', 'markdown', 'latex', 'parquet'] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Result:
    """How far each metric's values, and its order of the runs, move when true facts are hidden.

    Args:
        rankings: Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.
        relevance: Judgments: query, item, optional grade. Every judged query counts.
        clicks: Clicks: query, item, optional grade. Every served list counts.
        requests: One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.
        ranks: One row per prediction, with the rank of its true answer.
        scores: A score for each candidate of each prediction: head, relation, tail, side, candidate, score.
        train: A knowledge graph's training triples, for PROBE.
        known: More true triples, left out of the candidates. There may be several.
        graph: A folder with train.txt, valid.txt and test.txt, or a schema with tables of those names, in place of `train` and `known`.
        popularity: Item and a count, or one row per interaction, for PROBE.
        items: The catalogue: item, and any of age, published, parent, category, embedding.
        columns: The column, columns or SQL expression for a role. There may be several.
        fields: The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several.
        encoding: Of text files that are not Unicode, such as cp1252.
        decimal: The decimal mark, where a file leaves it open.
        date_order: How a file writes dates such as 03/04/2026.
        metrics: A metric, or several. Default: hit_rate@1,3,5,10, mrr, ndcg@10, and probe where its N is known.
        k: Cutoffs for the metrics that name none, such as 1,5,10.
        alpha: PROBE's sharpness, from -16 to 16, such as 1,0,-1.
        beta: PROBE's weight against popularity, from 0 to 8, such as 0,0.4,0.8.
        candidates: PROBE's number of candidates, or the size of the catalogue.
        as_of: The time from which `published` gives an item's age. Default: now.
        macros: The folder of your own macros and metrics. Default: macros.
        where: Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.
        drop_items: Take these items, such as ads, out of their lists, with their clicks.
        since: Keep the rows from this time on, such as 2026-03-01.
        until: Keep the rows before this time.
        timezone: Of the periods, `since` and `until`. Default: UTC.
        last: Keep each run's latest N lists.
        sample: Keep this share of the queries, the same for every run.
        seed: Of what is chosen at random. Default: 0.
        queries: Which queries count. Default: judged with `relevance`, else served. With `requests`, listed leaves out those with no list.
        within: Credit an event of `clicks` that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.
        min_grade: The lowest relevant grade. Default: any above 0.
        first_rank: The number of the first position. Default: 1.
        page_size: The items on a full page, where positions start again on each page.
        first_page: The number of the first page. Default: 1, if that is the lowest in the source.
        renumber: Close the gaps between positions.
        ties: Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for `scores`, average.
        side: The end that was predicted, for ranks with no side column.
        max_bad: Leave out up to this share of a run's lists when they are bad, in place of refusing. Default: 0.
        allow_unmatched: Go on when the sources' ids do not seem to match.
        hide: Shares of the evaluated facts to hide. Default: 0.25,0.5,0.75.
        repeats: Random choices for each share. Default: 10.
        dialect: The engine. Default: what `connection` implies, else duckdb.
        read: The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, `where`, `drop_items` and `by`. It is transpiled for the engine. Default: the engine's, passed on as written.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        memory_limit: DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.
        threads: DuckDB's threads. Default: one for each core.
        format: Default: table, or what the extension of `output` says.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def gaps(
    *,
    rankings: Any = None,
    relevance: Any = None,
    clicks: Any = None,
    requests: Any = None,
    ranks: Any = None,
    scores: Any = None,
    train: Any = None,
    known: Any = None,
    graph: Any = None,
    popularity: Any = None,
    items: Any = None,
    preset: Literal['ga4', 'snowplow', 'ubi-hits', 'ubi'] | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    fields: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | Sequence[str] | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy'] | None = None,
    k: float | str | Sequence[float] | None = None,
    candidates: int | None = None,
    as_of: str | date | None = None,
    macros: str | PathLike[str] | None = None,
    where: str | None = None,
    drop_items: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    last: int | None = None,
    sample: float | None = None,
    seed: int | None = None,
    queries: Literal['judged', 'served', 'common', 'relevant', 'listed'] | None = None,
    within: str | None = None,
    min_grade: float | None = None,
    first_rank: Literal[0, 1] | None = None,
    page_size: int | None = None,
    first_page: Literal[0, 1] | None = None,
    renumber: bool | None = None,
    ties: Literal['optimistic', 'pessimistic', 'average'] | None = None,
    side: Literal['head', 'tail'] | None = None,
    max_bad: float | None = None,
    allow_unmatched: bool | None = None,
    top: int | None = None,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    read: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    format: Literal['table', 'csv', 'json', 'markdown', 'latex', 'parquet'] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Result:
    """The queries that most often find nothing, and those whose hit is most often ranked low.

    Args:
        rankings: Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.
        relevance: Judgments: query, item, optional grade. Every judged query counts.
        clicks: Clicks: query, item, optional grade. Every served list counts.
        requests: One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.
        ranks: One row per prediction, with the rank of its true answer.
        scores: A score for each candidate of each prediction: head, relation, tail, side, candidate, score.
        train: A knowledge graph's training triples, for PROBE.
        known: More true triples, left out of the candidates. There may be several.
        graph: A folder with train.txt, valid.txt and test.txt, or a schema with tables of those names, in place of `train` and `known`.
        popularity: Item and a count, or one row per interaction, for PROBE.
        items: The catalogue: item, and any of age, published, parent, category, embedding.
        preset: Read `rankings` as this vendor's export of events, clicks included. `probe-sql preset` prints the options that it stands for.
        columns: The column, columns or SQL expression for a role. There may be several.
        fields: The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several.
        encoding: Of text files that are not Unicode, such as cp1252.
        decimal: The decimal mark, where a file leaves it open.
        date_order: How a file writes dates such as 03/04/2026.
        k: A first hit below this position is ranked low. Default: 5.
        candidates: PROBE's number of candidates, or the size of the catalogue.
        as_of: The time from which `published` gives an item's age. Default: now.
        macros: The folder of your own macros and metrics. Default: macros.
        where: Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.
        drop_items: Take these items, such as ads, out of their lists, with their clicks.
        since: Keep the rows from this time on, such as 2026-03-01.
        until: Keep the rows before this time.
        timezone: Of the periods, `since` and `until`. Default: UTC.
        last: Keep each run's latest N lists.
        sample: Keep this share of the queries, the same for every run.
        seed: Of what is chosen at random. Default: 0.
        queries: Which queries count. Default: judged with `relevance`, else served. With `requests`, listed leaves out those with no list.
        within: Credit an event of `clicks` that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.
        min_grade: The lowest relevant grade. Default: any above 0.
        first_rank: The number of the first position. Default: 1.
        page_size: The items on a full page, where positions start again on each page.
        first_page: The number of the first page. Default: 1, if that is the lowest in the source.
        renumber: Close the gaps between positions.
        ties: Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for `scores`, average.
        side: The end that was predicted, for ranks with no side column.
        max_bad: Leave out up to this share of a run's lists when they are bad, in place of refusing. Default: 0.
        allow_unmatched: Go on when the sources' ids do not seem to match.
        top: How many queries of each kind, for each run. Default: 20.
        dialect: The engine. Default: what `connection` implies, else duckdb.
        read: The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, `where`, `drop_items` and `by`. It is transpiled for the engine. Default: the engine's, passed on as written.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        memory_limit: DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.
        threads: DuckDB's threads. Default: one for each core.
        format: Default: table, or what the extension of `output` says.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def bias(
    *,
    rankings: Any = None,
    clicks: Any = None,
    requests: Any = None,
    preset: Literal['ga4', 'snowplow', 'ubi-hits', 'ubi'] | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    fields: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | Sequence[str] | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy'] | None = None,
    where: str | None = None,
    drop_items: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    last: int | None = None,
    sample: float | None = None,
    seed: int | None = None,
    within: str | None = None,
    min_grade: float | None = None,
    first_rank: Literal[0, 1] | None = None,
    page_size: int | None = None,
    first_page: Literal[0, 1] | None = None,
    max_bad: float | None = None,
    allow_unmatched: bool | None = None,
    by: str | Sequence[str] | None = None,
    positions: int | None = None,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    read: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    format: Literal['table', 'csv', 'json', 'markdown', 'latex', 'parquet'] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Result:
    """The chance that each position is looked at, relative to the first, from a click log.

    Args:
        rankings: Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.
        clicks: Clicks: query, item, optional grade. Every served list counts.
        requests: One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.
        preset: Read `rankings` as this vendor's export of events, clicks included. `probe-sql preset` prints the options that it stands for.
        columns: The column, columns or SQL expression for a role. There may be several.
        fields: The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several.
        encoding: Of text files that are not Unicode, such as cp1252.
        decimal: The decimal mark, where a file leaves it open.
        date_order: How a file writes dates such as 03/04/2026.
        where: Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.
        drop_items: Take these items, such as ads, out of their lists, with their clicks.
        since: Keep the rows from this time on, such as 2026-03-01.
        until: Keep the rows before this time.
        timezone: Of the periods, `since` and `until`. Default: UTC.
        last: Keep each run's latest N lists.
        sample: Keep this share of the queries, the same for every run.
        seed: Of what is chosen at random. Default: 0.
        within: Credit an event of `clicks` that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.
        min_grade: The lowest relevant grade. Default: any above 0.
        first_rank: The number of the first position. Default: 1.
        page_size: The items on a full page, where positions start again on each page.
        first_page: The number of the first page. Default: 1, if that is the lowest in the source.
        max_bad: Leave out up to this share of a run's lists when they are bad, in place of refusing. Default: 0.
        allow_unmatched: Go on when the sources' ids do not seem to match.
        by: Slice by a property of a list: a column, or NAME=EXPR; or by the targets' `popularity`. There may be several.
        positions: Estimate the bias of this many positions, from the first. Default: 20.
        dialect: The engine. Default: what `connection` implies, else duckdb.
        read: The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, `where`, `drop_items` and `by`. It is transpiled for the engine. Default: the engine's, passed on as written.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        memory_limit: DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.
        threads: DuckDB's threads. Default: one for each core.
        format: Default: table, or what the extension of `output` says.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def report(
    *,
    rankings: Any = None,
    relevance: Any = None,
    clicks: Any = None,
    requests: Any = None,
    ranks: Any = None,
    scores: Any = None,
    train: Any = None,
    known: Any = None,
    graph: Any = None,
    popularity: Any = None,
    items: Any = None,
    preset: Literal['ga4', 'snowplow', 'ubi-hits', 'ubi'] | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    logged: Any = None,
    propensities: Any = None,
    max_weight: float | None = None,
    fields: Mapping[str, str | Sequence[str]] | None = None,
    encoding: str | Sequence[str] | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy'] | None = None,
    metrics: str | Sequence[str] | None = None,
    k: float | str | Sequence[float] | None = None,
    alpha: float | str | Sequence[float] | None = None,
    beta: float | str | Sequence[float] | None = None,
    candidates: int | None = None,
    as_of: str | date | None = None,
    macros: str | PathLike[str] | None = None,
    where: str | None = None,
    drop_items: str | None = None,
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    last: int | None = None,
    sample: float | None = None,
    seed: int | None = None,
    queries: Literal['judged', 'served', 'common', 'relevant', 'listed'] | None = None,
    within: str | None = None,
    min_grade: float | None = None,
    first_rank: Literal[0, 1] | None = None,
    page_size: int | None = None,
    first_page: Literal[0, 1] | None = None,
    renumber: bool | None = None,
    ties: Literal['optimistic', 'pessimistic', 'average'] | None = None,
    side: Literal['head', 'tail'] | None = None,
    max_bad: float | None = None,
    allow_unmatched: bool | None = None,
    by: str | Sequence[str] | None = None,
    every: Literal['hour', 'day', 'week', 'month'] | None = None,
    ci: bool | None = None,
    seed_column: str | None = None,
    positions: int | None = None,
    baseline: str | int | None = None,
    split: str | Sequence[float] | Mapping[str, float] | None = None,
    sequential: bool | None = None,
    planned_units: int | None = None,
    window: int | None = None,
    min_points: int | None = None,
    sigma: float | None = None,
    into: str | PathLike[str] | None = None,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    read: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Report:
    """Charts, and a page of them.

    Args:
        rankings: Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.
        relevance: Judgments: query, item, optional grade. Every judged query counts.
        clicks: Clicks: query, item, optional grade. Every served list counts.
        requests: One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.
        ranks: One row per prediction, with the rank of its true answer.
        scores: A score for each candidate of each prediction: head, relation, tail, side, candidate, score.
        train: A knowledge graph's training triples, for PROBE.
        known: More true triples, left out of the candidates. There may be several.
        graph: A folder with train.txt, valid.txt and test.txt, or a schema with tables of those names, in place of `train` and `known`.
        popularity: Item and a count, or one row per interaction, for PROBE.
        items: The catalogue: item, and any of age, published, parent, category, embedding.
        preset: Read `rankings` as this vendor's export of events, clicks included. `probe-sql preset` prints the options that it stands for.
        columns: The column, columns or SQL expression for a role. There may be several.
        logged: A click log with positions. Estimate what each of `rankings` would have scored had it been shown: gain, hit_rate and mrr.
        propensities: Position and propensity, as `bias` writes them. Default: estimated from the log.
        max_weight: Count no click more than this many times. It narrows the intervals, and lowers the estimates.
        fields: The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several.
        encoding: Of text files that are not Unicode, such as cp1252.
        decimal: The decimal mark, where a file leaves it open.
        date_order: How a file writes dates such as 03/04/2026.
        metrics: A metric, or several. Default: hit_rate@1,3,5,10, mrr, ndcg@10, and probe where its N is known.
        k: Cutoffs for the metrics that name none, such as 1,5,10.
        alpha: PROBE's sharpness, from -16 to 16, such as 1,0,-1.
        beta: PROBE's weight against popularity, from 0 to 8, such as 0,0.4,0.8.
        candidates: PROBE's number of candidates, or the size of the catalogue.
        as_of: The time from which `published` gives an item's age. Default: now.
        macros: The folder of your own macros and metrics. Default: macros.
        where: Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.
        drop_items: Take these items, such as ads, out of their lists, with their clicks.
        since: Keep the rows from this time on, such as 2026-03-01.
        until: Keep the rows before this time.
        timezone: Of the periods, `since` and `until`. Default: UTC.
        last: Keep each run's latest N lists.
        sample: Keep this share of the queries, the same for every run.
        seed: Of what is chosen at random. Default: 0.
        queries: Which queries count. Default: judged with `relevance`, else served. With `requests`, listed leaves out those with no list.
        within: Credit an event of `clicks` that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.
        min_grade: The lowest relevant grade. Default: any above 0.
        first_rank: The number of the first position. Default: 1.
        page_size: The items on a full page, where positions start again on each page.
        first_page: The number of the first page. Default: 1, if that is the lowest in the source.
        renumber: Close the gaps between positions.
        ties: Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for `scores`, average.
        side: The end that was predicted, for ranks with no side column.
        max_bad: Leave out up to this share of a run's lists when they are bad, in place of refusing. Default: 0.
        allow_unmatched: Go on when the sources' ids do not seem to match.
        by: Slice by a property of a list: a column, or NAME=EXPR; or by the targets' `popularity`. There may be several.
        every: The length of a period. Default: day.
        ci: 95% intervals. A report always has them.
        seed_column: Give the mean and standard deviation over these training seeds.
        positions: Estimate the bias of this many positions, from the first. Default: 20.
        baseline: The run to compare the others with. Default: the control, or the first.
        split: The intended sizes of an experiment's arms, baseline first, such as 90,10, or by name, such as control=90,new=10. Default: equal.
        sequential: Give intervals and p-values that hold however often you look, so that an experiment may stop at any look.
        planned_units: The units, of a run and the baseline together, at which `sequential` is sharpest. Choose it before the first look. Default: 2000.
        window: Compare each period with this many before it. Default: 1440.
        min_points: Periods with lists that a band needs. Default: 10.
        sigma: Half of the band's width, in normal deviations. Default: 3.
        into: Show the history that `monitor` keeps in this table or DuckDB file.
        dialect: The engine. Default: what `connection` implies, else duckdb.
        read: The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, `where`, `drop_items` and `by`. It is transpiled for the engine. Default: the engine's, passed on as written.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        memory_limit: DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.
        threads: DuckDB's threads. Default: one for each core.
        output: Write the page to this file. On the command line, the default is report.html.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def install(
    connection: Any = None,
    *,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    timeout: float | None = None,
    schema: str | None = None,
    dry_run: bool | None = None,
    config: str | PathLike[str] | None = None,
) -> str:
    """Create the native SQL functions, unless `dry_run`. Returns their DDL.

    Args:
        dialect: The engine. Default: what `connection` implies, else duckdb.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        schema: Where the functions go. Default: the connection's own.
        dry_run: Give the DDL, and change nothing.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def check(
    *,
    dialect: Literal['duckdb', 'snowflake', 'bigquery', 'databricks', 'spark', 'postgres', 'redshift', 'trino', 'clickhouse'] | None = None,
    connection: Any = None,
    timeout: float | None = None,
    format: Literal['table', 'csv', 'json', 'markdown', 'latex', 'parquet'] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Result:
    """Try every step on the engine, with built-in inputs. `alarms` is empty if all pass.

    Args:
        dialect: The engine. Default: what `connection` implies, else duckdb.
        connection: A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.
        timeout: Cancel a statement that takes more seconds than this.
        format: Default: table, or what the extension of `output` says.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """

def metrics(
    *,
    macros: str | PathLike[str] | None = None,
    format: Literal['table', 'csv', 'json', 'markdown', 'latex', 'parquet'] | None = None,
    output: str | PathLike[str] | None = None,
    config: str | PathLike[str] | None = None,
) -> Result:
    """The metrics, your own among them, with their parameters and what they need.

    Args:
        macros: The folder of your own macros and metrics. Default: macros.
        format: Default: table, or what the extension of `output` says.
        output: Write to this file.
        config: A file of options. On the command line, the default is probe.toml, if there is one.
    """
