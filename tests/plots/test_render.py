import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from dimwidgets.drawing.colours import RED, by_label, by_value, legend_entries
from dimwidgets.drawing.marks import Labels, Line, Picture, Points, Rule, Segments, Thumbnails, bars, pairs
from dimwidgets.drawing.render import draw
from dimwidgets.drawing.scene import Panel, screen_axes
from dimwidgets.plots import scatter_map

CENTRE, DIAGONAL = pairs(0.5, 0.5), pairs([0, 1], [0, 1])
MARKS = [
    Points(CENTRE, 30, colour=RED),
    Line(DIAGONAL, 8, colour=RED),
    Segments(DIAGONAL[:1], DIAGONAL[1:], 8, colour=RED),
    Segments(DIAGONAL[:1], DIAGONAL[1:], 8, arrows=True, colour=RED),
    bars(0.5, 0.8, 0.2, colour=RED),
    Rule(x=0.5, text="half", colour=RED),
    Labels(CENTRE, ["WWW"], 40, centred=True, bold=True, colour=RED),
    Thumbnails(CENTRE, np.zeros((1, 4, 4), np.uint8), colour=RED),
]


def painted(panel):
    canvas = FigureCanvasAgg(Figure(figsize=(3, 3)))
    draw(panel, canvas.figure.add_axes((0, 0, 1, 1)))
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3].astype(int)


@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
def test_each_mark_paints_its_colour_at_its_place(mark):
    image = painted(Panel([mark], xlim=(0, 1), ylim=(0, 1)))
    rows, columns = np.nonzero(image[..., 0] - image[..., 2] > 60)
    assert len(rows) > 50
    assert columns.mean() == pytest.approx(150, abs=15)


def test_a_pictures_first_row_is_at_the_top():
    image = painted(Panel([Picture(np.uint8([[0], [255]]), (0, 1, 0, 1))], xlim=(0, 1), ylim=(0, 1)))
    assert (image[50, 150, 0], image[250, 150, 0]) == (0, 255)


def test_a_map_has_one_scale_on_both_axes_and_a_legend():
    figure = Figure(figsize=(8, 3))
    ax = scatter_map([[0, 0], [1, 0], [0, 1]], ["b", "a", "b"], ax=figure.add_subplot())
    figure.draw_without_rendering()
    origin, right, up = ax.transData.transform([[0, 0], [1, 0], [0, 1]])
    assert right[0] - origin[0] == pytest.approx(up[1] - origin[1], rel=0.01)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["a", "b"]


def test_any_turn_keeps_lengths():
    np.testing.assert_allclose(screen_axes((1.1, -0.4)) @ screen_axes((1.1, -0.4)).T, np.eye(2), atol=1e-12)


def test_labels_may_be_missing_continuous_or_many():
    assert by_label(np.array(["x", None, "y"], object)).names == ("x", "y", "(missing)")
    assert (by_label([0.5, 2.5, np.nan]).low, by_value([3, 3]).codes.tolist()) == (0.5, [0, 0])
    many = by_label([f"a long name of class {k}" for k in range(50)])
    assert len(set(many.palette)) == 50
    assert legend_entries(many)[-1][0].endswith("more")
