import numpy as np
import pytest

from dimwidgets import plots
from dimwidgets.drawing.colours import by_label
from dimwidgets.plots.maps import map_panel
from dimwidgets.plots.stacks import with_stacks
from dimwidgets.widgets import TSNEExplorer

XY = np.repeat([[0.0, 0], [1, 0], [0, 1]], [1, 4, 8], axis=0)
LABELS = np.array(list("a" + "aaaa" + "ababaaaa"))


def drawn(xy, labels):
    dots = with_stacks(map_panel(xy, by_label(labels)), len(xy)).marks[0]
    return [(*xy[k], labels[k], round((dots.sizes[k] / dots.size) ** 2, 6)) for k in dots.order]


@pytest.mark.parametrize("seed", range(3))
def test_each_colour_covers_an_area_in_proportion_to_its_rows(seed):
    order = np.random.default_rng(seed).permutation(len(XY))
    assert drawn(XY[order], LABELS[order]) == [(0, 1, "a", 8), (0, 1, "b", 2), (1, 0, "a", 4), (0, 0, "a", 1)]


def test_rounding_does_not_part_a_stack():
    assert len(drawn(XY + 1e-17 * np.arange(13)[:, None], LABELS)) == 4


def test_a_still_figure_shows_the_same_discs():
    areas = plots.scatter_map(XY, LABELS).collections[0].get_sizes()
    np.testing.assert_allclose(areas / areas[-1], [8, 2, 4, 1])


def test_the_last_rows_of_a_table_are_not_all_drawn_on_top():
    order = with_stacks(map_panel(np.random.default_rng(0).normal(size=(500, 2))), 500).marks[0].order
    assert sorted(order) == list(range(500))
    assert abs(np.corrcoef(order, np.arange(500))[0, 1]) < 0.2


def test_an_explorer_says_how_many_lie_on_a_point_and_what_that_does_to_the_perplexity():
    X = np.random.default_rng(0).integers(2, size=(400, 4))
    scene = TSNEExplorer(X, perplexity=30, max_iter=20).run().scene()
    most = np.unique(X, axis=0, return_counts=True)[1].max()
    assert scene.panels[0].marks[0].label == f"up to {most} rows in a dot"
    assert "perplexity held to 5, as only 16 rows differ" in scene.caption
