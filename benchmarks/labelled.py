"""Labelled inputs for the supervised methods, split into rows to fit and rows to test."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from benchmarks.data import fashion_components, fashion_pixels
from dimwidgets import KNN, datasets
from dimwidgets.arrays import Array

TEST_ROWS = 5000


class Split(NamedTuple):
    name: str
    X: Array
    y: Array
    X_test: Array
    y_test: Array

    def fitting(self, estimator: Any) -> Any:
        """A function that fits any leading part of the rows, as the harness's warm-up needs."""
        return lambda X: estimator.fit(X, self.y[: len(X)])

    def test_error(self, projection: Any) -> float:
        """The percentage of test rows that kNN gets wrong after a fitted projection."""
        knn = KNN().fit(projection.transform(self.X), self.y)
        return 100 * (1 - knn.score(projection.transform(self.X_test), self.y_test))


def splits(n: int) -> Iterator[Split]:
    """One split of digits, and those of the larger sets."""
    yield digit_split(0)
    yield from larger_splits(n)


def digit_split(seed: int) -> Split:
    return _random_split("digits", 1350, seed)


def _random_split(name: str, n: int, seed: int) -> Split:
    data = datasets.load(name)
    fit, test = np.split(np.random.default_rng(seed).permutation(len(data.X)), [n])
    title = f"{name.replace('_', ' ')}, {len(fit):,} × {data.X.shape[1]}"
    y = np.unique(data.y, return_inverse=True)[1]
    return Split(title, data.X[fit], y[fit], data.X[test], y[test])


def larger_splits(n: int) -> Iterator[Split]:
    """Mouse brain cells; then `n` Fashion-MNIST rows with few columns, with duplicates, and as raw pixels."""
    yield _random_split("mouse_brain", min(n, 2000), 0)
    pixels, labels = fashion_pixels()
    for name, table, rows in (
        ("Fashion components", fashion_components(), np.arange(n)),
        ("Fashion components, each row twice", fashion_components()[:, :10], np.arange(n) // 2),
        ("Fashion pixels", pixels, np.arange(n)),
    ):
        X, X_test = table[rows].astype(float), table[-TEST_ROWS:].astype(float)
        yield Split(f"{name}, {n:,} × {X.shape[1]}", X, labels[rows], X_test, labels[-TEST_ROWS:])
