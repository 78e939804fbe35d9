"""The curse of dimensionality."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from dimwidgets.exercises.checking import Hint, exercise, expect


@exercise
def edge_needed(answer: Any, random: Generator) -> str:
    share, p = random.uniform(0.01, 0.2), int(random.integers(3, 12))
    mistakes = {
        "That is the volume of a cube with edge `share`. Go the other way: take a root.": share**p,
        "A cube's volume is its edge to the power p, not its edge times p.": share / p,
        "A square root suits p = 2 only.": share**0.5,
    }
    expect(answer(share, p), share ** (1 / p), mistakes)
    return "To hold 1% of the rows in 10 dimensions, a cube must span 63% of every axis."


@exercise
def nearest_over_farthest(answer: Any, random: Generator) -> None:
    X = random.random((30, 5))
    ordered = np.sort(cdist(X, X), axis=1)
    nearest, farthest = ordered[:, 1], ordered[:, -1]
    mistakes = {
        "Every row's nearest row is itself, at distance 0. Leave the diagonal out.": 0,
        "Take the ratio for each row first, then the mean.": nearest.mean() / farthest.mean(),
        "Use each row's own nearest and farthest, not the whole table's.": nearest.min() / farthest.max(),
        "Those are squared distances. Take the root.": np.mean((nearest / farthest) ** 2),
    }
    expect(answer(X), np.mean(nearest / farthest), mistakes)


@exercise
def disc_dimension(answer: Any, random: Generator) -> str:
    hints = {
        1024: "That is the number of columns. How many numbers would you need to draw one of the pictures?",
        2: "Two numbers place the disc. What else changes from picture to picture?",
    }
    if answer != 3:
        raise Hint(hints.get(answer, "Count what varies freely from picture to picture, and nothing else."))
    return "Across, up and radius: a 3-D manifold in 1,024 columns."
