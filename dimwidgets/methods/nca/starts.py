"""The table that NCA works on, and the matrices that it starts from."""

import numpy as np
from scipy.linalg import orthogonal_procrustes

from dimwidgets.arrays import Array
from dimwidgets.methods.axes import column_means, principal_axes
from dimwidgets.methods.base.inputs import column_scales
from dimwidgets.methods.base.rounding import constant_columns
from dimwidgets.methods.base.within import WithinClasses
from dimwidgets.methods.nca_scores import apply
from dimwidgets.methods.neighbours.copies import sample_rows

START_VARIANCE = 8.0  # of the first map: soft enough that every row feels many neighbours
WIDE_RANK = 20
SEED_SHARE = 0.1  # the spread of a coordinate added in mid-run, against the map's
SAMPLE_ROWS = 256
OUTLYING = 50  # times as far from the middle as nine rows in ten


def wide_rank(rank: int) -> int:
    """The rank of the matrix that the "wide" start trains first."""
    return max(WIDE_RANK, 2 * rank)


class Workspace:
    """The rows, centred and in units in which a column's variance is 1: each column's, or the average.

    Matrices here apply to these rows; a vector stands for a diagonal matrix.
    """

    def __init__(self, table: Array, codes: Array, standardize: bool, n_jobs: int | None) -> None:
        self.codes, self.n_jobs = codes, n_jobs
        ordinary = _ordinary_rows(table, standardize)
        bulk = table[ordinary]
        self.varies = ~constant_columns(bulk)
        self.mean, self.units = column_means(bulk), column_scales(bulk)
        if not standardize:
            self.units = np.full_like(self.units, np.sqrt(np.mean(self.units[self.varies] ** 2)))
        self.rows = (table - self.mean) / self.units * self.varies
        self.bulk = self.rows if ordinary.all() else self.rows[ordinary]
        self.sample = self.bulk[sample_rows(len(self.bulk), SAMPLE_ROWS)]
        self.bulk_codes = np.unique(codes[ordinary], return_inverse=True)[1]

    def spread(self, A: Array) -> float:
        """The root of the total variance of A's map, judged on a sample of the rows."""
        return float(np.linalg.norm(apply(A, self.sample, self.n_jobs)) / np.sqrt(len(self.sample)))

    def start(self, init: str, rank: int, diagonal: bool, random: np.random.RandomState) -> Array:
        """The named first matrix, scaled so that the softmax is neither flat nor saturated."""
        p = len(self.units)
        if diagonal and init in ("auto", "identity", "wide"):
            A = self.varies.astype(float)
        elif init == "identity":
            A = np.zeros((rank, p))
            columns = np.flatnonzero(self.varies)[:rank]
            A[np.arange(len(columns)), columns] = 1
        elif init in ("random", "wide"):
            A = np.zeros((1 if diagonal else rank if init == "random" else wide_rank(rank), p))
            A[:, self.varies] = random.standard_normal((len(A), self.varies.sum()))
        elif init == "pca":
            A = self._principal(self.bulk, min(2, p) if diagonal else rank)
        else:
            A = self._discriminants(min(rank, self.bulk_codes.max() or 1) if diagonal else rank)
        A = np.linalg.norm(A, axis=0) if diagonal and A.ndim == 2 else A
        return np.asarray(A * np.sqrt(START_VARIANCE) / (self.spread(A) or 1))

    def refit(self, A: Array, rank: int, diagonal: bool) -> Array:
        """The matrix of the asked shape whose map is most like that of A."""
        if diagonal:
            is_diagonal = A.shape[0] == A.shape[1] and np.count_nonzero(A) == np.count_nonzero(A.diagonal())
            return A.diagonal().copy() if is_diagonal else np.linalg.norm(A, axis=0)
        if len(A) > rank:
            return self.narrow(A, A[:rank])
        return self._extend(A, rank, SEED_SHARE)

    def narrow(self, A: Array, like: Array) -> Array:
        """The leading directions of A's map, as many as `like` has, turned to match the map of `like`."""
        Y = apply(A, self.bulk, self.n_jobs)
        axes = self._principal(Y, len(like))
        turn, _ = orthogonal_procrustes(Y @ axes.T, apply(like, self.bulk, self.n_jobs))
        return np.asarray(turn.T @ axes @ A)

    def _principal(self, rows: Array, rank: int) -> Array:
        variances, axes, _ = principal_axes(rows, rank, n_jobs=self.n_jobs)
        return np.pad(axes * (variances > 0)[:, None], ((0, rank - len(axes)), (0, 0)))

    def _discriminants(self, rank: int) -> Array:
        """LDA's directions at equal variance; where it has too few, principal axes make up the rank."""
        within = WithinClasses(self.bulk, self.bulk_codes, "auto", self.n_jobs)
        if len(within.counts) == 1:
            return self._principal(self.bulk, rank)
        _, A = within.discriminants(min(rank, len(within.counts) - 1))
        deviations = apply(A, self.bulk, self.n_jobs).std(axis=0)
        return self._extend(A / np.where(deviations > 1e-9, deviations, np.inf)[:, None], rank, 1.0)

    def _extend(self, A: Array, rank: int, share: float) -> Array:
        """Add the principal axes of what A's map does not explain, with `share` times its spread."""
        if len(A) == rank:
            return A
        Y = apply(A, self.bulk, self.n_jobs)
        explained = np.linalg.pinv(Y.T @ Y, hermitian=True) @ (Y.T @ self.bulk)
        extra = self._principal(self.bulk - Y @ explained, rank - len(A))
        return np.vstack([A, extra * share * (self.spread(A) or 1) / (self.spread(extra) or 1)])


def _ordinary_rows(table: Array, standardize: bool) -> Array:
    """All but far outliers, which would otherwise set the units and the start for everyone."""
    middle = np.median(table[:: 1 + len(table) // 256], axis=0)
    offsets = (table - middle) / (column_scales(table) if standardize else 1)
    distances = np.linalg.norm(offsets, axis=1)
    ordinary: Array = distances <= OUTLYING * np.quantile(distances, 0.9, method="lower")
    return (
        ordinary if ordinary.all() or not constant_columns(table[ordinary]).all() else np.ones_like(ordinary)
    )
