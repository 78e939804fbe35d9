"""The similarities P that SNE and t-SNE try to reproduce in the map."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import cached_property
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.kernels.tsne.affinities import calibrate, symmetrise
from dimwidgets.methods.base.inputs import check_number
from dimwidgets.methods.neighbours import Neighbours

MAX_PAIRS = 60_000_000  # about 2.5 GB while P is built
PAIRS_PER_BLOCK = 60_000


class Affinities:
    """Each row's Gaussian over the other rows, as wide as the perplexity asks (Hinton and Roweis, 2002).

    Identical rows count as one. In `conditional` and `joint`, the first copy stands for them all.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features), or Neighbours
        Pass `Neighbours(X, metric)` for a metric other than the Euclidean.
    perplexity : float
        The effective number of neighbours 2^H, from 1 to n_rows - 1.
    exact : bool
        Whether a Gaussian covers all other rows, or only the nearest 3 × perplexity (van der Maaten, 2014).

    Attributes
    ----------
    conditional : sparse array of shape (n_rows, n_rows)
        Row i holds p(j|i) ∝ exp(-d_ij² / 2σ_i²), and sums to 1.
    joint : sparse array of shape (n_rows, n_rows)
        p_ij = (p(j|i) + p(i|j)) / 2n. The whole array sums to 1.
    sigmas : ndarray of shape (n_rows,)
        Each σ_i, in the units of the data.
    perplexity : float
        The one in use; see `reachable_perplexity`.
    """

    def __init__(self, X: Any, perplexity: float, *, exact: bool = False, n_jobs: int | None = None) -> None:
        self.neighbours = Neighbours.of(X, "euclidean", n_jobs)
        self.copies = self.neighbours.copies
        self.n_points = len(self.copies)
        self.perplexity = reachable_perplexity(self.neighbours, perplexity)
        count = count_neighbours(self.neighbours, self.perplexity, exact)
        self._indices, squared = self.neighbours.nearest_distinct(count)
        self._p, sigmas = gaussian_rows(
            self.neighbours, self._resolve_outliers(squared), self.perplexity, n_jobs
        )
        self.sigmas = sigmas[self.copies.groups]

    @property
    def conditional(self) -> Any:
        starts = np.arange(self.n_points + 1) * self._p.shape[1]
        return self.copies.matrix(
            self._sparse(starts, self._indices.ravel(), self._p.ravel()), every_row=True
        )

    @property
    def joint(self) -> Any:
        return self.copies.matrix(self._sparse(*self.edges))

    @cached_property
    def edges(self) -> tuple[Array, Array, Array]:
        """The joint P as the kernels read it: where each distinct row starts, its columns, and its values."""
        room = 2 * self._p.size
        starts, slots = np.empty(self.n_points + 1, np.int64), np.full(self.n_points, -1, np.int32)
        columns, values = np.empty(room, np.uint32), np.zeros(room, np.float32)
        symmetrise(
            np.ascontiguousarray(self._indices).view(np.uint32), self._p, starts, columns, values, slots
        )
        return starts, columns[: starts[-1]], values[: starts[-1]]

    def entropy(self, *, joint: bool) -> float:
        """-Σ p log p over the joint P, or over all the conditional rows, in nats."""
        p = self.edges[2] if joint else self._p.ravel()

        def block(start: int, stop: int) -> float:
            part = p[start:stop]
            return -float(np.sum(part * np.log(np.maximum(part, 1e-30)), dtype=np.float64))

        return sum(over_blocks(block, len(p), PAIRS_PER_BLOCK, n_jobs=1))

    def row(self, i: int, *, joint: bool) -> Array:
        """One row of the joint or the conditional P as a dense vector, scaled to sum to 1."""
        (starts, columns, values), i = self.edges, self.copies.groups[i]
        edges = slice(starts[i], starts[i + 1])
        where, p = (columns[edges], values[edges]) if joint else (self._indices[i], self._p[i])
        return self.copies.shares(np.bincount(where, p, self.n_points))

    def _sparse(self, starts: Array, columns: Array, values: Array) -> Any:
        return csr_array((values.astype(float), columns.astype(int), starts), shape=(self.n_points,) * 2)

    def _resolve_outliers(self, squared: Array) -> Array:
        """From a far outlier all distances round to one float32, so find their differences in float64."""
        far = np.flatnonzero(squared[:, 0] > 0.999 * squared[:, -1])
        points = self.neighbours.distinct.points
        if not far.size or points is None or self.neighbours.is_angular:
            return squared
        squared, self._indices = squared.copy(), self._indices.copy()
        for i in far:
            others = points[self._indices[i]].astype(np.float64)
            # |x - a|² - |x - b|² = (a - b)·(a + b - 2x), with no large terms to cancel.
            gaps = ((others - others[0]) * (others + others[0] - 2 * points[i])).sum(1)
            order = gaps.argsort(kind="stable")
            squared[i], self._indices[i] = gaps[order] - gaps.min(), self._indices[i, order]
        return squared


def reachable_perplexity(neighbours: Neighbours, perplexity: float) -> float:
    """`perplexity`, or less where the rows are mostly copies; refuses one that all the rows could not give.

    A perplexity of 30 is small for 2,000 rows. If only 32 of them differ, it would make all pairs alike.
    """
    where = f"With {neighbours.n_rows:,} rows" if neighbours.distinct.is_complete else "In this sparse graph"
    check_number(f"{where}, perplexity", perplexity, 1, neighbours.most_neighbours)
    distinct_share = len(neighbours.copies) / neighbours.n_rows
    return min(perplexity, max(1.0, neighbours.distinct.most_neighbours * max(distinct_share, 1 / 3)))


def count_neighbours(neighbours: Neighbours, perplexity: float, exact: bool) -> int:
    """How many distinct rows each Gaussian covers; refuses a number that is too costly."""
    n_rows, most = len(neighbours.copies), neighbours.distinct.most_neighbours
    k = most if exact else min(most, int(3 * perplexity + 1))
    if n_rows * k > MAX_PAIRS:
        advice = "affinities='nearest'" if exact else "a lower perplexity"
        raise ValueError(
            f"P would hold {n_rows:,} × {k:,} pairs, and the limit is {MAX_PAIRS:,}. "
            f"Use {advice}, or a random sample of the rows."
        )
    return k


def gaussian_rows(
    neighbours: Neighbours, squared: Array, perplexity: float, n_jobs: int | None
) -> tuple[Array, Array]:
    """The probabilities and the sigmas for rows of squared distances that `neighbours` has found."""
    if neighbours.is_angular:  # the distance is 1 - cos, which is half the squared chord
        squared = np.square(squared)
    n, k = squared.shape
    p, betas = np.empty((n, k), np.float32), np.empty(n)
    squared = np.require(squared, np.float32, ["C", "W"])
    over_blocks(calibrate, n, 1 + PAIRS_PER_BLOCK // k, squared, float(perplexity), p, betas, n_jobs=n_jobs)
    return p, neighbours.distance_unit / np.sqrt(2 * betas)
