"""The player in real JupyterLab, judged by its pixels."""

import pytest
from playwright.sync_api import expect

from tools.browser import drag, pixels, settle, slide

CELL = """from dimwidgets.widgets import *
view = TSNEExplorer("digits", max_iter=300)
view"""


@pytest.fixture(scope="module")
def notebook(jupyter, browser):
    with jupyter.notebook(browser, [CELL]) as notebook:
        yield notebook
        assert not notebook.script_errors


@pytest.fixture
def view(notebook):
    view = notebook.run()
    expect(view.locator(".dw-counter")).to_have_text("300 / 300")
    settle(view)
    return view


def hover_a_point(view):
    """Sweep the pointer across the map until a tooltip shows, and give its row."""
    box = view.locator(".dw-map").bounding_box()
    for step in range(10, 90):
        view.page.mouse.move(box["x"] + box["width"] * step / 100, box["y"] + box["height"] * step / 100)
        if view.locator(".dw-tooltip").is_visible():
            return int(view.locator(".dw-tooltip div").first.inner_text().removeprefix("row "))
    raise AssertionError("No point answered.")


def test_perplexity_and_iteration_count_change_the_pixels(notebook, view):
    assert not notebook.page.locator(".jp-RenderedImage").is_visible()
    assert notebook.python("[view['perplexity'], view.tape.changes]") == [30, []]  # showing it moved nothing
    seen = [pixels(view.locator(".dw-map"))]
    for label, share in [("perplexity", 0.1), ("iterations", 0.15)]:
        end = view.locator(".dw-counter").inner_text()
        slide(view, label, share)
        expect(view.locator(".dw-counter")).not_to_have_text(end)
        settle(view)
        seen.append(pixels(view.locator(".dw-map")))
    assert len(set(seen)) == 3
    assert notebook.python("[view['perplexity'] < 5, view.frame.iteration == view['max_iter'] < 120]") == [
        True,
        True,
    ]


def test_hover_click_and_lasso(notebook, view):
    plain = pixels(view.locator(".dw-map"))
    row = hover_a_point(view)
    expect(view.locator(".dw-tooltip canvas")).to_be_visible()
    expect(view.locator(".dw-tooltip")).to_contain_text(
        f"digit: {notebook.python(f'str(view.data.y[{row}])')}"
    )
    notebook.page.mouse.down()
    notebook.page.mouse.up()
    expect(view).to_contain_text("σ =")
    assert notebook.python("view.look().focus") == row
    assert pixels(view.locator(".dw-map")) != plain

    view.locator(".dw-lasso").click()
    drag(view.locator(".dw-map"), (0.5, 0.01), (0.99, 0.01), (0.99, 0.99), (0.5, 0.99))
    expect(view.locator(".dw-caption")).to_contain_text("selected")
    x = notebook.python("view.frame.embedding[:, 0].tolist()")
    place = [(value - min(x)) / (max(x) - min(x)) for value in x]
    selected = set(notebook.python("view.selected.tolist()"))
    assert all((row in selected) == (at > 0.5) for row, at in enumerate(place) if abs(at - 0.5) > 0.01)


def test_scrub_keys_zoom_pan_and_full_screen(notebook, view):
    page, canvas, counter = notebook.page, view.locator(".dw-map"), view.locator(".dw-counter")
    last = pixels(canvas)
    view.locator(".dw-timeline").fill("40")
    expect(counter).to_have_text("40 / 300")
    assert notebook.python("view.frame.iteration") == 40
    assert pixels(canvas) != last

    canvas.click(position={"x": 3, "y": 3})
    page.keyboard.press("ArrowRight")
    expect(counter).to_have_text("41 / 300")
    page.keyboard.press("Space")
    expect(counter).to_have_text("300 / 300")
    settle(view)
    assert pixels(canvas) == last

    canvas.hover(position={"x": 5, "y": 5})
    page.mouse.wheel(0, -300)
    settle(view)
    zoomed = pixels(canvas)
    drag(canvas, (0.6, 0.6), (0.01, 0.01))
    settle(view)
    assert len({last, zoomed, pixels(canvas)}) == 3
    view.locator(".dw-home").click()
    settle(view)
    assert pixels(canvas) == last

    height = canvas.bounding_box()["height"]
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement?.matches('.dw-view')")
    assert canvas.bounding_box()["height"] > 1.3 * height
    assert view.locator(".dw-stage").evaluate("stage => parseFloat(getComputedStyle(stage).fontSize)") > 17
    page.keyboard.press("f")
    page.wait_for_function("!document.fullscreenElement")


def test_the_save_menu_downloads_the_coordinates(notebook, view):
    with notebook.page.expect_download() as download:
        view.locator(".dw-save").select_option("csv")
    assert len(download.value.path().read_text().splitlines()) == 1 + 1797


def test_a_3d_map_turns_and_errors_show_as_text(jupyter, browser):
    cell = """from dimwidgets.widgets import *
view = TSNEExplorer("wine", n_components=3, max_iter=50)
view"""
    with jupyter.notebook(browser, [cell], device_scale_factor=2) as notebook:
        view = notebook.run()
        expect(view.locator(".dw-counter")).to_have_text("50 / 50")
        settle(view)
        canvas = view.locator(".dw-map")
        assert canvas.evaluate("canvas => canvas.width / canvas.clientWidth") == pytest.approx(2, abs=0.01)
        before = pixels(canvas), notebook.python("view.turn")
        drag(canvas, (0.5, 0.5), (0.7, 0.6))
        settle(view)
        assert pixels(canvas) != before[0]
        assert notebook.python("view.turn") != before[1]

        notebook.python("setattr(view, 'changed', lambda name: int('<b>bold</b>'))")
        slide(view, "perplexity", 0.1)
        expect(view.locator(".dw-error")).to_contain_text("<b>bold</b>")


def test_the_exported_page_replays_offline(browser, tmp_path):
    from dimwidgets.widgets import TSNEExplorer

    TSNEExplorer("digits", max_iter=100).save(tmp_path / "run.html")
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "run.html").as_uri())
    view = page.locator(".dw-view")
    expect(view.locator(".dw-counter")).to_have_text("100 / 100")
    last = pixels(view.locator(".dw-map"))
    view.locator(".dw-timeline").fill("10")
    expect(view.locator(".dw-counter")).to_have_text("10 / 100")
    assert pixels(view.locator(".dw-map")) != last
    assert 0 <= hover_a_point(view) < 1797
    page.close()
