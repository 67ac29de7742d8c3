"""The report, in a real browser."""

import csv
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from helpers import need
from latex import assert_typesets
from projects import HOSTILE, Project

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    config = {"methods": ["sbr_2d3d", "data_aware", "viewfit"], "protocols": ["paper", "sensor"]}
    project = Project.create(tmp_path_factory.mktemp("work"), **config)
    project.add("_$\\alpha$ & 100%/<img src=x onerror=alert(1)>.ply", "bottle/baby")
    project.run()
    return project


@pytest.fixture(scope="module")
def browser():
    need(shutil.which("chromium"), "chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(project, browser):
    """Fails if the page complains, or asks for anything but itself."""
    page, events = browser.new_page(), []
    for kind in ("console", "pageerror", "dialog", "request"):
        page.on(kind, lambda event: events.append(getattr(event, "url", event)))
    page.goto((project.results / "report.html").as_uri())
    yield page
    assert [event for event in events if not str(event).startswith("data:")] == [page.url]


@pytest.mark.parametrize("width", [360, 1366])
def test_it_fits_the_screen_and_every_picture_loads(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("document.images.length > 50 && [...document.images].every(i => i.naturalWidth)")


def test_the_leaderboard_opens_best_first_and_sorts(page):
    def column(number):
        return page.locator(f"#paper_leaderboard td:nth-child({number})").all_inner_texts()

    maps = [float(cell.split()[0]) for cell in column(3)]
    assert maps == sorted(maps, reverse=True) and column(4)[0] == "\N{EN DASH}"
    heading = page.locator("#paper_leaderboard").get_by_role("button", name="ms", exact=True)
    for falling in (True, False):
        heading.click()
        times = list(map(float, column(10)))
        assert times == sorted(times, reverse=falling)


def test_the_3d_view_turns(page):
    canvas = page.locator("canvas").first
    before = canvas.evaluate("canvas => canvas.toDataURL()")
    canvas.hover()
    page.mouse.down()
    page.mouse.move(canvas.bounding_box()["x"] + 10, canvas.bounding_box()["y"] + 10, steps=3)
    assert len(before) > 5000 and canvas.evaluate("canvas => canvas.toDataURL()") != before


def test_names_stay_text_on_the_page(page):
    assert HOSTILE in page.locator("#paper_classes td.text").all_inner_texts()
    assert "<img src=x onerror=alert(1)>.ply" in page.inner_text("body")


def test_names_stay_text_in_the_files(project):
    folder = project.results / "report_files"
    for name in ("paper_classes.svg", "paper_confusion.svg"):
        assert {HOSTILE, "_$\\alpha$ & 100%", "chaises é"} <= set(
            ElementTree.parse(folder / name).getroot().itertext()
        )
    assert f"'{HOSTILE}" in (folder / "paper_classes.csv").read_text("utf-8")
    latex = (folder / "paper_classes.tex").read_text("utf-8")
    assert (
        r"\_\$\textbackslash{}alpha\$ \& 100\% & " in latex and r"=1+1 \textless{}b\textgreater{}\$x" in latex
    )


def test_published_figures_stand_beside_ours_under_the_legacy_rules(project):
    with (project.results / "report_files/paper_paper_measures.csv").open() as file:
        row = next(csv.DictReader(file))
    ours = next(row for row in project.table() if row["rules"] == "legacy")
    assert (row["run"], row["MAP"], row["MAP_published"]) == ("views16", ours["MAP"], "0.2455")


def test_every_table_typesets(project, tmp_path):
    assert_typesets(sorted((project.results / "report_files").glob("*.tex")), tmp_path)
