"""The commands of docs/recipes.md give the numbers that plain Python works out from their files."""

import csv
import re
import shlex
from collections import defaultdict
from datetime import datetime, timedelta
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


def shown_items():
    lists = grouped("shop/impressions.csv", "request_id")
    return {
        search["request_id"]: [row["item_id"] for row in lists[search["request_id"]]]
        for search in rows("shop/searches.csv")
    }


def test_three_separate_tables(recipe):
    shown, clicks = shown_items(), {tuple(row.values()) for row in rows("shop/clicks.csv")}
    found = recipe("Three separate tables").by("kind", "metric")
    for kind, searches in grouped("shop/searches.csv", "kind").items():
        ids = [search["request_id"] for search in searches]
        scores = {one: reciprocal((one, item) in clicks for item in shown[one]) for one in ids}
        assert found[kind, "mrr"] == pytest.approx(fmean(scores.values()))
        assert found[kind, "zero_results"] == pytest.approx(fmean(not shown[one] for one in ids))
        assert says("Three separate tables", fmean(scores[one] for one in ids if shown[one]))


def test_purchases(recipe):
    shown, searches = shown_items(), grouped("shop/searches.csv", "user_id")
    revenue, joined = {}, 0
    for purchase in rows("shop/purchases.csv"):
        item, amount = purchase["item_id"], float(purchase["revenue"])
        ages = {
            search["request_id"]: datetime.fromisoformat(purchase["ts"])
            - datetime.fromisoformat(search["ts"])
            for search in searches[purchase["user_id"]]
            if item in shown[search["request_id"]]
        }
        recent = [one for one, age in ages.items() if timedelta(0) <= age <= timedelta(days=7)]
        joined += amount * len(recent)
        if recent:
            key = min(recent, key=ages.get), item
            revenue[key] = max(amount, revenue.get(key, 0))
    converted = len({request for request, _ in revenue})
    assert recipe("Purchases").gives(sum(revenue.values()) / len(shown), converted / len(shown))
    assert says("Purchases", joined / len(shown))


def test_pages(recipe):
    count = len(grouped("shop/pages.csv", "request_id"))
    clicks = [
        (int(r["page"]), int(r["position"])) for r in grouped("shop/pages.csv", "clicked")["1"]
    ]
    mrr = sum(1 / (4 * (page - 1) + at) for page, at in clicks) / count
    assert recipe("Pages").gives(mrr, sum(page == 1 for page, _ in clicks) / count)
    assert says("Pages", sum(1 / at for _, at in clicks) / count)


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
