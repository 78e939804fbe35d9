"""The neighbour search that t-SNE, SNE, UMAP, kNN and the quality measures share."""

import threading
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks, serial_blas
from dimwidgets.methods.dissimilarities import as_dissimilarities
from dimwidgets.methods.inputs import as_features, as_table, check_choice, check_number, check_size

METRICS = ("euclidean", "cosine", "precomputed")


class Neighbours:
    """A table or a matrix of distances, ready for neighbour searches."""

    def __init__(self, X: Any, metric: str = "euclidean", n_jobs: int | None = None) -> None:
        check_choice("metric", metric, METRICS)
        check_size(X, "The neighbour search", None)
        self.metric, self.n_jobs = metric, n_jobs
        self._lock = threading.RLock()
        self._found: tuple[Array, Array] | None = None
        if metric == "precomputed":
            self._table = as_dissimilarities(X, allow_missing=False)
            self._centre = np.zeros(1)
        else:
            self._table = self._directions(as_features(X))
            self._centre = np.quantile(self._table[:: 1 + len(self._table) // 256], 0.5, 0, method="lower")
        self.n_rows = len(self._table)
        self.shape = self._table.shape
        sizes = np.abs(self._table - self._centre).max(1)
        self.scale = float(np.median(sizes[sizes > 0]))

    @classmethod
    def of(cls, X: Any, metric: str = "euclidean", n_jobs: int | None = None) -> Self:
        """`X` itself if it already is a search, and otherwise a new search over it."""
        return X if isinstance(X, cls) else cls(X, metric, n_jobs)

    @cached_property
    def points(self) -> Array | None:
        return None if self.metric == "precomputed" else self._in_units(self._table).astype(np.float32)

    def principal_scores(self, d: int) -> Array:
        """The rows' first `d` principal components; columns past the rank of the data are zero."""
        rows = self._in_units(self._table)
        rows -= rows.mean(0)
        with serial_blas():
            axes = np.linalg.eigh(rows.T @ rows)[1][:, : -d - 1 : -1]
            axes = axes * np.sign(axes[np.abs(axes).argmax(0), np.arange(axes.shape[1])])
            return np.pad(rows @ axes, ((0, 0), (0, d - axes.shape[1])))

    def nearest(self, k: int) -> tuple[Array, Array]:
        """Each row's `k` nearest other rows and their squared distances, nearest first."""
        check_number("The number of neighbours", k, 1, self.n_rows - 1, whole=True)
        with self._lock:
            if self._found is None or self._found[0].shape[1] < k:
                self._found = self._search(self._table, k, True)
            return self._found[0][:, :k].copy(), self._found[1][:, :k].copy()

    def query(self, X_new: Any, k: int) -> tuple[Array, Array]:
        """Each new row's `k` nearest fitted rows and their squared distances, nearest first."""
        check_number("The number of neighbours", k, 1, self.n_rows, whole=True)
        return self._search(self._directions(as_table(X_new)), k, False)

    def _directions(self, table: Array) -> Array:
        if self.metric != "cosine":
            return table
        lengths = np.linalg.norm(table, axis=1, keepdims=True)
        return table / np.where(lengths > 0, lengths, 1)

    def _in_units(self, table: Array) -> Array:
        return (table - self._centre) / self.scale

    def _search(self, table: Array, k: int, skip_self: bool) -> tuple[Array, Array]:
        def block(start: int, stop: int) -> tuple[Array, Array]:
            rows = table[start:stop]
            squared = rows**2 if self.metric == "precomputed" else cdist(rows, self._table, "sqeuclidean")
            squared = (squared / self.scale**2).astype(np.float32)
            if skip_self:
                squared[np.arange(stop - start), np.arange(start, stop)] = np.inf
            keys = squared.view(np.int32).astype(np.int64) << 32 | np.arange(self.n_rows)
            keys = np.sort(np.partition(keys, k - 1)[:, :k])
            return keys.astype(np.int32), (keys >> 32).astype(np.int32).view(np.float32)

        indices, squared = zip(*over_blocks(block, len(table), 64, n_jobs=self.n_jobs), strict=True)
        return np.concatenate(indices), np.concatenate(squared)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())
