"""Every option, once. Flags, keywords, probe.toml, history settings and the macros follow from it.

After a change, `python -m scripts.generate` writes the copies that dbt and editors read.
"""

from probe_sql.options.dialects import DIALECTS
from probe_sql.options.kinds import (
    AMOUNT,
    BOUNDS,
    COLUMNS,
    DURATION,
    FIELDS,
    MOMENT,
    NAME,
    NUMBER,
    NUMBERS,
    PATH,
    PLACE,
    SHARES,
    SOURCE,
    SWITCH,
    TEXT,
    TEXTS,
    VARIABLES,
    WHOLE,
    ZONE,
)
from probe_sql.options.option import Option
from probe_sql.options.presets import PRESETS

RUN = {"evaluate", "compile"}
SLICED = RUN | {"compare", "monitor", "report"}
SCORED = SLICED | {"consistency"}
JOBS = SCORED | {"gaps"}
LOGS = JOBS | {"bias"}
CONNECTED = LOGS | {"install", "check"}
ALL = CONNECTED | {"metrics"}
TABULAR = ALL - {"compile", "report", "install"}
COMPARING = {"compare", "report"}
ESTIMATING = RUN | COMPARING
WATCHING = {"monitor", "report"}

FORMATS = ("table", "csv", "json", "markdown", "latex", "parquet")
LARGEST = 10**15

# fmt: off
TOPICS = {
    "Sources": [
        Option("rankings", SOURCE, LOGS, "Lists: query, item, and rank or score. Give several for several runs, each a SOURCE or NAME=SOURCE.", in_macros=True, displaces="ranks scores graph train known side"),
        Option("relevance", SOURCE, JOBS, "Judgments: query, item, optional grade. Every judged query counts.", in_macros=True, displaces="clicks within"),
        Option("clicks", SOURCE, LOGS, "Clicks: query, item, optional grade. Every served list counts.", in_macros=True, displaces="relevance"),
        Option("requests", SOURCE, LOGS, "One row per request: query, and any of run, unit, time, text and weight. Every request counts, with or without a list.", in_macros=True),
        Option("ranks", SOURCE, JOBS, "One row per prediction, with the rank of its true answer.", in_macros=True, displaces="rankings scores page_size first_page relevance clicks requests within queries"),
        Option("scores", SOURCE, JOBS, "A score for each candidate of each prediction: head, relation, tail, side, candidate, score.", in_macros=True, displaces="rankings ranks page_size first_page relevance clicks requests within queries"),
        Option("train", SOURCE, JOBS, "A knowledge graph's training triples, for PROBE.", in_macros=True, displaces="graph"),
        Option("known", SOURCE, JOBS, "More true triples, left out of the candidates. There may be several.", in_macros=True),
        Option("graph", PLACE, JOBS, "A folder with train.txt, valid.txt and test.txt, or a schema with tables of those names, in place of --train and --known.", metavar="DIR", displaces="train known"),
        Option("popularity", SOURCE, JOBS, "Item and a count, or one row per interaction, for PROBE.", in_macros=True),
        Option("items", SOURCE, JOBS, "The catalogue: item, and any of age, published, parent, category, embedding.", in_macros=True),
        Option("preset", TEXT, LOGS - {"consistency"}, "Read --rankings as this vendor's export of events, clicks included. `probe-sql preset` prints the options that it stands for.", choices=tuple(PRESETS), in_macros=True),
        Option("columns", COLUMNS, LOGS, "The column, columns or SQL expression for a role. There may be several.", flags=("-c", "--column"), in_macros=True),
    ],
    "Another order, from a log's clicks": [
        Option("logged", SOURCE, ESTIMATING, "A click log with positions. Estimate what each of --rankings would have scored had it been shown: gain, hit_rate and mrr.", in_macros=True, displaces="relevance"),
        Option("propensities", SOURCE, ESTIMATING, "Position and propensity, as `bias` writes them. Default: estimated from the log.", in_macros=True),
        Option("max_weight", NUMBER, ESTIMATING, "Count no click more than this many times. It narrows the intervals, and lowers the estimates.", minimum=1, maximum=LARGEST, metavar="W", in_macros=True),
    ],
    "Text files": [
        Option("fields", FIELDS, LOGS, "The roles of a source's fields, in order, where its file has no header; _ skips one. There may be several."),
        Option("encoding", TEXTS, LOGS, "Of text files that are not Unicode, such as cp1252.", metavar="[FILE=]NAME", in_history=False),
        Option("decimal", TEXT, LOGS, "The decimal mark, where a file leaves it open.", choices=("point", "comma")),
        Option("date_order", TEXT, LOGS, "How a file writes dates such as 03/04/2026.", choices=("dmy", "mdy")),
    ],
    # A history keeps the canonical names of the metrics, however they were asked for.
    "Metrics": [
        Option("metrics", TEXTS, SCORED, "A metric, or several. Default: hit_rate@1,3,5,10, mrr, ndcg@10, and probe where its N is known.", flags=("-m", "--metric"), metavar="NAME(PARAM=VALUE)@K", in_macros=True, in_history=False),
        Option("k", NUMBERS, JOBS, "Cutoffs for the metrics that name none, such as 1,5,10.", flags=("-k",), help_in={"gaps": "A first hit below this position is ranked low. Default: 5."}, in_history=False),
        Option("alpha", NUMBERS, SCORED, "PROBE's sharpness, from -16 to 16, such as 1,0,-1.", in_history=False),
        Option("beta", NUMBERS, SCORED, "PROBE's weight against popularity, from 0 to 8, such as 0,0.4,0.8.", in_history=False),
        Option("candidates", WHOLE, JOBS, "PROBE's number of candidates, or the size of the catalogue.", minimum=1, maximum=LARGEST, in_macros=True),
        Option("as_of", MOMENT, JOBS, "The time from which `published` gives an item's age.", default="now", in_macros=True),
        Option("macros", PATH, JOBS | {"metrics"}, "The folder of your own macros and metrics.", default="macros", metavar="DIR", in_history=False),
    ],
    "Filters": [
        Option("where", TEXT, LOGS, "Keep only these requests. A condition on the item, rank, score or grade removes items, and an emptied list scores 0.", metavar="EXPR", in_macros=True),
        Option("drop_items", TEXT, LOGS, "Take these items, such as ads, out of their lists, with their clicks.", metavar="EXPR", in_macros=True),
        Option("since", MOMENT, LOGS, "Keep the rows from this time on, such as 2026-03-01.", in_macros=True),
        Option("until", MOMENT, LOGS, "Keep the rows before this time.", in_macros=True, in_history=False),
        Option("timezone", ZONE, LOGS, "Of the periods, --since and --until.", default="UTC", in_macros=True),
        Option("last", WHOLE, LOGS, "Keep each run's latest N lists.", minimum=1, maximum=LARGEST, in_macros=True),
        Option("sample", NUMBER, LOGS, "Keep this share of the queries, the same for every run.", minimum=0, maximum=1, metavar="SHARE", in_macros=True),
        Option("seed", WHOLE, LOGS, "Of what is chosen at random.", default=0, in_macros=True),
    ],
    "Rules": [
        Option("queries", TEXT, JOBS, "Which queries count. Default: judged with --relevance, else served. With --requests, listed leaves out those with no list.", choices=("judged", "served", "common", "relevant", "listed"), in_macros=True),
        Option("within", DURATION, LOGS, "Credit an event of --clicks that has no query to its unit's latest list that showed the item, at most this long before, such as 30m or 7d.", in_macros=True),
        Option("min_grade", NUMBER, LOGS, "The lowest relevant grade. Default: any above 0.", minimum=0, maximum=LARGEST, in_macros=True),
        Option("first_rank", WHOLE, LOGS, "The number of the first position.", default=1, choices=(0, 1), in_macros=True),
        Option("page_size", WHOLE, LOGS, "The items on a full page, where positions start again on each page.", minimum=1, maximum=10**6, in_macros=True),
        Option("first_page", WHOLE, LOGS, "The number of the first page. Default: 1, if that is the lowest in the source.", choices=(0, 1), in_macros=True),
        Option("renumber", SWITCH, JOBS, "Close the gaps between positions.", default=False, in_macros=True),
        Option("ties", TEXT, JOBS, "Among equal scores, put relevant items first or last. Default: by item id, as trec_eval; for --scores, average.", choices=("optimistic", "pessimistic", "average"), in_macros=True),
        Option("side", TEXT, JOBS, "The end that was predicted, for ranks with no side column.", choices=("head", "tail"), in_macros=True),
        Option("max_bad", NUMBER, LOGS, "Leave out up to this share of a run's lists when they are bad, in place of refusing.", default=0, minimum=0, maximum=1, metavar="SHARE", in_macros=True),
        Option("allow_unmatched", SWITCH, LOGS, "Go on when the sources' ids do not seem to match.", default=False, in_macros=True, in_history=False),
    ],
    "Rows and columns of the result": [
        Option("by", TEXTS, SLICED | {"bias"}, "Slice by a property of a list: a column, or NAME=EXPR; or by the targets' `popularity`. There may be several.", metavar="COLUMN", in_macros=True),
        Option("every", TEXT, SLICED, "Slice by period.", choices=("hour", "day", "week", "month"), help_in=dict.fromkeys(WATCHING, "The length of a period. Default: day."), in_macros=True),
        Option("per_query", SWITCH, RUN | {"compare"}, "One row for each query.", default=False, help_in={"compare": "List the queries, the biggest losses first."}, in_macros=True, displaces="max_drop"),
        Option("parts", SWITCH, RUN, "Add each value's numerator and denominator.", default=False, in_macros=True),
        Option("ci", SWITCH, RUN | {"report"}, "Add standard errors and 95% intervals.", default=False, help_in={"report": "95% intervals. A report always has them."}, in_macros=True),
        Option("seed_column", TEXT, RUN | {"report"}, "Give the mean and standard deviation over these training seeds.", metavar="COLUMN", in_macros=True),
        Option("step", TEXT, RUN, "Give the rows of one step of the statement, such as hits.", in_macros=True, displaces="floor ceiling"),
        Option("checks", SWITCH, {"compile"}, "Check the input. Without the checks, the SQL is the calculation alone.", default=True, in_macros=True),
        Option("positions", WHOLE, ESTIMATING | {"bias"}, "Estimate the bias of this many positions, from the first.", default=20, minimum=2, maximum=50, in_macros=True),
        Option("top", WHOLE, {"gaps"}, "How many queries of each kind, for each run.", default=20, minimum=1, maximum=10**6, in_macros=True),
    ],
    "Gates": [
        Option("floor", BOUNDS, {"evaluate"}, "Raise an alarm, and exit with 1, if this metric is below this value, or empty, in any row. There may be several."),
        Option("ceiling", BOUNDS, {"evaluate"}, "The same for a metric where lower is better, such as zero_results=0.05."),
    ],
    "Comparing": [
        Option("baseline", NAME, COMPARING, "The run to compare the others with. Default: the control, or the first.", metavar="RUN", in_macros=True),
        Option("split", SHARES, COMPARING, "The intended sizes of an experiment's arms, baseline first, such as 90,10, or by name, such as control=90,new=10. Default: equal."),
        Option("sequential", SWITCH, COMPARING, "Give intervals and p-values that hold however often you look, so that an experiment may stop at any look.", default=False, in_macros=True, in_history=False),
        Option("planned_units", WHOLE, COMPARING, "The units, of a run and the baseline together, at which --sequential is sharpest. Choose it before the first look. Default: 2000.", minimum=100, maximum=LARGEST, needs="sequential", in_macros=True, in_history=False),
        Option("effect", AMOUNT, {"compare"}, "Add the units, of a run and the baseline together, that are needed to find this difference, such as 0.01, or this lift, such as 2%.", in_macros=True, in_history=False),
        Option("max_drop", NUMBER, {"compare"}, "Raise an alarm, and exit with 1, if a run is worse than the baseline by more than this; with --sequential, if its whole interval is.", minimum=0, metavar="D", displaces="per_query"),
    ],
    "Monitoring": [
        Option("window", WHOLE, WATCHING, "Compare each period with this many before it.", default=1440, minimum=2, maximum=100_000, in_macros=True, in_history=False),
        Option("min_points", WHOLE, WATCHING, "Periods with lists that a band needs.", default=10, minimum=2, maximum=100_000, in_macros=True, in_history=False),
        Option("sigma", NUMBER, WATCHING, "Half of the band's width, in normal deviations.", default=3, above=0, maximum=10, in_history=False),
        Option("into", PATH, WATCHING, "Keep each period's parts in this table or DuckDB file, and scan only new periods.", metavar="TABLE", help_in={"report": "Show the history that `monitor` keeps in this table or DuckDB file."}, in_history=False),
        Option("lookback", WHOLE, {"monitor"}, "Stored periods to compute again besides the last, for late clicks.", default=1, minimum=0, needs="into", in_history=False),
        Option("watch", NUMBER, {"evaluate", "monitor"}, "Compute again and again, with this pause, until Ctrl-C.", above=0, metavar="SECONDS", in_python=False, in_history=False),
    ],
    "Hiding facts": [
        Option("hide", NUMBERS, {"consistency"}, "Shares of the evaluated facts to hide.", default="0.25,0.5,0.75", minimum=0, maximum=0.99, in_macros=True),
        Option("repeats", WHOLE, {"consistency"}, "Random choices for each share.", default=10, minimum=1, maximum=100, in_macros=True),
    ],
    "Engine": [
        Option("dialect", TEXT, CONNECTED, "The engine. Default: what --connection implies, else duckdb.", choices=tuple(DIALECTS), in_history=False),
        Option("read", TEXT, LOGS, "The dialect of your own SQL: a SQL file, your metrics, a SELECT, and -c, --where, --drop-items and --by. It is transpiled for the engine. Default: the engine's, passed on as written.", choices=tuple(DIALECTS), in_history=False),
        Option("connection", PLACE, CONNECTED, "A URL, a DuckDB file or a Snowflake connection's name; in Python, also an open connection. Default: PROBE_SQL_CONNECTION, else the driver's own.", in_history=False),
        Option("timeout", NUMBER, CONNECTED, "Cancel a statement that takes more seconds than this.", above=0, metavar="SECONDS", in_history=False),
        Option("memory_limit", TEXT, LOGS, "DuckDB's memory, such as 2GB. Past it, work spills to a temporary folder.", metavar="SIZE", in_history=False),
        Option("threads", WHOLE, LOGS, "DuckDB's threads. Default: one for each core.", minimum=1, maximum=1024, in_history=False),
        Option("schema", TEXT, {"install"}, "Where the functions go. Default: the connection's own."),
        Option("dry_run", SWITCH, {"evaluate", "install"}, "On BigQuery: give the bytes that it would bill, and compute nothing.", default=False, help_in={"install": "Give the DDL, and change nothing."}, displaces="floor ceiling"),
    ],
    "Command": [
        Option("vars", VARIABLES, RUN, "A variable of the SQL file. There may be several.", flags=("--var",)),
        Option("format", TEXT, TABULAR, "Default: table, or what the extension of --output says.", choices=FORMATS, in_history=False),
        Option("output", PATH, ALL - {"install"}, "Write to this file.", flags=("-o", "--output"), help_in={"report": "Write the page to this file. On the command line, the default is report.html."}, in_history=False),
        Option("config", PATH, ALL, "A file of options. On the command line, the default is probe.toml, if there is one.", in_history=False),
    ],
}
# fmt: on

OPTIONS = {option.name: option for options in TOPICS.values() for option in options}
MACRO_OPTIONS = [name for name, option in OPTIONS.items() if option.in_macros]


def options_of(command: str) -> dict[str, Option]:
    return {name: option for name, option in OPTIONS.items() if command in option.commands}


def names_under(*topics: str) -> set[str]:
    return {option.name for topic in topics for option in TOPICS[topic]}
