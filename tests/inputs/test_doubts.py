"""Distances given as features, and a collapsed non-metric fit, are named in `fit` and on screen."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

from dimwidgets import MDS, PCA
from dimwidgets.datasets import Dataset
from dimwidgets.widgets import Compare, Explorer, MDSExplorer, PCAExplorer
from tests.inputs.cases import NEIGHBOURLY, STRESSES, D, X, each, result

pytestmark = pytest.mark.filterwarnings("error")
NOISE = np.random.default_rng(0).normal(size=(60, 60))


def groups(count, gap):
    return NOISE[:30, :10] + gap * np.eye(10)[np.arange(30) % count]


@each()
def test_distances_given_as_features_are_named(name):
    with pytest.warns(UserWarning, match='looks like distances.*metric="precomputed"'):
        result(name, D, max_iter=1)


@pytest.mark.parametrize("table", [D.tolist(), pd.DataFrame(D), np.tril(D), D * (1 + NOISE / 99)], ids=type)
def test_so_are_distances_in_other_forms(table):
    with pytest.warns(UserWarning, match="looks like distances"):
        PCA(2).fit(table)


@each([*STRESSES, *NEIGHBOURLY])
def test_declared_distances_raise_no_doubt(name):
    assert result(name, D, metric="precomputed", max_iter=1).shape == (60, 2)


@pytest.mark.parametrize("table", [NOISE, abs(NOISE), np.corrcoef(X), np.eye(60), (D > 0) & (D < 3)])
def test_other_square_tables_raise_no_doubt(table):
    assert PCA(2).fit_transform(table).shape == (60, 2)


@pytest.mark.parametrize("count", [2, 3])
def test_a_collapse_is_named(count):
    with pytest.warns(UserWarning, match='degenerate.*stress="kruskal"'):
        MDS(stress="nonmetric").fit(groups(count, 15))


@pytest.mark.parametrize("table", [groups(3, 1000), NOISE[:, :1], NOISE[:, :2], NOISE[:8, :2].repeat(5, 0)])
def test_tight_groups_and_perfect_fits_are_no_collapse(table):
    assert MDS(stress="nonmetric").fit(table).stress_ < 1e-3


def caption(view):
    return view.run().scene().caption


def test_the_widgets_name_a_collapse_while_it_is_on_screen():
    table, nonmetric = squareform(pdist(groups(2, 15))), MDS(stress="nonmetric")
    assert "collapsed" in caption(Explorer(table, method=nonmetric))
    assert caption(Compare(table, runs=[nonmetric, MDS()])).count("collapsed") == 1
    view = MDSExplorer(table, stress="nonmetric")
    assert "collapsed" in caption(view)
    view.controls["stress"].value = "kruskal"
    assert "collapsed" not in caption(view)


def test_the_widgets_name_distances_given_as_features(recwarn):
    for view in (MDSExplorer, PCAExplorer, lambda data: Compare(data, runs=[PCA(2), MDS()])):
        assert caption(view(Dataset(D))).count("looks like distances") == 1
    assert "looks like distances" not in caption(MDSExplorer(D))
    assert not recwarn
