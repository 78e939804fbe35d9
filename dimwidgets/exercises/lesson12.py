"""NCA: pictures that use labels."""

from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from dimwidgets.arrays import Array
from dimwidgets.exercises.checking import Hint, exercise, expect
from dimwidgets.methods.knn import consistency_score
from dimwidgets.methods.nca_scores import global_perplexities, objective_and_gradient


@exercise
def consistency(answer: Any, random: Generator) -> None:
    Z, y = random.normal(size=(60, 2)), np.arange(60) % 4
    Z[4] = Z[0] + 1e-6  # so that some row is right, and a count differs from a share
    score = consistency_score(Z, y)
    mistakes = {
        "Every row found itself as its nearest neighbour. Put infinity on the diagonal.": 1.0,
        "That is the number of consistent rows. Divide by the number of rows.": score * len(y),
        "That is the share of rows whose neighbour has another label.": 1 - score,
    }
    expect(answer(Z, y), score, mistakes)


@exercise
def global_perplexity(answer: Any, random: Generator) -> None:
    P = random.random((12, 12)) ** np.arange(1, 13)[:, None] * (1 - np.eye(12))
    P /= P.sum(axis=1, keepdims=True)
    local = np.prod(P**-P, axis=1)
    wanted, mean = global_perplexities(local)
    mistakes = {
        "That is the other estimate, the mean perplexity. Average the entropies first, then take exp.": mean,
        "That is the mean entropy. Take exp of it.": np.log(wanted),
        "An entropy in bits goes with 2**H, and a natural logarithm with exp.": wanted ** (1 / np.log(2)),
        "The diagonal of P is 0, and 0 · log 0 gives NaN. Leave those entries out.": np.nan,
    }
    expect(answer(P), wanted, mistakes)


@exercise
def climb(answer: Any, random: Generator) -> None:
    X, y, A = random.normal(size=(30, 4)), np.arange(30) % 3, random.normal(0, 0.5, (2, 4))

    def maps(rate: float, renewed: bool = True) -> Array:
        matrices = [A]
        for _ in range(3):
            matrices.append(
                matrices[-1] + rate * objective_and_gradient(matrices[-1 if renewed else 0], X, y)[1]
            )
        return np.array([X @ matrix.T for matrix in matrices])

    got = list(islice(answer(X, y, A, rate=2.0, steps=3), 4))
    if len(got) != 3 or np.shape(got[0]) != (30, 2):
        raise Hint("Yield one map, X @ A.T, after each of the `steps` steps.")
    mistakes = {
        "That walks downhill. NCA maximises its score, so add the gradient.": maps(-2)[1:],
        "Take the step first, and then yield the map.": maps(2)[:-1],
        "Work the gradient out afresh at every step.": maps(2, renewed=False)[1:],
        "Multiply the gradient by `rate`.": maps(1)[1:],
    }
    expect(got, maps(2)[1:], mistakes, rtol=1e-3)
