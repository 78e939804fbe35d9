"""Classical scaling (Torgerson 1952): the map whose inner products best match the data's.

The data's inner products B follow from the distances alone: B = -J D² J / 2, where J centres.
"""

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.sparse.linalg import LinearOperator
from scipy.spatial.distance import squareform

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import cached_property
from dimwidgets.kernels.mds.pairs import inner_product_squares, shorten_paths, squares_times
from dimwidgets.kernels.threads import interruptibly, serial_blas
from dimwidgets.methods.axes import fix_signs, principal_axes, principal_scores
from dimwidgets.methods.base.inputs import check_axes
from dimwidgets.methods.base.scaling import ROUNDING, double_centre, landmark_scaling, positive_part
from dimwidgets.methods.mds.pairs import Pairs

LANDMARKS = 400
LARGEST_SCATTER = 2000  # columns; with more, the map is found sooner without XᵀX


def classical_map(pairs: Pairs, dimensions: int) -> Array:
    """The exact solution, in the data's units; with missing pairs, that of their shortest paths."""

    def solve() -> Array:
        if not pairs.precomputed:
            scatter = pairs.scatter if min(pairs.shape) <= LARGEST_SCATTER else None
            return principal_scores(pairs.table, dimensions, pairs.n_jobs, scatter)
        with serial_blas():
            solution = (_complete_map if pairs.known == pairs.count else _landmark_map)(pairs, dimensions)
        return np.pad(fix_signs(solution.T).T * pairs.unit, ((0, 0), (0, dimensions - solution.shape[1])))

    return pairs.kept(("classical", dimensions), solve)


class Strain:
    """The loss of classical scaling, ‖B - Y Yᵀ‖ / ‖B‖ for the centred map Y, without forming B."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs

    def loss(self, embedding: Array) -> float:
        return float(np.sqrt(max(0, 1 + self._changes(embedding).sum() / self._norm)))

    def misfits(self, embedding: Array) -> Array:
        """Each row's sum of squares of B - Y Yᵀ."""
        return np.asarray(np.maximum(self._row_squares + self._changes(embedding), 0))

    def _changes(self, embedding: Array) -> Array:
        """What subtracting Y Yᵀ adds to each row's sum of squares of B."""
        Y = (embedding - embedding.mean(axis=0)) / self.pairs.unit
        with serial_blas():
            return np.asarray(((Y @ (Y.T @ Y) - 2 * _inner_products_times(self.pairs, Y)) * Y).sum(axis=1))

    @cached_property
    def _norm(self) -> float:
        pairs = self.pairs
        return float((self._row_squares if pairs.precomputed else (pairs.scatter / pairs.unit**2) ** 2).sum())

    @cached_property
    def _row_squares(self) -> Array:
        pairs = self.pairs
        if pairs.precomputed:
            means = _squares_times(pairs, np.full(pairs.n, 1 / pairs.n))
            norms = means - means.mean() / 2
            return np.concatenate(pairs.over_rows(inner_product_squares, pairs.table, norms, pairs.unit))
        rows, scatter = pairs.centred / pairs.unit, pairs.scatter / pairs.unit**2
        with serial_blas():
            return np.asarray((scatter**2 if pairs.n < rows.shape[1] else rows @ scatter * rows).sum(axis=1))


class Spectrum:
    """All n eigenvalues of B. They cost far more than the map, so they wait until they are read."""

    def __init__(self, pairs: Pairs) -> None:
        self._data = pairs.comparable() if pairs.precomputed else pairs.centred

    @cached_property
    def eigenvalues(self) -> Array:
        data = self._data
        if data.ndim == 2:
            check_axes(data, "The whole spectrum")
            values = principal_axes(data)[0] * (len(data) - 1)
            return np.pad(values, (0, len(data) - len(values)))
        with serial_blas():
            values = interruptibly(np.linalg.eigvalsh, double_centre(squareform(data**2)))[::-1]
        return np.where(np.abs(values) > ROUNDING * values[0], values, 0.0)


def rotate_onto(embedding: Array, reference: Array) -> Array:
    """Turn, mirror and shift `embedding` to lie as close to `reference` as it can (Procrustes)."""
    moving, centre = embedding - embedding.mean(axis=0), reference.mean(axis=0)
    with serial_blas():
        return np.asarray(moving @ orthogonal_procrustes(moving, reference - centre)[0] + centre)


def _squares_times(pairs: Pairs, vector: Array) -> Array:
    parts = pairs.over_rows(squares_times, pairs.table, np.ascontiguousarray(vector))
    return np.asarray(np.add.reduce(parts) / pairs.unit**2)


def _inner_products_times(pairs: Pairs, columns: Array) -> Array:
    """B @ columns, over `unit` squared."""
    columns = columns.reshape(pairs.n, -1) - columns.mean(axis=0)
    if not pairs.precomputed:
        return np.asarray(pairs.centred @ (pairs.centred.T @ columns) / pairs.unit**2)
    product = np.column_stack([_squares_times(pairs, column) for column in columns.T])
    return np.asarray((product.mean(axis=0) - product) / 2)


def _complete_map(pairs: Pairs, dimensions: int) -> Array:
    if pairs.n <= max(LANDMARKS, 25 * dimensions):
        inner_products = double_centre((pairs.table / pairs.unit) ** 2)
    else:
        inner_products = LinearOperator(pairs.shape, lambda v: _inner_products_times(pairs, v), dtype=float)
    roots, vectors = positive_part(inner_products, dimensions)
    return np.asarray(vectors * roots)


def _landmark_map(pairs: Pairs, dimensions: int) -> Array:
    """With pairs missing, the shortest paths to a few hundred landmark rows stand in for distances."""
    landmarks = np.random.default_rng(0).permutation(pairs.n)[:LANDMARKS]
    paths = np.full((pairs.n, len(landmarks)), np.inf, np.float32)
    paths[landmarks, np.arange(len(landmarks))] = 0
    while sum(pairs.over_rows(shorten_paths, pairs.packed, paths, in_order=True)):
        pass
    return landmark_scaling(paths.astype(float) ** 2, landmarks, dimensions)
