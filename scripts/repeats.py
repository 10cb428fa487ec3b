"""List the tests that the slow engines are spared: `python -m scripts.repeats`.

It runs the tests on two quick engines, one for each form of the steps, and notes what they send.
Read the difference before committing it: a test whose point is its data belongs in KEPT.
"""

import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from unittest.mock import patch

import pytest

from probe_sql.engines.base import Rows
from probe_sql.engines.warehouse import Warehouse
from tests.backends.repeats import LISTED, SLOW, engine_of, name_of

WATCHED = {"postgres", "clickhouse"}
# Parts of the names of tests that are never listed: they have random data, or values that engines
# treat differently.
KEPT = """
test_arrays:: test_check:: test_conversions:: test_engines:: test_literal_tables:: test_local_sources::
test_read_meaning:: test_student:: agree_with_the_oracle agree_with_plain_python probe_on_lists_agrees
run_by_run[*-0] made_floats point_zero as_a_database_exports unreadable fractional no_weight_at_all
as_doubles by_bytes u17,b,95 "second" next_to_0 far_ends an_empty_value an_empty_list
every_spelling since_is_inclusive cannot_be_read paired_t_test the_band_follows
""".split()


def pieces(sql: str) -> Iterator[str]:
    """Each step's lines, cut at commas, whatever their numbers and the names of tables and columns."""
    sql = re.sub(r'(?m)^ *--.*|\w+_[0-9a-f]{6}\b|"\w+"|`\w+`|\d+', "", sql)
    for step in re.split(r"(?m)^(?=\w+ AS )", sql):
        name = step.partition(" ")[0]
        yield from (f"{name}: {piece.strip()}" for piece in re.split("[,\n]", step))


def proved(sql: str, columns: list[str], rows: Rows) -> Iterator[str]:
    """A piece has run. Then either a check has given its message, or the piece has given numbers."""
    yield from pieces(sql)
    problems = [row[-1] for row in rows if columns[-1] == "problem" and row[-1]]
    if problems:
        said = (text for text in sql.split("'") if len(text) > 8 and text in problems[0])
        yield from (f"said {piece}" for text in said for piece in pieces(text))
    else:
        yield from (f"counted {piece}" for piece in pieces(sql))
        for row in rows:
            for column, value in zip(columns, row, strict=True):
                yield f"{column} is {'NULL' if value is None else bool(value)}"


class Watcher:
    """A plugin of pytest."""

    def __init__(self) -> None:
        self.proofs: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.sizes: Counter[str] = Counter()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        engines = defaultdict(set)
        for test in filter(engine_of, items):
            engines[name_of(test)].add(engine_of(test))
        watched = (test for test in items if engine_of(test) in WATCHED)
        items[:] = [test for test in watched if engines[name_of(test)] >= SLOW | WATCHED]

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        name, fetch = name_of(item), Warehouse.fetch

        def noting(engine: Warehouse, sql: str) -> tuple[list[str], Rows]:
            self.sizes[name] += len(sql)
            try:
                answer = fetch(engine, sql)
            except Exception:
                self.proofs[name].add((engine.dialect, f"the error of {name}"))
                raise
            self.proofs[name] |= {(engine.dialect, proof) for proof in proved(sql, *answer)}
            return answer

        with patch.object(Warehouse, "fetch", noting):
            return (yield)

    def repeats(self) -> Iterator[str]:
        """The costliest first, for as long as each of its proofs is left to another."""
        left = Counter(proof for proofs in self.proofs.values() for proof in proofs)
        for name, _ in self.sizes.most_common():
            is_kept = any(part in name for part in KEPT)
            if not is_kept and all(left[proof] > 1 for proof in self.proofs[name]):
                left.subtract(self.proofs[name])
                yield name


if __name__ == "__main__":
    os.environ["PROBE_SQL_ENGINES"] = "all"
    watcher = Watcher()
    if status := pytest.main(["-q", "--repeats"], plugins=[watcher]):
        sys.exit(status)
    LISTED.write_text("".join(f"{name}\n" for name in sorted(watcher.repeats())), "utf-8")
