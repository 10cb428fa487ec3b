"""`evaluate`, `compile` and their results."""

import duckdb
import pytest

import probe_sql

LOG = """CREATE TABLE log AS FROM (VALUES
  ('r1', 'a', 1, false, 'phone'), ('r1', 'b', 2, true, 'phone'), ('r2', 'a', 1, true, 'tv')
) AS v (query_id, item_id, rank, grade, device)"""


@pytest.fixture
def connection():
    with duckdb.connect() as opened:
        yield opened.execute(LOG)


def compiled(connection, **options):
    return connection.sql(probe_sql.compile(**options)).to_arrow_table().to_pylist()


def test_a_result_in_each_form(connection):
    result = probe_sql.evaluate(rankings="log", metrics=["mrr"], connection=connection)
    rows = [{"run": "log", "metric": "mrr", "value": 0.75, "n": 2}]
    assert result["mrr"] == 0.75
    assert result.rows == rows
    assert result.to_pandas().to_dict("records") == rows
    assert result.to_polars().to_dicts() == rows
    assert result.to_arrow().to_pylist() == rows
    assert connection.sql(result.sql).fetchall() == [("log", "mrr", 0.75, 2, None)]
    with pytest.raises(KeyError, match="Did you mean mrr"):
        result["mrr@1"]


def test_values_by_run_and_slice(connection):
    job = {"metrics": "mrr", "connection": connection}
    runs = {"all": "log", "first": "SELECT * FROM log WHERE query_id = 'r1' -- only one"}
    assert probe_sql.evaluate(rankings=runs, **job)["mrr"] == {"all": 0.75, "first": 0.5}
    by_device = probe_sql.evaluate(rankings="log", by="device", **job)
    assert by_device["mrr"] == {("log", "phone"): 0.5, ("log", "tv"): 1}


def test_a_connection_is_left_as_it_was(connection):
    state = (
        "SELECT name, value FROM duckdb_settings() UNION ALL SELECT name, '' FROM (SHOW ALL TABLES)"
    )
    before = connection.sql(state).fetchall()
    probe_sql.evaluate(rankings="log", connection=connection)
    assert connection.sql(state).fetchall() == before


def test_output_writes_a_file(connection, tmp_path):
    probe_sql.evaluate(
        rankings="log", metrics="mrr", connection=connection, output=tmp_path / "o.csv"
    )
    assert (tmp_path / "o.csv").read_text() == "run,metric,value,n\nlog,mrr,0.75,2\n"


def test_an_unknown_keyword():
    with pytest.raises(probe_sql.InputError, match="Did you mean metrics"):
        probe_sql.evaluate(rankings="log", metric="mrr")


def test_compiled_without_a_connection_it_assumes_names_and_says_so(connection):
    assert "assumed to be: query_id, item_id, rank, grade" in probe_sql.compile(rankings="log")
    assert [row["value"] for row in compiled(connection, rankings="log", metrics="mrr")] == [0.75]


def test_a_compiled_statement_withholds_the_values_that_the_runner_would_refuse(connection):
    connection.execute("INSERT INTO log VALUES ('r2', 'b', 1, false, 'tv')")
    phone, tv = compiled(connection, rankings="log", metrics="mrr", by="device")
    assert (phone["value"], phone["problem"]) == (0.5, None)
    assert (tv["value"], tv["n"]) == (None, 1)
    assert "two items at position 1" in tv["problem"]


@pytest.mark.parametrize("metric", ["mrr", "probe"])
def test_a_compiled_statement_has_a_row_even_for_no_input(connection, metric):
    job = {"rankings": "log", "metrics": metric, "by": "device", "candidates": 5}
    (row,) = compiled(connection, where="false", **job)
    assert (row["value"], row["n"], row["problem"]) == (None, 0, "log: no rows pass the filter.")


def test_sql_compiled_for_files_runs_by_itself(folder):
    job = {"rankings": "fixtures/bm25.run", "relevance": "fixtures/qrels.txt", "metrics": "map"}
    (row,) = compiled(duckdb.connect(), **job)
    assert row["value"] == pytest.approx(probe_sql.evaluate(**job)["map"])
    assert row["unlisted_scored_0"] == 0


def test_an_empty_filter_is_no_filter(connection):
    connection.execute("CREATE TABLE truth AS SELECT unnest(['r2', 'r3']) query_id, 'a' item_id")
    job = {"rankings": "log", "relevance": "truth", "metrics": "mrr", "connection": connection}
    assert probe_sql.evaluate(where=" ", **job)["mrr"] == 0.5


def test_ties_ignore_a_columns_collation(connection):
    scores = (
        "SELECT 1 qid, unnest(['a', 'B']) COLLATE NOCASE item_id, 0 score, item_id = 'a' clicked"
    )
    connection.execute(f"CREATE TABLE scores AS {scores}")
    assert probe_sql.evaluate(rankings="scores", metrics="mrr", connection=connection)["mrr"] == 1


def test_compiled_without_types_a_float_id_still_equals_its_integer(connection):
    connection.execute("CREATE TABLE lists AS SELECT 1 query_id, 7::DOUBLE item_id, 1 rank")
    connection.execute("CREATE TABLE truth AS SELECT 1 query_id, 7 item_id, 1 grade")
    (row,) = compiled(connection, rankings="lists", relevance="truth", metrics="mrr")
    assert row["value"] == 1


def test_a_result_is_a_mapping_and_shows_its_notes():
    truth = {"q": ["a"], "unanswered": ["b"]}
    result = probe_sql.evaluate(rankings={"q": ["a"]}, relevance=truth, metrics="nDCG@10")
    assert result["nDCG@10"] == 0.5
    assert "ndcg@10" in result
    assert "map" not in result
    assert dict(result) == {"ndcg@10": 0.5}
    assert "no list, scored 0: 1" in result.notes[-1]
    assert result.notes[-1] in repr(result)
    assert result.notes[-1] in result._repr_html_()


def test_a_metric_is_found_by_the_name_that_it_was_asked_for():
    result = probe_sql.evaluate(ranks={"rank": [1, 3]}, candidates=3, metrics=["hits@1", "probe"])
    assert list(result) == ["hit_rate@1", "probe(alpha=1,beta=0)"]
    assert result["hits@1"] == result["probe"] == 0.5
