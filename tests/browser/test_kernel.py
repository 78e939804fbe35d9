"""What a widget says when its kernel is busy or gone, and what it tells the kernel when it is gone itself."""

import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tools.browser import Notebook, pixels, private_environment, serve, slide, wait_for_change

KERNEL = f"{Notebook.PANEL}.sessionContext.session.kernel"
SMALL = """import threading
import numpy as np
from dimwidgets.drawing.marks import Points
from dimwidgets.drawing.scene import Panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

class Small(View):
    def scenes(self, count):
        threading.Event().wait()  # so that saving a page never ends

    def panels(self):
        return [Panel([Points(np.eye(2) * self["size"])])]

view = Small()
view.add("size", controls.slider("size", 5, 1, 9))
view"""
PLAYING = "from dimwidgets import explore\nexplore('wine', method='t-SNE', max_iter=5000)"
SPY = f"""{KERNEL}.anyMessage.connect((_, {{direction, msg}}) => {{
    if (direction == "send" && msg.content.data?.method == "custom") sent.push(msg.content.data.content.type);
}}, window.sent = [])"""
# Each lasts until the test makes the file "go". A call through PyDLL keeps the GIL.
SLEEP = "import os, time\nopen('busy', 'w').close()\nwhile not os.path.exists('go'): time.sleep(0.05)"
HOLD_GIL = "import ctypes\nctypes.PyDLL(None).system(b'touch busy; until [ -e go ]; do sleep 0.05; done')"


def assert_is_off(view):
    expect(view.locator(".dw-outage:visible")).to_contain_text("run this cell again")
    expect(view.locator("[data-icon=pause], .dw-status:visible")).to_have_count(0)
    usable = view.locator("button, select, input, .noUi-handle").evaluate_all(
        "all => all.filter(node => !node.closest('[inert], :disabled')).map(node => node.outerHTML)"
    )
    assert not usable


def command(notebook, name, cell=0):
    notebook.page.evaluate(f"({Notebook.PANEL}).content.activeCellIndex = {cell}")
    notebook.page.evaluate(f"void jupyterapp.commands.execute('notebook:{name}')")


@contextmanager
def busy(jupyter, notebook, code):
    notebook.page.evaluate(f"code => void (window.blocker = {KERNEL}.requestExecute({{code}}))", code)
    while not (jupyter.root / "busy").exists():
        notebook.page.wait_for_timeout(20)
    try:
        yield
    finally:
        (jupyter.root / "go").touch()
        notebook.page.evaluate("blocker.done.then(() => {})")
        for name in ("busy", "go"):
            (jupyter.root / name).unlink()


def assert_answers(view, share):
    before = pixels(view.locator(".dw-map"))
    slide(view, "size", share)
    wait_for_change(view.locator(".dw-map"), before)
    expect(view.locator(".dw-status")).to_be_hidden()


@pytest.mark.parametrize(("subshells", "code"), [(False, SLEEP), (True, HOLD_GIL)], ids=["sleep", "GIL"])
def test_a_busy_kernel_is_waited_for_and_an_idle_one_left_alone(jupyter, browser, subshells, code):
    with jupyter.notebook(browser, [SMALL], subshells=subshells) as notebook:
        view = notebook.run()
        notebook.page.evaluate(SPY)
        status = view.locator(".dw-status")
        for act in (lambda: slide(view, "size", 0.1), view.locator(".dw-map").click):
            with busy(jupyter, notebook, code):
                act()
                expect(status).to_contain_text("Waiting for the kernel")
            expect(status).to_be_hidden()
        if subshells:
            with busy(jupyter, notebook, SLEEP):
                assert_answers(view, 0.9)
        sent = None
        while sent != (sent := notebook.page.evaluate("sent")):
            assert sent.count("ping") < 30
            notebook.page.wait_for_timeout(1000)


def test_a_dropped_connection_recovers_and_a_restart_in_another_window_does_not(jupyter, browser):
    with jupyter.notebook(browser, [SMALL]) as notebook:
        page, view = notebook.page, notebook.run()
        reconnect = f"(kernel => kernel.reconnect(kernel.serverSettings.WebSocket = %s))({KERNEL}), null"
        page.evaluate(reconnect % "class { close() {} }")
        assert_is_off(view)
        page.evaluate(reconnect % "WebSocket")
        expect(view.locator(".dw-outage")).to_be_hidden()
        expect(view.locator(".dw-save")).to_be_enabled()
        assert_answers(view, 0.9)

        kernel = page.evaluate(f"{KERNEL}.id")
        assert page.request.post(f"{jupyter.address}/api/kernels/{kernel}/restart?token={jupyter.token}").ok
        page.evaluate(f"void {KERNEL}.requestExecute({{code: ''}})")
        assert_is_off(view)


@pytest.mark.parametrize(
    ("app", "ending"),
    [("lab", "restart()"), ("notebook", "requestExecute({code: 'import os; os._exit(1)'}), null")],
    ids=["restart", "death"],
)
def test_a_widget_turns_off_and_stops_saving_when_its_kernel_ends(jupyter, browser, app, ending):
    with jupyter.notebook(browser, [SMALL], app=app) as notebook:
        view = notebook.run()
        view.locator(".dw-save").select_option("html")
        expect(view.locator(".dw-save option:checked")).to_have_text("Saving…")
        notebook.page.evaluate(f"{KERNEL}.{ending}")
        assert_is_off(view)
        expect(view.locator(".dw-save option:checked")).to_have_text("Save")
        notebook.wait_for_kernel()
        assert_is_off(view)
        assert not notebook.script_errors


def test_explore_turns_off_its_pickers_and_upload_with_or_without_a_map(jupyter, browser):
    with jupyter.notebook(browser, [PLAYING, "explore()"]) as notebook:
        notebook.run().locator("[data-icon=pause]").wait_for()
        command(notebook, "run-cell", 1)
        benches = notebook.page.locator(".dw-bench")
        expect(benches.locator(".dw-upload")).to_have_count(2)
        notebook.page.evaluate(f"{Notebook.PANEL}.sessionContext.shutdown()")
        for bench in benches.all():
            assert_is_off(bench)


def test_a_demonstration_turns_off_when_its_server_stops(browser, tmp_path):
    demo = [sys.executable, "-m", "dimwidgets", "demo", "shadows", "--no-browser"]
    with browser.new_page() as page:
        with serve(demo, tmp_path, private_environment(tmp_path)) as address:
            page.goto(address)
            expect(page.locator(".dw-map")).to_be_visible()
        assert_is_off(page.locator(".dw-view"))


def test_the_kernel_hears_when_the_last_output_is_removed_but_not_when_it_moves(jupyter, browser):
    cells = [SMALL, "view", *["\n" * 40] * 11]
    with jupyter.notebook(browser, cells, windowed=True) as notebook:
        page = notebook.page
        notebook.run()
        notebook.run(1)
        page.evaluate(SPY)
        command(notebook, "delete-cell", 1)
        command(notebook, "move-cell-down")
        command(notebook, "move-cell-up", 1)
        expect(page.locator(".dw-map")).to_have_count(1)
        page.evaluate(f"({Notebook.PANEL}).content.activeCellIndex = 11")
        page.evaluate(f"({Notebook.PANEL}).content.scrollToItem(11)")
        expect(page.locator(".dw-map")).to_be_hidden()
        page.wait_for_timeout(2500)
        assert "removed" not in page.evaluate("sent")

        command(notebook, "clear-cell-output")
        page.wait_for_function("sent.includes('removed')")
