"""How t-SNE misleads."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from dimwidgets.exercises.checking import Hint, exercise, expect


@exercise
def width_ratio(answer: Any, random: Generator) -> str:
    if not float(answer) > 0:
        raise Hint("A ratio of two widths is a positive number.")
    if answer < 0.7:
        raise Hint("That follows the data's widths. Each σ adapts, so the map never learns which is tighter.")
    if answer < 1.3:
        raise Hint(
            "That holds for equal counts. Here one cluster has more rows, and each row needs its room."
        )
    if answer > 4.5:
        raise Hint("Too large. The count sets a cluster's area, and a width grows more slowly than an area.")
    return "The tight cluster is drawn wider: size in the map follows the count."


@exercise
def shuffle_columns(answer: Any, random: Generator) -> None:
    X = np.arange(200.0)[:, None] + random.uniform(300, 400) * np.arange(4)
    got = np.asarray(answer(X, random))
    if got.shape != X.shape:
        raise Hint(f"The result should have the shape of X, {X.shape}, and has {got.shape}.")
    if not np.array_equal(np.sort(got, axis=0), X):
        raise Hint(
            "Each column must keep exactly its own values. Shuffle down the columns, not along the rows."
        )
    if np.triu(abs(np.corrcoef(got.T)), 1).max() > 0.5:
        raise Hint("The columns still move together. Each needs a random order of its own.")


@exercise
def map_agreement(answer: Any, random: Generator) -> None:
    A, count = random.normal(size=(60, 2)), int(random.integers(4, 8))
    B = A + random.normal(0, 0.4, A.shape)
    first, second = (cdist(Z, Z).argsort(axis=1) for Z in (A, B))

    def shared(ranks: slice) -> float:
        return float((first[:, ranks, None] == second[:, None, ranks]).any(axis=2).mean())

    others = slice(1, count + 1)
    mistakes = {
        "A row is not its own neighbour: skip the first of its sorted distances.": shared(slice(count)),
        "That is a count. Divide by K to get a share.": count * shared(others),
        "Compare the neighbours as sets: their order may differ.": (first == second)[:, others].mean(),
    }
    expect(answer(A, B, count), shared(others), mistakes)
