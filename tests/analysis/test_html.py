"""The report as a user meets it, in Chromium."""

import numpy as np
import pytest

import dynatlas as da
from chromium import open_page
from dynatlas.analysis import html
from made_atlases import wasteful

MARKUP = '</script><img src=x onerror="window.ran=1"><!--$data \u6811'
# The centre of the pixels of one colour on a pane, in the window, and their number.
FIND_COLOR = """async ([pane, color]) => {
  await new Promise(requestAnimationFrame);
  const canvas = document.querySelectorAll("canvas")[pane];
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let [x, y, count] = [0, 0, 0];
  for (let i = 0; i < data.length / 4; i++)
    if (data[4 * i] === color[0] && data[4 * i + 1] === color[1] && data[4 * i + 2] === color[2])
      [x, y, count] = [x + (i % width), y + Math.floor(i / width), count + 1];
  const { left, top } = canvas.getBoundingClientRect();
  return [left + x / count, top + y / count, count];
}"""
RED, GREEN = (255, 0, 0), (0, 255, 0)


def find(page, color, pane=0):
    return page.evaluate(FIND_COLOR, [pane, color])


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    with open_page(da.analyze(wasteful()).save_html(folder / "report.html")) as page:

        def visit(report):
            page.goto(report.save_html(folder / "report.html").as_uri())
            page.wait_for_selector("body[data-ready]")
            return page

        yield visit


@pytest.fixture
def page(visit):
    return visit(da.analyze(wasteful()))


def test_it_shows_the_figures_and_fetches_nothing(page):
    assert page.inner_text("#figures").split()[:4] == ["7.3%", "occupied", "16.0", "KiB"]
    assert page.inner_text("#classes button:has-text('duplicate')").split()[1:] == ["2.4%", "0.0%"]
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0


def test_before_and_after_are_at_one_scale(page):
    page.click("#outlines")
    assert find(page, GREEN, 1)[2] == pytest.approx(find(page, GREEN, 0)[2], rel=0.15)
    page.click("#compare")
    assert page.locator("canvas:visible").count() == 1


def test_the_overlay_covers_the_duplicate(page):
    one = find(page, RED)[2]
    for switch in ("#overlay", "#classes button:has-text('duplicate')"):
        page.click(switch)
        assert find(page, RED)[2] == pytest.approx(2 * one, rel=0.05)
        page.click(switch)


def test_hovering_names_the_frame_and_the_class(page):
    x, y, count = find(page, GREEN)
    page.mouse.move(x, y)
    assert {"loose", "visible"} <= set(page.inner_text("#tooltip").split())
    page.mouse.move(x + 0.9 * count**0.5, y)
    assert {"loose", "trimmable"} <= set(page.inner_text("#tooltip").split())


def test_the_wheel_zooms_about_the_pointer_and_dragging_pans(page):
    x, y, count = find(page, GREEN)
    page.mouse.move(x, y)
    page.mouse.wheel(0, -350)
    page.mouse.down()
    page.mouse.move(x + 50, y + 20)
    page.mouse.up()
    moved = find(page, GREEN)
    assert moved[:2] == pytest.approx([x + 50, y + 20], abs=3)
    assert moved[2] == pytest.approx(4 * count, rel=0.15)
    page.click("#fit")
    assert find(page, GREEN) == pytest.approx([x, y, count], rel=0.1)


def test_search_dims_the_rest_and_goes_to_the_frame(page):
    page.keyboard.type("/LOO")
    assert page.inner_text("#matches").split()[:3] == ["1", "match", "loose"]
    assert find(page, RED)[2] == 0
    page.keyboard.press("Enter")
    box = page.locator("canvas").first.bounding_box()
    assert find(page, GREEN)[0] == pytest.approx(box["x"] + box["width"] / 2, abs=2)


def test_names_stay_text(visit):
    report = da.analyze(wasteful(["../x", MARKUP, "__proto__"]))
    report.title = MARKUP
    page = visit(report)
    page.click("summary:has-text('Duplicates')")
    page.click("details[open] button")
    box = page.locator("canvas").first.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.fill("#search", "script")
    for place in ("h1", "details[open]", "#tooltip", "#matches"):
        assert MARKUP in page.text_content(place)
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_a_large_layout_is_shown_at_a_lower_resolution(visit, monkeypatch):
    monkeypatch.setattr(html, "MOST_TEXELS", 100_000)
    sizes = np.random.default_rng(0).integers(8, 40, (3000, 2))
    page = visit(da.analyze(da.pack(sizes, (128, 128), "cocos"), repack=False))
    assert page.is_hidden("#compare")
    page.fill("#search", "#2999")
    page.keyboard.press("Enter")
    box = page.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert {"#2999", "visible"} <= set(page.inner_text("#tooltip").split())
    page.click("#pages .more")
    assert page.locator("#pages .name").count() == 100


def test_an_empty_report_opens(visit):
    assert "0 frames" in visit(da.analyze(da.Atlas([], {}))).inner_text("#content")
