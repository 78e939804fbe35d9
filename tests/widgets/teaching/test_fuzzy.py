import numpy as np
import pytest

from dimwidgets.demos import demo
from dimwidgets.methods.fuzzy import fit_curve
from dimwidgets.plots.fuzzy import resting_distance
from tools.driving import FakeBrowser


def test_a_click_shows_that_rows_ruler_and_the_same_total():
    view = demo("fuzzy-graph")
    browser, graph = FakeBrowser(view), view.graph
    for row in (0, 45):
        browser.send("click", panel="", x=0, y=0, row=row)
        assert f"row {row} · ρ = {graph.rhos[row]:.2f} · σ = {graph.sigmas[row]:.2f}" in view.caption()
        assert "sum to 2.58 · log₂ 6 = 2.58" in view.caption()
    browser.send("click", panel="", x=0, y=0, row=None)
    assert view.run().row == 45


def test_the_curve_is_wider_in_the_wide_cluster_and_with_more_neighbours():
    view = demo("fuzzy-graph")
    few = view.graph.sigmas
    view.controls["n_neighbors"].value = 15
    assert np.median(few[30:]) > 2 * np.median(few[:30])
    assert np.median(view.graph.sigmas / few) > 1


@pytest.mark.parametrize("weight", [0.1, 0.5, 0.9])
def test_a_pair_rests_where_q_is_w_and_farther_at_a_larger_minimum_distance(weight):
    rests = {min_dist: resting_distance(weight, min_dist) for min_dist in (0, 0.5, 1)}
    for min_dist, distance in rests.items():
        a, b = fit_curve(min_dist)
        assert 1 / (1 + a * distance ** (2 * b)) == pytest.approx(weight, abs=0.01)
    assert rests[0] < rests[0.5] < rests[1]
