"""What lesson 1 says of its widgets."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from dimwidgets import PCA, datasets, quality
from dimwidgets.drawing.scene import screen_axes
from dimwidgets.widgets.teaching.bins_and_bumps import BinsAndBumps
from dimwidgets.widgets.teaching.shadow import LOOKING_DOWN, SHAPES, Shadow
from tools.driving import FakeBrowser


def test_widths_and_edges_change_the_number_of_peaks():
    assert 10 <= BinsAndBumps(bin_width=0.1).peaks()[0] <= 14
    assert BinsAndBumps(bin_width=2).peaks()[0] == 1
    assert {BinsAndBumps(bin_width=0.8, shift=shift).peaks()[0] for shift in (0, 0.5)} == {1, 2}
    narrow, opening, wide = (BinsAndBumps(bandwidth=h).peaks()[1] for h in (0.05, 0.25, 0.5))
    assert narrow > 5
    assert (opening, wide) == (2, 1)


def test_turning_the_roll_gives_a_spiral():
    view = Shadow()
    FakeBrowser(view).send("turn", yaw=0, pitch=LOOKING_DOWN - np.pi / 2)
    np.testing.assert_allclose(abs(view.shadow()), abs(view.X[:, [0, 2]]), atol=1e-9)
    assert view.readings()[1] == pytest.approx(quality.neighbour_recall(view.X, view.shadow()), abs=0.002)


def test_each_shadow_is_drawn_straight_below_its_point():
    view = Shadow()
    FakeBrowser(view).send("turn", yaw=2.0, pitch=-0.7)
    on_floor, on_screen = view.panels()[0].marks[1].xy, view.X @ screen_axes(view.turn).T
    np.testing.assert_allclose(on_floor[:, 0], on_screen[:, 0])
    assert (on_floor[:, 1] < on_screen[:, 1]).all()


@pytest.mark.parametrize("shape", SHAPES)
def test_the_widest_shadow_is_pca(shape):
    view = Shadow(shape)
    view.controls["widest"].click()
    variance, neighbours = view.run().readings()
    assert variance == pytest.approx(PCA(2).fit(view.X).explained_variance_ratio_.sum())
    assert abs(view.turn[1]) <= np.pi / 2
    assert shape != "swiss_roll" or neighbours < 0.5


def test_linked_rings_touch_in_every_shadow():
    view, first = Shadow("linked_rings"), datasets.load("linked_rings").y == 0
    spacing = np.linalg.norm(view.X[1] - view.X[0])
    for view.turn in np.random.default_rng(0).uniform(-np.pi, np.pi, (200, 2)):
        assert cdist(view.shadow()[first], view.shadow()[~first]).min() < spacing


def test_a_shadow_needs_three_columns():
    with pytest.raises(ValueError, match="3 columns"):
        Shadow("wine")
