import numpy as np
import pandas as pd
import pytest

from dimwidgets import quality
from dimwidgets.datasets import Dataset
from dimwidgets.drawing.colours import by_label
from dimwidgets.labels import matched

ROWS = np.arange(200)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (ROWS % 3, True),
        (ROWS % 40 + 100.0, True),
        (ROWS % 3 + 2007, True),
        (np.array([f"kind {k % 70}" for k in ROWS]), True),
        (ROWS % 40 + 1980, False),
        (ROWS % 90, False),
        (ROWS % 3 / 2, False),
    ],
    ids=["few", "codes", "three years", "text", "many years", "prices", "fractions"],
)
def test_data_colours_and_scores_agree_on_what_classes_are(labels, expected):
    X = np.random.default_rng(0).normal(size=(200, 3))
    assert Dataset(X, labels).has_classes == expected
    assert bool(by_label(labels).names) == expected
    assert ("knn_accuracy" in quality.scores(X, X[:, :2], labels)) == expected


@pytest.mark.parametrize(
    ("rows", "index", "expected"),
    [
        ([2, 0, 1], [0, 1, 2], "cab"),
        ([7, 5], [5, 6, 7], "ca"),
        ([7, 7, 5], [5, 6, 7], "cca"),
        ([7, 8, 9], [0, 1, 2], "abc"),
        ([0, 1, 0], [0, 1, 2], "abc"),
        ([0, 1], [0, 1, 2], "abc"),
    ],
    ids=["shuffled", "a subset", "resampled", "only counted", "joined tables", "too many, to be refused"],
)
def test_which_row_each_label_belongs_to(rows, index, expected):
    assert "".join(matched(pd.Series(list("abc"), index), pd.DataFrame(index=rows))) == expected


def test_labels_under_other_names_are_refused():
    with pytest.raises(ValueError, match="no label for the row 'z'"):
        matched(pd.Series([1, 2], ["x", "y"]), pd.DataFrame(index=["x", "z"]))
