import numpy as np
from scipy.spatial.distance import pdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from dimwidgets import RCA, Whitening, datasets
from tools.lessons import textbook

WINE = datasets.load("wine")


@parametrize_with_checks([Whitening(), RCA()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_whitening_gives_mahalanobis_distances_and_drops_flat_directions():
    padded = np.column_stack([WINE.X, WINE.X[:, 0] - WINE.X[:, 1], np.full(178, 0.1)])
    Y = Whitening().fit_transform(padded)
    assert Y.shape == (178, 13)
    np.testing.assert_allclose(pdist(Y), pdist(WINE.X, "mahalanobis"))


def test_rca_makes_the_groups_round_and_puts_the_widest_direction_first():
    groups = np.arange(178) // 4
    Y = RCA(shrinkage=0).fit_transform(WINE.X, groups)
    np.testing.assert_allclose(textbook(14).within_covariance(Y, groups), np.eye(13), atol=1e-9)
    assert (np.diff(Y.var(axis=0)) < 0).all()
    np.testing.assert_allclose(RCA(2, shrinkage=0).fit_transform(WINE.X, groups), Y[:, :2], atol=1e-9)
