"""The other tests turn off Spark's costlier planning, which its users leave on."""

import pytest

import probe_sql
from probe_sql.commands.check import cases
from tests import backends


@pytest.mark.parametrize("backend", backends.chosen("spark"), indirect=True)
@pytest.mark.parametrize("case", ["list metrics", "ranks on a graph", "refusals"])
def test_a_large_job_passes_with_generated_code_and_adaptive_plans(backend, monkeypatch, case):
    monkeypatch.setattr(cases, "CASES", [one for one in cases.CASES if one.name == case])
    with backend.planning_by_default():
        assert backend.session.conf.get("spark.sql.adaptive.enabled") == "true"
        (row,) = probe_sql.check(dialect="spark").rows
    assert row["result"] == "passed", row["reason"]
