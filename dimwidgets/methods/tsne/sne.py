"""Stochastic neighbour embedding, the Gaussian forerunner of t-SNE."""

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
        n = self.n_rows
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
    n_components, perplexity, max_iter, affinities, metric, init, random_state, n_jobs
        As in `TSNE`. From one `init` and `random_state`, the two start from the same map.
    symmetric : bool
        False minimises Σ_i KL(P_i‖Q_i) between the conditional distributions of the rows.
        True minimises one KL(P‖Q) between joint distributions over pairs (Cook and others, 2007).
    early_exaggeration : float
        As in `TSNE`, and off by default.
    learning_rate : float or "auto"
        As in `TSNE`. For conditional SNE it applies to the mean loss of a row, so one value suits both forms.

    Attributes
    ----------
    embedding_, kl_divergence_, perplexity_, sigmas_, n_iter_
        As in `TSNE`.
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
