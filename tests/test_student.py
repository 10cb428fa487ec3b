"""Student's t and Holm's correction in SQL, against SciPy."""

import random

import pytest
from scipy import stats

from probe_sql.compiler.session import open_session
from tests import backends


def in_sql(backend, cases):
    """The margin, p_value and p_holm of each effect, standard error and degrees of freedom."""
    with open_session({"dialect": backend.name, "connection": backend.connection}) as session:
        macros, job = session.macros, {"steps": [], "statistics": {"is_sequential": False}}
        job["summary"] = macros.no_summary()
        rows = [
            [at, *(macros.double("NULL" if x is None else macros.number(x)) for x in case)]
            for at, case in enumerate(cases)
        ]
        body = macros.constant_rows(["case_no", "effect", "se", "df"], rows)
        macros.step(job, "cases", "The cases.", caller=lambda: body)
        macros.interval_step(job, "cases", "p.se", "p.df")
        macros.t_test_steps(job)
        select = "SELECT p.margin, p.p_value, p.p_holm FROM adjusted AS p ORDER BY p.case_no"
        return zip(*session.engine.fetch(macros.rendered(job["steps"], select))[1], strict=True)


pytestmark = pytest.mark.parametrize("backend", backends.chosen(but="files"), indirect=True)


def test_bounds_and_p_values_are_scipys(backend):
    rng = random.Random(14)
    freedoms = [*range(1, 31), *(int(10 ** rng.uniform(1, 6)) for _ in range(30))]
    cases = [
        (rng.choice([-1, 1]) * t, 1, df)
        for df in freedoms
        for t in (10 ** rng.uniform(-6, 0), rng.uniform(0, 5), 10 ** rng.uniform(0.7, 1.5))
    ]
    cases += [(1e9, 1, 1), (1e6, 1, 7), (35, 1, 10**6)]
    margins, p_values, _ = in_sql(backend, cases)
    assert margins == pytest.approx([stats.t.ppf(0.975, df) for *_, df in cases], rel=1e-12)
    expected = [2 * stats.t.sf(abs(t), df) for t, _, df in cases]
    assert p_values == pytest.approx(expected, rel=1e-9, abs=0)


def test_the_edges_and_holms_correction(backend):
    four = [stats.t.isf(p / 2, 9) for p in (0.04, 0.01, 0.03, 0.01)]
    cases = [(t, 1, 9) for t in four]
    cases += [(0, 0, 5), (0.1, 0, 5), (500, 1, 10**4), (2, 1, 10**9), (1, None, 0), (0, None, 4)]
    margins, p_values, adjusted = in_sql(backend, cases)
    normal = 2 * stats.norm.sf(2)
    assert p_values == pytest.approx([0.04, 0.01, 0.03, 0.01, 1, 0, 0, normal, None, None])
    # Of eight tests: the two of 0.01 come third, and none may fall below one before it.
    assert adjusted == pytest.approx([0.12, 0.06, 0.12, 0.06, 1, 0, 0, 0.12, None, None])
    assert (margins[4], margins[-1]) == (0, None)
