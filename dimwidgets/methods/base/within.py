"""The spread of rows about their own class's mean, and the map that makes it round."""

from typing import Any

import numpy as np
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.labels import matched
from dimwidgets.methods.axes import column_means, fix_signs, principal_axes, project
from dimwidgets.methods.base.doubts import warn_of_distances
from dimwidgets.methods.base.inputs import (
    as_classes,
    as_features,
    check_axes,
    check_number_or_auto,
    check_size,
)
from dimwidgets.methods.base.linear import Linear
from dimwidgets.methods.base.rounding import without_rounding
from dimwidgets.methods.base.shrinkage import auto_shrinkage

MAX_ROWS = 10_000_000
LEAST_SHARE = 1e-3  # of a column's variance that counts as lying within the classes
LEAST_VARIANCE = 1e-7  # a direction without spread within the classes is stretched far, but finitely


class WithinProjection(Linear):
    """What LDA and RCA share: both make the classes round, and then keep the leading directions."""

    def __init__(
        self, n_components: int | None = None, *, shrinkage: float | str = "auto", n_jobs: int | None = None
    ) -> None:
        self.n_components = n_components
        self.shrinkage = shrinkage
        self.n_jobs = n_jobs

    def _validate(self, X: Any, y: Any) -> tuple[Array, Array, Array]:
        """The table, the distinct labels, and each row's position among them."""
        name = type(self).__name__
        check_size(X, name, MAX_ROWS)
        check_axes(X, name)
        check_number_or_auto("shrinkage", self.shrinkage, 0, 1)
        table = without_rounding(as_features(X), X)
        warn_of_distances(self, X)
        return table, *as_classes(matched(y, X), len(table), name)


class WithinClasses:
    """The pooled within-class covariance (divisor n), held as principal axes: no matrix outgrows the table.

    `shrinkage` is the share by which the correlations between columns are pulled towards zero.
    """

    def __init__(self, table: Array, codes: Array, shrinkage: float | str, n_jobs: int | None) -> None:
        n = len(table)
        self.n_jobs = n_jobs
        self.mean, self.counts = column_means(table), np.bincount(codes)
        residuals = table - self.mean
        members = sparse.csr_array((1 / self.counts[codes], (codes, np.arange(n))))
        self.class_means: Array = members @ residuals
        residuals -= self.class_means[codes]

        within = np.einsum("ij,ij->j", residuals, residuals) / n
        overall = within + self.counts @ self.class_means**2 / n
        self.varies = overall > 0
        self.units = np.where(self.varies, np.sqrt(np.maximum(within, LEAST_SHARE * overall)), 1.0)
        residuals /= self.units
        variances, self.axes, _ = principal_axes(residuals, None, np.zeros(len(within)), n_jobs)
        variances = variances * (n - 1) / n
        del residuals  # as large as the table

        if isinstance(shrinkage, str):
            means = self._weighted_means() / self.units
            shrinkage = auto_shrinkage(variances, self.axes, means, n, int(self.varies.sum()))
        self.shrinkage = float(shrinkage)
        self.variances = np.maximum((1 - self.shrinkage) * variances + self.shrinkage, LEAST_VARIANCE)

    def discriminants(self, rank: int) -> tuple[Array, Array]:
        """Fisher's directions: the `leading_directions` of the class means."""
        return self.leading_directions(self._weighted_means(), rank)

    def leading_directions(self, rows: Array, rank: int) -> tuple[Array, Array]:
        """The `rank` directions in which the centred `rows` spread most, relative to the classes' spread.

        Returns each one's share of that spread, and the directions as rows that give unit variance
        within the classes. `rows` is overwritten.
        """
        rows /= self.units
        whitened = self._whiten(rows)
        variances, axes, total = principal_axes(whitened, rank, np.zeros(rows.shape[1]), self.n_jobs)
        directions = fix_signs(self._whiten(axes) * self.varies) / self.units
        return variances / (total or 1), directions

    def solve(self, rows: Array) -> Array:
        """Each row times the inverse of the covariance."""
        return np.asarray(self._whiten(self._whiten(rows / self.units)) * self.varies / self.units)

    def _weighted_means(self) -> Array:
        """Rows M for which MᵀM is the scatter between the classes."""
        return np.asarray(np.sqrt(self.counts)[:, None] * self.class_means)

    def _whiten(self, rows: Array) -> Array:
        """Multiply by the covariance to the power -1/2; across all the axes it is the shrinkage alone."""
        count, p = self.axes.shape
        across = 0.0 if count == p else max(self.shrinkage, LEAST_VARIANCE) ** -0.5
        along = project(rows, None, self.axes, self.n_jobs)
        along *= self.variances**-0.5 - across
        whitened = project(along, None, self.axes.T, self.n_jobs)
        if across:
            whitened += across * rows
        return whitened
