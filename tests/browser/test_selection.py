"""From a lasso to a named group, in JupyterLab."""

import pandas as pd
from playwright.sync_api import expect

from tools.browser import control, drag, pixels, settle, wait_for_change

CELL = """
import numpy as np, pandas as pd
from dimwidgets import explore
side = np.repeat([-1, 1], 60)
table = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 3)), columns=["a", "<b>depth</b>", "c"])
table["<b>depth</b>"] += 8 * side
table["kind"] = np.tile(["oak", "elm"], 60)
line = np.linspace(-1, 1, 120)
view = explore(table, label="kind", method=np.c_[line + side, line])
view
"""


def test_a_lasso_ranks_the_columns_and_the_first_colours_the_map(jupyter, browser):
    with jupyter.notebook(browser, [CELL], viewport={"width": 1280, "height": 1500}) as notebook:
        view, page = notebook.run(), notebook.page
        panel, canvas = view.locator(".dw-selection"), view.locator(".dw-map")
        settle(view)
        expect(panel).to_be_hidden()
        view.get_by_title("Lasso").click()
        drag(canvas, (0.5, 0.01), (0.99, 0.01), (0.99, 0.99), (0.5, 0.99))
        expect(panel).to_contain_text("60 rows selected, against the other 60")
        first = panel.locator(".dw-ranking button").first
        expect(first).to_have_text("<b>depth</b>")
        before = pixels(canvas)
        first.click()
        wait_for_change(canvas, before)
        expect(view.locator(".dw-legends")).to_contain_text("<b>depth</b>")
        assert notebook.python("view.selected.tolist()") == list(range(60, 120))

        before = pixels(canvas)
        panel.locator("tbody tr").nth(3).hover()
        wait_for_change(canvas, before)
        box = canvas.bounding_box()
        for step in range(99, 80, -1):  # towards the last rows, which the table has to scroll to
            for height in range(0, 40, 3):
                page.mouse.move(box["x"] + box["width"] * step / 100, box["y"] + box["height"] * height / 100)
            if panel.locator("tbody td").first.inner_text() != "60":
                break
        assert int(panel.locator("tbody td").first.inner_text()) > 90

        with page.expect_download() as download:
            panel.get_by_text("Save rows").click()
        assert pd.read_csv(download.value.path()).row.tolist() == list(range(60, 120))
        panel.get_by_text("Pin", exact=True).click()
        control(view, "colour by").locator("select").select_option(label="kind")
        view.locator(".dw-legends").get_by_text("oak").click()
        expect(panel).to_contain_text("60 rows selected, against 30 pinned")
        assert not notebook.script_errors
