import numpy as np
import pytest
from scipy.stats import spearmanr

from dimwidgets.widgets.teaching.sigma import SigmaPicker
from tools.driving import FakeBrowser
from tools.lessons import textbook


@pytest.mark.parametrize("perplexity", [2, 20, 100])
def test_both_rows_reach_the_perplexity_with_the_lessons_sigma(perplexity):
    view = SigmaPicker(perplexity=perplexity)
    squared = textbook(7).squared_distances(view.X)[view.row]
    assert view.sigmas[view.row] == pytest.approx(textbook(7).find_sigma(squared, perplexity), rel=1e-3)
    assert view.caption().count(f"perplexity {perplexity}.0") == 2


def test_sigma_grows_outwards_and_with_the_perplexity():
    view = SigmaPicker()
    assert view.sigmas[view.row] > 3 * view.sigmas[view.central]
    assert spearmanr(np.linalg.norm(view.X, axis=1), view.sigmas).statistic > 0.9
    assert (SigmaPicker(perplexity=40).sigmas > view.sigmas).all()


def test_one_sigma_starves_the_outer_row():
    view = SigmaPicker(shared=True)
    assert view.perplexity(view.row, view.sigmas[view.row]) < 3


def test_a_click_picks_a_row_and_a_miss_keeps_it():
    view = SigmaPicker()
    browser = FakeBrowser(view)
    for row in 70, None:
        browser.send("click", panel="", x=0, y=0, row=row)
        assert f"clicked row: σ = {view.run().sigmas[70]:.2f}" in view.caption()
