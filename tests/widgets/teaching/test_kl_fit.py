import numpy as np
import pytest

from dimwidgets.widgets.teaching.kl_fit import BUMP_WIDTH, KLFit, best_fits
from tools.driving import FakeBrowser


@pytest.mark.parametrize(("mean", "width"), [(0, BUMP_WIDTH), (5, 4), (-5, 0.55)])
def test_the_divergences_of_two_gaussians_match_the_closed_form(mean, width):
    def kl(a, b):
        return np.log(b / a) + (a**2 + mean**2) / (2 * b**2) - 0.5

    expected = kl(BUMP_WIDTH, width), kl(width, BUMP_WIDTH)
    assert KLFit(gap=0).divergences(mean, width) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("gap", [0, 2, 3.5, 4, 6, 8])
def test_no_other_gaussian_beats_the_best_fits(gap):
    view = KLFit(gap=gap)
    tried = [view.divergences(mean, width) for mean in np.arange(-5, 5.1, 0.5) for width in (0.7, 1, 2, 3, 4)]
    for direction, fit in enumerate(best_fits(gap)):
        assert view.divergences(*fit)[direction] <= np.min(tried, axis=0)[direction] + 1e-6


def test_forward_covers_both_bumps_and_reverse_picks_one_until_they_merge():
    forward, reverse = best_fits(6.0)
    assert forward == pytest.approx([-0.6, 3.02], abs=0.01)
    assert reverse == pytest.approx([-3, BUMP_WIDTH], abs=0.01)
    assert KLFit().divergences(*reverse)[0] > 10
    assert KLFit().divergences(*forward)[1] > 3 * KLFit().divergences(*reverse)[1]
    np.testing.assert_allclose(*best_fits(2.0), atol=0.15)


def test_dragging_the_peak_sets_both_sliders_within_their_ranges():
    view = KLFit()
    browser = FakeBrowser(view)
    browser.send("drag", panel="", mark="peak", x=-3, y=0.57)
    assert (view.run()["mean"], view["width"]) == (-3, 0.7)
    assert "reverse KL(Q‖P) = 0.51 (best 0.51)" in view.caption()
    browser.send("drag", panel="", mark="peak", x=99, y=-1)
    assert (view.run()["mean"], view["width"]) == (5, 4)
