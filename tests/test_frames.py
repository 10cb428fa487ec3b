"""Sources that are held in memory."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import probe_sql

LISTS = {"user_id": [0, 0, 1], "item_id": [7, 8, 7], "rank": [1, 2, 1]}
TRUTH = {"user_id": [0, 1, 2], "item_id": [8, 7, 7]}
FORMS = {
    "pandas": pd.DataFrame,
    "pandas with an index": lambda data: pd.DataFrame(data).set_index("user_id"),
    "pandas categories": lambda data: pd.DataFrame(data).astype({"item_id": "category"}),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.table,
    "columns": dict,
    "records": lambda data: pa.table(data).to_pylist(),
    "arrow stream": lambda data: pa.table(data).to_reader(),
    "relation": lambda data: duckdb.from_arrow(pa.table(data)),
}


def mrr(rankings, relevance, **options):
    return probe_sql.evaluate(rankings=rankings, relevance=relevance, metrics="mrr", **options)[
        "mrr"
    ]


@pytest.mark.parametrize("form", FORMS)
def test_a_frame(form):
    assert mrr(FORMS[form](LISTS), FORMS[form](TRUTH)) == 0.5


@pytest.mark.parametrize(
    ("rankings", "relevance"),
    [
        ({"a": {"x": 2.5, "y": 1}, "b": {"x": 0}}, {"a": {"y": 1, "x": 0}, "b": {"x": 2}, "c": {}}),
        ([[7, 8], [7], []], [[8], {7}, [7]]),
        ([[], [7, 8], [7]], [[], [8], [7]]),
        (np.array([[7, 8], [7, 9], [1, 2]]), pd.DataFrame(TRUTH)),
        ({0: ["7", 8], "1": [2**70]}, {"0": [8], 1: [str(2**70)], 2: [7]}),
    ],
)
def test_dicts_and_lists(rankings, relevance):
    assert mrr(rankings, relevance) == 0.5


def test_several_runs_of_each_form():
    runs = {"dict": {0: {8: 1.0}}, "frame": pl.DataFrame(LISTS), "lists": [[7, 8]]}
    assert mrr(runs, pa.table(TRUTH)) == pytest.approx(
        {"dict": 1 / 3, "frame": 0.5, "lists": 1 / 6}
    )


def test_a_missing_rank_in_a_frame_is_a_miss():
    assert (
        probe_sql.evaluate(ranks=pd.DataFrame({"rank": [1, np.nan]}), metrics="mrr")["mrr"] == 0.5
    )


def test_a_connections_own_relation_leaves_no_view_behind():
    connection = duckdb.connect()
    lists = connection.from_arrow(pa.table(LISTS))
    assert mrr(lists, pd.DataFrame(TRUTH), connection=connection) == 0.5
    assert connection.sql("SHOW ALL TABLES").fetchall() == []


@pytest.mark.parametrize(
    ("rankings", "words"),
    [
        ([{7, 8}], "no order"),
        ([[7], {7: 1}], "every query"),
        (3.5, "not a source"),
        ([[]], "no query"),
    ],
)
def test_what_is_no_source(rankings, words):
    with pytest.raises(probe_sql.InputError, match=words):
        mrr(rankings, {5: [7]})


def test_a_notebook_shows_a_table_of_escaped_text():
    result = probe_sql.evaluate(rankings={"<b>": [[7]] * 70}, relevance=[[7]] * 70, per_query=True)
    page = result._repr_html_()
    assert "&lt;b&gt;" in page
    assert page.count("<tr>") == 61
    assert page.endswith("and 60 more in .rows")
