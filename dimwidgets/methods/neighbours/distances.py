"""The distinct rows of a table of distances, or of a sparse graph of them, ready to be searched."""

from typing import Any

import numpy as np
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.methods.base.dissimilarities import as_dissimilarities, with_unknown_pairs
from dimwidgets.methods.base.inputs import as_table
from dimwidgets.methods.neighbours.copies import BLOCK_CELLS, Copies
from dimwidgets.methods.neighbours.pairwise import Pairwise
from dimwidgets.methods.neighbours.spatial import split_keys
from dimwidgets.methods.neighbours.units import check_new_rows, scale_of

GRAPH_LANDMARKS = 100
ZERO = 1e-6  # units; distances that come from a matrix product leave copies about 1e-8 apart
FEWEST_NEIGHBOURS = 3


class Distances(Pairwise):
    """In a graph, an unknown distance counts as longer than any known one."""

    def __init__(self, D: Any, n_jobs: int | None) -> None:
        table = self._table = as_dissimilarities(D, allow_graph=True)
        self.shape: tuple[int, ...] = table.shape
        n, longest = len(table), np.fmax.reduce(table, None)
        self.n_jobs, self._block = n_jobs, 1 + BLOCK_CELLS // n
        known = self._by_blocks(lambda at: (table[at] >= 0).sum(axis=1) - 1, n)
        _check_known(known, min(n - 1, FEWEST_NEIGHBOURS), "Row")
        self.is_complete = bool(known.min() == n - 1)

        def heights_of(at: slice) -> Array:  # whole numbers, which give one sum in any order of the columns
            return np.asarray((2**40 * np.fmax(table[at] / longest, 0) ** 0.5).astype(np.int64).sum(axis=1))

        heights = self._by_blocks(heights_of, n)
        self.scale = scale_of(np.fmax(table[heights.argsort()[:: -1 - n // 16]], 0).reshape(-1, 1))
        firsts = self._by_blocks(self._first_copies, n) if self.is_complete else np.arange(n)
        self.copies = Copies(np.unique_inverse(heights)[1][firsts] * n + firsts)
        self.most_neighbours = min(len(self.copies) - 1, int(known.min()))

    def query(self, D_new: Any, k: int) -> tuple[Array, Array]:
        """Each new row holds its distances to all the fitted rows; if sparse, to the nearest of them."""
        table, k, firsts = as_table(D_new, keep_float32=True), min(k, len(self.copies)), self.copies.firsts
        check_new_rows(table, self.shape[1])
        if (bad := np.flatnonzero(table.min(axis=1) < -1e-5 * self.scale)).size:
            raise ValueError(f"Negative values in data cannot be distances: see new row {bad[0]}.")
        if sparse.issparse(D_new):
            table = with_unknown_pairs(D_new)
            _check_known((table[:, firsts] >= 0).sum(axis=1), k, "New row")
        return split_keys(self._select(lambda at: table[at].take(firsts, axis=1), np.full(len(table), -1), k))

    def squared_distances(self, rows: Array, others: Array | slice) -> Array:
        if not self.is_complete:
            raise ValueError("This needs every distance, and a sparse graph gives only those to near rows.")
        return super().squared_distances(rows, others)

    def squared_to_own(self, rows: Array, others: Array) -> Array:
        return self._squared(self._table[self.copies.firsts[rows, None], self.copies.firsts[others]])

    def _between(self, rows: Array, others: Array | slice) -> Array:
        return np.asarray(self._table[self.copies.firsts[rows]].take(self.copies.firsts[others], axis=1))

    def _to_landmarks(self) -> Array:
        """In a graph, shortest paths. Where none leads they differ at random, or rows would coincide."""
        if self.is_complete:
            return super()._to_landmarks()
        near, squared = split_keys(self.search(self.most_neighbours))
        starts = np.arange(0, near.size + 1, near.shape[1], dtype=np.int32)
        graph = sparse.csr_array((np.sqrt(squared).ravel(), near.ravel(), starts), (len(near),) * 2)
        paths = sparse.csgraph.dijkstra(graph, directed=False, indices=range(min(len(near), GRAPH_LANDMARKS)))
        apart = np.isinf(paths)
        paths[apart] = paths[~apart].max() * np.random.default_rng(0).uniform(1, 2, apart.sum())
        return np.asarray(paths**2)

    def _first_copies(self, at: slice) -> Array:
        """Each row's first row at distance 0, if the two agree on all other distances too."""
        rows = self._table[at]
        zero = rows <= ZERO * self.scale
        firsts, selves = zero.argmax(axis=1), np.arange(at.start, at.stop)
        later = np.flatnonzero(firsts != selves)
        agree = np.isclose(rows[later], self._table[firsts[later]], rtol=1e-10, atol=0) | zero[later]
        selves[later] = np.where(agree.all(axis=1), firsts[later], selves[later])
        return selves


def _check_known(known: Array, least: int, which: str) -> None:
    if known.min() < least:
        raise ValueError(
            f"In a sparse matrix of distances an absent pair is unknown. {which} {known.argmin()} has "
            f"{known.min()} known neighbours, and needs {least}. Make the graph with more neighbours."
        )
