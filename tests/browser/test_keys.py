"""The keyboard in real notebooks: ours, the focused button's, and Jupyter's."""

import pytest
from playwright.sync_api import expect

from tools.browser import Notebook, control, hover_a_point, pixels, settle, wait_for_change

CELLS = [
    "from dimwidgets.widgets import *\nview = TSNEExplorer('wine', max_iter=60)\nview",
    "from dimwidgets.demos import demo\ndemo('shadows')",
    """from dimwidgets import MDS
from dimwidgets.widgets import Compare
Compare('wine', runs=[MDS(max_iter=5), MDS(max_iter=6)])""",
]
SPY = "jupyterapp.commands.commandExecuted.connect((_, {id}) => ran.push(id), window.ran = [])"


@pytest.fixture(scope="module")
def notebook(jupyter, browser):
    with jupyter.notebook(browser, CELLS) as notebook:
        yield notebook
        assert not notebook.script_errors


@pytest.fixture
def view(notebook):
    view = notebook.run()
    expect(view.locator(".dw-counter")).to_have_text("60 / 60")
    return view


def click_the_map(view):
    view.locator(".dw-map").click(position={"x": 3, "y": 3})


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_jupyters_keys_work_on_the_widgets_cell_and_ours_are_not_jupyters(jupyter, browser, app):
    with jupyter.notebook(browser, [CELLS[1], "other = 1"], app=app) as notebook:
        page, view = notebook.page, notebook.run()
        prompts = page.locator(".jp-InputPrompt")
        page.locator(".jp-Cell .cm-content").last.click()
        click_the_map(view)
        page.evaluate(SPY)
        for key in ["Space", "ArrowDown", "ArrowUp", "ArrowLeft", "Shift+ArrowDown", "r", "R", "d", "d"]:
            page.keyboard.press(key)
        page.keyboard.press("Control+s")
        page.wait_for_function("ran.includes('docmanager:save')")
        assert not [command for command in page.evaluate("ran") if command.startswith("notebook:")]
        page.wait_for_function(f"!{Notebook.PANEL}.context.model.dirty")

        for count, key in enumerate(["Control+Enter", "Shift+Enter"], start=2):
            click_the_map(view)
            page.keyboard.press(key)
            expect(prompts).to_have_text([f"[{count}]:", "[ ]:"])
        click_the_map(view)
        page.keyboard.press("Escape")
        expect(page.locator(".jp-Cell").first).to_be_focused()
        page.keyboard.press("b")
        expect(prompts).to_have_count(3)


def test_capitals_buttons_and_the_arrow_that_moves_a_slider(notebook, view):
    keyboard, counter = notebook.page.keyboard, view.locator(".dw-counter")
    click_the_map(view)
    keyboard.press("ArrowLeft")
    expect(counter).to_have_text("59 / 60")
    keyboard.press("R")
    expect(counter).to_have_text("60 / 60")
    keyboard.press("F")
    notebook.page.wait_for_function("document.fullscreenElement")
    keyboard.press("F")
    notebook.page.wait_for_function("!document.fullscreenElement")

    for key in ["Space", "Enter"]:
        before = notebook.python("view.frame.embedding.tolist()")
        view.locator(".dw-timeline").fill("10")
        expect(counter).to_have_text("10 / 60")
        view.locator(".dw-reseed").press(key)
        expect(counter).to_have_text("60 / 60")
        assert notebook.python("view.frame.embedding.tolist()") != before

    view.locator(".dw-stage").press("ArrowDown")
    expect(control(view, "perplexity").locator(".widget-readout")).to_have_text("24")


def test_full_screen_on_a_small_projector_has_large_type_and_fits(notebook, view):
    page, size = notebook.page, notebook.page.viewport_size
    page.set_viewport_size({"width": 1024, "height": 768})
    view.locator(".dw-stage").press("f")
    page.wait_for_function("document.fullscreenElement")
    font, overflow = view.evaluate(
        "v => [parseFloat(getComputedStyle(v).fontSize), v.scrollHeight - v.clientHeight]"
    )
    page.keyboard.press("f")
    page.wait_for_function("!document.fullscreenElement")
    page.set_viewport_size(size)
    assert font >= 19
    assert overflow == 0


def test_only_enter_chooses_from_the_save_menu(notebook, view):
    page, save, downloads = notebook.page, view.locator(".dw-save"), []
    page.on("download", lambda download: downloads.append(download.suggested_filename))
    for key in ["ArrowDown", "ArrowRight", "End", "p"]:
        save.press(key)
        page.wait_for_function("document.querySelector('.dw-save:open')")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Escape")
        page.wait_for_function("!document.querySelector('.dw-save:open')")
        expect(save.locator("option:checked")).to_have_text("Save")
    with page.expect_download():
        for key in ["ArrowDown", "End", "Enter"]:
            page.keyboard.press(key)
    assert [name.rpartition(".")[2] for name in downloads] == ["csv"]
    expect(save).to_be_focused()


def test_arrows_move_through_the_open_save_menu(notebook, view):
    page = notebook.page
    view.locator(".dw-save").focus()
    for key in ["ArrowDown"] * 4 + ["ArrowUp"]:
        page.keyboard.press(key)
    expect(view.locator(".dw-save option[value=svg]")).to_be_focused()
    page.keyboard.press("Escape")


def test_jupyters_letters_do_nothing_on_a_focused_button(notebook, view):
    page, button = notebook.page, view.locator(".dw-reseed")
    button.focus()
    for key in "bdd":
        page.keyboard.press(key)
    expect(button).to_be_focused()
    expect(page.locator(".jp-Cell")).to_have_count(len(CELLS))


def test_arrows_turn_the_cloud_and_its_shadow_follows(notebook):
    view = notebook.run(1)
    shadow = view.locator(".dw-plot")
    settle(view)
    click_the_map(view)
    for key in ["ArrowRight", "ArrowUp"]:
        before = pixels(shadow)
        notebook.page.keyboard.press(key)
        wait_for_change(shadow, before)


def test_hovering_over_one_compared_map_rings_the_row_in_the_other(notebook):
    view = notebook.run(2)
    expect(view.locator(".dw-counter")).not_to_have_text("0 / 0")
    settle(view)
    first, second = view.locator(".dw-map").all()
    plain = pixels(second)
    hover_a_point(first)
    settle(view)
    assert pixels(second) != plain
    notebook.page.mouse.move(0, 0)
    settle(view)
    assert pixels(second) == plain
