from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from dimwidgets import datasets, plots
from dimwidgets.demos import demo
from dimwidgets.drawing import render
from dimwidgets.drawing.render import still_png
from dimwidgets.drawing.themes import for_either_theme
from tools.refresh import _smaller


def saved(figure):
    file = BytesIO()
    figure.savefig(file)
    return file.getvalue()


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGBA")).astype(int)


def assert_suits_both_themes(png):
    image = pixels(png)
    assert np.mean(image[..., 3] == 0) > 0.6
    solid = image[image[..., 3] > 128, :3]
    assert solid.max(axis=1).min() > 90  # nothing near black
    assert solid.min(axis=1).max() < 225  # nor near white


def test_the_readers_own_additions_change_too_and_change_back():
    figure = Figure(layout="constrained")
    ax = plots.scatter_map(np.eye(3, 2), [0.5, 1, 2], names=list("abc"), axes=True, ax=figure.subplots())
    ax.plot([0, 1], [0, 1], "ko-", label="mine")
    ax.legend()
    figure.suptitle("mine")
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    before = saved(figure)
    with for_either_theme(figure):
        assert_suits_both_themes(saved(figure))
    assert saved(figure) == before
    assert pixels(before)[0, 0].tolist() == [255] * 4


@pytest.mark.parametrize("name", ["chasing-tails", "tail-weight"])  # the second has arrows of ink
def test_a_views_still_picture_suits_both_themes(name):
    assert_suits_both_themes(still_png(demo(name).scene()))


def test_the_key_of_a_thin_panel_stands_above_its_colours():
    drawing = render.figure(demo("best-line").scene())
    drawing.draw_without_rendering()
    (ax,) = [
        ax for ax in drawing.axes if ax.get_legend() and "residual" in ax.get_legend().texts[-1].get_text()
    ]
    assert ax.get_legend().get_window_extent().y0 >= ax.bbox.y1


def test_storing_a_picture_keeps_its_transparency_and_its_greys():
    figure = plots.rebuilt_images(datasets.load("digits"), [5], ax=Figure().subplots()).figure
    with for_either_theme(figure):
        png = saved(figure)
    before, after = pixels(png), pixels(b64decode(_smaller(b64encode(png).decode())))
    assert abs(after - before)[..., 3].max() <= 4
    assert abs(after - before)[before[..., 3] == 255].max() <= 4


def test_ticks_that_come_back_into_use_change_too():
    ax = plots.kde_plot([1, 2, 4], ax=Figure().subplots())
    ax.set_xticks(range(9))
    ax.set_xticks([1])
    with for_either_theme(ax.figure):
        ax.set_xticks(range(9))  # as a new layout may do
        assert_suits_both_themes(saved(ax.figure))
