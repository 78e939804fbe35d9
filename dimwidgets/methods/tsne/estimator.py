"""t-distributed stochastic neighbour embedding.

With d_ij = |y_i - y_j| in the map, and dof = 1 in standard t-SNE:

    p(j|i) ∝ exp(-|x_i - x_j|² / 2σ_i²)       each σ_i gives its row the chosen perplexity
    p_ij = (p(j|i) + p(i|j)) / 2n
    q_ij = w_ij / Z,  w_ij = (1 + d_ij²/dof)^-dof,  Z = Σ_k≠l w_kl
    loss = KL(P‖Q) = Σ_i≠j p_ij log(p_ij / q_ij)
    ∂loss/∂y_i = 4 Σ_j (p_ij - q_ij) (y_i - y_j) / (1 + d_ij²/dof)

The gradient's p term is the attraction, in `divergence.py`. Its q term is the repulsion, below, which
`barnes_hut.py` approximates. P is in `methods/affinities.py`, the start in `neighbour_embedding.py`, and the
update rule in `descent.py`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.kernels.tsne.placement import STEPS, place
from dimwidgets.kernels.tsne.repulsion import repel
from dimwidgets.methods.affinities import Affinities, gaussian_rows
from dimwidgets.methods.base.inputs import check_choice, check_number
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.tsne.barnes_hut import Tree
from dimwidgets.methods.tsne.descent import ForceFrame
from dimwidgets.methods.tsne.divergence import PAIRS_PER_BLOCK, Divergence, as_coordinates, packed
from dimwidgets.methods.tsne.neighbour_embedding import NeighbourEmbedding

EXACT_STEP_ROWS = 600  # up to here, summing over all pairs is as fast as the tree
EXACT_LOSS_ROWS = 5000  # up to here, it is fast enough for a loss that is read at each screen refresh
PLACING_PERPLEXITY = 5.0


class StudentDivergence(Divergence):
    """KL(P‖Q) for q_ij = w_ij / Z, with the heavy-tailed w = (1 + d²/dof)^-dof and Z = Σ w."""

    def __init__(self, affinities: Affinities, dof: float, method: str, n_jobs: int | None) -> None:
        super().__init__(affinities, n_jobs)
        self.dof, self.method = dof, method
        self.refresh = 2 if self._tree_above(EXACT_STEP_ROWS) else 1

    def repulsion(self, Y: Array, dims: int, tree: Tree | None = None) -> tuple[Array, float]:
        """The push 4 Σ_j q_ij (y_i - y_j) / (1 + d²/dof) on each point, and log Z."""
        tree = tree or self._tree_above(EXACT_LOSS_ROWS)
        sums = tree.sums(Y, dims) if tree else self._exact_sums(Y, dims)
        Z = max(float(sums[3].sum(dtype=np.float64)), 1e-30)
        return sums[:3] * (4 / Z), float(np.log(Z))

    def repulsion_for_run(self) -> Callable[[Array, int], tuple[Array, float]]:
        return partial(self.repulsion, tree=self._tree_above(EXACT_STEP_ROWS))

    def _tree_above(self, n_rows: int) -> Tree | None:
        """A Barnes-Hut tree if `method` asks for one, or if it is "auto" and there are more rows."""
        is_exact = self.method == "exact" or (self.method == "auto" and self.n_points <= n_rows)
        return None if is_exact else Tree(self.dof, self.n_jobs)

    def _exact_sums(self, Y: Array, dims: int) -> Array:
        """As `Tree.sums`, over all pairs."""
        sums = np.empty((4, self.n_points), np.float32)

        def block(start: int, stop: int) -> None:
            repel(start, stop, _with_masses(Y), self.n_points, np.float32(self.dof), dims == 3, sums)

        over_blocks(block, self.n_points, self._pair_block, n_jobs=self.n_jobs)
        return sums


class TSNE(NeighbourEmbedding):
    """t-SNE: a map that keeps each row's neighbours near it (van der Maaten and Hinton, 2008).

    Parameters
    ----------
    n_components : int, default=2
        The dimension of the map: 1, 2 or 3.
    perplexity : float or None, default=None
        The effective number of neighbours, from 1 to n_rows - 1. None means 30, or (n_rows - 1) / 3 if less.
        Identical rows count as one, and land on one point.
    max_iter : int, default=750
        The number of steps.
    dof : float, default=1.0
        The tail of the map's similarity (1 + d²/dof)^-dof, from 0.1 to 100 (Kobak and others, 2019).
        1 is standard t-SNE; less splits clusters more finely; 100 is nearly symmetric SNE.
    early_exaggeration : float, default=12.0
        The factor on the attraction for 125 steps, after which it fades to 1 by step 250.
        It is held lower whenever it would crush the map to a line or a point.
    learning_rate : float or "auto", default="auto"
        The factor from gradient to step. "auto" gives each point the rate that its neighbours' pull allows.
    affinities : {"nearest", "exact"}, default="nearest"
        Whether P covers each row's nearest 3 × perplexity rows, or all pairs.
    method : {"auto", "exact", "barnes_hut"}, default="auto"
        How the repulsion is summed. "auto" steps by exact sums up to 600 rows and by a tree above that;
        the loss that it reports is exact up to 5,000 rows.
    metric : str, default="euclidean"
        A name from `scipy.spatial.distance`, such as "cosine" or "braycurtis", or "manhattan".
        With "precomputed", X is a square matrix of distances, not squared; if it is sparse,
        its absent pairs are unknown.
    init : {"pca", "random"} or array of shape (n_rows, n_components), default="pca"
        The starting map. An array is used as it is.
    random_state : int, RandomState or None, default=None
        The seed of the random start. Nothing else in a fit is random.
    n_jobs : int or None, default=None
        The number of threads; None means every core. The map does not depend on it.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_rows, n_components)
    kl_divergence_ : float
        KL(P‖Q) of that map, in nats.
    perplexity_ : float
    sigmas_ : ndarray of shape (n_rows,)
        The width of each row's Gaussian, in the units of the data.
    n_iter_ : int

    References
    ----------
    - van der Maaten and Hinton (2008), Visualizing data using t-SNE.
    - van der Maaten (2014), Accelerating t-SNE using tree-based algorithms.
    - Kobak, Linderman, Steinerberger, Kluger and Berens (2019), Heavy-tailed kernels reveal a finer cluster
      structure in t-SNE visualisations.

    Examples
    --------
    >>> from dimwidgets import TSNE, datasets, quality
    >>> digits = datasets.load("digits")
    >>> tsne = TSNE(perplexity=20).fit(digits.X[:500])
    >>> quality.knn_accuracy(tsne.embedding_, digits.y[:500]) > 0.9
    True
    >>> tsne.transform(digits.X[500:510]).shape
    (10, 2)
    """

    MAX_ROWS = 300_000

    def __init__(
        self,
        n_components: int = 2,
        perplexity: float | None = None,
        max_iter: int = 750,
        *,
        dof: float = 1.0,
        early_exaggeration: float = 12.0,
        learning_rate: float | str = "auto",
        affinities: str = "nearest",
        method: str = "auto",
        metric: str = "euclidean",
        init: Any = "pca",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components, self.perplexity, self.max_iter = n_components, perplexity, max_iter
        self.dof, self.method = dof, method
        self.early_exaggeration, self.learning_rate = early_exaggeration, learning_rate
        self.affinities, self.metric, self.init = affinities, metric, init
        self.random_state, self.n_jobs = random_state, n_jobs

    def _divergence(self, affinities: Affinities) -> Divergence:
        return StudentDivergence(affinities, float(self.dof), self.method, self.n_jobs)

    def _validate(self, X: Any) -> Neighbours:
        check_number("dof", self.dof, 0.1, 100)
        check_choice("method", self.method, ("auto", "exact", "barnes_hut"))
        return super()._validate(X)

    def _keep(self, last: ForceFrame) -> None:
        super()._keep(last)
        self._neighbours, self._dof = last.objective.affinities.neighbours, np.float32(last.objective.dof)

    def transform(self, X: Any) -> Array:
        """Place new rows in the fitted map, which stays as it is. A row's place depends on that row alone.

        A row that equals a fitted row gets that row's place. With metric="precomputed", X holds the
        distances from each new row to the fitted rows.
        """
        rows, fitted = self._new_rows(X), self.embedding_[self._neighbours.copies.firsts]
        n, dims = fitted.shape
        perplexity = min(self.perplexity_, PLACING_PERPLEXITY)
        indices, squared = self._neighbours.distinct.query(rows, int(3 * perplexity + 1))
        p = gaussian_rows(self._neighbours, squared, perplexity, self.n_jobs)[0]
        sources, placed = _with_masses(as_coordinates(fitted)), np.empty((len(p), 3), np.float32)
        inputs = (indices.astype(np.uint32), p, sources, packed(sources), self._dof, dims == 3, placed)
        over_blocks(place, len(p), 1 + 20 * PAIRS_PER_BLOCK // (STEPS * n), *inputs, n_jobs=self.n_jobs)
        return np.where(squared[:, :1] == 0, fitted[indices[:, 0]], placed[:, :dims])


def _with_masses(Y: Array) -> Array:
    """The map with a fourth row of ones: the kernels weigh each source by how many points it stands for."""
    sources = np.empty((4, Y.shape[1]), np.float32)
    sources[:3], sources[3] = Y, 1
    return sources
