"""The same widget in each front end that the project supports."""

import sys

import pytest
from playwright.sync_api import expect

from tools.browser import pixels, private_environment, serve, settle, slide

CELL = 'from dimwidgets.widgets import TSNEExplorer\nview = TSNEExplorer("wine", max_iter=100)\nview'


def assert_plays_and_answers_a_slider(view, end):
    expect(view.locator(".dw-counter")).to_have_text(f"{end} / {end}")
    settle(view)
    before = pixels(view.locator(".dw-map"))
    slide(view, "perplexity", 0.1)
    expect(view.locator(".dw-counter")).not_to_have_text(f"{end} / {end}")
    settle(view)
    assert pixels(view.locator(".dw-map")) != before


@pytest.mark.parametrize(("app", "subshells"), [("lab", True), ("lab", False), ("notebook", True)])
def test_notebook_front_ends(jupyter, browser, app, subshells):
    spy = """
import threading
threads = set()
view.canvas.on_msg(lambda *_: threads.add(threading.current_thread() is not threading.main_thread()))"""
    with jupyter.notebook(
        browser, [CELL.removesuffix("\nview") + spy + "\nview"], app=app, subshells=subshells
    ) as notebook:
        assert_plays_and_answers_a_slider(notebook.run(), 100)
        assert not notebook.page.locator(".jp-RenderedImage").is_visible()
        if app == "lab":
            assert notebook.python("any(threads)") == subshells
        assert not notebook.script_errors


def test_a_demonstration_opens_in_voila_without_code_or_network(browser, tmp_path):
    command = [sys.executable, "-m", "dimwidgets", "demo", "digits-unfold", "--no-browser"]
    with serve(command, tmp_path, private_environment(tmp_path)) as address, browser.new_page() as page:
        assert "token=" in address
        outside = []
        page.route(
            lambda url: "//127.0.0.1" not in url,
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        page.goto(address)
        view = page.locator(".dw-view")
        assert_plays_and_answers_a_slider(view, 750)
        assert view.bounding_box()["height"] == page.viewport_size["height"]
        assert "import" not in page.inner_text("body")
        assert not outside


def test_running_a_cell_again_frees_the_run_before(jupyter, browser):
    with jupyter.notebook(browser, [CELL]) as notebook:
        notebook.run()
        notebook.python("globals().update(first=__import__('weakref').ref(view))")
        for _ in range(3):
            notebook.run()
        assert notebook.python("[first()._tape.records, len(Out)]") == [[], 4]
