"""Two metrics that need no search: make all the rows round, or make each class round.

Both map x to A (x - m). With the covariance C of all rows, and the covariance W within the groups:

    Whitening:  A C Aᵀ = I,  so  |A x - A x'|² = (x - x')ᵀ C⁻¹ (x - x')
    RCA:        A W Aᵀ = I,  so  |A x - A x'|² = (x - x')ᵀ W⁻¹ (x - x')  at full rank

RCA's rows a solve C a = λ W a, and a lower rank keeps those with the largest λ.

`lda.py` defines W, `base/within.py` whitens it, and `axes.py` finds the eigenvectors.
"""

from typing import Any, Self

import numpy as np

from dimwidgets.methods.axes import column_means, principal_axes
from dimwidgets.methods.base.doubts import warn_of_distances
from dimwidgets.methods.base.inputs import (
    as_features,
    check_axes,
    check_number,
    check_size,
    column_scales,
    remember_columns,
)
from dimwidgets.methods.base.linear import Linear
from dimwidgets.methods.base.progress import progress
from dimwidgets.methods.base.rounding import without_rounding
from dimwidgets.methods.base.within import WithinClasses, WithinProjection

FLAT = 1e-12  # a direction with less than this share of the largest variance holds only rounding


class Whitening(Linear):
    """Give the rows unit variance in every direction, so that Euclidean distance becomes Mahalanobis's.

    Parameters
    ----------
    n_jobs : int or None, default=None
        Threads; None means every core. The result does not depend on it.

    Attributes
    ----------
    components_ : array of shape (rank of the data, n_features_in_)
        The principal axes of the standardised columns, each divided by its deviation, on the raw
        columns. Directions in which the rows do not vary are left out.
    mean_ : array of shape (n_features_in_,)
        What `transform` subtracts first.

    References
    ----------
    - Mahalanobis (1936), On the generalised distance in statistics.

    Examples
    --------
    >>> import numpy as np
    >>> from dimwidgets import Whitening, datasets
    >>> Z = Whitening().fit_transform(datasets.load("wine").X)
    >>> np.allclose(np.cov(Z.T), np.eye(13))
    True
    """

    _needs_labels = False

    def __init__(self, *, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Measure the covariance of `X`; `y` is ignored."""
        check_size(X, "Whitening", None)
        check_axes(X, "Whitening")
        table = without_rounding(as_features(X), X)
        warn_of_distances(self, X)
        mean, scales = column_means(table), column_scales(table)
        with progress(self):
            variances, axes, _ = principal_axes((table - mean) / scales, n_jobs=self.n_jobs)
        kept = variances > FLAT * variances[0]
        self.mean_, self.components_ = mean, axes[kept] / np.sqrt(variances[kept, None]) / scales
        remember_columns(self, X)
        return self


class RCA(WithinProjection):
    """Relevant components analysis: whiten the spread within groups (Bar-Hillel and others 2003).

    The labels may be classes, or only small groups of rows known to belong together. Give a row that
    belongs to no group a label of its own.

    Parameters
    ----------
    n_components : int or None, default=None
        The rank; None keeps all min(n, p) directions. Those that vary most after whitening come first.
    shrinkage : "auto" or float from 0 to 1, default="auto"
        As in `LDA`.
    n_jobs : int or None, default=None
        Threads; None means every core. The result does not depend on it.

    Attributes
    ----------
    components_ : array of shape (n_components, n_features_in_)
        The directions on the raw columns, scaled to unit variance within the groups.
    mean_ : array of shape (n_features_in_,)
        What `transform` subtracts first.
    shrinkage_ : float
        The shrinkage that was used.

    References
    ----------
    - Bar-Hillel, Hertz, Shental and Weinshall (2003), Learning distance functions using equivalence
      relations.

    Examples
    --------
    >>> import numpy as np
    >>> from dimwidgets import RCA, datasets
    >>> wine = datasets.load("wine")
    >>> Z = RCA(2).fit_transform(wine.X, wine.y)
    >>> within = np.vstack([Z[wine.y == c] - Z[wine.y == c].mean(axis=0) for c in set(wine.y)])
    >>> within.std(axis=0).round(3).tolist()
    [1.0, 1.0]
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Measure the spread within the groups `y`."""
        table, _, codes = self._validate(X, y)
        n, p = table.shape
        rank = min(n, p) if self.n_components is None else self.n_components
        check_number(f"With {n:,} rows and {p:,} feature(s), n_components", rank, 1, min(n, p), whole=True)
        with progress(self):
            within = WithinClasses(table, codes, self.shrinkage, self.n_jobs)
            _, self.components_ = within.leading_directions(table - within.mean, rank)
        self.mean_, self.shrinkage_ = within.mean, within.shrinkage
        remember_columns(self, X)
        return self
