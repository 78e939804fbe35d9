"""The distinct rows of a table of distances, or of a sparse graph of them, ready to be searched."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks, serial_blas
from dimwidgets.methods.axes import fix_signs
from dimwidgets.methods.base.dissimilarities import as_dissimilarities, with_unknown_pairs
from dimwidgets.methods.base.inputs import as_table
from dimwidgets.methods.base.scaling import landmark_scaling
from dimwidgets.methods.neighbours.copies import BLOCK_CELLS, Copies
from dimwidgets.methods.neighbours.spatial import as_keys, split_keys
from dimwidgets.methods.neighbours.units import FARTHEST, check_new_rows, scale_of

LANDMARKS, GRAPH_LANDMARKS = 1000, 100
ZERO = 1e-6  # units; distances that come from a matrix product leave copies about 1e-8 apart
FEWEST_NEIGHBOURS = 3


class Distances:
    """As `Features`. In a graph, an unknown distance counts as longer than any known one."""

    points = None
    precision = float(np.finfo(np.float32).eps)

    def __init__(self, D: Any, n_jobs: int | None) -> None:
        self.n_jobs = n_jobs
        table = self._table = as_dissimilarities(D, allow_graph=True)
        self.shape: tuple[int, ...] = table.shape
        n, longest = len(table), np.fmax.reduce(table, None)
        # Whole numbers add up to the same sum in any order of the columns.
        heights = self._by_blocks(
            lambda at: (2**40 * np.fmax(table[at] / longest, 0) ** 0.5).astype(int).sum(1), n
        )
        self.scale = scale_of(np.fmax(table[heights.argsort()[n // 2 :: 1 + n // 16]], 0).reshape(-1, 1))
        known = self._by_blocks(lambda at: (table[at] >= 0).sum(axis=1) - 1, n)
        self.is_complete = bool(known.min() == n - 1)
        firsts = self._by_blocks(self._first_copies, n) if self.is_complete else np.arange(n)
        self.copies = Copies(np.unique_inverse(heights)[1][firsts] * n + firsts)
        self.most_neighbours = min(len(self.copies) - 1, int(known.min()))
        _check_known(known, min(n - 1, FEWEST_NEIGHBOURS), "Row")

    def search(self, k: int) -> Array:
        firsts = self.copies.firsts
        return self._select(self._table, firsts, np.arange(len(firsts)), k)

    def query(self, D_new: Any, k: int) -> tuple[Array, Array]:
        """Each new row holds its distances to all the fitted rows; if sparse, to the nearest of them."""
        table, k = as_table(D_new, keep_float32=True), min(k, len(self.copies))
        check_new_rows(table, self.shape[1])
        if (bad := np.flatnonzero(table.min(axis=1) < -1e-5 * self.scale)).size:
            raise ValueError(f"Negative values in data cannot be distances: see new row {bad[0]}.")
        if sparse.issparse(D_new):
            table = with_unknown_pairs(D_new)
            _check_known((table[:, self.copies.firsts] >= 0).sum(axis=1), k, "New row")
        return split_keys(self._select(table, np.arange(len(table)), np.full(len(table), -1), k))

    def squared_distances(self, rows: Array, others: Array | slice) -> Array:
        if not self.is_complete:
            raise ValueError("This needs every distance, and a sparse graph gives only those to near rows.")
        return self._squared(self._table[np.ix_(self.copies.firsts[rows], self.copies.firsts[others])])

    def squared_to_own(self, rows: Array, others: Array) -> Array:
        return self._squared(self._table[self.copies.firsts[rows, None], self.copies.firsts[others]])

    def principal_scores(self, d: int) -> Array:
        """Classical scaling on landmarks; in a graph, of the lengths of the shortest paths."""
        landmarks = np.arange(min(len(self.copies), LANDMARKS if self.is_complete else GRAPH_LANDMARKS))
        squares = self.squared_distances(landmarks, np.s_[:]) if self.is_complete else self._paths(landmarks)
        with serial_blas():  # the squares were float32
            scores = landmark_scaling(squares.T.astype(np.float64), landmarks, d, rounding=1e-6)
        scores = fix_signs((scores - scores[landmarks].mean(axis=0)).T).T
        return np.pad(scores, ((0, 0), (0, d - scores.shape[1])))

    def _paths(self, landmarks: Array) -> Array:
        """Squared. Where no path leads, rows lie far apart, and unequally far, or they would coincide."""
        near, squared = split_keys(self.search(self.most_neighbours))
        starts = np.arange(0, near.size + 1, near.shape[1], dtype=np.int32)
        graph = sparse.csr_array((np.sqrt(squared).ravel(), near.ravel(), starts), (len(near),) * 2)
        paths = sparse.csgraph.dijkstra(graph, directed=False, indices=landmarks)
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

    def _select(self, table: Array, rows: Array, selves: Array, k: int) -> Array:
        firsts = self.copies.firsts

        def select(at: slice) -> Array:
            squared = self._squared(table[rows[at]]).take(firsts, axis=1)
            squared[selves[at, None] == np.arange(len(firsts))] = np.inf
            return np.sort(np.partition(as_keys(squared), k - 1)[:, :k])

        return self._by_blocks(select, len(rows))

    def _squared(self, distances: Array) -> Array:
        return np.square(np.fmin(distances / np.float64(self.scale), FARTHEST)).astype(np.float32)

    def _by_blocks(self, measure: Callable[[slice], Array], count: int) -> Array:
        block = 1 + BLOCK_CELLS // self.shape[1]
        return np.concatenate(
            over_blocks(lambda a, b: measure(slice(a, b)), count, block, n_jobs=self.n_jobs)
        )


def _check_known(known: Array, least: int, which: str) -> None:
    if known.min() < least:
        raise ValueError(
            f"In a sparse matrix of distances an absent pair is unknown. {which} {known.argmin()} has "
            f"{known.min()} known neighbours, and needs {least}. Make the graph with more neighbours."
        )
