"""Roles that a name suggests and the rows contradict."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from probe_sql.compiler.guesses.looking import look, plain_column, whole
from probe_sql.compiler.session import Session
from probe_sql.errors import InputError, shortened
from probe_sql.sources.binding import Binding
from probe_sql.sources.roles import TRIPLE
from probe_sql.sources.tables import folded

# Products have these too.
DOUBTFUL_RUNS = {"model", "system", "algorithm"}
TEST_SETS = {"dataset", "datasetname", "benchmark", "testset", "fold"}
FIRST_ROWS = 5000
MOST_TRIPLES = 1_000_000
MIN_ENTITIES = 3


def confirm_run(run: Binding, source: Mapping[str, Any], session: Session) -> None:
    name = "".join(run.roles.get("run", []))
    if "run" not in run.guessed or folded(name) not in DOUBTFUL_RUNS or run.array:
        return
    for rows in (FIRST_ROWS, None):
        for place in (role for role in ("rank", "item") if role in source["columns"]):
            ((queries, mixed, uniform, contested),) = look(
                session, "run_signs", source, place, rows
            )
            # A request that was logged twice may contest a position, but no item has two models.
            are_rivals = contested > (mixed / 2 if place == "rank" else 0)
            if are_rivals or (not mixed and (rows is None or uniform > queries / 2)):
                return
    raise InputError(
        f"{run.table.label}: {name} would be the run, but it changes inside a list, as an "
        f"attribute of the items does. If it is one, add -c run= ; if it does name the runs, "
        f"-c run={name}"
    )


def confirm_one_test_set(
    run: Binding, source: Mapping[str, Any], used: Collection[str], session: Session
) -> None:
    """Test sets number their queries alike."""
    table, columns = run.table, source["columns"]
    keys = [columns[role] for role in ("query", "run") if role in columns]
    for name in table.columns or () if "query" in run.guessed else ():
        if folded(name) in TEST_SETS and name not in used:
            column, (query,) = plain_column(table, name, session), run.roles["query"]
            where = source.get("where") or table.where
            for (shared,) in look(session, "varying_key", source, keys, column, where):
                raise InputError(
                    f'{table.label}: query "{shortened(shared)}" is in more than one {name}, and '
                    f"their lists would be merged. Keep them apart with -c query={name},{query} ; "
                    f"if it is one list, add -c query={query}"
                )


def confirm_one_rank_each(ranks: Binding, source: Mapping[str, Any], session: Session) -> None:
    """The mean over a query's answers is not the mean over queries."""
    columns = source["columns"]
    if "query" not in ranks.guessed or columns.keys() & {"head", "tail", "side"}:
        return
    name = "".join(ranks.roles["query"])
    if "item" not in columns and not folded(name).startswith("user"):
        return
    keys = [columns[role] for role in ("query", "run", "seed", "time") if role in columns]
    answer = columns.get("item", columns["rank"])
    where = source.get("where") or ranks.table.where
    for (query,) in look(session, "varying_key", source, keys + source["slices"], answer, where):
        raise InputError(
            f'{ranks.table.label}: {name} "{shortened(query)}" has several ranks, and each would '
            "count as a query. To score them as one list, give the table as both --rankings and "
            f"--relevance, with -c grade= ; if each is a prediction of its own, add -c query={name}"
        )


def confirm_triple_order(triples: Binding, session: Session) -> None:
    """Some libraries write the relation last, or first. With ids for names, only counts show it."""
    table = triples.table
    if not table.is_guessed_layout or triples.guessed != set(TRIPLE):
        return
    columns = [plain_column(table, triples.roles[role][0], session) for role in TRIPLE]
    for rows in (FIRST_ROWS, MOST_TRIPLES):
        found = look(session, "first_values", whole(table, session), columns, rows)
        first, middle, last = ({row[at] for row in found} for at in range(3))
        few, entities = (first, last) if len(first) < len(last) else (last, first)
        if not found or len(few) * 2 > len(middle) or len(middle) < MIN_ENTITIES:
            return
    if len(middle & entities) * 2 > min(len(middle), len(entities)) and len(entities) * 2 > len(
        middle
    ):
        order = "relation,head,tail" if few is first else "head,tail,relation"
        raise InputError(
            f"{table.label}: the middle field would be the relation, but it has {len(middle):,} "
            f"values, as entities do, and another has {len(few):,}. Give the order with "
            f"--fields {triples.option}={order}, or confirm --fields {triples.option}={','.join(TRIPLE)}"
        )


def bind_runs_of_clicks(clicks: Binding, runs: Sequence[Binding], session: Session) -> None:
    """Where the runs are sources, a `model` among the clicks is their run only if it names one."""
    if "run" not in clicks.guessed or all("run" in run.roles for run in runs):
        return
    table, values = clicks.table, []
    if session.may_scan:
        column = plain_column(table, clicks.roles["run"][0], session)
        values = look(session, "distinct_values", whole(table, session), column, 1000)
    names = {name for run in runs for name in session.macros.names_of_source(run.table.name)}
    if not names & {value for (value,) in values}:
        del clicks.roles["run"]


def confirm_other_truth(run: Binding, truth: Binding) -> None:
    """Items that are their own truth are all hits, but for those of a table of ranks."""
    is_same = run.table.sql == truth.table.sql or run.table.label == truth.table.label
    if not is_same or run.roles.get("item") != truth.roles.get("item"):
        return
    is_own_score = "grade" in truth.guessed and truth.roles.get("grade") == run.roles.get("score")
    if truth.counts_every_row or is_own_score:
        used = {run.array, *(part for parts in run.roles.values() for part in parts)}
        others = ", ".join(name for name in run.table.columns or () if name not in used)
        raise InputError(
            f"{run.table.label} would be scored against its own items. Name what is relevant with "
            f"-c {truth.option}.item=COLUMN or -c {truth.option}.grade=COLUMN"
            + (f" (there are: {shortened(others)})" if others else "")
            + ". If it holds only the relevant items, add -c grade="
        )
