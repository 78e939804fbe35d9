"""Principal component analysis, and three ways to choose its rank.

For the centred rows X, PCA finds the k orthonormal axes W (as rows) that rebuild them best:

    loss = ‖X - X Wᵀ W‖²
    C w = λ w,  where C = Xᵀ X / (n - 1)

The axes are the eigenvectors of the covariance C with the k largest eigenvalues. The scores are X Wᵀ, their
variances are those λ, and the loss is n - 1 times the sum of the other eigenvalues.

`axes.py` solves the eigenproblem. The rules for choosing k follow the estimator in this file.
"""

from contextlib import nullcontext
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import serial_blas
from dimwidgets.methods.axes import column_means, principal_axes, project
from dimwidgets.methods.base.doubts import warn_of_distances
from dimwidgets.methods.base.inputs import (
    MAX_CELLS,
    as_features,
    as_new_rows,
    check_axes,
    check_choice,
    check_number,
    check_size,
    column_scales,
    remember_columns,
)
from dimwidgets.methods.base.progress import progress
from dimwidgets.methods.base.rounding import without_rounding

FOLDS = 5
MAX_VALIDATED_CELLS = 40_000_000  # the folds make further copies
QUICK_CELLS = 10**6  # on fewer, a fit is over too soon to be worth starting a clock


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Project rows onto the directions along which they vary most (Pearson 1901; Hotelling 1933).

    Parameters
    ----------
    n_components : int, float, "elbow", "cv" or None, default=None
        The rank: a count; a share of the variance to reach, such as 0.9; the choice of `elbow_rank`; the
        minimum of `cross_validation_curve`; or None for all min(n, p) components.
    standardize : bool, default=False
        Divide each column by its standard deviation first. Do so when the columns' units differ.
    whiten : bool, default=False
        Scale each score to variance 1. A component without variance stays at zero.
    n_jobs : int or None, default=None
        Threads; None means every core. The result does not depend on it.

    Attributes
    ----------
    components_ : array of shape (n_components_, n_features_in_)
        The loadings, as orthonormal rows. The largest of each row is positive.
    explained_variance_, explained_variance_ratio_, singular_values_ : arrays of shape (n_components_,)
        Each score's variance (divisor n - 1), its share of the total, and its root sum of squares.
    mean_, scale_ : arrays of shape (n_features_in_,)
        What each column is centred on and divided by; `scale_` is 1 without `standardize`.
    n_components_ : int
        The rank that was chosen.

    References
    ----------
    - Pearson (1901), On lines and planes of closest fit to systems of points in space.
    - Hotelling (1933), Analysis of a complex of statistical variables into principal components.
    - Bro, Kjeldahl, Smilde and Kiers (2008), Cross-validation of component models: a critical look at current
      methods.

    Examples
    --------
    >>> from dimwidgets import PCA, datasets
    >>> pca = PCA(0.8, standardize=True)
    >>> pca.fit_transform(datasets.load("usarrests").X).shape
    (50, 2)
    >>> pca.explained_variance_ratio_.round(2).tolist()
    [0.62, 0.25]
    """

    def __init__(
        self,
        n_components: float | str | None = None,
        standardize: bool = False,
        *,
        whiten: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.standardize = standardize
        self.whiten = whiten
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the axes of `X`; `y` is ignored."""
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Find the axes of `X`, and return its scores."""
        with serial_blas():  # once for both, as setting the limit takes time
            return self._scores(self._fit(X))

    def transform(self, X: Any) -> Array:
        """The scores of any rows."""
        return self._scores(as_new_rows(self, X, keep_float32=True))

    def inverse_transform(self, X: Any) -> Array:
        """The rows that these scores stand for, in the original units."""
        check_is_fitted(self)
        scores = as_features(X, min_rows=1, allow_equal=True)
        if scores.shape[1] != self.n_components_:
            raise ValueError(f"This PCA has {self.n_components_} components, not {scores.shape[1]}.")
        rows: Array = scores @ (self.components_ * self._score_units() * self.scale_) + self.mean_
        return rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _fit(self, X: Any) -> Array:
        count = int(self.n_components) if isinstance(self.n_components, Integral) else None
        is_validated = isinstance(self.n_components, str) and self.n_components == "cv"
        check_size(X, "PCA", None, max_cells=MAX_VALIDATED_CELLS if is_validated else MAX_CELLS)
        check_axes(X, "PCA", count)
        table = as_features(X, keep_float32=True)
        self._check_parameters(*table.shape)
        warn_of_distances(self, X)
        table = without_rounding(table, X) if self.standardize or self.whiten else table
        mean, scale = _centre_and_scale(table, self.standardize)
        scaled, centre = ((table - mean) / scale, None) if self.standardize else (table, mean)
        with progress(self) if table.size > QUICK_CELLS else nullcontext():
            variances, axes, total = principal_axes(scaled, count, centre, self.n_jobs)
            rank = count or self._choose_rank(table, variances / total)

        self.mean_, self.scale_ = mean, scale
        self.n_components_ = self._n_features_out = rank
        self.components_ = axes[:rank].copy()
        self.explained_variance_ = variances[:rank]
        self.explained_variance_ratio_ = variances[:rank] / total
        self.singular_values_ = np.sqrt(variances[:rank] * (len(table) - 1))
        remember_columns(self, X)
        return table

    def _check_parameters(self, n: int, p: int) -> None:
        check_choice("standardize", self.standardize, (False, True))
        check_choice("whiten", self.whiten, (False, True))
        rank: Any = self.n_components
        if isinstance(rank, Integral):
            check_number(
                f"With {n:,} rows and {p:,} feature(s), n_components", rank, 1, min(n, p), whole=True
            )
        elif not (0 < float(rank) <= 1 if isinstance(rank, Real) else rank in (None, "elbow", "cv")):
            raise ValueError(
                "n_components must be a whole number, a share of the variance above 0 and up to 1, "
                f"'elbow', 'cv' or None, not {rank!r}."
            )

    def _choose_rank(self, table: Array, shares: Array) -> int:
        if self.n_components is None:
            return len(shares)
        if self.n_components == "elbow":
            return elbow_rank(shares)
        if self.n_components == "cv":
            return cross_validated_rank(cross_validation_curve(table, standardize=self.standardize))
        return share_rank(shares, float(self.n_components))

    def _score_units(self) -> Array:
        deviations = np.sqrt(self.explained_variance_)[:, None]
        if not self.whiten:
            return np.ones_like(deviations)
        # Dividing rounding noise by its own size would turn it into a column that looks like data.
        return np.where(deviations > 1e-12 * deviations[0], deviations, deviations[0])

    def _scores(self, table: Array) -> Array:
        return project(table, self.mean_, self.components_ / self._score_units() / self.scale_, self.n_jobs)


def share_rank(shares: ArrayLike, target: float = 0.9) -> int:
    """The fewest components whose `shares` of the variance add up to `target`."""
    cumulative = np.cumsum(shares)
    return min(int(np.searchsorted(cumulative, target - 1e-12)) + 1, len(cumulative))


def elbow_curve(shares: ArrayLike) -> Array:
    """How far each point of the scree plot lies below the straight line from its first to its last."""
    scree = np.asarray(shares, dtype=float)
    return np.asarray(np.linspace(scree[0], scree[-1], len(scree)) - scree)


def elbow_rank(shares: ArrayLike) -> int:
    """The number of components before the elbow, the peak of `elbow_curve`, where the scree levels off."""
    return max(1, int(elbow_curve(shares).argmax()))


def cross_validation_curve(
    X: Any, *, standardize: bool = False, folds: int = FOLDS, random_state: int | None = 0
) -> Array:
    """The mean squared error of predicting a hidden cell; entry k is for rank k, and rank 0 is the mean.

    Rebuilding a held-out row from itself gets better with every component, so it cannot choose a rank.
    Here the axes come from the other rows, and each cell is predicted from the *other* cells of its row:
    a component that is only noise makes that worse (Bro, Kjeldahl, Smilde and Kiers 2008).
    """
    check_size(X, "PCA", None, max_cells=MAX_VALIDATED_CELLS)
    check_axes(X, "PCA")
    check_number("folds", folds, 2, whole=True)
    table = as_features(X, min_rows=3)
    table = without_rounding(table, X) if standardize else table
    n, p = table.shape
    mean, scale = _centre_and_scale(table, standardize)
    table = (table - mean) / scale
    groups = np.array_split(np.random.default_rng(random_state).permutation(n), min(folds, n))
    highest = min(p - 1, n - len(groups[0]) - 1)
    errors = np.zeros(highest + 1)
    for held_out in groups:
        others = np.delete(table, held_out, axis=0)
        centre = column_means(others)
        axes = principal_axes(others, highest, centre)[1][:highest] if highest else np.empty((0, p))
        errors += _hidden_cell_errors(table[held_out] - centre, axes)
    return np.asarray(errors / (n * p))


def cross_validated_rank(errors: ArrayLike) -> int:
    """The lowest rank, from 1 up, at which a `cross_validation_curve` reaches its minimum."""
    curve = np.asarray(errors, dtype=float)
    return max(1, int((curve <= curve.min() + 1e-10 * curve[0]).argmax()))


def _hidden_cell_errors(rows: Array, axes: Array) -> Array:
    """For every rank at once, the summed squared error of each cell when the scores are fitted without it.

    As in leave-one-out regression, that error is the ordinary residual divided by 1 - leverage.
    """
    scores = rows @ axes.T
    products = scores.T @ scores
    overlap = (2 * np.tril(products, -1) + np.diag(products.diagonal())) @ axes
    unexplained = (rows**2).sum(axis=0)
    residuals = np.maximum(unexplained + np.cumsum(axes * (overlap - 2 * scores.T @ rows), axis=0), 0)
    leverage = np.cumsum(axes**2, axis=0)
    alone = 1 - leverage < 1e-6  # a column with an axis to itself: the others say nothing about it
    errors = np.where(alone, unexplained, residuals / np.where(alone, 1, 1 - leverage) ** 2)
    return np.append(unexplained.sum(), errors.sum(axis=1))


def _centre_and_scale(table: Array, standardize: bool) -> tuple[Array, Array]:
    return column_means(table), column_scales(table) if standardize else np.ones(table.shape[1])
