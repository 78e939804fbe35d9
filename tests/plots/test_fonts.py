import os
from io import BytesIO

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import findSystemFonts, fontManager, get_font

from dimwidgets import plots
from dimwidgets.drawing import fonts
from dimwidgets.drawing.colours import by_label, by_value
from dimwidgets.drawing.marks import Labels, Points, Rule
from dimwidgets.drawing.render import figure
from dimwidgets.drawing.scene import Panel, Scene

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib warns of each box that it draws
XY = np.eye(2)


def has_chinese(path):
    try:
        return bool(get_font(path).get_char_index(ord("猫")))
    except RuntimeError:
        return False


@pytest.fixture(autouse=True)
def chinese_fonts():
    if not (paths := set(filter(has_chinese, findSystemFonts()))):
        report = pytest.fail if os.environ.get("CI") else pytest.skip
        report("These tests need a Chinese font, such as Debian's fonts-wqy-microhei.")
    return paths


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_every_text_of_a_scene_finds_its_glyphs(suffix, caplog):
    before = dict(mpl.rcParams.copy())
    marks = [
        Points(XY, colour=by_label(["猫", "狗"], "种"), label="点"),
        Points(XY, colour=by_value([0.5, 1.5], "量")),
        Labels(XY, ["北京", "上海"], bold=True, required=2),
        Rule(x=0.5, text="线"),
    ]
    panel = Panel(marks, "题", "横", "纵", yticks={0: "零", 1: "一"})
    figure(Scene([[panel]], caption="说明")).savefig(BytesIO(), format=suffix)
    assert not caplog.records
    assert dict(mpl.rcParams.copy()) == before


@pytest.mark.parametrize("labels", [["猫", "狗"], [0.5, 1.5]])
def test_a_still_figure_finds_a_font_installed_after_matplotlib_listed_them(
    labels, chinese_fonts, monkeypatch
):
    listed = [entry for entry in fontManager.ttflist if entry.fname not in chinese_fonts]
    monkeypatch.setattr(fontManager, "ttflist", listed)
    fonts._installed.cache_clear()
    fonts._fallback.cache_clear()
    ax = plots.scatter_map(
        XY, labels, names=["北京", "上海"], title="题", legend="种", ax=Figure().subplots()
    )
    ax.figure.savefig(BytesIO())
