import numpy as np
import pytest
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from dimwidgets import KNN, LDA, datasets
from tools.lessons import textbook


@parametrize_with_checks([LDA()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["wine", "digits"])
def test_agrees_with_scikit_learn(name):
    data = datasets.load(name)
    X = data.X.astype(float)
    ours, theirs = LDA().fit(X, data.y), LinearDiscriminantAnalysis().fit(X, data.y)
    Y, expected = ours.transform(X), theirs.transform(X)
    np.testing.assert_allclose(Y * np.sign((Y * expected).sum(axis=0)), expected, atol=1e-7)
    np.testing.assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    np.testing.assert_allclose(ours.means_, theirs.means_, atol=1e-9)


@pytest.mark.parametrize("rank", [1, None])
def test_predicts_as_scikit_learn_does(rank):
    data = datasets.load("digits")
    X, y = data.X.astype(float), np.array(list("aaabbcdeff"))[data.y]  # classes of unequal size
    ours, theirs = LDA(rank).fit(X[:1200], y[:1200]), LinearDiscriminantAnalysis().fit(X[:1200], y[:1200])
    np.testing.assert_array_equal(ours.predict(X[1200:]), theirs.predict(X[1200:]))
    np.testing.assert_allclose(ours.predict_proba(X[1200:]), theirs.predict_proba(X[1200:]), atol=1e-6)


def test_agrees_with_the_textbook():
    random = np.random.default_rng(0)
    y = random.integers(4, size=200)
    X = (random.normal(size=(200, 6)) + random.normal(size=(4, 6))[y]) @ random.normal(size=(6, 6))
    np.testing.assert_allclose(abs(LDA().fit(X, y).components_), abs(textbook(14).lda(X, y, 3)), rtol=1e-6)


@pytest.mark.parametrize("columns", [5, 50_000])
def test_finds_a_column_that_separates_the_classes_exactly(columns):
    X, y = np.random.default_rng(0).normal(size=(60, columns)), np.arange(60) % 2
    X[:, 3] = y
    assert make_pipeline(LDA(), KNN(1)).fit(X[:30], y[:30]).score(X[30:], y[30:]) == 1


def test_classes_without_spread_stay_apart():
    y = np.arange(12) % 3
    X = np.array([[0.1, 5, 2], [0.3, 5, 1], [0.2, 5, 7]])[y]
    assert make_pipeline(LDA(2), KNN(1)).fit(X, y).score(X + 1e-3, y) == 1


def test_shrinkage_lets_three_faces_a_person_generalise():
    faces = datasets.load("faces")
    X, X_new, y, y_new = train_test_split(faces.X, faces.y, train_size=114, stratify=faces.y, random_state=0)
    model = make_pipeline(LDA(), KNN(1)).fit(X, y)
    assert 0 < model[0].shrinkage_ < 1
    assert model.score(X_new, y_new) > KNN(1).fit(X, y).score(X_new, y_new)


@pytest.mark.parametrize("seed", range(3))
def test_no_further_row_spoils_the_direction(seed):
    y = np.arange(250) % 2
    X = np.random.default_rng(seed).normal(size=(250, 20)) + 0.5 * y[:, None]
    fits = [LDA().fit(X[:n], y[:n]) for n in range(20, 250)]
    errors = [norm.sf(abs(fit.components_.sum()) / 4 / np.linalg.norm(fit.components_)) for fit in fits]
    assert np.diff(errors).max() < 0.03
    assert fits[-1].shrinkage_ == 0


@pytest.mark.parametrize("n", [40, 80, 140])
def test_shrinkage_spares_a_thin_direction_that_parts_the_classes(n):
    X, y = np.random.default_rng(n).normal(size=(1000, 12)), np.arange(1000) % 2
    X[:, 1] = X[:, 0] + 0.05 * X[:, 1] + 0.25 * y  # a second reading, which a treatment raises a little
    assert make_pipeline(LDA(), KNN(3)).fit(X[:n], y[:n]).score(X[n:], y[n:]) > 0.9


def test_shrinkage_on_a_wide_table_matches_the_formula():
    X, y = np.random.default_rng(0).normal(size=(10, 30)), np.arange(10) % 2
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    covariance = textbook(14).within_covariance(X, y)
    expected = np.linalg.solve(0.7 * covariance + 0.3 * np.diag(covariance.diagonal()), means[1] - means[0])
    ratio = LDA(shrinkage=0.3).fit(X, y).components_[0] / expected
    np.testing.assert_allclose(ratio, ratio[0])


def test_two_classes_give_one_direction():
    with pytest.raises(ValueError, match="2 classes span only 1 direction"):
        LDA(2).fit(np.eye(4), [0, 0, 1, 1])
