"""Data without clusters that is otherwise like the user's. What its map shows too is no evidence of any."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.kernels.threads import serial_blas
from dimwidgets.methods.axes import principal_axes
from dimwidgets.methods.base.metrics import OF_DIRECTIONS
from dimwidgets.methods.mds.classical import classical_map
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.neighbours import Neighbours

SCALED_DIMENSIONS = 50


def shuffled(data: Dataset, metric: str, random: np.random.Generator) -> Array:
    """Each column, or all distances, in random order: the same values, and no relation between them."""
    if data.is_dissimilarity:
        return np.asarray(squareform(random.permutation(squareform(data.X, checks=False))))
    X = random.permuted(data.X, axis=0)
    if metric in OF_DIRECTIONS:  # shuffling may leave a row with none
        is_flat = np.ptp(X, axis=1) == 0
        X[is_flat] = random.choice(X[~is_flat], is_flat.sum())
    return X


def gaussian(data: Dataset, metric: str, random: np.random.Generator) -> Array:
    """One Gaussian cloud with the data's mean and covariance; under another metric, of its scaled map.

    Shuffling also destroys plain correlation, so any long cloud beats it, with clusters or without.
    """
    X = data.X
    if data.is_dissimilarity:
        X = classical_map(Pairs(X, "precomputed"), min(len(X) - 1, SCALED_DIMENSIONS))
    elif metric != "euclidean":
        X = Neighbours(X, metric).principal_scores(min(len(X) - 1, SCALED_DIMENSIONS))
    variances, axes, _ = principal_axes(X)
    with serial_blas():
        cloud = X.mean(axis=0) + random.standard_normal((len(X), len(axes))) * np.sqrt(variances) @ axes
    return np.asarray(squareform(pdist(cloud)) if data.is_dissimilarity else cloud)


NULLS = {"shuffled columns": shuffled, "one Gaussian cloud": gaussian}
