"""Searches that measure every pair, since no index fits their distances."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import joined_blocks, serial_blas
from dimwidgets.methods.axes import fix_signs
from dimwidgets.methods.base.inputs import as_features, as_table
from dimwidgets.methods.base.metrics import BLOCK_CELLS as MEASURED_CELLS
from dimwidgets.methods.base.metrics import Metric, prepare
from dimwidgets.methods.base.scaling import landmark_scaling
from dimwidgets.methods.neighbours.copies import BLOCK_CELLS, Copies, copies_of_rows
from dimwidgets.methods.neighbours.spatial import as_keys, split_keys
from dimwidgets.methods.neighbours.units import FARTHEST, check_new_rows, scale_of

LANDMARKS = 1000


class Pairwise:
    """As `Features`, for a subclass that gives the distances `_between` distinct rows."""

    points = None
    precision = float(np.finfo(np.float32).eps)
    is_complete = True
    copies: Copies
    scale: float
    n_jobs: int | None
    _block: int

    def _between(self, rows: Array, others: Array | slice) -> Array:
        raise NotImplementedError

    def search(self, k: int) -> Array:
        rows = np.arange(len(self.copies))
        return self._select(lambda at: self._between(rows[at], np.s_[:]), rows, k)

    def squared_distances(self, rows: Array, others: Array | slice) -> Array:
        return self._squared(self._between(rows, others))

    def squared_to_own(self, rows: Array, others: Array) -> Array:
        lines = [self._between(rows[[i]], line) for i, line in enumerate(others)]
        return self._squared(np.reshape(lines, others.shape))

    def principal_scores(self, d: int) -> Array:
        """Classical scaling on landmarks."""
        squares = self._to_landmarks().T.astype(np.float64)
        landmarks = np.arange(squares.shape[1])
        with serial_blas():  # the squares were float32
            scores = landmark_scaling(squares, landmarks, d, rounding=1e-6)
        scores = fix_signs((scores - scores[landmarks].mean(axis=0)).T).T
        return np.pad(scores, ((0, 0), (0, d - scores.shape[1])))

    def _to_landmarks(self) -> Array:
        landmarks = np.arange(min(len(self.copies), LANDMARKS))
        return self._by_blocks(lambda at: self.squared_distances(landmarks[at], np.s_[:]), len(landmarks))

    def _select(self, distances: Callable[[slice], Array], selves: Array, k: int) -> Array:
        """The keys of the `k` nearest in each line of `distances`, other than the one that `selves` names."""

        def select(at: slice) -> Array:
            squared = self._squared(distances(at))
            squared[selves[at, None] == np.arange(len(self.copies))] = np.inf
            return np.sort(np.partition(as_keys(squared), k - 1)[:, :k])

        return self._by_blocks(select, len(selves))

    def _squared(self, distances: Array) -> Array:
        return np.square(np.fmin(distances / np.float64(self.scale), FARTHEST)).astype(np.float32)

    def _by_blocks(self, measure: Callable[[slice], Array], count: int) -> Array:
        return joined_blocks(measure, count, self._block, self.n_jobs)


class Measured(Pairwise):
    """The distinct rows of a table of features, under one of scipy's metrics."""

    def __init__(self, X: Any, metric: str, n_jobs: int | None) -> None:
        table = prepare(as_features(X), metric)
        self.shape: tuple[int, ...] = table.shape
        self.copies, self.n_jobs = copies_of_rows(as_features(table), n_jobs), n_jobs
        self.most_neighbours = len(self.copies) - 1
        self._rows = table[self.copies.firsts]
        self._metric = Metric(metric, table[self.copies.by_lot()])
        self._block = 1 + min(BLOCK_CELLS // len(self._rows), MEASURED_CELLS // self._rows.size)
        if not (some := self._between(np.arange(2), np.s_[:])).any():
            raise ValueError(
                f"All rows are equal under the {metric} metric, so there is no structure to find."
            )
        self.scale = scale_of(some.reshape(-1, 1))

    def query(self, X_new: Any, k: int) -> tuple[Array, Array]:
        table = as_table(X_new)
        check_new_rows(table, self.shape[1])
        table, nobody = prepare(table, self._metric.name), np.full(len(table), -1)
        k = min(k, len(self.copies))
        return split_keys(self._select(lambda at: self._metric.between(table[at], self._rows), nobody, k))

    def _between(self, rows: Array, others: Array | slice) -> Array:
        distances = self._metric.between(self._rows[rows], self._rows[others])
        distances[rows[:, None] == np.arange(len(self._rows))[others]] = 0  # Russell-Rao's would not be
        return distances
