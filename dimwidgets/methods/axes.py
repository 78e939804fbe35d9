"""The principal axes of a table, and the rule that fixes their signs."""

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, eigsh

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks, serial_blas

TIE = 1e-8  # loadings this close count as equally large
RELIABLE = 1e-7  # an eigenvalue of AᵀA above this share of the largest has about nine correct digits
NOISE = 1e-28  # below this share, it is the rounding of A itself
CHUNK_CELLS = 2**17  # rows are centred a cache-full at a time, so the table is never copied


def fix_signs(axes: Array) -> Array:
    """Flip each row so that its largest entry is positive; among equally large ones, the first."""
    size = np.abs(axes)
    largest = (size >= size.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)
    return np.where(axes[np.arange(len(axes)), largest, None] < 0, -axes, axes)


def column_means(table: Array) -> Array:
    """The mean of each column, exact for a constant one however large."""
    means: Array = table.mean(axis=0, dtype=np.float64)
    first = table[0]
    offset = np.abs(means - first) < 1e-6 * np.abs(first)
    means[offset] = first[offset] + (table[:, offset] - first[offset]).mean(axis=0, dtype=np.float64)
    return means


def principal_axes(
    table: Array, rank: int | None = None, means: Array | None = None, n_jobs: int | None = None
) -> tuple[Array, Array, float]:
    """The `rank` largest variances, their axes as orthonormal rows, and the total variance.

    Variances are about `means` (by default the table's own), with divisor n - 1. At most min(n, p) axes
    come back, and no matrix is larger than the table. The result does not depend on the thread count.
    """
    n, p = table.shape
    rank = min(n, p, rank or p)
    means = column_means(table) if means is None else means
    with serial_blas():
        if n >= p:
            squares, vectors, total = _spectrum(table, means, rank, n_jobs)
        else:
            columns = (table - means).T
            squares, vectors, total = _spectrum(columns, np.zeros(n), rank, n_jobs)
            # Unlike a division by the singular values, QR also gives an axis where there is no variance.
            vectors = linalg.qr(columns @ vectors, mode="economic", check_finite=False)[0]
    return squares / (n - 1), fix_signs(np.ascontiguousarray(vectors.T)), total / (n - 1)


def principal_scores(table: Array, rank: int, n_jobs: int | None = None) -> Array:
    """The rows on their first `rank` principal axes; columns past the last axis are zero."""
    means = column_means(table)
    axes = principal_axes(table, rank, means, n_jobs)[1]
    return project(table, means, np.pad(axes, ((0, rank - len(axes)), (0, 0))), n_jobs)


def project(table: Array, means: Array, axes: Array, n_jobs: int | None = None) -> Array:
    """(table - means) @ axes.T. Centring comes first, or a large offset would swallow the digits."""
    scores = np.empty((len(table), len(axes)))

    def fill(start: int, stop: int) -> None:
        np.matmul(table[start:stop] - means, axes.T, out=scores[start:stop])

    with serial_blas():
        over_blocks(fill, len(table), max(128, CHUNK_CELLS // table.shape[1]), n_jobs=n_jobs)
    return scores


def leading_eigenpairs(matrix: Array | LinearOperator, rank: int) -> tuple[Array, Array]:
    """The `rank` largest eigenvalues of a symmetric matrix, falling, and their vectors as columns."""
    size = matrix.shape[0]
    if size > 200 and rank * 25 < size:
        start = np.random.default_rng(0).standard_normal(size)
        values, vectors = eigsh(matrix, rank, which="LA", v0=start, tol=1e-12, rng=0)
    else:
        values, vectors = np.linalg.eigh(matrix if isinstance(matrix, np.ndarray) else matrix @ np.eye(size))
    return values[::-1][:rank].copy(), vectors[:, ::-1][:, :rank].copy()


def _spectrum(
    table: Array, means: Array, rank: int, n_jobs: int | None, noise: float = 0.0
) -> tuple[Array, Array, float]:
    """Leading eigenpairs and trace of AᵀA, where A = table - means.

    Forming AᵀA is several times faster than an SVD but loses the small eigenvalues. Those are found
    again from the part of A that the large ones leave, where they are the large ones.
    """
    size = table.shape[1]
    scatter, total = (_implicit_scatter if size > 1000 + 100 * rank else _scatter)(table, means, n_jobs)
    unit = total or 1.0  # the iterative solver's tolerance is absolute for tiny eigenvalues
    values, vectors = leading_eigenpairs(scatter / unit, rank)
    values *= unit
    noise = noise or NOISE * total
    sure = int((values >= RELIABLE * values[0]).sum())
    if sure < rank and values[0] > noise:
        rest = vectors[:, sure:] if rank == size else linalg.qr(vectors[:, :sure])[0][:, sure:]
        residue = project(table, means, rest.T, n_jobs)
        values[sure:], turn, _ = _spectrum(residue, np.zeros(size - sure), rank - sure, n_jobs, noise)
        vectors[:, sure:] = rest @ turn
    return np.where(values > noise, values, 0.0), vectors, total


def _scatter(table: Array, means: Array, n_jobs: int | None) -> tuple[Array, float]:
    n, p = table.shape
    chunk = max(1024, CHUNK_CELLS // p)

    def add_up(start: int, stop: int) -> Array:
        part = np.zeros((p, p))
        for first in range(start, stop, chunk):
            rows = table[first : min(first + chunk, stop)] - means
            part += rows.T @ rows
        return part

    parts = min(8, 2 * (n // (2 * max(chunk, p)))) or 1  # each holds a p × p sum
    scatter = np.add.reduce(over_blocks(add_up, n, -(-n // parts), n_jobs=n_jobs))
    return scatter, float(scatter.trace())


def _implicit_scatter(table: Array, means: Array, n_jobs: int | None) -> tuple[LinearOperator, float]:
    """For a few axes of a large table, a few dozen products with A cost less than AᵀA."""
    n, p = table.shape
    centred = np.subtract(table, means, order="C")

    def part(start: int, stop: int, vector: Array) -> Array:
        product: Array = (centred[start:stop] @ vector) @ centred[start:stop]
        return product

    def times(vector: Array) -> Array:
        parts = over_blocks(part, n, max(32, 4 * CHUNK_CELLS // p), vector.ravel(), n_jobs=n_jobs)
        return np.asarray(np.add.reduce(parts))

    return LinearOperator((p, p), times, dtype=np.float64), float(np.vdot(centred, centred))
