import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist
from scipy.stats import rankdata, spearmanr
from sklearn import manifold
from sklearn.datasets import make_blobs
from sklearn.neighbors import KNeighborsClassifier

from dimwidgets import quality
from dimwidgets.methods.neighbours import Neighbours
from tools.lessons import textbook

X, y = make_blobs(400, 8, centers=5, cluster_std=3, random_state=0)
MAP = X[:, :2]


@pytest.mark.parametrize("k", [1, 10, 150])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_trustworthiness_is_scikit_learns(metric, k):
    data = cdist(X, X, "cityblock") if metric == "precomputed" else X
    expected = manifold.trustworthiness(data, MAP, n_neighbors=k, metric=metric)
    assert quality.trustworthiness(data, MAP, k, metric=metric) == pytest.approx(expected, abs=1e-6)


def test_continuity_is_trustworthiness_backwards():
    expected = manifold.trustworthiness(MAP, X, n_neighbors=10)
    assert quality.continuity(Neighbours(X), MAP) == pytest.approx(expected, abs=1e-6)


def test_values_per_point_follow_the_definitions():
    data, picture, k = X, MAP, 7
    plain = textbook(10)
    false = (plain.ranks(picture) <= k) & (plain.ranks(data) > k)
    assert_allclose(
        quality.trustworthiness(data, picture, k, per_point=True), plain.trustworthiness(data, picture, k)
    )
    assert_allclose(
        quality.neighbour_recall(data, picture, k, per_point=True), plain.neighbours_kept(data, picture, k)
    )
    near, flagged = quality.false_neighbours(data, picture, k)
    assert_array_equal(np.sort(near[3][flagged[3]]), np.flatnonzero(false[3]))


def test_a_tie_with_the_last_neighbour_counts_and_other_ties_share_their_ranks():
    data, k, n = X[:, :3].round(), 7, len(X)
    distances = cdist(data, data, "sqeuclidean") + np.diag(np.full(n, np.inf))
    near, flagged = quality.false_neighbours(data, MAP, k)
    last = np.sort(distances)[:, [k - 1]]
    beyond, tied = (np.take_along_axis(mask, near, 1) for mask in (distances > last, distances == last))
    false = beyond | (tied & (tied.cumsum(axis=1) > k - (distances < last).sum(axis=1, keepdims=True)))
    assert_array_equal(flagged, false)
    excess = (false * np.maximum(np.take_along_axis(rankdata(distances, axis=1), near, 1) - k, 1)).sum(axis=1)
    expected = 1 - 2 * excess / k / (2 * n - 3 * k - 1)
    assert_allclose(quality.trustworthiness(data, MAP, k, per_point=True), expected)


@pytest.mark.parametrize("data", [X, X.round()], ids=["plain", "ties"])
def test_distance_correlation_is_spearmans(data):
    picture = data[:, :2]
    expected = spearmanr(pdist(data), pdist(picture)).statistic
    assert quality.distance_correlation(data, picture) == pytest.approx(expected, abs=1e-6)
    each = quality.distance_correlation(data, picture, per_point=True)
    own = spearmanr(cdist(data[:1], data[1:])[0], cdist(picture[:1], picture[1:])[0]).statistic
    assert each[0] == pytest.approx(own, abs=1e-5)
    sampled = quality.distance_correlation(data, picture, per_point=True, max_rows=200)
    assert np.abs(sampled - each).mean() < 0.04


def test_knn_accuracy_is_leave_one_out():
    labels = np.where(y % 2, "odd", "even")  # two classes and five votes cannot tie
    right = KNeighborsClassifier(5).fit(MAP, labels).predict(None) == labels
    assert_array_equal(quality.knn_accuracy(MAP, labels, 5, per_point=True), right)
    assert quality.knn_accuracy(MAP, labels, 5) == right.mean()


def test_a_perfect_map_scores_one_and_a_random_one_chance():
    assert quality.scores(X, 3 * X[:, ::-1] + 1e6) == pytest.approx(dict.fromkeys(quality.scores(X, MAP), 1))
    noise = np.random.default_rng(0).normal(size=MAP.shape)
    chance = {"neighbour_recall": 10 / 399, "trustworthiness": 0.5, "continuity": 0.5}
    assert quality.scores(X, noise, y) == pytest.approx(
        chance | {"distance_correlation": 0, "knn_accuracy": 0.2}, abs=0.06
    )


def test_scores_gives_what_applies():
    for name, value in quality.scores(X, MAP).items():
        assert value == getattr(quality, name)(X, MAP)
    assert "knn_accuracy" not in quality.scores(X, MAP, X[:, 0])
    assert len(quality.scores(X[:5], MAP[:5], [0, 0, 1, 1, 1])) == 5
    assert quality.scores(X[:2], MAP[:2]) == {"neighbour_recall": 1}
    assert quality.scores(X, MAP, y, max_rows=200) == pytest.approx(quality.scores(X, MAP, y), abs=0.04)


def test_no_square_array_is_held():
    large = Neighbours(make_blobs(12_000, 6, random_state=0)[0], n_jobs=2)
    quality.scores(X, MAP)  # compiling allocates too
    tracemalloc.start()
    quality.scores(large, large.points[:, :2])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000**2  # one byte a pair


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: quality.neighbour_recall(X, MAP[:50]), "400 rows but the embedding has 50"),
        (lambda: quality.trustworthiness(X, MAP, 200), "under half"),
        (lambda: quality.continuity(X, MAP * np.nan), "The embedding cannot be scored"),
        (lambda: quality.scores(X, MAP, y[:9]), "9 labels"),
        (lambda: quality.knn_accuracy(MAP, X[:, 0]), "continuous"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
