"""The report: its facts on every engine, and its page in the Chromium that CHROMIUM names."""

import os
import random
import shutil

import pytest

import probe_sql
from tests import backends
from tests.conftest import ROOT
from tests.tables import table

ODD = "</script><b>"
GRAPH = f"--ranks {ROOT}/fixtures/ranks.csv --graph {ROOT}/fixtures/graph"
QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"
LOG = table(
    "model request_id search item_id rank clicked ts",
    "a,1,tent,x,1,0,2026-03-01 a,2,tent,x,1,0,2026-03-01 a,3,lamp,x,9,1,2026-03-02 "
    "a,4,mug,x,1,1,2026-03-02 b,1,tent,y,2,1,2026-03-01 b,4,mug,x,2,1,2026-03-02",
)


def test_gaps_tell_finding_nothing_from_ranking_low(run):
    rows = [list(row.values()) for row in run("--rankings {log}", command="gaps", log=LOG).rows]
    assert rows == [["a", "tent", "2", "2", "0"], ["a", "lamp", "1", "0", "1"]]


def test_gaps_with_no_text_go_by_query(run):
    rows = run("--rankings {log} -c text= --top 1 -k 1", command="gaps", log=LOG).rows
    assert [(row["run"], row["query"]) for row in rows] == [("a", "1"), ("a", "3"), ("b", "1")]


@pytest.mark.parametrize("backend", backends.chosen(but="files"), indirect=True)
def test_the_engine_gives_every_sections_facts(backend):
    facts = probe_sql.report(
        rankings=backend.load("log", LOG),
        popularity=backend.load("counts", table("item_id count", "x,3 y,0")),
        candidates=100,
        metrics="mrr",
        dialect=backend.name,
        connection=backend.connection,
    ).facts
    assert (facts.runs, facts.left_out) == (["b", "a"], [])
    cells = {(row["run"], row["alpha"], row["beta"]): row["value"] for row in facts.grid}
    assert len(cells) == 2 * 21 * 21
    assert cells["b", -1, 0.5] == pytest.approx(98 / 99)
    assert {row["position"]: row["score"] for row in facts.curves if row["alpha"] == 0}[
        10
    ] == pytest.approx(0.5)
    assert [row["share"] for row in facts.weights if row["beta"] == 1] == pytest.approx([0.8, 0.2])
    assert [row["value"] for row in facts.bins if row["run"] == "a"][:5] == [0.25, 0, 0, 0, 0.25]
    assert len(facts.periods) == 4


def test_stored_history_alone_and_no_credentials(cli, folder, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", "hunter2")
    log = "SELECT * FROM 'fixtures/clicks.csv' WHERE search <> 'hunter2'"
    probe_sql.monitor(rankings=log, metrics="mrr", into="history.duckdb")
    assert list(probe_sql.report(into="history.duckdb").charts) == ["over time: mrr"]
    assert "hunter2" not in probe_sql.report(rankings=log, metrics="mrr").html


@pytest.fixture(scope="module")
def browser():
    if "CHROMIUM" not in os.environ:
        pytest.skip("CHROMIUM does not name a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which(os.environ["CHROMIUM"])
        yield playwright.chromium.launch(executable_path=program, args=QUIET.split())


@pytest.fixture
def opened(browser, cli, folder):
    """Opens a report. In the end, it must have logged no error and asked the network for nothing."""
    faults = []

    def call(flags, files=None, width=1200):
        outcome = cli(f"report {flags}", files)
        assert outcome.status == 0, outcome.err
        page = browser.new_page(viewport={"width": width, "height": 800})
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda sent: (
                sent.url.startswith(("file:", "blob:", "data:")) or faults.append(sent.url)
            ),
        )
        page.goto((folder / "report.html").as_uri())
        page.wait_for_selector("body[data-ready]")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("figure svg").count() == page.locator("figure").count()
        return page

    yield call
    assert faults == []


@pytest.mark.xdist_group("browser")
class TestPage:
    def test_the_sliders_show_what_run_prints(self, opened, cli):
        page = opened(GRAPH)
        for slider, key, presses in [("#alpha", "ArrowLeft", 7), ("#beta", "ArrowRight", 13)]:
            page.focus(slider)
            for _ in range(presses):
                page.keyboard.press(key)
        values = cli(f"run {GRAPH} -m probe --alpha 0.3 --beta 0.65 --format csv").by("run")
        order = sorted(values, key=values.get, reverse=True)
        chart = page.locator("[data-chart=probe]")
        chart.get_by_text(f"{values[order[0]]:.4f}").wait_for()

        def top_down(selector):
            found = chart.locator(selector).all()
            return [
                each.text_content() for each in sorted(found, key=lambda e: e.bounding_box()["y"])
            ]

        assert top_down(".role-mark text") == [f"{values[run]:.4f}" for run in order]
        assert [text for text in top_down(".role-axis-label text") if text in values] == order
        assert order[0] != page.inner_text("#answer").split()[0]

    def test_a_run_a_slice_and_a_query_stay_text(self, opened):
        rows = (f"{run},{n},{ODD},{ODD},x,1,0,2026-03-01\n" for run in (ODD, "b") for n in range(3))
        files = {"log.csv": f"model,qid,search,{ODD},item,rank,clicked,ts\n" + "".join(rows)}
        page = opened(f"--rankings log.csv -m mrr --by '{ODD}'", files)
        assert page.locator("b").count() == 0
        for part in (
            "#answer",
            "#leaderboard table",
            "#gaps td.text",
            "[data-chart^=by] .role-axis-label",
            "option",
        ):
            assert ODD in "".join(page.locator(part).all_text_contents())

    @pytest.mark.parametrize(("kind", "start"), [("svg", b"<svg"), ("png", b"\x89PNG")])
    def test_a_chart_is_saved_by_keyboard(self, opened, kind, start):
        page = opened("--rankings fixtures/clicks.csv -m mrr")
        with page.expect_download() as saved:
            page.locator(f"[data-save={kind}]").first.press("Enter")
        assert saved.value.path().read_bytes().startswith(start)

    @pytest.mark.parametrize("runs", [1, 30])
    def test_one_run_and_thirty_fit_a_phone(self, opened, runs):
        rng = random.Random(runs)
        rows = (
            f"model {m},{n},i{n % 9},{rng.randint(1, 9 + m)}\n"
            for m in range(runs)
            for n in range(40)
        )
        files = {
            "r.csv": "model,qid,item,rank\n" + "".join(rows),
            "p.csv": "item,count\n" + "".join(f"i{n},{n**3}\n" for n in range(9)),
        }
        page = opened("--ranks r.csv --popularity p.csv --candidates 50", files, width=390)
        assert page.locator("[data-chart=probe] .role-mark text").count() == runs
