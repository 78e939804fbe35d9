"""Labels, thumbnails and legends as matplotlib draws them. tests/browser/test_labels.py has the canvas."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from dimwidgets import datasets
from dimwidgets.drawing.annotations import Annotations
from dimwidgets.drawing.colours import by_label
from dimwidgets.drawing.marks import Labels, Points, Rule, Thumbnails, pairs
from dimwidgets.drawing.render import figure
from dimwidgets.drawing.scene import Panel, Scene
from dimwidgets.plots.traces import MOST_RULES, trace_panel
from dimwidgets.widgets import PCAExplorer

UNIT = {"xlim": (0, 1), "ylim": (0, 1)}
NAMES = [f"neighbour {k}" for k in range(30)]
READINGS = [(k, {"loss": 1 / (1 + k)}) for k in range(1001)]


@pytest.fixture
def written(monkeypatch):
    """Draws a scene and gives its labels, having checked that each is inside the first axes and clear."""

    def draw_scene(scene):
        drawing, found, draw = figure(scene), [], Text.draw
        permanent = drawing.findobj(Text)

        def record(text, renderer):
            draw(text, renderer)
            if text.get_path_effects() and text not in permanent:
                found.append((text.get_text(), text.get_window_extent(renderer).padded(-1)))

        monkeypatch.setattr(Text, "draw", record)
        FigureCanvasAgg(drawing).draw()
        assert all(drawing.axes[0].bbox.count_contains(box.corners()) == 4 for _, box in found)
        assert not [(a, b) for (a, one), (b, other) in combinations(found, 2) if one.overlaps(other)]
        return [" ".join(text.split()) for text, _ in found]

    return draw_scene


@pytest.mark.parametrize("spot", [(0.5, 0.5), (0, 0), (1, 1)])
def test_required_labels_on_one_spot_are_all_written(spot, written):
    labels = Labels(np.tile(spot, (30, 1)), NAMES, required=21)
    assert sorted(written(Scene([[Panel([labels], **UNIT)]]))) == sorted(NAMES[:21])


def test_a_required_label_needs_its_point_in_view_and_shrinks_to_fit(written):
    labels = Labels(pairs([2, np.nan, 0.5], 0.5), ["outside", "missing", "W" * 100], required=3)
    assert written(Scene([[Panel([labels], **UNIT)]])) == ["W" * 100]


def test_required_thumbnails_move_aside_and_later_labels_keep_off_them():
    xy = np.full((21, 2), 0.5)
    marks = [Thumbnails(xy, np.zeros((21, 8, 8), np.uint8), required=21), Labels(xy, NAMES[:21], required=21)]
    drawing = figure(Scene([[Panel(marks, **UNIT)]]))
    drawing.draw_without_rendering()
    pictures, labels = (artist.placed for artist in drawing.findobj(Annotations))
    assert len(pictures) == len(labels) == 21
    assert all(picture.leader is not None for picture in pictures)
    assert all(
        (abs(a.centre - b.centre) >= a.half + b.half).any() for a, b in combinations(pictures + labels, 2)
    )


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("data", ["wine", "usarrests"])
def test_every_loading_is_named(data, standardize, written):
    scene = PCAExplorer(data, standardize=standardize).run().scene()
    assert set(written(scene)) >= set(datasets.load(data).feature_names)


@pytest.mark.parametrize("text", ["perplexity", "early exaggeration 12, learning rate 200, perplexity"])
@pytest.mark.parametrize("iterations", [[0], range(0, 90, 3), range(0, 1001, 20), range(910, 1001, 3)])
def test_the_latest_change_is_whole_among_few_rules(iterations, text, written):
    changes = [(k, f"{text} {k}") for k in iterations]
    panel = trace_panel(READINGS, ["loss"], 1000, 1000, changes)
    assert changes[-1][1] in written(Scene([[panel], [Panel([], width=2)]], height=100))
    assert sum(isinstance(mark, Rule) for mark in panel.marks) <= MOST_RULES
    assert list(panel.marks[-1].tips) == [text for _, text in changes]


@pytest.mark.parametrize("name", ["{}", "subtype number {}", "a very long name for a class, " * 3 + "{}"])
def test_a_saved_legend_lists_sixty_classes_below_a_full_panel(name):
    colour = by_label([name.format(k) for k in range(60)], "class")
    drawing = figure(Scene([[Panel([Points(pairs(range(60), 0), colour=colour)])]]))
    drawing.draw_without_rendering()
    (legend,), (ax,) = drawing.legends, drawing.axes
    box = legend.get_window_extent()
    assert tuple(text.get_text() for text in legend.get_texts()) == colour.names
    assert len(set(colour.palette)) == 60
    assert drawing.bbox.count_contains(box.corners()) == 4
    assert box.y1 < ax.bbox.y0
    assert ax.bbox.height > 330


def test_a_rules_text_keeps_off_the_key():
    marks = [Rule(x=0.99, text="a rule's text"), Points(pairs(0.1, 0.1), label="an entry in the key")]
    drawing = figure(Scene([[Panel(marks, **UNIT)]]))
    key = drawing.axes[0].get_legend()
    key.set_loc("upper right")
    drawing.draw_without_rendering()
    ((text,),) = (artist.placed for artist in drawing.findobj(Annotations))
    assert not key.get_window_extent().overlaps(Bbox([text.centre - text.half, text.centre + text.half]))
