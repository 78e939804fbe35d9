"""Neighbourhood components analysis.

Row i picks a neighbour j ≠ i at random. With x_ij = x_i - x_j, and c_ij = 1 if the two share a class, else 0:

    p_ij = exp(-|A x_ij|²) / Σ_k≠i exp(-|A x_ik|²)
    p_i⁺ = Σ_j c_ij p_ij                            the chance of picking its own class
    loss = -φ + penalty · |A S|²                    the diagonal S holds the columns' units
    ∂φ/∂A = 2 A Σ_ij g_ij x_ij x_ijᵀ

    objective     φ                                 g_ij
    "expected"    Σ_i p_i⁺ / n                      p_ij (p_i⁺ - c_ij) / n
    "log"         Σ_i log p_i⁺ / n                  p_ij (1 - c_ij / p_i⁺) / n
    "pairwise"    Σ_ij c_ij log p_ij / Σ_ij c_ij    (p_ij Σ_k c_ik - c_ij) / Σ_ij c_ij

`methods/nca_scores.py` computes φ and its gradient, `starts.py` makes the first A, and `base/lbfgs.py` takes
the steps.
"""

from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import serial_blas
from dimwidgets.labels import matched
from dimwidgets.methods import nca_scores
from dimwidgets.methods.axes import project
from dimwidgets.methods.base.frames import Frame, Iterative
from dimwidgets.methods.base.inputs import (
    as_classes,
    as_features,
    check_choice,
    check_number,
    check_number_or_auto,
    check_size,
)
from dimwidgets.methods.base.lbfgs import minimise
from dimwidgets.methods.base.linear import Linear
from dimwidgets.methods.base.rounding import without_rounding
from dimwidgets.methods.nca.starts import Workspace, wide_rank
from dimwidgets.methods.nca_scores import OBJECTIVES, apply, global_perplexities, perplexities, score_matrix
from dimwidgets.methods.neighbours.copies import Copies, copies_of_rows

INITS = ("auto", "lda", "pca", "identity", "random", "wide")
WIDE_STEPS, WIDE_SHARE = 70, 0.7  # the wide matrix is kept for so many steps, or this share of max_iter
WIDE_PENALTY = 0.03  # without it, the wide matrix learns the rows by heart
MAX_CELLS = 40_000_000  # the start holds about ten arrays of the table's size
MAX_ENTRIES = 10_000_000  # of A and the map: L-BFGS keeps some 35 arrays of A's size, the gradient 20 maps
MAX_DIAGONAL = 5000  # columns; `components_` is square


class NCA(Linear, Iterative):
    """Learn a matrix A after which a row's neighbours share its label.

    L-BFGS minimises -φ + penalty · |A S|². Here p_ij ∝ exp(-|A x_i - A x_j|²) is row i's chance of picking
    row j, p_i⁺ is its chance of picking its own class, and the diagonal S holds the columns' units.

    Parameters
    ----------
    n_components : int or None, default=None
        The rank of A. None is full rank: the number of columns, or of rows if that is less.
    objective : "expected", "log" or "pairwise", default="expected"
        φ: the mean of p_i⁺; the mean of log p_i⁺; or the mean of log p_ij over the pairs that share a
        class, which is concave in AᵀA.
    diagonal : bool, default=False
        Only weigh the columns. A is then square.
    standardize : bool, default=True
        Whether each column's unit is its own standard deviation, or the root mean square of them all.
    init : "auto", "lda", "pca", "identity", "random", "wide" or array (rank, columns), default="auto"
        The first matrix. "auto" is "lda", or equal weights for a diagonal A. "wide" trains a random matrix
        of rank 20 first and then keeps its leading directions, which escapes many local optima.
    penalty : "auto" or float, default="auto"
        The weight of the L2 penalty. "auto" is 0, the published method, except that the "wide" start gets
        0.03 · min(1, columns / rows).
    max_iter : int, default=100
        The most iterations.
    tol : float, default=1e-3
        Stop once three iterations together lower the loss by less than this.
    random_state : int, RandomState or None, default=None
        The seed of the "random" and "wide" starts.
    n_jobs : int or None, default=None
        Threads; None means every core. The result does not depend on it.

    Attributes
    ----------
    components_ : array of shape (n_components, n_features_in_)
        A, on the raw columns.
    mean_ : array of shape (n_features_in_,)
        What `transform` subtracts first.
    embedding_ : array of shape (n_samples, n_components)
        The fitted rows' map.
    loss_, penalty_ : float
        The last loss, and the weight of the penalty in it.
    perplexities_ : array of shape (n_samples,)
        Each row's local estimate of K, the perplexity of its p_ij.
    perplexity_, mean_perplexity_ : float
        The global estimates of K: exp of the mean entropy, and the mean of `perplexities_`.
    n_iter_ : int
        The iterations that were run.

    References
    ----------
    - Goldberger, Roweis, Hinton and Salakhutdinov (2004), Neighbourhood components analysis.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from dimwidgets import KNN, NCA, datasets
    >>> wine = datasets.load("wine")
    >>> model = make_pipeline(NCA(2), KNN(3)).fit(wine.X[::2], wine.y[::2])
    >>> model[0].components_.shape
    (2, 13)
    >>> model.score(wine.X[1::2], wine.y[1::2]) > 0.9
    True
    """

    MAX_ROWS = nca_scores.MAX_ROWS

    def __init__(
        self,
        n_components: int | None = None,
        objective: str = "expected",
        diagonal: bool = False,
        standardize: bool = True,
        init: Any = "auto",
        *,
        penalty: float | str = "auto",
        max_iter: int = 100,
        tol: float = 1e-3,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.objective = objective
        self.diagonal = diagonal
        self.standardize = standardize
        self.init = init
        self.penalty = penalty
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def steps(self, X: Any, y: Any = None, *, start: Frame | None = None) -> Iterator["NCAFrame"]:
        """Validate at once, then return a generator of frames: the start, and one for each iteration.

        With `start`, a frame of an earlier NCA run on the same columns, it goes on from that matrix and
        that iteration under the present parameters, whatever its rank was.
        """
        check_size(X, "NCA", self.MAX_ROWS, max_cells=MAX_CELLS)
        self._check_parameters()
        table = without_rounding(as_features(X), X)
        _, codes = as_classes(matched(y, X), len(table), "NCA")
        p = table.shape[1]
        init = self.init if isinstance(self.init, str) else self._given_matrix(p)
        if start is not None and not (isinstance(start, NCAFrame) and len(start.mean) == p):
            raise ValueError(f"start must be a frame of an NCA run on the same {p} columns.")
        rank = self._rank(len(table), p, init)
        return _Run(self, rank, init).frames(table, codes, start)

    def _check_parameters(self) -> None:
        check_choice("objective", self.objective, OBJECTIVES)
        check_choice("diagonal", self.diagonal, (False, True))
        check_choice("standardize", self.standardize, (False, True))
        if isinstance(self.init, str) or np.ndim(self.init) == 0:
            check_choice("init, unless a matrix,", self.init, INITS)
        check_number_or_auto("penalty", self.penalty, 0)
        check_number("max_iter", self.max_iter, 0, whole=True)
        check_number("tol", self.tol, 0)

    def _given_matrix(self, p: int) -> Array:
        matrix = as_features(self.init, min_rows=1, allow_equal=True)
        if matrix.shape[1] != p or self.n_components not in (None, len(matrix)):
            raise ValueError(f"init must have shape ({self.n_components or 'd'}, {p}), not {matrix.shape}.")
        if not matrix.any():
            raise ValueError("init is all zero, where the gradient is zero too, so NCA could not move.")
        return matrix

    def _rank(self, n: int, p: int, init: str | Array) -> int:
        full = p if self.diagonal else min(n, p) if isinstance(init, str) else len(init)
        rank = full if self.n_components is None else self.n_components
        check_number(f"With {p:,} feature(s), n_components", rank, 1, p, whole=True)
        if self.diagonal and rank != p:
            raise ValueError(f"A diagonal A keeps all {p} columns, so n_components must be None, not {rank}.")
        if self.diagonal and p > MAX_DIAGONAL:
            raise ValueError(f"A diagonal A may have {MAX_DIAGONAL:,} columns, not {p:,}. Use fewer columns.")
        trained = wide_rank(rank) if isinstance(init, str) and init == "wide" else rank
        if (entries := n * p if self.diagonal else trained * (n + p)) > MAX_ENTRIES:
            raise ValueError(
                f"NCA's matrix and map may have at most {MAX_ENTRIES:,} entries, and these would have "
                f"{entries:,}. Ask for fewer components, or reduce the columns with PCA first."
            )
        return rank

    def _keep(self, last: "NCAFrame") -> None:
        self.perplexities_ = perplexities(last.embedding, n_jobs=self.n_jobs)
        self.perplexity_, self.mean_perplexity_ = global_perplexities(self.perplexities_)
        self.components_, self.mean_, self.embedding_ = last.components, last.mean, last.embedding
        self.loss_, self.penalty_ = last.loss, last.penalty


class NCAFrame(Frame):
    """A frame that also holds the matrix of its map: `embedding` is `transform` of the fitted rows."""

    def __init__(
        self, iteration: int, run: "_Run", A: Array, loss: float | Callable[[], float], wide: Array | None
    ) -> None:
        space = run.space
        super().__init__(iteration, apply(A, space.rows, space.n_jobs).take(run.places, axis=0), loss)
        self.mean, self.penalty = space.mean.copy(), run.penalty
        self._weights: Array = A * space.varies / space.units
        self._wide = None if wide is None else wide / space.units

    @property
    def components(self) -> Array:
        """The matrix A on the raw columns, of shape (rank, columns)."""
        return np.diag(self._weights) if self._weights.ndim == 1 else self._weights

    def transform(self, X: Any) -> Array:
        """Where this frame's matrix puts any rows: `(X - mean) @ components.T`."""
        table = as_features(X, min_rows=1, allow_equal=True)
        if table.shape[1] != len(self.mean):
            raise ValueError(f"These rows have {table.shape[1]} columns, but NCA was given {len(self.mean)}.")
        return project(table, self.mean, self.components)


class _Run:
    """One descent. It copies the parameters, since the estimator's may change while frames are drawn."""

    def __init__(self, nca: NCA, rank: int, init: str | Array) -> None:
        self.nca = type(nca)(**nca.get_params())
        self.rank, self.init = rank, init
        self.is_wide = isinstance(init, str) and init == "wide" and not nca.diagonal
        self.random = check_random_state(nca.random_state)

    def frames(self, table: Array, codes: Array, start: NCAFrame | None) -> Iterator[NCAFrame]:
        nca = self.nca
        # Where the objective is flat, even the rounding of a sum in another order leads to another matrix.
        order = copies_of_rows(table, nca.n_jobs).by_lot(Copies(codes))
        self.places = order.argsort()
        with serial_blas():
            self.space = Workspace(table[order], codes[order], nca.standardize, nca.n_jobs)
            A, wide = self._first() if start is None else self._resumed(start)
        needed = WIDE_PENALTY * min(1, self.space.varies.sum() / len(table)) if self.is_wide else 0
        self.penalty = float(needed if nca.penalty == "auto" else nca.penalty)
        iteration, shown = 0 if start is None else start.iteration, 0
        if wide is not None:
            A, iteration = yield from self._wide_frames(A, wide, iteration)
            shown = 1
        for count, (point, loss) in islice(self._descend(A, iteration, nca.max_iter, nca.tol), shown, None):
            yield NCAFrame(count, self, point, loss, None)

    def _first(self) -> tuple[Array, Array | None]:
        if not isinstance(self.init, str):
            return self._adopt(self.init), None
        A = self.space.start(self.init, self.rank, self.nca.diagonal, self.random)
        return (self.space.refit(A, self.rank, False), A) if self.is_wide else (A, None)

    def _resumed(self, start: NCAFrame) -> tuple[Array, Array | None]:
        A, wide = self._adopt(start.components), start._wide
        if wide is None or not self.is_wide or len(wide) <= self.rank:
            return A, None
        wide = wide * self.space.units
        return (A if len(start.components) == self.rank else self.space.narrow(wide, A)), wide

    def _adopt(self, components: Array) -> Array:
        return self.space.refit(components * self.space.units, self.rank, self.nca.diagonal)

    def _wide_frames(self, A: Array, wide: Array, first: int) -> Generator[NCAFrame, None, tuple[Array, int]]:
        """Train the wide matrix while showing its leading directions; return those and the iteration."""
        last = min(WIDE_STEPS, int(WIDE_SHARE * self.nca.max_iter))
        # No tolerance: hidden structure often shows only after a plateau.
        for iteration, (point, _) in self._descend(wide, first, last, 0.0):
            if iteration > first:
                with serial_blas():
                    A = self.space.narrow(point, A)
            yield NCAFrame(iteration, self, A, partial(self._loss, A), point if iteration < last else None)
        return A, iteration

    def _descend(
        self, A: Array, first: int, last: int, tol: float
    ) -> Iterator[tuple[int, tuple[Array, float]]]:
        points = minimise(self._loss_and_gradient, A, self.space.spread, tol)
        return zip(range(first, max(first, last) + 1), points, strict=False)

    def _loss(self, A: Array) -> float:
        return self._loss_and_gradient(A)[0]

    def _loss_and_gradient(self, A: Array) -> tuple[float, Array]:
        space = self.space
        score, gradient = score_matrix(A, space.rows, space.codes, self.nca.objective, space.n_jobs)
        return self.penalty * float((A * A).sum()) - score, 2 * self.penalty * A - gradient
