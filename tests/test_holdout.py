from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from dimwidgets import LDA, NCA, datasets
from dimwidgets.holdout import Split, error_table

WINE = datasets.load("wine")


def test_a_split_parts_the_rows_and_keeps_each_share():
    split = Split(datasets.load("faces"), 0.7, seed=3)
    assert sorted([*split.train, *split.test]) == list(range(380))
    assert set(np.unique(split.training[1], return_counts=True)[1]) == {3}


def test_every_class_keeps_a_training_row():
    split = Split(WINE.take([*range(40), 60, 177]), 0.9)
    assert set(split.training[1]) == {1, 2, 3}


def test_held_out_rows_do_not_shape_the_map():
    split = Split(WINE)
    X = WINE.X.copy()
    X[split.test] *= 3
    other = Split(replace(WINE, X=X))
    np.testing.assert_array_equal(other.project(NCA(2))[split.train], split.project(NCA(2))[split.train])


def test_the_test_error_is_scikit_learns():
    split = Split(WINE.take(WINE.y < 3))
    Z = split.project(LDA())
    errors = split.errors(Z)
    knn = KNeighborsClassifier(errors.n_neighbors).fit(Z[split.train], split.y[split.train])
    assert errors.test == pytest.approx(1 - knn.score(Z[split.test], split.y[split.test]))


def test_a_table_has_a_line_for_each_seed():
    table = error_table({"raw": None, "LDA": LDA()}, WINE, splits=3)
    assert list(table["test"]) == ["raw", "LDA"]
    assert table["test"]["raw"][2] == Split(WINE, seed=2).errors(WINE.X).test
