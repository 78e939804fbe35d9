import numpy as np
import pytest

from dimwidgets.datasets.planar import spirals
from dimwidgets.holdout import Split
from dimwidgets.widgets.teaching.decision_surface import CELLS, DecisionSurface, Votes
from tools.driving import FakeBrowser
from tools.lessons import textbook


@pytest.mark.parametrize("k", [1, 4, 15])
def test_the_surface_is_the_lessons_prediction(k):
    view = DecisionSurface(n_neighbors=k)
    picture = view.scene().panels[0].marks[0]
    left, right, bottom, top = picture.extent
    rows, columns = np.random.default_rng(0).integers(0, CELLS, (2, 200))
    places = np.column_stack([columns + 0.5, rows + 0.5]) / CELLS * [right - left, bottom - top] + [left, top]
    expected = textbook(13).predict(view.votes.X, view.votes.colour.codes, places, k)
    np.testing.assert_array_equal(picture.pixels[rows, columns], expected)


@pytest.mark.parametrize("seed", range(4))
def test_a_middling_k_is_best_and_leave_one_out_follows_the_test_error(seed):
    errors = Votes(Split(spirals(seed=seed), 10 / 11), np.ones(2)).errors
    assert errors["own vote counted"][0] == 0
    assert errors["test"][14] + 1 < min(errors["test"][0], errors["test"][74])
    assert np.abs(errors["leave-one-out"] - errors["test"]).mean() < 6


def test_raw_wine_gives_stripes_and_standardising_mends_them():
    raw, scaled = (DecisionSurface(data=name).votes for name in ("raw", "standardised"))
    assert (raw.surface[0, :, 14] == raw.surface[-1, :, 14]).mean() > 0.9
    assert scaled.errors["test"][14] < raw.errors["test"][14] / 2


def test_the_new_point_is_dragged_within_the_surface():
    view = DecisionSurface(n_neighbors=1)
    browser = FakeBrowser(view)
    x, y = view.votes.X[view.votes.colour.codes == 1][0]
    browser.send("drag", panel="", x=x, y=y, mark="new")
    assert "0 for a, 1 for b" in view.caption()
    browser.send("drag", panel="", x=1e9, y=y, mark="new")
    assert view.place[0, 0] == view.votes.extent[1]
