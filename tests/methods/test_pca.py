import numpy as np
import pytest
from sklearn import decomposition
from sklearn.utils.estimator_checks import parametrize_with_checks

from dimwidgets import PCA, datasets
from dimwidgets.methods.pca import cross_validation_curve, elbow_rank, share_rank
from tools.lessons import textbook

DIGITS = datasets.load("digits").X


def planted(rank, n=200, p=20):
    rng = np.random.default_rng(rank)
    axes = np.linalg.qr(rng.normal(size=(p, rank)))[0].T
    return 4 * rng.normal(size=(n, rank)) @ axes + 0.3 * rng.normal(size=(n, p))


@parametrize_with_checks([PCA()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_usarrests_gives_the_slide():
    X = datasets.load("usarrests").X
    pca = PCA(standardize=True).fit(X)
    slide = [[0.5358995, 0.5831836, 0.2781909, 0.5434321], [-0.4181809, -0.1879856, 0.8728062, 0.1673186]]
    np.testing.assert_allclose(pca.components_[:2], slide, atol=5e-8, rtol=0)
    shares = [0.6200604, 0.2474413, 0.0891408, 0.0433575]
    np.testing.assert_allclose(pca.explained_variance_ratio_, shares, atol=5e-8, rtol=0)
    assert PCA().fit(X).components_[0, 1] == pytest.approx(0.995, abs=5e-4)


@pytest.mark.parametrize("X", [DIGITS, DIGITS[:40]], ids=["long", "wide"])
@pytest.mark.parametrize(("rank", "whiten"), [(2, False), (0.9, True)])
def test_agrees_with_scikit_learn(X, rank, whiten):
    ours, theirs = PCA(rank, whiten=whiten), decomposition.PCA(rank, whiten=whiten, svd_solver="full")
    np.testing.assert_allclose(ours.fit_transform(X), theirs.fit_transform(X), atol=1e-8)
    for name in ("components_", "explained_variance_", "explained_variance_ratio_", "singular_values_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-8)


@pytest.mark.parametrize("X", [DIGITS, DIGITS[:40]], ids=["long", "wide"])
def test_agrees_with_the_textbook(X):
    loadings, scores, _ = textbook(3).principal_components(X, 10)
    np.testing.assert_allclose(PCA(10).fit(X).components_, loadings, atol=1e-8)
    np.testing.assert_allclose(PCA(10).fit_transform(X), scores, atol=1e-8)


@pytest.mark.parametrize("X", [DIGITS, DIGITS[:40]], ids=["long", "wide"])
def test_full_rank_rebuilds_the_table_and_whitens_no_noise(X):
    pca = PCA(standardize=True, whiten=True)
    scores = pca.fit_transform(X)
    np.testing.assert_allclose(pca.inverse_transform(scores), X, atol=1e-8)
    real = np.arange(scores.shape[1]) < np.linalg.matrix_rank(X - X.mean(0))
    np.testing.assert_allclose(np.cov(scores.T), np.diag(real), atol=1e-8)
    np.testing.assert_allclose(pca.inverse_transform(0 * scores[:2]), [X.mean(0)] * 2)


@pytest.mark.parametrize("rank", [1, 3, 6])
@pytest.mark.parametrize("rule", ["elbow", "cv"])
def test_rules_find_a_planted_rank(rule, rank):
    assert PCA(rule).fit(planted(rank)).n_components_ == rank


def test_variances_and_loadings_are_the_lessons():
    X = planted(3)
    pca, (variances, loadings) = PCA().fit(X), textbook(4).components(X)
    np.testing.assert_allclose(pca.explained_variance_, variances)
    np.testing.assert_allclose(abs(pca.components_), abs(loadings), atol=1e-8)
    np.testing.assert_allclose(pca.explained_variance_ratio_.cumsum(), textbook(4).pve(X))


def test_rules_on_a_small_scree():
    assert [share_rank([0.7, 0.2, 0.1], target) for target in (0.5, 0.9, 0.91, 1)] == [1, 2, 3, 3]
    assert elbow_rank([0.5, 0.4, 0.04, 0.03, 0.03]) == 2


def test_cross_validation_hides_each_cell():
    X = planted(2, n=12, p=5)
    errors = np.zeros(5)
    for i, j, rank in np.ndindex(12, 5, 5):
        pca, seen = PCA().fit(np.delete(X, i, 0)), np.arange(5) != j
        row, axes = X[i] - pca.mean_, pca.components_[:rank]
        errors[rank] += (row[j] - np.linalg.lstsq(axes[:, seen].T, row[seen])[0] @ axes[:, j]) ** 2
    np.testing.assert_allclose(cross_validation_curve(X, folds=12), errors / X.size, rtol=1e-6)


@pytest.mark.parametrize("rank", [0, 65, 1.5, -0.1, True, "knee", [2]])
def test_an_impossible_rank_is_refused(rank):
    with pytest.raises(ValueError, match="n_components"):
        PCA(rank).fit(DIGITS)
