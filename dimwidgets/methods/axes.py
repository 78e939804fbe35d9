"""The principal axes of a table, and the rule that fixes their signs."""

from functools import partial, reduce
from operator import iadd
from typing import Any

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, eigsh

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import interruptibly, over_blocks, serial_blas

TIE = 1e-8  # loadings this close count as equally large
RELIABLE = 1e-7  # an eigenvalue of AᵀA above this share of the largest has about nine correct digits
NOISE = 1e-28  # below this share, it is the rounding of A itself
FEW_AXES = 25  # under one eigenvector in so many, Lanczos iteration beats finding them all
CHUNK_CELLS = 2**17  # rows are centred a cache-full at a time, so the table is never copied


def fix_signs(axes: Array) -> Array:
    """Flip each row so that its largest entry is positive; among equally large ones, the first."""
    size = np.abs(axes)
    largest = (size >= size.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)
    return np.where(axes[np.arange(len(axes)), largest, None] < 0, -axes, axes)


def column_means(table: Array) -> Array:
    """The mean of each column, exact for a constant one however large."""
    means: Array = np.einsum("ij->j", table, dtype=np.float64) / len(table)
    first = table[0]
    offset = np.abs(means - first) < 1e-6 * np.abs(first)
    if offset.any():
        means[offset] = first[offset] + (table[:, offset] - first[offset]).mean(axis=0, dtype=np.float64)
    return means


def principal_axes(
    table: Array,
    rank: int | None = None,
    means: Array | None = None,
    n_jobs: int | None = None,
    scatter: Array | None = None,
) -> tuple[Array, Array, float]:
    """The `rank` largest variances, their axes as orthonormal rows, and the total variance.

    Variances are about `means` (by default the table's own), with divisor n - 1. At most min(n, p) axes
    come back, and no matrix is larger than the table. The result does not depend on the thread count.
    `scatter` is the smaller of XᵀX and X Xᵀ for the centred table, if it is already at hand.
    """
    n, p = table.shape
    rank = min(n, p, rank or p)
    means = column_means(table) if means is None else means
    with serial_blas():
        if n >= p:
            squares, vectors, total = _spectrum(table, means, rank, n_jobs, scatter)
        else:
            columns = (table - means).T
            squares, vectors, total = _spectrum(columns, None, rank, n_jobs, scatter)
            vectors = interruptibly(_orthonormal, interruptibly(np.matmul, columns, vectors), squares)
    return squares / (n - 1), fix_signs(np.ascontiguousarray(vectors.T)), total / (n - 1)


def principal_scores(
    table: Array, rank: int, n_jobs: int | None = None, scatter: Array | None = None
) -> Array:
    """The rows on their first `rank` principal axes; columns past the last axis are zero."""
    means = column_means(table)
    axes = principal_axes(table, rank, means, n_jobs, scatter)[1]
    return project(table, means, np.vstack([axes, np.zeros((rank - len(axes), len(means)))]), n_jobs)


def project(
    table: Array, means: Array | None, axes: Array, n_jobs: int | None = None, block: int | None = None
) -> Array:
    """(table - means) @ axes.T, `block` rows at a time. Centre first, or an offset costs digits."""
    scores = np.empty((len(table), len(axes)))

    def fill(start: int, stop: int) -> None:
        np.matmul(_centred(table[start:stop], means), axes.T, out=scores[start:stop])

    with serial_blas():
        over_blocks(fill, len(table), block or max(256, CHUNK_CELLS // table.shape[1]), n_jobs=n_jobs)
    return scores


def leading_eigenpairs(
    matrix: Array | LinearOperator, rank: int, of_rows: bool = True
) -> tuple[Array, Array]:
    """The `rank` largest eigenvalues of a symmetric matrix, falling, and their vectors as columns.

    `of_rows` says that the matrix has a line for each row of the data, and not for each column.
    """
    size = matrix.shape[0]
    if size > 200 and rank * FEW_AXES < size:
        values, vectors = _lanczos(matrix, rank)
    else:
        dense = matrix if isinstance(matrix, np.ndarray) else matrix @ np.eye(size)
        values, vectors = np.empty(0), np.empty((size, 0))
        if rank * 8 <= size <= 2000:  # scipy holds the GIL, so nothing could interrupt a larger one
            subset = (size - rank - 1, size - 1)  # one more, which may be tied
            values, vectors = linalg.eigh(dense, subset_by_index=subset, check_finite=False)
        if len(values) <= rank or _ties(values):  # with ties, LAPACK's subset may also come up short
            values, vectors = interruptibly(np.linalg.eigh, dense)
        for tied in _ties(values):
            # Any basis is right, but LAPACK's follows the order of the rows, if only through their rounding.
            guide = np.random.default_rng(0).standard_normal((size, min(len(tied), rank)))
            guide = guide if of_rows else np.eye(*guide.shape) + 1e-9 * guide  # columns make natural axes
            vectors[:, tied[::-1][:rank]] = vectors[:, tied] @ np.linalg.qr(vectors[:, tied].T @ guide)[0]
    return values[::-1][:rank].copy(), vectors[:, ::-1][:, :rank].copy()


def _ties(values: Array) -> list[Array]:
    """The places of each run of equal positive values, among rising ones."""
    slack = 1e-10 * values[-1]
    level = np.flatnonzero((np.diff(values) < slack) & (values[1:] > 1e4 * slack))
    if not level.size:
        return []
    return [np.r_[run, run[-1] + 1] for run in np.split(level, np.flatnonzero(np.diff(level) > 1) + 1)]


def _lanczos(matrix: Array | LinearOperator, rank: int) -> tuple[Array, Array]:
    """Leading eigenpairs, rising. One start can miss a repeated eigenvalue, so new ones search the rest."""
    solve = partial(eigsh, which="LA", rng=np.random.default_rng(0))
    values, vectors = solve(matrix, rank, tol=1e-12)
    shift = abs(values[0]) + 1e-9 * values[-1]  # the tolerance is relative, so keep away from zero

    def rest_times(vector: Array) -> Array:
        product: Array = matrix @ vector - vectors @ (values * (vector @ vectors)) + shift * vector
        return product

    rest = LinearOperator(matrix.shape, rest_times, dtype=np.float64)
    while solve(rest, 1, tol=1e-2, ncv=10)[0][0] > shift + max(values[0], 0) + 1e-9 * values[-1]:
        missed, vector = solve(rest, 1, tol=1e-12)
        values[0], vectors[:, :1] = missed[0] - shift, vector
        order = np.argsort(values)
        values, vectors = values[order], vectors[:, order]
    return values, vectors


def scatter_matrix(table: Array, means: Array | None, n_jobs: int | None = None) -> Array:
    """AᵀA, where A = table - means, summed over fixed blocks of rows."""
    n, p = table.shape
    chunk = max(min(4 * p, 2048), CHUNK_CELLS // p)

    def add_up(start: int, stop: int) -> Array:
        chunks = (
            _centred(table[first : min(first + chunk, stop)], means) for first in range(start, stop, chunk)
        )
        return reduce(iadd, (rows.T @ rows for rows in chunks))

    # Each part holds a p × p sum, and must be worth waking a thread for.
    parts = max(1 + (n * p * p > 2e7), min(8, 2 * (n // (2 * max(chunk, p, 2048)))))
    with serial_blas():
        return reduce(iadd, over_blocks(add_up, n, -(-n // parts), n_jobs=n_jobs))


def _centred(rows: Array, means: Array | None) -> Array:
    return rows if means is None else rows - means


def _orthonormal(vectors: Array, squares: Array) -> Array:
    """Unit axes from columns that are orthogonal but for rounding, which tells on the short ones."""
    long = int((squares > 1e-5 * squares[0]).sum())
    axes, rest = vectors[:, :long], vectors[:, long:]
    axes /= np.sqrt(squares[:long])
    if rest.size:
        empty = squares[long:] == 0  # where there is no variance, any remaining direction will do
        rest[:, empty] = np.random.default_rng(0).standard_normal((len(rest), empty.sum()))
        for _ in range(2):
            rest[:] = np.linalg.qr(rest - axes @ (axes.T @ rest))[0]
    return vectors


def _spectrum(
    table: Array, means: Array | None, rank: int, n_jobs: int | None, scatter: Any = None, noise: float = 0.0
) -> tuple[Array, Array, float]:
    """Leading eigenpairs and trace of AᵀA, where A = table - means.

    Forming AᵀA is several times faster than an SVD but loses the small eigenvalues. Those are found
    again from the part of A that the large ones leave, where they are the large ones.
    """
    size = table.shape[1]
    if scatter is None and size > 1000 + 100 * rank:
        scatter, diagonal = _implicit_scatter(np.ascontiguousarray(_centred(table, means)), n_jobs)
    else:
        scatter = scatter_matrix(table, means, n_jobs) if scatter is None else scatter.copy()
        diagonal = scatter.diagonal()
    total, varying = float(diagonal.sum()), int(np.count_nonzero(diagonal))
    unit = total or 1.0  # the iterative solver's tolerance is absolute for tiny eigenvalues
    scatter /= unit
    values, vectors = leading_eigenpairs(scatter, rank, of_rows=means is None)
    values *= unit
    noise = noise or NOISE * total
    sure = int((values >= RELIABLE * values[0]).sum())
    values[varying:] = 0  # one for each constant column
    if sure < min(rank, varying) and values[0] > noise:
        rest = vectors[:, sure:] if rank == size else linalg.qr(vectors[:, :sure])[0][:, sure:]
        residue = project(table, means, rest.T, n_jobs)
        values[sure:], turn, _ = _spectrum(residue, None, rank - sure, n_jobs, noise=noise)
        vectors[:, sure:] = rest @ turn
    return np.where(values > noise, values, 0.0), vectors, total


def _implicit_scatter(centred: Array, n_jobs: int | None) -> tuple[LinearOperator, Array]:
    """For a few axes of a large table, a few dozen products with A cost less than AᵀA. Also its diagonal."""
    n, p = centred.shape

    def part(start: int, stop: int, vector: Array) -> Array:
        product: Array = (centred[start:stop] @ vector) @ centred[start:stop]
        return product

    def times(vector: Array) -> Array:
        parts = over_blocks(part, n, max(32, 4 * CHUNK_CELLS // p), vector.ravel(), n_jobs=n_jobs)
        return np.asarray(np.add.reduce(parts))

    return LinearOperator((p, p), times, dtype=np.float64), np.einsum("ij,ij->j", centred, centred)
