"""Labels and thumbnails on the canvas, and still figures in JupyterLab's dark theme."""

from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from dimwidgets import datasets
from dimwidgets.drawing.marks import Labels, Thumbnails, pairs
from dimwidgets.drawing.scene import Panel
from dimwidgets.plots.traces import trace_panel
from dimwidgets.widgets import PCAExplorer
from dimwidgets.widgets.core.view import View

# Notes in `canvas.drawn` each text and image inside the clipped plotting area, as of the latest drawing.
SPY = """{
  const spy = (name, note) => {
    const original = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...given) {
      note.apply(this, given);
      return original.apply(this, given);
    };
  };
  spy("rect", function (x, y, width, height) { this.lastRect = [x, y, x + width, y + height]; });
  spy("clip", function () { this.canvas.drawn = { area: this.lastRect, items: [] }; });
  spy("drawImage", function (image, x, y, width, height) {
    this.canvas.drawn?.items.push(["image", [x, y, x + width, y + height]]);
  });
  spy("strokeText", function (text, x, y, most) {
    const { width, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = this.measureText(text);
    const half = Math.min(width, most) / 2;
    this.canvas.drawn.items.push([text, [x - half, y - up + 1, x + half, y + down - 1]]);
  });
}"""
NAMES = [f"neighbour {k}" for k in range(30)]
UNIT = {"xlim": (0, 1), "ylim": (0, 1)}


class Fixed(View):
    def __init__(self, *columns):
        super().__init__()
        self.columns = columns

    def panels(self):
        return self.columns


@pytest.fixture
def drawn(browser, tmp_path):
    """What a view's first panel shows, having checked that each item is whole and clear of the others."""
    page = browser.new_page(viewport={"width": 1920, "height": 1080})  # a saved page has full-screen type
    page.add_init_script(SPY)

    def draw(view):
        view.save(tmp_path / "view.html")
        page.goto((tmp_path / "view.html").as_uri())
        canvas = page.locator(".dw-holder canvas").first.element_handle()
        page.wait_for_function("canvas => canvas.drawn", arg=canvas)
        shown = canvas.evaluate("canvas => canvas.drawn")
        area, boxes = np.array(shown["area"]), [np.array(box) for _, box in shown["items"]]
        assert all((box[:2] >= area[:2] - 0.5).all() and (box[2:] <= area[2:] + 0.5).all() for box in boxes)
        assert not any((a[:2] < b[2:]).all() and (b[:2] < a[2:]).all() for a, b in combinations(boxes, 2))
        return [text for text, _ in shown["items"]]

    yield draw
    page.close()


@pytest.mark.parametrize("spot", [(0.5, 0.5), (0, 0), (1, 1)])
def test_required_items_on_one_spot_are_all_drawn(spot, drawn):
    xy = np.tile(spot, (30, 1)).astype(float)
    marks = [Thumbnails(xy, np.zeros((30, 8, 8), np.uint8), required=21), Labels(xy, NAMES, required=21)]
    assert sorted(drawn(Fixed(Panel(marks, **UNIT)))) == ["image"] * 21 + sorted(NAMES[:21])


def test_a_required_label_needs_its_point_in_view_and_is_squeezed_to_fit(drawn):
    labels = Labels(pairs([2, np.nan, 0.5], 0.5), ["outside", "missing", "W" * 200], required=3)
    assert drawn(Fixed(Panel([labels], **UNIT))) == ["W" * 200]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("data", ["wine", "usarrests"])
def test_every_loading_is_named(data, standardize, drawn):
    biplot = PCAExplorer(data, standardize=standardize).run().scene().panels[0]
    assert set(drawn(Fixed(biplot))) >= set(datasets.load(data).feature_names)


@pytest.mark.parametrize("text", ["perplexity", "early exaggeration 12, learning rate 200, perplexity"])
@pytest.mark.parametrize("iterations", [[0], range(0, 1001, 20), range(910, 1001, 3)])
def test_the_latest_change_is_whole_in_a_short_panel_at_full_screen(iterations, text, drawn):
    changes = [(k, f"{text} {k}") for k in iterations]
    trace = trace_panel([(k, {"loss": 1 / (1 + k)}) for k in range(1001)], ["loss"], 1000, 1000, changes)
    view = Fixed([trace, Panel([], height=2.5)], Panel([], width=2.5))
    assert changes[-1][1] in " ".join(drawn(view))


def test_our_figures_have_no_white_slab_in_the_dark_theme_and_others_are_untouched(jupyter, browser):
    cell = """import matplotlib.pyplot as plt
from dimwidgets import plots
ours, ax = plt.subplots(figsize=(4, 2))
before = dict(plt.rcParams)
plots.kde_plot([1, 2, 4], ax=ax).set_title("mine")
plt.subplots(figsize=(4, 2))
plt.show()
ours.savefig("report.png")"""
    with jupyter.notebook(browser, [cell]) as notebook:
        page = notebook.page
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        page.add_style_tag(content=":root { --jp-layout-color0: #111 !important }")  # the theme's page colour
        shots = [page.locator(".jp-RenderedImage img").nth(k).screenshot() for k in range(2)]
        assert notebook.python("dict(plt.rcParams) == before")
    shots.append((jupyter.root / "report.png").read_bytes())
    assert [np.median(Image.open(BytesIO(shot)).convert("L")) for shot in shots] == [0x11, 255, 255]
