"""Multidimensional scaling: a map whose distances d_ij = |y_i - y_j| match the dissimilarities δ_ij.

Sums run over the known pairs. Kruskal's stress is √S with w = 1, and Sammon's is S with w = 1 / δ:

    S = Σ w (d - δ)² / Σ w δ²
    ∂S/∂y_i = 2 Σ_j w_ij (1 - δ_ij / d_ij) (y_i - y_j) / Σ w δ²

Non-metric stress is √S, where the targets t are the isotonic regression of d on δ:

    S = Σ (d - t)² / Σ d²
    ∂S/∂y_i = 2 Σ_j (1 - t_ij / d_ij - S) (y_i - y_j) / Σ d²

Classical scaling minimises ‖B - Y Yᵀ‖ exactly, by the leading eigenvectors of B = -J δ² J / 2; J centres.

The three losses are in `stress.py`, `nonmetric.py` and `classical.py`. `pairs.py` holds δ, `run.py` chooses
the start, `descent.py` takes the steps, and `shepard.py` judges any map.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from dimwidgets.arrays import Array
from dimwidgets.methods.base.embedding import Embedding
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.base.inputs import check_choice, check_number
from dimwidgets.methods.mds.classical import Spectrum
from dimwidgets.methods.mds.run import MDSFrame, Run, last_of
from dimwidgets.methods.mds.shepard import MAX_NONMETRIC_ROWS, MAX_ROWS, as_map, pairs_for

MAX_COORDINATES = 2_000_000  # the descent holds some 50 arrays of the map's size


class MDS(Embedding):
    """Place the rows so that their distances d match the dissimilarities δ, in the data's units.

    Parameters
    ----------
    n_components : int, default=2
        The dimension of the map.
    stress : {"kruskal", "sammon", "classical", "nonmetric"}, default="kruskal"
        What is minimised, and reported as `stress_` and each frame's loss. Sums run over the known pairs.

        - "kruskal": √(Σ (d - δ)² / Σ δ²) (Kruskal 1964).
        - "sammon": Σ (d - δ)² / δ, over Σ δ, which favours short distances (Sammon 1969).
        - "classical": ‖B - Y Yᵀ‖ / ‖B‖ for the centred inner products B; solved exactly (Torgerson 1952).
        - "nonmetric": Stress-1, √(Σ (d - t)² / Σ d²), where the targets t only keep the order of δ.
    metric : str, default="euclidean"
        A name from `scipy.spatial.distance`, such as "braycurtis", or "manhattan".
        With "precomputed", `X` is a square table of dissimilarities with NaN for a missing pair.
        `X` may also be prepared `Pairs`, which know their metric and make a new run start at once.
    init : "classical", "random" or array of shape (n, n_components), default="classical"
        The start. Non-metric MDS of a full square table starts from the classical map of its ranks.
    n_init : int, default=1
        The number of starts: `init`, then random ones. `steps` shows, and `fit` keeps, the best run.
    max_iter : int, default=500
        The last iteration.
    tol : float or None, default=None
        Stop when an iteration gains less than this share of the summed squared errors, on average over ten.
        None means 1e-7 up to 400 rows, where iterations cost little, and 2e-5 above.
    random_state : int, RandomState or None, default=None
        Seeds the random starts.
    n_jobs : int or None, default=None
        Threads; None means every core. The result does not depend on it.

    Attributes
    ----------
    embedding_ : array of shape (n, n_components)
    stress_ : float
    restart_stresses_ : array
        The final stress from each start.
    eigenvalues_ : array of shape (n,)
        Classical only: all eigenvalues of B, falling. Computed when first read.
    negative_share_ : float
        Classical only: the negative eigenvalues' share of all their magnitudes; 0 for Euclidean distances.
    n_iter_ : int

    References
    ----------
    - Torgerson (1952), Multidimensional scaling: I. Theory and method.
    - Kruskal (1964), Multidimensional scaling by optimizing goodness of fit to a nonmetric hypothesis.
    - Sammon (1969), A nonlinear mapping for data structure analysis.

    Examples
    --------
    >>> from dimwidgets import MDS, datasets
    >>> mds = MDS(metric="precomputed")
    >>> mds.fit_transform(datasets.load("eurodist").X).shape
    (21, 2)
    >>> round(mds.stress_, 2)
    0.07
    """

    MAX_ROWS = MAX_ROWS
    MAX_NONMETRIC_ROWS = MAX_NONMETRIC_ROWS

    def __init__(
        self,
        n_components: int = 2,
        stress: str = "kruskal",
        metric: str = "euclidean",
        *,
        init: Any = "classical",
        n_init: int = 1,
        max_iter: int = 500,
        tol: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.stress = stress
        self.metric = metric
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def steps(self, X: Any, y: Any = None, *, start: Frame | None = None) -> Iterator[MDSFrame]:
        """The start, then one frame an iteration; the stress never rises. See `Iterative.steps`."""
        check_number("n_init", self.n_init, 1, whole=True)
        check_number("max_iter", self.max_iter, 0, whole=True)
        if self.tol is not None:
            check_number("tol", self.tol, 0)
        pairs = pairs_for(X, self.stress, self.metric, self.n_jobs)
        most = min(max(pairs.n, 100), MAX_COORDINATES // pairs.n)
        check_number(f"With {pairs.n:,} rows, n_components", self.n_components, 1, most, whole=True)
        init = self._checked_init(pairs.n)
        tol = (1e-7 if pairs.n <= 400 else 2e-5) if self.tol is None else self.tol
        run = Run(pairs, self.stress, self.n_components, self.max_iter, tol)
        if start is not None:
            return run.resumed(as_map(start.embedding, pairs.n).copy(), start.iteration)
        inits = [init] + ["random"] * (self.n_init - 1)
        draws = self.n_init > 1 or (isinstance(init, str) and init == "random")
        seeds = check_random_state(self.random_state).randint(2**31 - 1, size=self.n_init) if draws else [0]
        return run.best_of(list(zip(inits, seeds, strict=True)))

    @property
    def eigenvalues_(self) -> Array:
        check_is_fitted(self)
        if self._spectrum is None:
            raise AttributeError('Only MDS(stress="classical") has eigenvalues.')
        return self._spectrum.eigenvalues

    @property
    def negative_share_(self) -> float:
        sizes = np.abs(self.eigenvalues_)
        return float(sizes[self.eigenvalues_ < 0].sum() / sizes.sum())

    def _checked_init(self, n: int) -> str | Array:
        if self.init is None or isinstance(self.init, str):
            check_choice("init", self.init, ("classical", "random"))
            return str(self.init)
        points = as_map(self.init, n)
        if points.shape[1] != self.n_components:
            raise ValueError(f"init has {points.shape[1]} columns, but n_components is {self.n_components}.")
        return points.copy()

    def _keep(self, last: MDSFrame) -> None:
        self.stress_ = last.loss
        self._spectrum = Spectrum(last.pairs) if self.stress == "classical" else None
        self.embedding_ = last.embedding
        self.restart_stresses_ = (
            np.array([last.loss]) if last.restart_stresses is None else last.restart_stresses
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = (self.stress, self.metric) != ("classical", "precomputed")
        return tags


def stress_by_dimension(X: Any, dimensions: Iterable[int] = range(1, 6), **parameters: Any) -> Array:
    """The lowest stress found in each of `dimensions`; `parameters` go to `MDS`.

    Each dimension also starts from its neighbours' maps, so that a local minimum does not fake an elbow.
    """
    model, wanted = MDS(**parameters), list(dimensions)
    pairs = pairs_for(X, model.stress, model.metric, model.n_jobs)

    def finish(dimension: int, start: Frame | None = None) -> MDSFrame:
        restart = start and Frame(0, start.embedding)
        return last_of(model.set_params(n_components=dimension).steps(pairs, start=restart))

    best = {dimension: finish(dimension) for dimension in sorted(wanted)}
    rising = list(pairwise(best))
    for source, dimension in [pair[::-1] for pair in rising[::-1]] + rising:
        best[dimension] = min(best[dimension], finish(dimension, best[source]), key=lambda frame: frame.loss)
    return np.array([best[dimension].loss for dimension in wanted])
