import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from dimwidgets import KNN, NCA, datasets
from dimwidgets.methods.knn import ALGORITHMS, consistency_score, running_vote
from tools.lessons import textbook


def blobs(n, p, classes):
    y = np.arange(n) % classes
    return np.random.default_rng(n).normal(size=(n, p)) + y[:, None] / 2, y


@parametrize_with_checks([KNN()])
def test_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_running_vote_matches_a_plain_count():
    rng = np.random.default_rng(0)
    codes, neighbours = rng.integers(0, 4, 30), rng.integers(0, 30, (50, 12))
    expected = [[textbook(13).elect(row[:k]) for k in range(1, 13)] for row in codes[neighbours].tolist()]
    np.testing.assert_array_equal(running_vote(neighbours, codes), expected)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("p", "k"), [(2, 7), (2, 51), (20, 7)])
def test_agrees_with_scikit_learn_where_no_vote_ties(algorithm, p, k):
    (X, y), (X_new, _) = blobs(900, p, 2), blobs(100, p, 2)
    ours, theirs = KNN(k, algorithm=algorithm).fit(X, y), KNeighborsClassifier(k).fit(X, y)
    np.testing.assert_array_equal(ours.predict(X_new), theirs.predict(X_new))
    np.testing.assert_allclose(ours.predict_proba(X_new), theirs.predict_proba(X_new))


def test_leave_one_out_curve_matches_leaving_each_row_out():
    X, y = blobs(40, 2, 3)
    knn = KNN().fit(X, y)
    assert len(knn.loo_errors_) == 39
    for k in 1, 4, 39:
        wrong = [KNN(k).fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]]) != y[i] for i in range(40)]
        assert knn.loo_errors_[k - 1] == pytest.approx(np.mean(wrong))
    assert knn.n_neighbors_ == knn.loo_errors_.argmin() + 1


def test_k_comes_from_the_perplexity_that_nca_learned():
    wine = datasets.load("wine")
    X, y, X_new = wine.X[::2], wine.y[::2], wine.X[1::2]
    nca, knn = make_pipeline(NCA(2), KNN("global")).fit(X, y)
    assert knn.n_neighbors_ == round(nca.perplexity_) > 1

    nca, knn = make_pipeline(NCA(2), KNN("local")).fit(X, y)
    np.testing.assert_array_equal(knn.local_neighbors_, nca.perplexities_.round())
    assert knn.score(nca.transform(X_new), wine.y[1::2]) > 0.9


def test_local_k_is_that_of_the_nearest_fitted_row():
    X, y = blobs(60, 2, 3)
    knn = KNN("local").fit(X, y)
    assert len(set(knn.local_neighbors_)) > 5
    for row, k, shares in zip(X + 1e-6, knn.local_neighbors_, knn.predict_proba(X + 1e-6), strict=True):
        np.testing.assert_allclose(shares, KNN(k).fit(X, y).predict_proba([row])[0])


@pytest.mark.parametrize("labels", [["NA", "None"], [True, False], [-7, 30], pd.Categorical(["b", "a"])])
def test_labels_come_back_as_written(labels):
    y = pd.Series(labels).repeat(2)
    knn = KNN(1).fit([[0], [1], [5], [6]], y)
    assert knn.predict([[0], [6]]).tolist() == list(labels)
    assert knn.score([[0], [1], [5], [0]], y) == 0.75


def test_consistency_is_the_leave_one_out_accuracy_of_each_map():
    X, y = blobs(80, 2, 3)
    assert consistency_score(X, y, 5) == pytest.approx(1 - KNN().fit(X, y).loo_errors_[4])
    stack = [X, 100 * X, X * [1, 0]]
    expected = [consistency_score(X, y)] * 2 + [consistency_score(X[:, :1], y)]
    np.testing.assert_array_equal(consistency_score(stack, y), expected)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({"n_neighbors": 11}, "from 1 to 10"), ({"n_neighbors": "cv"}, "'loo'"), ({"algorithm": "x"}, "brute")],
)
def test_refuses_bad_parameters(parameters, message):
    with pytest.raises(ValueError, match=message):
        KNN(**parameters).fit(*blobs(10, 2, 2))
