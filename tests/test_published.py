"""Other people's published results: the PROBE paper's tables, and trec_eval's."""

import csv
import re
from collections import defaultdict

import pytest

import probe_sql

TOLERANCE = 0.00005 + 1e-12
TREC_NAMES = {
    "(map|bpref|ndcg)": r"\1",
    "Rprec": "r_precision",
    "set_F": "f1",
    "rbp": "rbp(p=0.9)",
    "recip_rank": "mrr",
    r"P_(\d+)": r"precision@\1",
    r"(recall|success)_(\d+)": r"\1@\2",
    r"(map|ndcg)_cut_(\d+)": r"\1@\2",
}


def read_csv(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("graph", ["umls", "wn18rr"])
def test_the_tables_of_the_probe_paper(reference, graph):
    folder = reference / "probe-paper" / graph
    rows = read_csv(folder / "expected.csv")
    expected = {(row["run"], row["metric"]): float(row["value"]) for row in rows}
    metrics = [metric for _, metric in expected]
    result = probe_sql.evaluate(ranks=folder / "ranks.parquet", graph=folder, metrics=metrics)
    assert len(expected) == 54
    values = {(row["run"], row["metric"]): row["value"] for row in result.rows}
    assert values == pytest.approx(expected, abs=TOLERANCE)


@pytest.mark.parametrize("graph", ["umls", "wn18rr"])
def test_derived_candidates_equal_the_papers(reference, graph):
    folder = reference / "probe-paper" / graph
    # Ranked second, a prediction scores (N − 2) / (N − 1), which tells its N.
    job = {
        "ranks": folder / "ranks.parquet",
        "graph": folder,
        "metrics": "probe(alpha=-1)",
        "where": "model <> 'pLogicNet'",
        "per_query": True,
    }
    given = probe_sql.evaluate(**job, columns={"rank": "2"})
    derived = probe_sql.evaluate(**job, columns={"rank": "2", "candidates": ""})
    assert "known_answers" in derived.sql
    assert "known_answers" not in given.sql
    assert derived.records == given.records


def test_trec_evals_means(reference):
    jobs = defaultdict(dict)
    for row in read_csv(reference / "expected-trec.csv"):
        jobs[row["rankings"], row["relevance"], row["min_grade"]][row["metric"]] = float(
            row["value"]
        )
    assert len(jobs) == 7
    for (rankings, relevance, min_grade), expected in jobs.items():
        # Metrics that all have a cutoff take a shorter way.
        for metrics in (list(expected), [name for name in expected if "@" in name]):
            result = probe_sql.evaluate(
                rankings=reference / rankings,
                relevance=reference / relevance,
                min_grade=float(min_grade) if min_grade else None,
                metrics=metrics,
            )
            assert result.column("value") == pytest.approx(
                [expected[name] for name in metrics], abs=TOLERANCE
            )


@pytest.mark.parametrize(
    ("output", "rankings", "relevance", "min_grade"),
    [
        ("out.test.aq", "results.test", "qrels.test", None),
        ("out.test.aqc", "results.trunc", "qrels.test", None),
        ("out.test.aql", "results.test", "qrels.rel_level", 2),
    ],
)
def test_trec_evals_values_per_query(reference, output, rankings, relevance, min_grade):
    folder = reference / "trec_eval"
    expected = {}
    for theirs, query, value in map(str.split, (folder / output).read_text().splitlines()):
        # trec_eval's rbp uses grades as gains, so it is ours only where they are 0 or 1.
        for form, ours in TREC_NAMES.items() if theirs != "rbp" or not min_grade else ():
            if query != "all" and (found := re.fullmatch(form, theirs)):
                expected[query, found.expand(ours).replace("success", "hit_rate")] = float(value)
    result = probe_sql.evaluate(
        rankings=folder / rankings,
        relevance=folder / relevance,
        min_grade=min_grade,
        metrics=[metric for _, metric in expected],
        per_query=True,
    )
    values = {(row["query"], row["metric"]): row["value"] for row in result.rows}
    assert len(expected) >= 88
    assert {key: values[key] for key in expected} == pytest.approx(expected, abs=TOLERANCE)
