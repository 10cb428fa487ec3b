"""The slow engines are spared a test only if another proves as much."""

import pytest

from scripts.repeats import Watcher, proved

SQL = """WITH
hits AS (SELECT "rank", {} FROM lists_0a1b2c WHERE k <= {})
SELECT value, COALESCE('has no item', 'has no rank') AS problem FROM hits"""
FIRST = SQL.format("MIN(x)", 10), (0.5, None)


def repeats(*tests):
    watcher = Watcher()
    for size, (sql, row) in enumerate(tests):
        watcher.sizes[f"test_{size}"] = size
        watcher.proofs[f"test_{size}"] = set(proved(sql, ["value", "problem"], [row]))
    return list(watcher.repeats())


def test_of_tests_that_differ_in_numbers_and_names_the_cheapest_stays():
    other = SQL.format("MIN(x)", 3).replace("0a1b2c", "ffffff").replace('"rank"', '"position"')
    assert repeats(FIRST, (other, (0.25, None)), FIRST) == ["test_2", "test_1"]


@pytest.mark.parametrize(
    "other", [(SQL.format("MAX(x)", 10), (0.5, None)), (FIRST[0], (None, None))]
)
def test_other_sql_or_an_empty_value_is_no_repeat(other):
    assert repeats(FIRST, other) == []


def test_a_refusal_stands_for_no_result_and_for_no_other_refusal():
    refused = [(FIRST[0], (None, f"q1 has no {what}")) for what in ("item", "rank")]
    assert repeats(FIRST, *refused) == []
