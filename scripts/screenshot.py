"""Write docs/report.png from the fixtures. It needs playwright, and `chromium` on the PATH."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import probe_sql

ROOT = Path(__file__).parents[1]
QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"

report = probe_sql.report(ranks=ROOT / "fixtures/ranks.csv", graph=ROOT / "fixtures/graph")
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=QUIET.split()
    )
    page = browser.new_page(viewport={"width": 1000, "height": 800})
    page.set_content(report.html)
    page.wait_for_selector("body[data-ready]")
    page.fill("#alpha", "0.8")
    page.fill("#beta", "0.6")
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    top, bottom = (page.locator(part).bounding_box() for part in ("#probe", "[data-chart=winners]"))
    height = bottom["y"] + bottom["height"] - top["y"]
    clip = {"x": 0, "y": top["y"] + 8, "width": 1000, "height": height}
    page.screenshot(path=ROOT / "docs/report.png", full_page=True, clip=clip)
