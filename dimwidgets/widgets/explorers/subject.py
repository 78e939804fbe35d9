"""A data set, with the slow work on it that every run can share."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.methods.mds.estimator import MDS
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.tsne.estimator import TSNE
from dimwidgets.methods.tsne.sne import SNE
from dimwidgets.methods.umap.estimator import UMAP


class Subject:
    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.n_rows = len(data.X)
        self._searches: dict[str, Neighbours] = {}

    @cached_property
    def is_complete(self) -> bool:
        """Without every distance, a row's true neighbours are unknown."""
        return not (self.data.is_dissimilarity and np.isnan(self.data.X).any())

    @cached_property
    def classes(self) -> Array | None:
        """Each row's class as a number, if the labels are classes that a neighbour could predict."""
        if self.data.y is None or not self.data.has_classes:
            return None
        codes, names = pd.factorize(self.data.y)
        return codes if 1 < len(names) < self.n_rows and codes.min() >= 0 else None

    def neighbours(self, metric: str = "euclidean") -> Neighbours:
        metric = "precomputed" if self.data.is_dissimilarity else metric
        if metric not in self._searches:
            self._searches[metric] = Neighbours(self.data.X, metric)
        return self._searches[metric]

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.data.X, "precomputed" if self.data.is_dissimilarity else "euclidean")

    def input_for(self, estimator: Any) -> Any:
        """What to hand to the estimator's `steps`, so that a slider does not repeat the search."""
        if isinstance(estimator, MDS) and (self.data.is_dissimilarity or estimator.metric == "euclidean"):
            return self.pairs
        return self.neighbours(estimator.metric) if isinstance(estimator, SNE | TSNE | UMAP) else self.data.X

    @cached_property
    def shuffled(self) -> "Subject":
        """The same values with their structure destroyed: each column, or all distances, in random order."""
        random, X = np.random.default_rng(0), self.data.X
        if self.data.is_dissimilarity:
            upper, above = np.zeros_like(X), np.triu_indices(len(X), 1)
            upper[above] = random.permutation(X[above])
            return Subject(Dataset(upper + upper.T, self.data.y, is_dissimilarity=True))
        return Subject(Dataset(random.permuted(X, axis=0), self.data.y))
