"""A starting map from the smoothest functions on a graph: Laplacian eigenmaps (Belkin and Niyogi, 2003)."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import orthogonal_procrustes
from scipy.sparse.csgraph import connected_components

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import serial_blas

DENSE_ROWS = 200
SPARE_VECTORS = 5  # the wanted vectors converge at a rate set by the last spare one
LEAST_PRODUCTS, WORK = 300, 10**8  # the products allowed: this many, or more until this many edges are read
GROWTH = 7  # a round amplifies by about e to this power, which leaves digits for the weaker vectors
TOLERANCE, ROUNDING = 0.1, 1e-6


def spectral_layout(graph: Any, guide: Array) -> Array:
    """The eigenmap of each connected part of `graph`, turned and placed to match the map `guide`.

    The graph says nothing about where its parts lie or which way they face. Taking both from the guide
    also keeps the map from flipping between settings.
    """
    n, dims = guide.shape
    layout = guide / guide[:, 0].std()
    parts = connected_components(graph, connection="strong")[1]  # symmetric, so no transpose is needed
    for rows in np.split(parts.argsort(kind="stable"), np.bincount(parts).cumsum()[:-1]):
        if len(rows) < max(10, dims + 2):
            continue
        centre = layout[rows].mean(axis=0)
        local = layout[rows] - centre
        with serial_blas():
            vectors = _eigenmap(graph if len(rows) == n else graph[rows][:, rows], local)
            vectors = vectors @ orthogonal_procrustes(vectors, local)[0]
        radius = max(float(local.std()), 0.3 * (len(rows) / n) ** (1 / dims))
        layout[rows] = centre + vectors * (radius / vectors.std())
    return np.asarray(layout)


def _eigenmap(graph: Any, guess: Array) -> Array:
    """The eigenvectors of D⁻¹W that follow the constant one, where D holds the sums of W's rows."""
    n, dims = guess.shape
    roots = np.sqrt(graph.sum(axis=1))
    walk = graph.copy()  # D^-½ W D^-½ is symmetric, and its eigenvectors are D^½ times those
    walk.data /= np.repeat(roots, np.diff(walk.indptr)) * roots[walk.indices]
    if n <= max(DENSE_ROWS, 5 * dims):
        vectors = np.linalg.eigh(walk.toarray().astype(float))[1][:, ::-1]
    else:
        spare = np.random.default_rng(0).standard_normal((n, SPARE_VECTORS))
        vectors = _leading_vectors(walk, roots[:, None] * np.c_[np.ones(n), guess, spare], dims + 1)
    # In a graph that is nearly in pieces, rounding mixes the constant vector with those after it.
    smooth = vectors[:, : dims + 1] / roots[:, None]
    return np.asarray(np.linalg.svd(smooth - smooth.mean(axis=0), full_matrices=False)[0][:, :dims])


def _leading_vectors(matrix: Any, block: Array, wanted: int) -> Array:
    """Chebyshev-filtered subspace iteration (Zhou and Saad, 2007), for eigenvalues from -1 to 1.

    Unlike Lanczos it starts from a whole guess, finds both vectors of a double eigenvalue, as a ring has,
    and leaves a usable answer when its budget runs out.
    """
    products = max(LEAST_PRODUCTS, WORK // matrix.nnz)
    while True:
        block = np.linalg.qr(block.astype(float))[0]
        image = matrix @ block
        values, turn = np.linalg.eigh(block.T @ image)
        values, block, image = values[::-1], block @ turn[:, ::-1], image @ turn[:, ::-1]
        errors = np.linalg.norm((image - block * values)[:, :wanted], axis=0)
        if not products or errors.max() < TOLERANCE * (1 - values[wanted - 1]) + ROUNDING:
            return np.asarray(block)
        cut = float(np.clip(values[-1], -0.5, 1 - ROUNDING))
        degree = min(products, int(GROWTH / np.arccosh((3 - cut) / (1 + cut))))
        block, products = _amplify(matrix, block.astype(np.float32), cut, degree), products - degree


def _amplify(matrix: Any, block: Array, cut: float, degree: int) -> Array:
    """Apply a Chebyshev polynomial that stays within ±1 from -1 to `cut`, and grows fast above."""
    middle, half = (cut - 1) / 2, (cut + 1) / 2
    doubled = (matrix - middle * sparse.eye_array(len(block), dtype=np.float32)) * (2 / half)
    before, block = block, doubled @ block / 2
    for _ in range(degree - 1):
        before, block = block, doubled @ block - before
    return np.asarray(block)
