"""What each projection chases."""

from typing import Any

import numpy as np
from numpy.random import Generator
from sklearn.cross_decomposition import PLSSVD

from dimwidgets.exercises.checking import Hint, exercise, expect


@exercise
def lda_directions(answer: Any, random: Generator) -> None:
    mistakes = {
        "Nearly. Two means lie on a line, and three in a plane. And four?": 4,
        "There are 50 directions, but in most of them the class means do not differ at all.": 50,
    }
    expect(answer, 3, mistakes)


@exercise
def pls_direction(answer: Any, random: Generator) -> None:
    table = random.normal(size=(60, 8)) @ random.normal(size=(8, 8)) + random.uniform(3, 9, 8)
    X, Y = table[:, :5], table[:, 5:]
    found = np.asarray(answer(X, Y), dtype=float)
    if found.shape == Y.shape[1:]:
        raise Hint("Those are the weights v on the columns of Y. Return the ones on X.")
    wanted, uncentred = PLSSVD(1, scale=False).fit(X, Y).x_weights_[:, 0], np.linalg.svd(X.T @ Y)[0][:, 0]
    found, wanted, uncentred = (u * np.sign(u.flat[0]) for u in (found, wanted, uncentred))
    expect(found, wanted, {"A covariance needs centred columns: subtract their means first.": uncentred})


@exercise
def rca_matrix(answer: Any, random: Generator) -> None:
    items, within = random.normal(size=(2, 30, 4)) @ random.normal(size=(4, 4))
    X, groups = np.vstack([3 * items + within, 3 * items - within]), np.tile(np.arange(30), 2)
    A = np.asarray(answer(X, groups), dtype=float)
    if A.shape != (4, 4):
        raise Hint(f"For 4 columns, expected a matrix of shape (4, 4), and got {A.shape}.")
    covariance = within.T @ within / len(within)

    def is_round(spread: Any) -> bool:
        return bool(np.allclose(spread, np.eye(4), atol=0.04))  # room for a divisor of n - 1

    unbiased = 2 * covariance  # `np.cov` divides a pair's squares by 1, not 2
    if is_round(A @ covariance @ A.T) or is_round(A @ unbiased @ A.T):
        return
    if is_round(A.T @ covariance @ A):
        raise Hint("Transpose it: each row of A is one direction.")
    if is_round(A @ np.cov(X.T) @ A.T):
        raise Hint("That whitens all the rows together. Use the covariance within the groups.")
    if is_round(A @ covariance @ covariance @ A.T):
        raise Hint("You divided by the variances. Divide by their square roots.")
    raise Hint("The groups do not come out round. Start from the eigenvectors of `within_covariance`.")
