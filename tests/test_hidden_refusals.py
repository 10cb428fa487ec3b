"""Neither a gate nor an analyst's own SQL passes over what is wrong."""

import pytest

from tests.backends import QUICK
from tests.tables import judged, ranked, table


def arms(first, second):
    rows = f"a,u1,{first},1,p,1 b,u2,{first},1,p,1 c,u3,{second},1,p,0 d,u4,{second},1,p,1"
    return table("request_id user_id arm position item_id clicked", rows)


GATE = "--rankings {log} -c run=arm -m mrr --max-drop 0.01"


@pytest.mark.parametrize("control", ["control", "Baseline", "prod"])
def test_the_gate_does_not_run_backwards(run, control):
    outcome = run(GATE, "compare", log=arms(control, "Alpha"))
    assert outcome.status == 1
    assert f"Alpha mrr is worse than {control} by 0.5000" in outcome.err


@QUICK
@pytest.mark.parametrize(("old", "new"), [("v9", "v10"), ("control", "baseline")])
def test_a_gate_with_no_clear_control_asks_for_the_baseline(run, old, new):
    assert run(GATE, "compare", log=arms(old, new)).refuses("--baseline", old, new)
    assert run(f"{GATE} --baseline {old}", "compare", log=arms(old, new)).status == 1


def sql_file(backend, folder, outer, macro="evaluate", **tables):
    sources = "".join(f"{name}={backend.load(name, rows)!r}, " for name, rows in tables.items())
    call = f"{{{{ probe_sql.{macro}({sources}metrics=[probe_sql.mrr()]) }}}}"
    (folder / "mine.sql").write_text(outer.replace("CALL", f"({call}) AS m"))
    return "mine.sql"


CLASH = table("run request_id item_id position clicked", "A,r1,a,1,1 B,r1,a,1,1 B,r1,z,1,0")


@pytest.mark.parametrize("macro", ["evaluate", "compare"])
@pytest.mark.parametrize(
    "outer",
    [
        "SELECT m.value FROM CALL WHERE m.value >= 0 -- no problem",
        "SELECT m.value FROM CALL WHERE m.run = 'A'",
        "SELECT COUNT(*) AS n FROM CALL",
    ],
)
def test_ones_own_sql_does_not_lose_a_refusal(run, backend, folder, outer, macro):
    assert run(sql_file(backend, folder, outer, macro, rankings=CLASH)).refuses("r1", "two items")


def test_a_file_that_reads_problem_gets_its_rows(run, backend, folder):
    outer = "SELECT m.value AS value FROM CALL WHERE m.problem IS NULL"
    assert run(sql_file(backend, folder, outer, rankings=CLASH)).gives(1)


def test_a_poor_run_does_not_stop_a_file(run, backend, folder):
    lists = ranked(**{f"q{n}": f"d{n + 1}" for n in range(25)})
    truth = judged(**{f"q{n}": f"d{n}" for n in range(25)})
    outer = "SELECT m.value AS value FROM CALL"
    assert run(sql_file(backend, folder, outer, rankings=lists, relevance=truth)).gives(0)
