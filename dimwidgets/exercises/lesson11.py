"""UMAP."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse.csgraph import laplacian

from dimwidgets.exercises.checking import Hint, exercise, expect


@exercise
def joined_weight(answer: Any, random: Generator) -> None:
    mistakes = {
        "Taking the mean is t-SNE's way. UMAP asks for the chance that at least one edge exists.": 0.55,
        "The sum counts twice the case in which both edges exist.": 1.1,
        "That is the chance that both edges exist. One is enough.": 0.3,
    }
    expect(answer, 0.8, mistakes)


@exercise
def resting_distance(answer: Any, random: Generator) -> None:
    w, a, b = random.uniform([0.05, 0.3, 0.6], [0.25, 2, 0.95])
    power = (1 / w - 1) / a
    mistakes = {
        "That is the squared distance: the exponent in q is 2b.": power ** (1 / b),
        "That is the distance to the power 2b. Take the root.": power,
        "Mind the brackets: 1 / 2 * b is not 1 / (2 * b).": power ** (b / 2),
    }
    expect(answer(w, a, b), power ** (0.5 / b), mistakes)


@exercise
def spectral_start(answer: Any, random: Generator) -> None:
    W = np.triu(random.random((12, 12)) ** 3, 1)
    W += W.T
    vectors = np.linalg.eigh(laplacian(W))[1]
    Z = np.asarray(answer(W), dtype=float)
    if Z.shape != (len(W), 2):
        raise Hint(f"Expected a map of shape {(len(W), 2)}, one column an eigenvector, and got {Z.shape}.")
    if (np.ptp(Z, axis=0) < 1e-9).any():
        raise Hint("One of your columns is constant, so it puts every row in the same place. Skip it.")
    shares = ((vectors.T @ (Z / np.linalg.norm(Z, axis=0))) ** 2).sum(axis=1)  # whatever the signs and order
    if np.allclose(shares[-2:], 1):
        raise Hint("Those have the largest eigenvalues, and put joined rows far apart. `eigh` sorts upwards.")
    if not np.allclose(shares[1:3], 1):
        raise Hint(
            "These are not the second and third eigenvectors of D − W. `eigh` returns them as columns."
        )
