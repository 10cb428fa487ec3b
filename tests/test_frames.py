"""Sources that are held in memory."""

import re
from collections import namedtuple
from dataclasses import make_dataclass
from types import SimpleNamespace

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
    "named tuples": lambda data: list(pd.DataFrame(data).itertuples()),
    "dataclasses": lambda data: records(make_dataclass("Row", data, slots=True), data),
    "namespaces": lambda data: records(SimpleNamespace, data),
    "structured array": lambda data: pd.DataFrame(data).to_records(index=False),
    "columns of NumPy's": lambda data: {name: np.array(cells) for name, cells in data.items()},
    "arrow stream": lambda data: pa.table(data).to_reader(),
    "relation": lambda data: duckdb.from_arrow(pa.table(data)),
}


def records(kind, data):
    return [kind(**row) for row in pa.table(data).to_pylist()]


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
        ({"query_id": [5], "item_id": 7}, "not a column"),
        ([SimpleNamespace(query_id=5, item_id=7), SimpleNamespace(query_id=5)], "field item_id"),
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


def notes(rankings, relevance):
    return " ".join(probe_sql.evaluate(rankings=rankings, relevance=relevance, metrics="mrr").notes)


def refusal(rankings, relevance):
    with pytest.raises(probe_sql.InputError) as raised:
        mrr(rankings, relevance)
    return str(raised.value)


def advised(message, start, **names):
    """What the code in a message gives."""
    code = re.search(rf"{re.escape(start)}.*?[\])](?=\.( |$))", message)[0]
    return eval(code, {"numpy": np, **names})


Scored = namedtuple("Scored", "query_id doc_id score")
Judged = namedtuple("Judged", "query_id doc_id relevance")


def test_named_tuples_are_rows():
    run, truth = [Scored("q", "a", 2.0), Scored("q", "b", 1.0)], [Judged("q", "b", 1)]
    assert mrr(run, truth) == 0.5
    assert mrr({"both": run, "last": run[1:]}, truth) == {"both": 0.5, "last": 1}


@pytest.mark.parametrize(
    ("run", "truth"),
    [
        ([("q", "a", 2.0), ("q", "b", 1.0)], [("q", "b", 1)]),
        ([(1, 7, 9), (1, 8, 5)], [(1, 8)]),
        ([["q", "a", 2], ["q", "b", 1]], [["q", "b", 1]]),
        ([[1, 7, 2.0], [1, 8, 1.0]], np.array([[1, "8", 1]], dtype=object)),
    ],
)
def test_rows_with_no_names_are_not_ranked_lists(run, truth):
    run = advised(refusal(run, truth), "[dict(", rows=run)
    truth = advised(refusal(run, truth), "[dict(", rows=truth)
    assert mrr(run, truth) == 0.5


@pytest.mark.parametrize("run", [[(7, 8, -1), (9, 7, -1)], [["a", 8], ["b", 7]]])
def test_ranked_lists_that_look_like_rows(run):
    truth = [[8, -1], [7]]
    assert mrr(advised(refusal(run, truth), "[list(", rows=run), truth) == 0.5


def test_tuples_that_cannot_be_rows_are_ranked_lists():
    assert mrr([(7, 8), (9, 7, 6)], [(8,), (7,)]) == 0.5
    assert mrr([(1, 2, 3, 4, 5)], [[4]]) == 0.25
    assert mrr({"q": (7, 8, 9)}, {"q": (8, 9)}) == 0.5


def test_pairs_of_item_and_score():
    pairs = [("a", 0.9), ("b", 0.4)]
    assert "dict(pairs)" in refusal({"q": pairs}, {"q": ["b"]})
    assert mrr({"q": dict(pairs)}, {"q": ["b"]}) == 0.5


@pytest.mark.parametrize("kind", [int, bool, float, np.uint8, np.float16])
@pytest.mark.parametrize("form", [np.array, np.asfortranarray, list, np.ndarray.tolist])
def test_a_matrix_of_zeros_and_ones_marks_columns(kind, form):
    top = np.array([[2, 1], [3, 0], [0, 1]])
    truth = form(np.array([[0, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 0]], kind))
    assert mrr(top, truth) == (1 + 1 / 2 + 0) / 3
    assert "0/1 matrix" in notes(top, truth)


@pytest.mark.parametrize("gap", [np.nan, None, -1])
def test_a_matrix_of_zeros_and_ones_with_gaps(gap):
    assert mrr([[0, 1, 2]], np.array([[0, gap, 1, 1]])) == 1 / 3
    assert mrr([[0, 1, 2]], np.array([[0, 1, gap]])) == 1


def test_few_zeros_and_ones_are_ids():
    assert mrr([[1, 0], [1, 0]], np.array([[0], [1]])) == 0.75
    assert mrr([[0, 1]], [[0, 1]]) == 1
    assert mrr([[0, 1]], np.array([[0, 1]])) == 0.5


@pytest.mark.parametrize(
    "scores", [[[0.1, 0.9, 0.5]], [[1.0, 9.0, 5.0]], [[-np.inf, 2, 1]], [[0, 1, 0]]]
)
def test_a_matrix_of_scores_is_no_list_of_ids(scores):
    scores = np.array(scores)
    top = advised(refusal(scores, [[1]]), "numpy.argsort", scores=scores)
    assert mrr(top, [[1]]) == 1


def test_floats_that_are_ids():
    top = np.array([[7.0, 8.0]])
    assert "integers or text" in refusal(top, [[8]])
    assert mrr(top.astype(int), [[8]]) == mrr(top.tolist(), [[8]]) == 0.5
    assert "integers or text" in refusal([[1.1, 1.2]], [[1.2]])
    assert mrr([["1.1", "1.2"]], [["1.2"]]) == 0.5


@pytest.mark.parametrize(
    "grades",
    [np.array([[0, 0, 3], [0, 2, 0]]), [[0.0, 0.0, 0.5], [0.0, 1.5, 0.0]], [[0, 0, 1], [0, 1]]],
)
def test_a_matrix_of_grades_is_no_list_of_ids(grades):
    top = [[0, 2], [1, 2]]
    assert mrr(top, advised(refusal(top, grades), "[dict(", grades=grades)) == 0.75


def test_zero_as_padding():
    top, truth = np.array([[3, 0, 0], [5, 6, 7]]), np.array([[9, 0], [6, 8]])
    assert "pad with -1" in refusal(top, truth)
    assert mrr(np.where(top, top, -1), np.where(truth, truth, -1)) == 0.25


@pytest.mark.parametrize(
    ("top", "truth"),
    [
        (np.array([[3, 4, -1], [5, 6, 7]]), np.array([[9, -1], [6, 8]])),
        (np.array([[3, 4, np.nan], [5, 6, 7]]), np.array([[9, np.nan], [6, 8]])),
        (np.ma.masked_equal([[3, 4, 0], [5, 6, 7]], 0), [[9, None], [6, 8]]),
        ([["a", "b", -1], ["a", "b", "c"]], [["z", -1], ["b", None]]),
        ([["a", np.nan, pd.NA], ["a", "b", "c"]], [[np.nan, pd.NA], ["b"]]),
        ([[-1, -1, -1], [5, 6, -1]], [[-1], [6]]),
        ({0: {3: 0.9, -1: 0.0}, 1: {5: 0.9, 6: 0.5}}, {0: {-1: 1}, 1: {6: 1}}),
    ],
)
def test_padding_is_no_hit(top, truth):
    assert mrr(top, truth) == 0.25
    assert "rankings: left out as padding" in notes(top, truth)


def test_padding_is_no_answer_to_be_found():
    job = {"rankings": [[6, -1]], "relevance": [[6, -1, -1]], "metrics": "recall@2"}
    assert probe_sql.evaluate(**job)["recall@2"] == 1


def test_padding_holds_its_position():
    assert mrr([[5, -1, 6]], [[6]]) == 1 / 3
    assert mrr([[5, -1, 6]], [[6]], renumber=True) == 1 / 2


def test_a_run_of_nothing_but_padding():
    assert mrr(np.full((2, 3), -1), [["a"], ["b"]]) == 0


def test_a_negative_id():
    assert mrr([[-3, -2]], [[-2]]) == 0.5
    assert "give the ids as text" in notes([[-2, -1]], [[-1]])
    assert mrr([["-2", "-1"]], [["-1"]]) == 0.5
    assert mrr([Scored(0, -2, 2.0), Scored(0, -1, 1.0)], [Judged(0, -1, 1)]) == 0.5


def test_lists_by_position_must_pair_up():
    assert "rankings has 3 lists, but relevance has 2" in refusal([[1], [2], [3]], [[2], [3]])
    assert mrr([[1], [2], [3]], [[], [2], [3]]) == 2 / 3
    assert mrr([[1], [2], [3]], {1: [2], 2: [3]}) == 1
    runs = {"a": np.array([[1], [2]]), "b": [[1]]}
    assert "another run has 1" in refusal(runs, {0: [1], 1: [2]})


def test_pytorchs_padding_is_no_hit():
    padded = probe_sql.evaluate(
        rankings=[[1, -100], [3, 4]], relevance=[[9, -100], [4, 6]], metrics="mrr"
    )
    assert padded["mrr"] == 0.25
    assert (
        probe_sql.evaluate(rankings=[[-7, -100]], relevance=[[-100, -9]], metrics="mrr")["mrr"]
        == 0.5
    )
