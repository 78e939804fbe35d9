"""Coordinates from squared distances, for classical MDS and for the starts of t-SNE and UMAP.

Centred points Y have the inner products B = Y Yᵀ = -J D² J / 2, where J subtracts the mean.
So if B = V Λ Vᵀ, then Y = V √Λ (Torgerson 1952).
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator

from dimwidgets.arrays import Array
from dimwidgets.methods.axes import leading_eigenpairs

ROUNDING = 1e-12  # an eigenvalue below this share of the largest is zero


def double_centre(squares: Array) -> Array:
    """B, from a symmetric table of squared distances."""
    means = squares.mean(axis=0)
    return np.asarray((means + means[:, None] - means.mean() - squares) / 2)


def positive_part(B: Array | LinearOperator, rank: int, rounding: float = ROUNDING) -> tuple[Array, Array]:
    """√Λ and V for at most `rank` leading eigenvalues. A negative one has no real coordinate."""
    values, vectors = leading_eigenpairs(B, rank)
    real = values > rounding * values[0]
    return np.sqrt(values[real]), vectors[:, real]


def landmark_scaling(squares: Array, landmarks: Array, rank: int, rounding: float = ROUNDING) -> Array:
    """A centred map in at most `rank` dimensions, from each row's squared distances to the `landmarks`.

    Only those few rows are scaled; all are then placed by triangulation (de Silva and Tenenbaum 2004).
    """
    among = (squares[landmarks] + squares[landmarks].T) / 2
    if not among.any():  # the landmarks coincide, so they span no direction
        return np.zeros((len(squares), rank))
    roots, vectors = positive_part(double_centre(among), rank, rounding)
    return np.asarray((squares.mean(axis=0) - squares) @ (vectors / roots) / 2)
