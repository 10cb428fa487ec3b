"""The flags that commands share."""

from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import Any

import click
from click import option

from probe_sql.engines import DIALECTS
from probe_sql.macros import metric_files
from probe_sql.metric_names import scalar
from probe_sql.output import FORMATS

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*decorators: Decorator) -> Decorator:
    return lambda function: reduce(lambda f, decorate: decorate(f), reversed(decorators), function)


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def pairs(_context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> Any:
    split = [text.partition("=") for text in given]
    if not all(equals for _, equals, _ in split):
        raise click.BadParameter(f"write it as {flag.metavar}")
    if len({name for name, _, _ in split}) < len(split):
        raise click.BadParameter("one name is given twice")
    return {name: value for name, _, value in split} or None


def variables(context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> Any:
    """A value is a number or a boolean only if it reads back as it was written."""
    texts = pairs(context, flag, given)
    return texts and {
        name: scalar(text) if str(scalar(text)).lower() == text else text
        for name, text in texts.items()
    }


def switch(name: str, help: str) -> Decorator:
    """It has a --no- form, with which a flag overrides probe.toml."""
    return option(f"{name}/--no-{name[2:]}", default=None, help=help)


def complete_metric(_context: click.Context, _flag: click.Parameter, start: str) -> list[str]:
    return [name for name in metric_files() if name.startswith(start.lower())]


# Every source may be repeated here, so that a second one is refused, not silently preferred.
source = partial(
    option, metavar="SOURCE", multiple=True, shell_complete=click.Path().shell_complete
)
numbers = partial(option, multiple=True, metavar="LIST")

# fmt: off
inputs = together(
    source("--rankings", help="Lists: query, item, and rank or score. Repeat it for several runs, each a SOURCE or NAME=SOURCE."),
    source("--relevance", help="Judgments: query, item, optional grade. Every judged query counts."),
    source("--clicks", help="Clicks: query, item, optional grade. Every served list counts."),
    source("--ranks", help="One row per prediction, with the rank of its true answer."),
    source("--scores", help="A score for each candidate of each prediction: head, relation, tail, side, candidate, score."),
    source("--train", help="A knowledge graph's training triples, for PROBE."),
    source("--known", help="More true triples, left out of the candidates. Repeatable."),
    option("--graph", metavar="DIR", shell_complete=click.Path(file_okay=False).shell_complete, help="Short for --train DIR/train.txt --known DIR/valid.txt --known DIR/test.txt; or a schema with tables of those names."),
    source("--popularity", help="Item and a count, or one row per interaction, for PROBE."),
    source("--items", help="The catalogue: item, and any of age, published, parent, category, embedding."),
    option("--as-of", metavar="TIME", help="The time from which `published` gives an item's age. Default: now."),
    option("-c", "--column", "columns", multiple=True, metavar="ROLE=EXPR", callback=pairs, help="The column, columns or SQL expression for a role. Repeatable."),
    option("--encoding", multiple=True, metavar="[FILE=]NAME", help="Encoding of text files that are not Unicode, such as cp1252."),
    option("--decimal", type=choice("point", "comma"), help="The decimal mark of text files, where they leave it open."),
    option("--date-order", type=choice("dmy", "mdy"), help="How text files write dates such as 03/04/2026."),
)
filters = together(
    option("--where", metavar="EXPR", help="Keep only these rows of the rankings or ranks."),
    option("--since", metavar="TIME", help="Keep the rows from this time on, such as 2026-03-01."),
    option("--until", metavar="TIME", help="Keep the rows before this time."),
    option("--last", type=int, metavar="N", help="Keep each run's latest N lists."),
    option("--sample", type=float, metavar="SHARE", help="Keep this share of the queries, the same for every run."),
    option("--seed", type=int, help="Of what is chosen at random. Default: 0."),
    option("--every", type=choice("hour", "day", "week", "month"), help="Slice by period."),
    option("--timezone", metavar="ZONE", help="Of the periods, --since and --until. Default: UTC."),
)
rules = together(
    option("--queries", type=choice("judged", "served", "common", "relevant"), help="Which queries count. Default: judged with --relevance, else served."),
    option("--min-grade", type=float, help="The lowest relevant grade. Default: any above 0."),
    option("--first-rank", type=int, metavar="0|1", help="The number of the first position. Default: 1."),
    switch("--renumber", help="Close the gaps between positions."),
    option("--ties", type=choice("optimistic", "pessimistic", "average"), help="Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for --scores, average."),
    option("--candidates", type=int, metavar="N", help="PROBE's number of candidates, or the size of the catalogue."),
    option("--side", type=choice("head", "tail"), help="The end that was predicted, for ranks with no side column."),
    option("--max-bad", type=float, metavar="SHARE", help="Leave out up to this share of a run's lists when they are bad. Default: refuse."),
    switch("--allow-unmatched", help="Go on when the sources' ids do not seem to match."),
)
metrics = together(
    option("-m", "--metric", "metrics", multiple=True, metavar="NAME(PARAM=VALUE)@K", shell_complete=complete_metric, help="A metric. Repeatable. Default: hit_rate@1,3,5,10, mrr, ndcg@10, and probe where its N is known."),
    numbers("-k", help="Cutoffs for the metrics that name none, such as 1,5,10."),
    numbers("--alpha", help="PROBE's sharpness, from -16 to 16, such as 1,0,-1."),
    numbers("--beta", help="PROBE's weight against popularity, from 0 to 8, such as 0,0.4,0.8."),
    option("--by", multiple=True, metavar="COLUMN", help="Slice by a property of a list: a column, or NAME=EXPR; or by the targets' `popularity`. Repeatable."),
)
engine = together(
    option("--dialect", type=choice(*DIALECTS), help="The engine. Default: what --connection implies, else duckdb."),
    option("--connection", metavar="URL", help="A URL, a DuckDB file or a Snowflake connection name. Default: PROBE_SQL_CONNECTION, else the driver's own."),
    option("--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="Cancel a statement that takes longer."),
)
macros = option("--macros", type=click.Path(file_okay=False), help="The folder of your own macros and metrics. Default: macros.")
resources = together(
    option("--memory-limit", metavar="SIZE", help="DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder."),
    option("--threads", type=click.IntRange(1, 1024), metavar="N", help="DuckDB's threads. Default: one for each core."),
)
job = together(inputs, filters, rules, metrics, macros, engine, resources)
breakdown = together(
    switch("--per-query", help="One row for each query."),
    switch("--parts", help="Add each value's numerator and denominator."),
    option("--step", metavar="NAME", help="Give the rows of one step of the statement, such as hits."),
)
uncertainty = together(
    switch("--ci", help="Add standard errors and 95% intervals."),
    option("--seed-column", metavar="COLUMN", help="Give the mean and standard deviation over these training seeds."),
)
comparing = together(
    option("--baseline", metavar="RUN", help="The run to compare the others with. Default: the first."),
    numbers("--split", help="The intended sizes of an experiment's arms, baseline first, such as 90,10. Default: equal."),
)
gate = together(
    option("--max-drop", type=click.FloatRange(0), metavar="D", help="Exit with 1 if a run is worse than the baseline by more than this."),
    switch("--per-query", help="List the queries, the biggest losses first."),
)
bands = together(
    option("--window", type=int, metavar="N", help="Compare each period with this many before it. Default: 1440."),
    option("--min-points", type=int, metavar="N", help="Periods with lists that a band needs. Default: 10."),
    option("--sigma", type=float, help="Half of the band's width, in normal deviations. Default: 3."),
)
monitoring = together(
    bands,
    option("--into", metavar="TABLE", help="Keep each period's parts in this table or DuckDB file, and scan only new periods."),
    option("--lookback", type=click.IntRange(0), metavar="N", help="Stored periods to compute again besides the last, for late clicks. Default: 1."),
)
watch = option("--watch", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="Compute again and again, with this pause, until Ctrl-C.")
hiding = together(
    numbers("--hide", help="Shares of the evaluated facts to hide. Default: 0.25,0.5,0.75."),
    option("--repeats", type=int, metavar="N", help="Random choices for each share. Default: 10."),
)
top = option("--top", type=int, metavar="N", help="How many of each kind, for each run. Default: 20.")
page = together(
    option("--into", metavar="TABLE", help="Show the history that `monitor` keeps in this table or DuckDB file."),
    option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: report.html."),
)
bill = switch("--dry-run", help="On BigQuery: give the bytes that it would bill, and compute nothing.")
installing = together(
    option("--schema", help="Where the functions go. Default: the connection's own."),
    switch("--dry-run", help="Print the DDL, and change nothing."),
)
template = together(
    click.argument("template", required=False, metavar="[FILE.sql]", type=click.Path(dir_okay=False, path_type=Path)),
    option("--var", "vars", multiple=True, metavar="NAME=VALUE", callback=variables, help="A variable of FILE.sql. Repeatable."),
)
output_file = option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file, not to standard output.")
output_format = option("--format", type=choice(*FORMATS), help="Default: table, or what the extension of -o says.")
output = together(output_format, output_file)
general = together(
    option("--config", type=click.Path(dir_okay=False), help="A file of options. Default: probe.toml, if there is one."),
    option("--debug", is_flag=True, help="Show the traceback of an error."),
)
# fmt: on
