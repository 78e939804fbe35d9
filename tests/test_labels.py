import numpy as np
import pytest

from dimwidgets import quality
from dimwidgets.datasets import Dataset
from dimwidgets.drawing.colours import by_label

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
