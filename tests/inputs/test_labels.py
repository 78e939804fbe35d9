"""Awkward labels and classes, for every method that uses them."""

import numpy as np
import pandas as pd
import pytest

from dimwidgets import KNN, NCA, datasets, quality
from dimwidgets.methods.nca_scores import expected_score
from tests.inputs.cases import SUPERVISED, X, Y, agreement, apply, assert_same_shape, each, make, result

pytestmark = pytest.mark.filterwarnings("error")
CODES = np.repeat([0, 1, 2], 20)


def with_gaps(labels, gap, dtype=object):
    labels = pd.Series(labels, dtype=dtype)
    labels[[17, 40]] = gap
    return labels


@each(SUPERVISED)
@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (None, "y is None"),
        (Y[:-1], "60 rows but 59 labels"),
        (["oak"] * 60, "one class: oak"),
        (np.arange(60), "an ID"),
        ([f"tree {k}" for k in range(60)], "an ID"),
        (X[:, 0], "continuous"),
        (with_gaps(Y, None), "2 labels are missing.*row 17"),
        (with_gaps(Y, np.nan).tolist(), "2 labels are missing.*row 17"),
        (with_gaps(Y, pd.NA, "string"), "2 labels are missing.*row 17"),
        (with_gaps(Y, None, "category"), "2 labels are missing.*row 17"),
        (with_gaps(CODES, np.nan, float), "2 labels are missing.*row 17"),
        (with_gaps(CODES, pd.NA, "Int64"), "2 labels are missing.*row 17"),
        (np.ma.masked_array(CODES, np.isin(np.arange(60), [17, 40])), "2 labels are missing.*row 17"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_labels_that_are_no_classes_are_refused(name, labels, cause):
    with pytest.raises(ValueError, match=cause):
        result(name, X, labels)


@each(SUPERVISED)
def test_labels_of_any_kind_give_one_result(name):
    mixed = np.array([1, "elm", 2.5], object)[CODES]
    for labels in (CODES, 1.0 * CODES, -CODES, Y.tolist(), pd.Categorical(Y), mixed):
        assert_same_shape(result(name, X, labels), result(name))


@pytest.mark.parametrize(
    ("name", "objective"), [*((name, "expected") for name in SUPERVISED), ("nca", "log"), ("nca", "pairwise")]
)
def test_a_class_of_one_is_harmless(name, objective):
    points = result(name, X, np.append("yew", Y[1:]), objective=objective)
    assert np.isfinite(points).all()
    assert agreement(points[1:], Y[1:]) > 0.9


@each(["lda", "nca", "nca-diagonal"])
@pytest.mark.parametrize("columns", [5, 200])
def test_a_column_that_separates_the_classes_exactly_is_found(name, columns):
    fitted, held_out = np.random.default_rng(0).normal(size=(2, 60, columns))
    fitted[:, 2] = held_out[:, 2] = CODES
    method = make(name).fit(fitted, Y)
    assert KNN(1).fit(apply(method, fitted), Y).score(apply(method, held_out), Y) > 0.9


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("init", ["auto", "identity", "pca", "random"])
def test_nca_learns_from_unscaled_wine(standardize, init):
    wine = datasets.load("wine")
    first, *_, last = NCA(standardize=standardize, init=init, random_state=0).steps(wine.X, wine.y)
    assert last.loss < first.loss
    raw = agreement(wine.X, wine.y)  # 0.77; a start that follows the raw units gains least
    assert agreement(last.embedding, wine.y) > (0.95 if standardize or init == "auto" else raw + 0.05)


@pytest.mark.parametrize("labels", [["a", "z", "m"], ["z", "a", "m"], [2, 1, 0]])
@pytest.mark.parametrize("k", [2, 3])
def test_the_nearest_neighbour_decides_a_tied_vote(labels, k):
    knn = KNN(k).fit([[0], [1], [5], [90]], [*labels, labels[2]])
    queries = [[0.4], [0.6], [4]]
    assert knn.predict(queries).tolist() == labels
    assert knn.classes_[knn.predict_proba(queries).argmax(axis=1)].tolist() == labels


@each(SUPERVISED)
def test_a_series_of_labels_is_matched_by_its_index(name):
    table = pd.DataFrame(X, [f"tree {k}" for k in range(60)])
    labels = pd.Series(Y, table.index).sample(frac=1, random_state=0)
    np.testing.assert_array_equal(result(name, table, labels, max_iter=3), result(name, max_iter=3))


def test_a_match_that_may_come_from_a_dropped_index_is_named():
    with pytest.warns(UserWarning, match=r"matched by it.*to_numpy"):
        assert KNN(1).fit(pd.DataFrame(X), pd.Series(Y)[::-1]).score(X, Y) == 1


def test_the_scores_match_a_series_too():
    table = pd.DataFrame(X, range(1, 61))
    labels = pd.Series(Y, table.index).sample(frac=1, random_state=0)
    assert KNN(1).fit(X, Y).score(table, labels) == 1
    assert quality.scores(table, X, labels)["knn_accuracy"] == quality.knn_accuracy(table, labels) == 1
    assert expected_score(table, labels) == expected_score(X, Y)
