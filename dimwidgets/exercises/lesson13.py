"""Nearest neighbours and learned metrics."""

from typing import Any

import numpy as np
from numpy.random import Generator

from dimwidgets.exercises.checking import exercise, expect
from dimwidgets.methods.knn import KNN, consistency_score


@exercise
def leave_one_out_error(answer: Any, random: Generator) -> None:
    y = np.arange(201) % 2
    Z = random.normal(size=(201, 2)) + y[:, None]
    counts = 1, 3, 7  # odd, so that two classes cannot tie
    errors = np.array([1 - consistency_score(Z, y, K) for K in counts])
    own_vote = [1 - KNN(K).fit(Z, y).score(Z, y) for K in counts]
    mistakes = {
        "Each row votes for itself here, so K = 1 is never wrong. Leave the row out.": own_vote,
        "That is the share of rows that are right.": 1 - errors,
        "That is the number of wrong rows. Divide by the number of rows.": errors * len(y),
    }
    expect([answer(Z, y, K) for K in counts], errors, mistakes)


@exercise
def metric_matrix(answer: Any, random: Generator) -> None:
    square, wide = random.normal(size=(3, 3)), random.normal(size=(2, 5))
    mistakes = {
        "The transpose comes first: (A v)ᵀ (A v) = vᵀ Aᵀ A v.": square @ square.T,
        "`*` multiplies entry by entry. Use `@` for a matrix product.": square.T * square,
    }
    expect(answer(square), square.T @ square, mistakes)
    expect(answer(wide), wide.T @ wide)


@exercise
def numbers_stored(answer: Any, random: Generator) -> None:
    n, p, k = (int(random.integers(low, 2 * low)) for low in (1000, 100, 2))
    mistakes = {
        "That holds the projected rows. A new row must be projected too, so A is stored as well.": n * k,
        "That is A alone. kNN also needs the projected training rows.": k * p,
        "Leave the labels out: they are the same with and without A.": k * (n + p) + n,
        "The original rows can be thrown away once they are projected.": n * p + k * p,
    }
    expect(answer(n, p, k), k * (n + p), mistakes, rtol=1e-9)
