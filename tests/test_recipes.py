"""Each command of docs/recipes.md gives the numbers that plain Python works out from its files."""

import csv
import re
import shlex
from collections import defaultdict
from statistics import fmean

import pytest

from fixtures import vendors
from tests.conftest import ROOT
from tests.exports import mrr

PAGE = (ROOT / "docs/recipes.md").read_text()
SECTIONS = dict(re.findall(r"(?ms)^## ([^\n]+)\n(.*?)(?=^## |\Z)", PAGE))


@pytest.fixture
def recipe(cli):
    """Runs the command under a heading."""

    def call(heading):
        command = re.search(r"(?m)^\$ probe-sql ((?:.*\\\n)*.*)", SECTIONS[heading])[1]
        return cli([*shlex.split(command.replace("\\\n", " ")), "--format", "csv"])

    return call


def rows(name):
    with (ROOT / "fixtures" / name).open() as file:
        return list(csv.DictReader(file))


def grouped(name, key):
    groups = defaultdict(list)
    for row in rows(name):
        groups[row[key]].append(row)
    return groups


def reciprocal(hits):
    """Of whether each position, from the first, is a hit."""
    return next((1 / at for at, is_hit in enumerate(hits, 1) if is_hit), 0)


def says(heading, *values):
    """The prose has these figures."""
    prose = SECTIONS[heading].rpartition("```")[2]
    return all(f"{value:.4f}" in prose for value in values)


@pytest.mark.parametrize(
    ("name", "header", "first"),
    re.findall(r"(?m)^\| `(fixtures/\S+\.csv)` \| (.+) \| (.+) \|$", PAGE),
)
def test_a_table_is_shown_as_it_is(name, header, first):
    lines = (ROOT / name).read_text().splitlines()
    assert lines[:2] == [header.replace(", ", ","), first.replace(", ", ",")]


def test_sponsored_slots(recipe):
    lists = grouped("shop/sponsored.csv", "request_id").values()
    organic = [[r["clicked"] == "1" for r in one if r["is_sponsored"] == "0"] for one in lists]
    in_place = [[(r["clicked"], r["is_sponsored"]) == ("1", "0") for r in one] for one in lists]
    first = fmean(hits[0] for hits in organic)
    assert recipe("Sponsored slots").gives(fmean(map(reciprocal, organic)), first)
    assert says("Sponsored slots", fmean(map(reciprocal, in_place)))


def test_chunks_that_are_judged_by_document(recipe):
    heading, chunks = "Chunks that are judged by document", grouped("rag/chunks.csv", "query_id")
    recalls, reciprocals, of_chunks = [], [], []
    for query, answers in grouped("rag/answers.csv", "query_id").items():
        wanted = {row["doc_id"] for row in answers}
        sources = [row["chunk_id"].partition("#")[0] for row in chunks[query]]
        documents = list(dict.fromkeys(sources))
        recalls.append(len(wanted.intersection(documents[:3])) / len(wanted))
        of_chunks.append(len(wanted.intersection(sources[:3])) / len(wanted))
        reciprocals.append(reciprocal(one in wanted for one in documents))
    assert recipe(heading).gives(fmean(recalls), fmean(reciprocals))
    assert says(heading, fmean(of_chunks))


def test_the_three_exports(recipe):
    day, ubi = vendors.day(seed=7, pages=10), "OpenSearch's User Behavior Insights"
    assert recipe(ubi).gives(mrr(*day) * 20 / 24, 4 / 24)
    assert says(ubi, mrr(*day))
    by_list = (mrr(*day, window=1800, only=name) for name in ("related", "search"))
    assert recipe("Google Analytics 4").gives(*by_list)
    assert recipe("Snowplow").gives(mrr(*day, window=1800))
