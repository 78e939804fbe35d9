"""`explore` in real JupyterLab: files go through the upload button, and their text stays text."""

import pandas as pd
from playwright.sync_api import expect

from dimwidgets import datasets
from dimwidgets.widgets.workbench.upload import MAX_UPLOAD_BYTES
from tools.browser import PATIENCE, control

CELL = "from dimwidgets import explore\nview = explore()\nview"
MARKUP = '<img src=x onerror="window.ran=1"> $x^2$'
WAIT = {"timeout": 1000 * PATIENCE}


def marked_up_file(size):
    wine = datasets.load("wine")
    frame = pd.DataFrame(wine.X[:, -3:], columns=[f"{MARKUP} {k}" for k in "abc"])
    frame[f"{MARKUP} name"] = [f"{MARKUP} wine {k}" for k in range(len(frame))]
    frame[f"{MARKUP} kind"] = [f"{MARKUP} {kind}" for kind in wine.y]
    blank_lines = (b" " * 9999 + b"\n") * (size // 10_000)
    return (frame.to_csv(index=False).encode() + blank_lines)[:size]


def upload(view, name, content):
    with view.page.expect_file_chooser() as chooser:
        view.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_a_file_of_the_stated_size_is_mapped_and_its_markup_stays_text(jupyter, browser):
    with jupyter.notebook(browser, [CELL]) as notebook:
        page = notebook.page
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        view = page.locator(".dw-bench")
        expect(view).to_contain_text("up to 10 MB", **WAIT)

        upload(view, "large.csv", bytes(2 * MAX_UPLOAD_BYTES))
        expect(view.locator(".dw-account")).to_contain_text("'large.csv' is too large", **WAIT)

        upload(view, "<b>$a$.csv", marked_up_file(MAX_UPLOAD_BYTES))
        expect(view.locator(".dw-account")).to_contain_text("<b>$a$.csv: 178 rows, 3 columns", **WAIT)
        expect(view.locator(".dw-notice")).to_contain_text(f"{MARKUP} c")
        expect(view.get_by_label(f"Role of {MARKUP} kind")).to_have_value("label")
        control(view, "method").locator("select").select_option("MDS")
        expect(view.locator(".dw-caption")).to_contain_text("stress", **WAIT)
        expect(view.locator(".dw-entry", has_text=f"{MARKUP} 1")).to_be_visible()

        canvas = view.locator(".dw-map")
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        for step in range(20, 80):
            page.mouse.move(box["x"] + box["width"] * step / 100, box["y"] + box["height"] * step / 100)
            if view.locator(".dw-tooltip").is_visible():
                break
        expect(view.locator(".dw-tooltip")).to_contain_text(f"{MARKUP} wine")

        assert view.locator("img, b, mjx-container, .MathJax").count() == 0
        assert page.evaluate("window.ran") is None
        assert notebook.python("view.frame.embedding.shape") == [178, 2]
        assert not notebook.script_errors


def test_the_grid_opens_a_refused_file_and_changes_roles(jupyter, browser):
    lines = [f"bird {k},{k * 7 % 11}.5,{k * 5 % 13}.25,{2007 + k % 3}" for k in range(24)]
    content = "\n".join(["name,bill,wing,year", ",mm,mm,", *lines]).encode()
    with jupyter.notebook(browser, [CELL]) as notebook:
        notebook.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        view = notebook.page.locator(".dw-bench")
        upload(view, "birds.csv", content)
        expect(view.locator(".dw-blamed")).to_contain_text("mm")
        view.get_by_label("Row 2").select_option("skipped")
        view.get_by_role("button", name="Use as feature").click()
        expect(view.get_by_label("Role of year")).to_have_value("feature")
        view.get_by_label("Role of bill").select_option("label")
        expect(view.locator(".dw-account")).to_contain_text("2 columns used: 'wing', 'year'")
        with notebook.page.expect_download() as download:
            view.locator(".dw-save").select_option("xlsx")
        assert download.value.suggested_filename == "birds-map.xlsx"
        assert not notebook.script_errors
