"""Stochastic neighbour embedding, the Gaussian forerunner of t-SNE.

    p(j|i) ∝ exp(-|x_i - x_j|² / 2σ_i²)       each σ_i gives its row the chosen perplexity
    q(j|i) ∝ exp(-|y_i - y_j|²)               each row of P and of Q sums to 1
    loss = Σ_i KL(P_i‖Q_i) = Σ_i≠j p(j|i) log(p(j|i) / q(j|i))
    ∂loss/∂y_i = 2 Σ_j (p(j|i) + p(i|j) - q(j|i) - q(i|j)) (y_i - y_j)

Symmetric SNE has p_ij = (p(j|i) + p(i|j)) / 2n, and q_ij ∝ exp(-|y_i - y_j|²) sums to 1 over all pairs:

    loss = KL(P‖Q),  ∂loss/∂y_i = 4 Σ_j (p_ij - q_ij) (y_i - y_j)

The gradient's q terms, the repulsion, are below. All else is shared with t-SNE: see `estimator.py`.
"""

from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.kernels.tsne.repulsion import gaussian_log_sums, gaussian_repel
from dimwidgets.methods.affinities import Affinities
from dimwidgets.methods.base.inputs import check_choice
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.tsne.divergence import Divergence
from dimwidgets.methods.tsne.neighbour_embedding import NeighbourEmbedding


class GaussianDivergence(Divergence):
    """KL(P‖Q) for w = exp(-d²): q(j|i) = w_ij / Z_i in each row, or q_ij = w_ij / Z if `joint`."""

    def __init__(self, affinities: Affinities, joint: bool, n_jobs: int | None) -> None:
        super().__init__(affinities, n_jobs)
        self.joint = joint

    def repulsion(self, Y: Array, dims: int) -> tuple[Array, float]:
        n = self.n_points
        log_Z, push = np.empty(n, np.float32), np.empty_like(Y)
        over_blocks(gaussian_log_sums, n, self._pair_block, Y, log_Z, n_jobs=self.n_jobs)
        if self.joint:
            log_Z[:] = log_Z.max() + np.log(np.exp(log_Z - log_Z.max(), dtype=float).sum())
        over_blocks(gaussian_repel, n, self._pair_block, Y, log_Z, push, n_jobs=self.n_jobs)
        return push * (2 / self._mass), float(log_Z.mean(dtype=float))


class SNE(NeighbourEmbedding):
    """SNE: t-SNE's forerunner, with Gaussian similarities in the map too (Hinton and Roweis, 2002).

    Parameters
    ----------
    n_components : int, default=2
        The dimension of the map: 1, 2 or 3.
    perplexity : float or None, default=None
        The effective number of neighbours. None means 30, or (n_rows - 1) / 3 if less.
    max_iter : int, default=750
        The number of steps.
    symmetric : bool, default=False
        False minimises Σ_i KL(P_i‖Q_i) between the conditional distributions of the rows.
        True minimises one KL(P‖Q) between joint distributions over pairs (Cook and others, 2007).
    early_exaggeration : float, default=1.0
        As in `TSNE`; 1 turns it off.
    learning_rate : float or "auto", default="auto"
        As in `TSNE`. For conditional SNE it applies to the mean loss of a row, so one value suits both forms.
    affinities : {"nearest", "exact"}, default="nearest"
        Whether P covers each row's nearest 3 × perplexity rows, or all pairs.
    metric : str, default="euclidean"
        As in `TSNE`.
    init : {"pca", "random"} or array of shape (n_rows, n_components), default="pca"
        The starting map. From one `init` and `random_state`, SNE and t-SNE start from the same map.
    random_state : int, RandomState or None, default=None
        The seed of the random start.
    n_jobs : int or None, default=None
        The number of threads; None means every core. The map does not depend on it.

    Attributes
    ----------
    embedding_, kl_divergence_, perplexity_, sigmas_, n_iter_
        As in `TSNE`.

    References
    ----------
    - Hinton and Roweis (2002), Stochastic neighbor embedding.
    - Cook, Sutskever, Mnih and Hinton (2007), Visualizing similarity data with a mixture of maps.

    Examples
    --------
    >>> from dimwidgets import SNE, datasets
    >>> frames = list(SNE(max_iter=100).steps(datasets.load("digits").X[:200]))
    >>> frames[-1].embedding.shape
    (200, 2)
    >>> frames[-1].loss < frames[0].loss / 2
    True
    """

    MAX_ROWS = 10_000

    def __init__(
        self,
        n_components: int = 2,
        perplexity: float | None = None,
        max_iter: int = 750,
        *,
        symmetric: bool = False,
        early_exaggeration: float = 1.0,
        learning_rate: float | str = "auto",
        affinities: str = "nearest",
        metric: str = "euclidean",
        init: Any = "pca",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components, self.perplexity, self.max_iter = n_components, perplexity, max_iter
        self.symmetric = symmetric
        self.early_exaggeration, self.learning_rate = early_exaggeration, learning_rate
        self.affinities, self.metric, self.init = affinities, metric, init
        self.random_state, self.n_jobs = random_state, n_jobs

    def _divergence(self, affinities: Affinities) -> Divergence:
        return GaussianDivergence(affinities, bool(self.symmetric), self.n_jobs)

    def _validate(self, X: Any) -> Neighbours:
        check_choice("symmetric", self.symmetric, (False, True))
        return super()._validate(X)
