"""Uniform Manifold Approximation and Projection.

    v_ij = exp(-max(0, d_ij - ρ_i) / σ_i)     for row i's nearest neighbours j, at distance d_ij in the data
    w_ij = v_ij + v_ji - v_ij v_ji            the fuzzy graph; W = Σ_ij w_ij
    q_ij = 1 / (1 + a s_ij^b)                 s_ij = |y_i - y_j|² + 0.01; `min_dist` sets a and b
    loss = -Σ_i≠j (w_ij log q_ij + c_i / n · log(1 - q_ij)) / W
    ∂loss/∂y_i = 2b / W · Σ_j (2 w_ij (1 - q_ij) - (c_i + c_j) / n · q_ij) (y_i - y_j) / s_ij

The repulsion's weight is c_i = 2.5 × `repulsion_strength` × Σ_j w_ij. That is what five negative samples
for each edge amount to on average (Damrich and Hamprecht, 2021).

`methods/fuzzy.py` has w, ρ, σ, a and b; `cross_entropy.py` the loss and the descent; `spectral.py` the start.
"""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.kernels.umap import place
from dimwidgets.methods.base.embedding import Embedding
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.base.inputs import check_number, check_size
from dimwidgets.methods.base.starts import given_start
from dimwidgets.methods.fuzzy import FuzzyGraph, neighbourhood_size
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.umap.cross_entropy import CrossEntropy, UMAPFrame, anneal
from dimwidgets.methods.umap.spectral import spectral_layout

INITS = ("spectral", "pca", "random")
START_RADIUS = 4.0  # of the typical point
LARGEST_START = 50.0
MAX_COORDINATES = 10_000_000


class UMAP(Embedding):
    """A map in which a fuzzy graph's edges pull and all pairs push (McInnes, Healy and Melville, 2018).

    Parameters
    ----------
    n_neighbors : int, default=15
        The size of a row's neighbourhood, counting the row itself; at most all distinct rows are used.
    min_dist : float from 0 to 1, default=0.1
        Below this distance in the map, points count as fully similar. Larger values loosen the clusters.
    n_components : int from 1 to 100, default=2
    max_iter : int, default=500
        The number of epochs. The rate fades to zero over them, so a short run is not a long one's beginning.
    repulsion_strength : float, default=1.0
        A factor on the repulsion.
    metric : str, default="euclidean"
        As in `TSNE`. A `Neighbours` given as `X` brings its own.
    init : {"spectral", "pca", "random"} or array of shape (n_rows, n_components), default="spectral"
        An array that reaches beyond ±50 is centred and shrunk.
    random_state : int, RandomState or None, default=None
        Decides the random start, and which points repel each other in which epoch.
    n_jobs : int or None, default=None
        Threads; None means every core. The map does not depend on it.

    Attributes
    ----------
    embedding_ : float32 ndarray of shape (n_rows, n_components)
    graph_ : sparse array of shape (n_rows, n_rows)
        The symmetric weights; see `FuzzyGraph`.
    rhos_, sigmas_ : ndarray of shape (n_rows,)
        Each row's distance to its nearest distinct neighbour, and the width over which its weights decay.
    a_, b_ : float
        The map's similarity at distance d is about 1 / (1 + a d^2b).
    n_neighbors_ : int
        The size of neighbourhood that was used.
    loss_ : float
        See `CrossEntropy`.
    n_iter_ : int

    References
    ----------
    - McInnes, Healy and Melville (2018), UMAP: Uniform Manifold Approximation and Projection for dimension
      reduction.
    - Damrich and Hamprecht (2021), On UMAP's true loss function.

    Examples
    --------
    >>> from dimwidgets import UMAP, datasets, quality
    >>> digits = datasets.load("digits")
    >>> umap = UMAP(random_state=0).fit(digits.X[:500])
    >>> quality.knn_accuracy(umap.embedding_, digits.y[:500]) > 0.9
    True
    >>> umap.transform(digits.X[500:510]).shape
    (10, 2)
    """

    MAX_ROWS = 1_000_000
    _map_dtype = "float32"

    def __init__(
        self,
        n_neighbors: int = 15,
        min_dist: float = 0.1,
        *,
        n_components: int = 2,
        max_iter: int = 500,
        repulsion_strength: float = 1.0,
        metric: str = "euclidean",
        init: Any = "spectral",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors, self.min_dist, self.n_components = n_neighbors, min_dist, n_components
        self.max_iter, self.repulsion_strength = max_iter, repulsion_strength
        self.metric, self.init = metric, init
        self.random_state, self.n_jobs = random_state, n_jobs

    def steps(self, X: Any, y: Any = None, *, start: Frame | None = None) -> Iterator[UMAPFrame]:
        """The frames of a run; see `Iterative.steps`. `X` may be a `Neighbours`, whose search is reused."""
        check_size(X, "UMAP", self.MAX_ROWS)
        check_number("max_iter", self.max_iter, 0, whole=True)
        check_number("min_dist", self.min_dist, 0, 1)
        check_number("repulsion_strength", self.repulsion_strength, 0, 1000)
        neighbours = Neighbours.of(X, self.metric, self.n_jobs)
        most = min(100, MAX_COORDINATES // neighbours.n_rows)
        check_number(f"With {neighbours.n_rows:,} rows, n_components", self.n_components, 1, most, whole=True)
        neighbourhood_size(self.n_neighbors, neighbours)
        random = check_random_state(self.random_state)
        given = given_start(start, self.init, INITS, (neighbours.n_rows, self.n_components), random)
        if start is None and given is not None and np.abs(given.embedding).max() > LARGEST_START:
            given = Frame(0, _at_map_scale(given.embedding))
        return copy(self)._run(neighbours, given, random)  # the run keeps its parameters if ours change

    def transform(self, X: Any) -> Array:
        """Place new rows in the fitted map, which stays as it is. A row's place depends on that row alone.

        A row that equals a fitted row gets that row's place. With metric="precomputed", X holds the
        distances from each new row to the fitted rows.
        """
        rows, fitted = self._new_rows(X), self.embedding_[self._graph.copies.firsts]
        indices, squared = self._graph.neighbours.distinct.query(rows, self.n_neighbors_)
        placed = np.empty((len(indices), fitted.shape[1]), np.float32)
        weights, curve = self._graph.weigh(squared)[0], np.array([self.a_, self.b_], np.float32)
        over_blocks(place, len(indices), 512, fitted, indices, weights, *curve, placed, n_jobs=self.n_jobs)
        return np.where(squared[:, :1] == 0, fitted[indices[:, 0]], placed)

    @property
    def graph_(self) -> Any:
        return self._graph.weights

    def _run(self, neighbours: Neighbours, start: Frame | None, random: Any) -> Iterator[UMAPFrame]:
        graph = FuzzyGraph(neighbours, self.n_neighbors, n_jobs=self.n_jobs)
        objective = CrossEntropy(graph, self.min_dist, self.repulsion_strength, self.n_jobs)
        yield from anneal(objective, start or Frame(0, self._first_map(graph, random)), self.max_iter, random)

    def _first_map(self, graph: FuzzyGraph, random: Any) -> Array:
        if self.init == "random":
            return _at_map_scale(random.standard_normal((graph.neighbours.n_rows, self.n_components)))
        points = graph.neighbours.distinct.principal_scores(self.n_components)
        if self.init == "spectral":
            points = spectral_layout(graph.edges, points)
        noise = 1e-3 * random.standard_normal(points.shape)  # no force would lift a flat start
        return np.asarray((_at_map_scale(points) + noise)[graph.copies.groups])

    def _keep(self, last: UMAPFrame) -> None:
        self.loss_ = last.loss
        self.embedding_ = last.embedding
        graph = self._graph = last.objective.graph
        self.rhos_, self.sigmas_ = graph.rhos, graph.sigmas
        self.a_, self.b_, self.n_neighbors_ = last.objective.a, last.objective.b, graph.n_neighbors


def _at_map_scale(points: Array) -> Array:
    """Centred and sized by medians, with far points drawn in, so that outliers do not crush the rest."""
    points = points - np.median(points, axis=0)
    radii = np.linalg.norm(points, axis=1, keepdims=True)
    typical = np.median(radii[radii > 0])
    return np.asarray(points * START_RADIUS / np.maximum(typical, radii / 3))
