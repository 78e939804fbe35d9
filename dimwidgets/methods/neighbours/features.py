"""The distinct rows of a table of features, ready to be searched."""

from functools import partial
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.neighbours import Rows, measure_candidates, products_to_squared
from dimwidgets.kernels.threads import over_blocks, serial_blas
from dimwidgets.methods.axes import column_means, fix_signs, principal_axes, project
from dimwidgets.methods.base.inputs import as_features, as_table
from dimwidgets.methods.base.metrics import prepare
from dimwidgets.methods.neighbours.copies import BLOCK_CELLS, copies_of_rows
from dimwidgets.methods.neighbours.spatial import Cells, Tree, split_keys, take
from dimwidgets.methods.neighbours.units import FARTHEST, check_new_rows, scale_of

TREE_COLUMNS = 4  # up to here a KD-tree beats matrix products
SAMPLE_ROWS = 4000  # enough to find the leading principal axes


class Features:
    """Row numbers count the distinct rows, as in `copies`. `Neighbours` explains the parameters."""

    is_complete = True

    def __init__(self, X: Any, metric: str, n_jobs: int | None, tree: bool | None, brute: bool) -> None:
        self._metric, self.n_jobs = metric, n_jobs
        table = as_features(_widened(X), keep_float32=True)
        self.precision = float(np.finfo(table.dtype).eps)
        table = table if metric == "euclidean" else as_features(_directions(table, metric))
        self.shape: tuple[int, ...] = table.shape
        self.copies = copies_of_rows(table, n_jobs)
        self.most_neighbours = len(self.copies) - 1
        # Medians: one far outlier would drag a mean, and with it the precision, away from all the rest.
        sample = table[self.copies.firsts[:128]].astype(np.float64)
        self._centre = np.sort(sample, axis=0)[len(sample) // 2]
        self.scale = scale_of(np.abs(sample - self._centre))
        self._rows = self._in_units(table, self.copies.firsts)
        self.points = self._rows.points
        tree = not brute and (table.shape[1] <= TREE_COLUMNS if tree is None else tree)
        self._kind = Tree if tree else partial(Cells, single=brute)
        self._index: Cells | Tree | None = None

    @property
    def index(self) -> Cells | Tree:
        self._index = self._index or self._kind(self._rows, self.n_jobs)  # two threads may both build it
        return self._index

    def search(self, k: int) -> Array:
        """The keys of each row's `k` nearest others."""
        return self.index.search(self._rows, np.arange(len(self.points)), k)

    def query(self, X_new: Any, k: int) -> tuple[Array, Array]:
        """Each new row's `k` nearest rows, or all if they are fewer, and their squared distances."""
        table = as_table(_widened(X_new), keep_float32=True)
        check_new_rows(table, self.shape[1])
        table = table if self._metric == "euclidean" else _directions(table, self._metric)
        queries = self._in_units(table, np.arange(len(table)))
        return split_keys(self.index.search(queries, np.full(len(table), -1), min(k, len(self.points))))

    def squared_distances(self, rows: Array, others: Array | slice) -> Array:
        """From each of a few `rows` to each of `others`, to about four digits."""
        some, rest = take(self._rows, rows), take(self._rows, others)
        with serial_blas():
            squared: Array = some.points @ rest.points.T
        products_to_squared(some, rest, squared)
        return squared

    def squared_to_own(self, rows: Array, others: Array) -> Array:
        """From each of `rows` to those in its own line of `others`, as a search would measure them."""
        keys = np.empty(others.shape, np.int64)
        measure_candidates(
            take(self._rows, rows), np.full(len(rows), -1), others.astype(int), self._rows, keys
        )
        return split_keys(keys)[1]

    def principal_scores(self, d: int) -> Array:
        """The axes come from a sample of a large table, and from the sketches of a wide one."""
        index = self.index
        basis = index.axes if isinstance(index, Cells) else None
        rows = index.sketches[:, :-1] if isinstance(index, Cells) and basis is not None else self.points
        axes = principal_axes(rows[:SAMPLE_ROWS], d, n_jobs=self.n_jobs)[1]
        if basis is not None:  # the signs are those of the loadings on the table's own columns
            with serial_blas():
                axes = fix_signs(axes @ basis.T) @ basis
        return project(rows, column_means(rows), np.pad(axes, ((0, d - len(axes)), (0, 0))), self.n_jobs)

    def _in_units(self, table: Array, which: Array) -> Rows:
        shape = len(which), table.shape[1]
        rows = Rows(np.empty(shape, "f"), np.zeros(shape, "f"), np.empty(len(which), "f"))

        def convert(start: int, stop: int) -> None:
            exact = ((table[which[start:stop]] - self._centre) / self.scale).clip(-FARTHEST, FARTHEST)
            rows.points[start:stop] = exact
            rows.lengths[start:stop] = (rows.points[start:stop] ** 2).sum(axis=1)
            exact -= rows.points[start:stop]
            if exact.any():  # untouched zeros take no memory
                rows.remainders[start:stop] = exact

        over_blocks(convert, len(which), 1 + BLOCK_CELLS // table.shape[1], n_jobs=self.n_jobs)
        return rows


def _widened(X: Any) -> Any:
    """Bytes and short integers fit float32 exactly, which halves the memory that raw pixels need."""
    small = type(X) is np.ndarray and X.dtype.kind in "biu" and X.itemsize <= 2
    return X.astype(np.float32) if small else X


def _directions(table: Array, metric: str) -> Array:
    """Rows of length 1. A correlation is the cosine between two rows less their own means."""
    largest = np.abs(prepare(table, metric)).max(axis=1, keepdims=True).astype(np.float64)
    scaled: Array = table / largest  # so that no square overflows
    if metric == "correlation":
        scaled -= scaled.mean(axis=1, keepdims=True)
    scaled /= np.sqrt(np.square(scaled).sum(axis=1, keepdims=True))
    return scaled
