"""UMAP's view of the data, the fuzzy graph, and the curve that gives its similarities in the map."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import least_squares

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.kernels.umap import memberships
from dimwidgets.methods.base.inputs import check_number
from dimwidgets.methods.neighbours import Neighbours

SIGMA_FLOOR = 1e-3  # of a row's mean distance to its neighbours
MAX_EDGES = 30_000_000


class FuzzyGraph:
    """How strongly each pair of rows counts as neighbours (McInnes, Healy and Melville, 2018).

    Row i gives each of its neighbours the weight v_ij = exp(-max(0, d_ij - ρ_i) / σ_i), where ρ_i is its
    least distance above zero and σ_i makes its weights sum to log2(n_neighbors). Read as chances, the two
    directions join to w_ij = v_ij + v_ji - v_ij v_ji. Identical rows count as one.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features), or Neighbours
        Pass `Neighbours(X, metric)` for a metric other than the Euclidean.
    n_neighbors : int
        The size of a neighbourhood, counting the row itself; at most all distinct rows are used.

    Attributes
    ----------
    directed, weights : sparse arrays of shape (n_rows, n_rows)
        v and w. The first of identical rows stands for them all, and in w the others are tied to it with 1.
    edges : sparse array
        w among the distinct rows, in their numbering.
    rhos, sigmas : ndarray of shape (n_rows,)
        In the units of the data; under the cosine metric, of 1 - cos.
    """

    def __init__(self, X: Any, n_neighbors: int = 15, *, n_jobs: int | None = None) -> None:
        self.neighbours, self.n_jobs = Neighbours.of(X, n_jobs=n_jobs), n_jobs
        self.copies = self.neighbours.copies
        n = len(self.copies)
        self.n_neighbors = neighbourhood_size(n_neighbors, self.neighbours)
        indices, squared = self.neighbours.nearest_distinct(self.n_neighbors - 1)
        weights, *widths = self.weigh(squared)
        unit = self.neighbours.distance_unit
        self.rhos, self.sigmas = (unit * each.astype(float)[self.copies.groups] for each in widths)
        starts = np.arange(0, indices.size + 1, indices.shape[1], dtype=np.int32)
        incoming = sparse.csr_array((weights.ravel(), indices.ravel(), starts), (n, n)).T.tocsr()
        self._outgoing = incoming.T.tocsr()  # transposing twice sorts the rows, faster than a sort does
        self.edges = self._outgoing + incoming - self._outgoing * incoming

    @property
    def directed(self) -> Any:
        return self.copies.matrix(self._outgoing, every_row=True)

    @property
    def weights(self) -> Any:
        weights, firsts = self.copies.matrix(self.edges), self.copies.firsts[self.copies.groups]
        later = np.flatnonzero(firsts != np.arange(len(firsts))).astype(np.int32)
        ties = sparse.csr_array((np.ones(len(later), np.float32), (later, firsts[later])), weights.shape)
        return weights + ties + ties.T

    def weigh(self, squared: Array) -> tuple[Array, Array, Array]:
        """v, ρ and σ from each row's rising squared distances, all in the units of the search."""
        distances = squared if self.neighbours.is_angular else np.sqrt(squared)
        rhos = distances[np.arange(len(distances)), (distances > 0).argmax(axis=1)]
        gaps, sigmas = np.maximum(distances - rhos[:, None], 0), np.empty_like(rhos)
        floors = np.maximum(SIGMA_FLOOR * distances.sum(axis=1) / self.n_neighbors, 1e-30)
        total = np.float32(np.log2(self.n_neighbors))
        over_blocks(memberships, len(gaps), 512, gaps, total, floors, sigmas, n_jobs=self.n_jobs)
        return gaps, rhos, sigmas


def neighbourhood_size(n_neighbors: int, neighbours: Neighbours) -> int:
    """`n_neighbors`, or fewer if there are not so many distinct rows, or a sparse graph lists no more."""
    check_number("n_neighbors", n_neighbors, 2, whole=True)
    size, n_rows = min(int(n_neighbors), neighbours.distinct.most_neighbours + 1), len(neighbours.copies)
    if size * n_rows > MAX_EDGES:
        raise ValueError(
            f"UMAP holds at most {MAX_EDGES:,} edges, so {n_rows:,} rows allow n_neighbors up to "
            f"{MAX_EDGES // n_rows:,}, not {n_neighbors:,}."
        )
    return size


@lru_cache(maxsize=128)
def fit_curve(min_dist: float) -> tuple[float, float]:
    """The a and b with which 1 / (1 + a d^2b) best fits a curve that is 1 up to `min_dist`, then falls."""
    check_number("min_dist", min_dist, 0, 1)
    d = np.linspace(0, 3, 300)
    target = np.exp(-np.maximum(d - min_dist, 0))
    a, b = least_squares(lambda ab: 1 / (1 + ab[0] * d ** (2 * ab[1])) - target, [1, 1], method="lm").x
    return float(a), float(b)
