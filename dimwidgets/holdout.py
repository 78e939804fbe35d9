"""Judge a map that was made with labels on rows that it never saw."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.methods.base.inputs import as_classes, check_number
from dimwidgets.methods.knn import KNN


class Errors(NamedTuple):
    """The shares of rows that kNN gets wrong. A training row is left out of its own vote."""

    training: float
    test: float
    """NaN if no row is held out."""
    n_neighbors: int
    """K, chosen by leave-one-out on the training rows."""


class Split:
    """The positions of the `train` and the `test` rows. Each class keeps its share, and a training row."""

    def __init__(self, data: Dataset, held_out: float = 0.5, seed: int = 0) -> None:
        check_number("The share held out", held_out, 0, 0.99)
        self.data, self.seed, self.y = data, seed, _classes_of(data)
        n = len(data.X)
        classes, _ = as_classes(self.y, n, "A test on held-out rows")
        self.train = data.sample_rows(max(round(n * (1 - held_out)), len(classes) + 1), seed)
        self.test = np.setdiff1d(np.arange(n), self.train)

    @property
    def training(self) -> tuple[Array, Array]:
        """X and y of the training rows."""
        return self.data.X[self.train], self.y[self.train]

    def project(self, method: Any) -> Array:
        """Every row's place under a copy of `method` that saw the training rows only. None leaves X alone."""
        X = self.data.X
        return X if method is None else np.asarray(clone(method).fit(*self.training).transform(X))

    def errors(self, embedding: Array) -> Errors:
        """kNN's errors in a map of all the rows, where only training rows vote."""
        knn = KNN().fit(embedding[self.train], self.y[self.train])
        test = 1 - knn.score(embedding[self.test], self.y[self.test]) if self.test.size else np.nan
        return Errors(float(np.min(np.asarray(knn.loo_errors_))), test, knn.n_neighbors_)


def error_table(
    methods: Mapping[Any, Any], data: Dataset, held_out: float = 0.5, splits: int = 10
) -> pd.DataFrame:
    """One line a split, and a column for each field of `Errors` and each method: `table["test"][name]`."""
    check_number("splits", splits, 1, whole=True)
    lines = []
    for seed in range(splits):
        split = Split(data, held_out, seed)
        found = {name: split.errors(split.project(method)) for name, method in methods.items()}
        lines.append(
            {(field, name): getattr(found[name], field) for field in Errors._fields for name in found}
        )
    return pd.DataFrame(lines, columns=pd.MultiIndex.from_tuples(lines[0]))


def _classes_of(data: Dataset) -> Array:
    if data.is_dissimilarity:
        raise ValueError("A linear projection needs columns of features, not a table of dissimilarities.")
    if data.y is None:
        raise ValueError(
            "NCA and LDA learn from class labels, and this data has none. Give y=, or name a label column."
        )
    if not data.has_classes:
        raise ValueError(
            f"NCA and LDA need classes, but {data.label_name!r} holds a continuous quantity. Cut it into "
            "groups or, if its numbers name classes, give them as text."
        )
    return data.y
