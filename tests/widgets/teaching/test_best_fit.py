"""What lesson 3 says of its widgets."""

import numpy as np
import pytest

from dimwidgets.widgets.teaching.best_line import BestLine
from dimwidgets.widgets.teaching.best_plane import BestPlane
from tools.driving import FakeBrowser
from tools.lessons import textbook


def drag(view, mark, place, index=0):
    FakeBrowser(view).send("drag", panel="map", x=place[0], y=place[1], mark=mark, index=index)
    view.run()


@pytest.mark.parametrize("mark", ["line", "handle"])
@pytest.mark.parametrize(("offset", "angle"), [((5, 5), 45), ((-5, -5), 45), ((5, -5), 135), ((0, 0), 0)])
def test_the_line_passes_under_the_pointer_and_the_total_holds(mark, offset, angle):
    view = BestLine(follow=True)
    drag(view, mark, view.X.mean(axis=0) + offset)
    assert view["angle"] == pytest.approx(angle)
    assert not view["follow"]
    assert f"= {view.X.var(axis=0).sum():.1f}" in view.caption()


def test_the_best_line_is_the_lectures():
    view = BestLine(follow=True, beside="new coordinates")
    assert round(view["angle"]) == 33
    assert view.caption().startswith("φ = (0.839, 0.544)")
    assert "variance 92.6 + residual 5.6 = 98.2" in view.caption()
    assert view.caption().endswith(" 0.00")
    view.controls["angle"].value = 0
    assert not view["follow"]
    assert view.caption().endswith(" 0.87")


def test_one_city_swings_the_best_line_and_stays_in_sight():
    view = BestLine(follow=True, cities=10)
    before = view["angle"]
    drag(view, "city", (80, -10), index=3)
    _, xlim, ylim = view.panels()[0].bounds()
    assert view.X[3].tolist() == [80, -10]
    assert xlim[1] > 80
    assert ylim[0] < -10
    assert abs(view["angle"] - before) > 30
    assert abs(view.directions()[0] @ textbook(3).principal_components(view.X, 1)[0][0]) == pytest.approx(1)


def test_a_line_that_does_not_follow_keeps_its_angle():
    view = BestLine(angle=70)
    drag(view, "city", (60, 5))
    assert view["angle"] == 70


def test_the_best_plane_leaves_only_the_third_component():
    view = BestPlane()
    variances = textbook(3).principal_components(view.X, 3)[2]
    assert view.readings()[0] / variances.sum() == pytest.approx(0.80, abs=0.005)
    view.controls["best"].click()
    np.testing.assert_allclose(view.readings(), [variances[:2].sum(), variances[2]])
    assert view.readings()[0] / variances.sum() == pytest.approx(0.97, abs=0.005)
