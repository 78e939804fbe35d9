"""Two controls in a row, back along the timeline, another library's method, and a notebook's life cycle."""

from playwright.sync_api import expect

from tools.browser import Notebook, control, pixels, settle, wait_for_change

MDS = 'from dimwidgets.demos import demo\nview = demo("cities-from-roads")\nview'
ISOMAP = """from sklearn.manifold import Isomap
from dimwidgets.widgets import Explorer
Explorer("wine", method=Isomap(), n_neighbors=(2, 500))"""


def type_in(view, label, value):
    readout = control(view, label).locator(".widget-readout")
    readout.fill(str(value))
    readout.press("Enter")


def command(notebook, name):
    notebook.page.evaluate(f"jupyterapp.commands.execute('{name}').then(() => {{}})")


def test_the_count_and_the_title_are_those_of_the_frame_on_screen(jupyter, browser):
    with jupyter.notebook(browser, [MDS]) as notebook:
        view = notebook.run()
        title, counter = view.locator(".dw-title").first, view.locator(".dw-counter")
        type_in(view, "iterations", 10)
        expect(counter).to_have_text("10 / 10")
        for stress in ("Sammon", "non-metric"):
            view.get_by_role("button", name=stress).click()
            expect(title).to_have_text(f"MDS, stress {stress}")
            expect(view.locator(".dw-caption")).to_contain_text("trustworthiness")
            expect(counter).to_have_text("10 / 10")
        view.locator(".dw-timeline").fill("2")
        expect(title).to_have_text("MDS, stress Kruskal")
        type_in(view, "iterations", 4)
        expect(counter).to_have_text("4 / 4")
        expect(title).to_have_text("MDS, stress non-metric")
        assert not notebook.script_errors


def test_another_librarys_method_refits_and_its_error_replaces_the_map(jupyter, browser):
    with jupyter.notebook(browser, [ISOMAP]) as notebook:
        view = notebook.run()
        expect(view.locator(".dw-caption")).to_contain_text("trustworthiness")
        expect(view.locator(".dw-timeline")).to_have_count(0)
        settle(view)
        before = pixels(view.locator(".dw-map"))
        type_in(view, "n_neighbors", 40)
        expect(view.locator(".dw-title").first).to_have_text("Isomap, n_neighbors 40")
        wait_for_change(view.locator(".dw-map"), before)
        type_in(view, "n_neighbors", 500)
        expect(view.locator(".dw-error")).to_contain_text("n_neighbors")
        expect(view.locator(".dw-map")).to_have_count(0)
        type_in(view, "n_neighbors", 9)
        expect(view.locator(".dw-map")).to_be_visible()
        expect(view.locator(".dw-error")).to_be_hidden()
        assert not notebook.script_errors


def test_deleting_a_cell_frees_its_frames(jupyter, browser):
    with jupyter.notebook(browser, [MDS, ""]) as notebook:
        expect(notebook.run().locator(".dw-caption")).to_contain_text("trustworthiness")
        assert notebook.python("len(view._tape.records)") > 10
        command(notebook, "notebook:delete-cell")
        for _ in range(300):
            if not (kept := notebook.python("len(view._tape.records)")):
                break
            notebook.page.wait_for_timeout(100)
        assert kept == 0


def test_a_reopened_notebook_shows_the_picture_and_says_to_run_the_cell(jupyter, browser):
    with jupyter.notebook(browser, [MDS]) as notebook:
        page, picture = notebook.page, notebook.page.locator(".jp-RenderedImage img")
        notebook.run()
        picture.wait_for(state="attached")
        expect(picture).to_be_hidden()
        command(notebook, "docmanager:save")
        page.evaluate(f"{Notebook.PANEL}.sessionContext.restartKernel()")
        page.reload()
        notebook.wait_for_kernel()
        expect(picture).to_be_visible()
        lost = page.locator(".jp-OutputArea-output", has_text="model not found")
        expect(lost).to_have_css("font-size", "0px")
        assert "Run this cell" in lost.evaluate("node => getComputedStyle(node, '::after').content")
        expect(notebook.run().locator(".dw-caption")).to_contain_text("trustworthiness")
