import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy

from dimwidgets.methods.affinities import Affinities, count_neighbours
from dimwidgets.methods.neighbours import Neighbours
from tools.lessons import textbook

X = np.random.default_rng(0).normal(size=(200, 6)) * [50, 20, 10, 5, 1, 1]


def perplexities(affinities):
    return np.exp(entropy(affinities.conditional.toarray(), axis=1))


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("perplexity", [1, 1.5, 5, 30, 150, 199])
def test_every_row_reaches_the_perplexity(perplexity, exact):
    np.testing.assert_allclose(perplexities(Affinities(X, perplexity, exact=exact)), perplexity, atol=1e-3)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_rows_are_gaussians_with_sigmas_in_the_units_of_the_data(metric):
    affinities = Affinities(Neighbours(X, metric), 12, exact=True)
    squared = cdist(X, X, metric) ** 2 + np.diag(np.full(len(X), np.inf))
    expected = textbook(7).picks(squared, affinities.sigmas[:, None])
    np.testing.assert_allclose(affinities.conditional.toarray(), expected, atol=1e-5)


@pytest.mark.parametrize("exact", [False, True])
def test_joint_is_the_mean_of_both_directions(exact):
    affinities = Affinities(X, 8, exact=exact)
    expected = textbook(8).joint_probabilities(affinities.conditional.toarray())
    np.testing.assert_allclose(affinities.joint.toarray(), expected, atol=1e-9, rtol=1e-6)


@pytest.mark.parametrize("distance", [1e3, 1e7, 1e12])
def test_a_far_outlier_reaches_the_perplexity_too(distance):
    np.testing.assert_allclose(
        perplexities(Affinities(np.vstack([X, np.full(6, distance)]), 20)), 20, atol=1e-3
    )


def test_copies_count_as_one_row():
    plain, copied = Affinities(X, 5), Affinities(np.vstack([X, np.tile(X[0], (8, 1))]), 5)
    np.testing.assert_array_equal(copied.joint.toarray(), np.pad(plain.joint.toarray(), (0, 8)))
    np.testing.assert_array_equal(copied.conditional.toarray()[207, :200], plain.conditional.toarray()[0])
    np.testing.assert_array_equal(copied.sigmas, np.r_[plain.sigmas, [plain.sigmas[0]] * 8])


@pytest.mark.parametrize("perplexity", [0.5, 200, np.nan, "30"])
def test_a_perplexity_out_of_reach_is_refused(perplexity):
    with pytest.raises(ValueError, match="perplexity must be a number from 1 to 199"):
        Affinities(X, perplexity)


def test_too_many_pairs_are_refused():
    few, many = (Neighbours(np.arange(n)[:, None]) for n in (5000, 200_000))
    assert count_neighbours(many, 30, exact=False) == 91
    assert count_neighbours(few, 30, exact=True) == 4999
    with pytest.raises(ValueError, match="affinities='nearest'"):
        count_neighbours(many, 30, exact=True)
