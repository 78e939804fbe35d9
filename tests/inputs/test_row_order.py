"""On survey answers, which are full of ties and copies, the order of the rows never shows in a result."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, pdist
from scipy.stats import ortho_group
from sklearn.metrics import pairwise_distances

from dimwidgets import KNN, MDS, PCA, SNE, TSNE, UMAP, quality
from dimwidgets.methods.neighbours import Neighbours
from tests.inputs.cases import MAPS, NEIGHBOURLY, STRESSES, each, make, result

FEW = settings(max_examples=6, deadline=None, derandomize=True, database=None)


@st.composite
def surveys(draw):
    """Answers, labels that are sorted and owe nothing to them, and another order of the rows."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, questions, levels = draw(st.integers(40, 200)), draw(st.integers(3, 7)), draw(st.integers(2, 5))
    X = random.integers(levels, size=(n, questions)) * draw(st.sampled_from([1, 0.1]))
    X[random.random(n) < draw(st.sampled_from([0, 0.4]))] = 0  # forms that came back blank
    return X.astype(float), np.arange(n) * 3 // n, random.permutation(n)


def first_copies(X):
    _, firsts, groups = np.unique(X, axis=0, return_index=True, return_inverse=True)
    return firsts[groups]


@each()
@FEW
@given(surveys())
def test_reordering_the_rows_only_reorders_the_result(name, survey):
    X, y, order = survey
    if name in STRESSES:  # equal eigenvalues leave the start open, and rounding may pick another minimum
        assume(np.diff(np.linalg.eigvalsh(np.cov(X.T))[-3:]).min() > 1e-6 * X.var())
    iterations = 3 if name in STRESSES else 60
    ours, reordered = (result(name, X[rows], y[rows], max_iter=iterations) for rows in (np.s_[:], order))
    size = np.abs(ours).max()
    assert_allclose(ours, ours[first_copies(X)], rtol=0, atol=1e-12 * size)
    if name in [*NEIGHBOURLY, "knn"]:
        assert_array_equal(reordered, ours[order])
    else:
        assert_allclose(
            pdist(reordered), pdist(ours[order]), rtol=0, atol=(1e-3 if name in STRESSES else 1e-9) * size
        )


@each([name for name in MAPS if name in [*NEIGHBOURLY, *STRESSES, "pca"]])
@pytest.mark.parametrize("kind", ["binary", "equidistant"])
def test_sorted_labels_do_not_appear_in_a_map_of_noise(name, kind):
    random = np.random.default_rng(0)
    X = random.integers(2, size=(600, 5)) if kind == "binary" else random.permutation(np.eye(200))
    accuracy = quality.knn_accuracy(result(name, X, None, max_iter=100), np.arange(len(X)) * 2 // len(X))
    assert accuracy < 0.62


@pytest.mark.parametrize("stress", STRESSES)
def test_nor_in_a_map_of_equal_distances(stress):
    embedding = MDS(stress=stress, metric="precomputed", max_iter=50).fit_transform(1 - np.eye(200))
    assert quality.knn_accuracy(embedding, np.arange(200) // 100) < 0.62


@settings(FEW, max_examples=15)
@given(surveys(), st.sampled_from(["two columns", "noise"]))
def test_no_score_depends_on_the_order(survey, picture):
    X, y, order = survey
    Z = X[:, :2] if picture == "two columns" else np.random.default_rng(0).normal(size=(len(X), 2))
    expected = quality.scores(X, Z, y, max_rows=30)
    assert quality.scores(X[order], Z[order], y[order], max_rows=30) == pytest.approx(expected, abs=1e-12)


@settings(FEW, max_examples=15)
@given(surveys(), st.sampled_from([np.float64, np.float32]))
def test_a_rotation_scores_one(survey, precision):
    X = survey[0]
    turned = (X @ ortho_group.rvs(X.shape[1], random_state=0)).astype(precision)
    for found in quality.scores(X, turned), quality.scores(cdist(X, X), turned, metric="precomputed"):
        assert list(found.values()) == pytest.approx([1, 1, 1, 1], abs=1e-6)


def test_ties_fill_only_the_places_that_nearer_rows_leave():
    X = np.repeat(np.eye(50), 7, axis=0)  # six copies, and then everyone is equally far
    scattered = np.random.default_rng(0).normal(size=(350, 2))
    assert quality.neighbour_recall(X, scattered) == pytest.approx(0.4, abs=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_copies_share_their_places_in_a_groups_cohesion(seed):
    X = np.repeat([[0], [1], [50]], [200, 20, 80], axis=0)
    order = np.random.default_rng(seed).permutation(300)
    assert quality.cohesion(X[order], order < 100).share == pytest.approx(99 / 199)
    assert quality.cohesion(X[order], order < 220)[::2] == (1, 1)


def test_even_when_all_distances_are_equal():
    assert set(quality.scores(np.eye(30), PCA().fit_transform(np.eye(30))).values()) == {1}


@settings(FEW, max_examples=15)
@given(surveys(), st.integers(1, 39))
def test_the_search_lists_copies_and_ties_as_far_as_they_are(survey, k):
    X, _, order = survey
    search = Neighbours(X)
    near, squared = search.nearest(k)
    distances = cdist(X, X, "sqeuclidean") + np.diag(np.full(len(X), np.inf))
    assert_allclose(np.take_along_axis(distances, near, 1), np.sort(distances)[:, :k], rtol=1e-5)
    assert_allclose(squared * search.scale**2, np.sort(distances)[:, :k], rtol=1e-5)
    assert (np.diff(np.sort(near)) > 0).all()
    assert_array_equal(X[order][Neighbours(X[order]).nearest(k)[0]], X[near[order]])
    assert_array_equal(X[search.query(X, k + 1)[0][:, 1:]], X[near])


def test_rows_that_differ_only_beside_a_huge_column_are_not_copies():
    X = np.c_[np.repeat([0, 1e20], 6), np.tile([1, 2, 3], 4)]
    assert_array_equal(Neighbours(X).copies.counts, [2] * 6)


def test_copies_share_their_votes():
    X, y = [[0]] * 10 + [[1]] * 4, list("aaabbbbbbb" + "aaaa")
    assert_allclose(KNN(2).fit(X, y).predict_proba([[0]]), [[0.3, 0.7]])
    assert_allclose(KNN(12).fit(X, y).predict_proba([[0]]), [[5 / 12, 7 / 12]])
    assert_array_equal(quality.knn_accuracy(X, y, 1, per_point=True), [0] * 3 + [1] * 11)


def test_a_row_has_no_share_in_its_own_vote():
    assert quality.knn_accuracy(np.repeat([[0], [1]], 4, axis=0), [0, 0, 1, 1] * 2, 3) == 0


@pytest.mark.parametrize("method", [SNE(), TSNE(), UMAP(random_state=0)], ids=type)
def test_copies_leave_the_map_of_the_other_rows_as_it_is(method):
    rows = np.r_[np.zeros((1, 6)), np.random.default_rng(0).normal(size=(120, 6))]
    padded = np.r_[rows, np.zeros((300, 6))]
    assert_array_equal(method.fit_transform(padded)[:121], method.fit_transform(rows))
    explanation = next(method.steps(padded)).explain(400)
    assert [len(explanation.p), explanation.p.sum(), explanation.q.sum()] == pytest.approx([421, 1, 1])


@each(["tsne", "umap"])
def test_copies_are_found_in_distances_that_rounding_has_parted(name):
    X = np.random.default_rng(0).normal(size=(40, 7))[np.arange(200) % 40]
    D = pairwise_distances(X)
    fitted = make(name, metric="precomputed", max_iter=30).fit(D)
    assert_array_equal(fitted.embedding_, np.tile(fitted.embedding_[:40], (5, 1)))


def test_a_perplexity_is_held_to_what_the_distinct_rows_allow():
    X = np.random.default_rng(0).integers(2, size=(2000, 5))
    assert TSNE(perplexity=30, max_iter=0).fit(X).perplexity_ == pytest.approx(31 / 3)
    assert TSNE(perplexity=5, max_iter=0).fit(X).perplexity_ == 5
