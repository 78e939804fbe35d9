"""MDS: keeping distances."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import pdist, squareform

from dimwidgets.exercises.checking import Hint, exercise, expect


@exercise
def sammon_stress(answer: Any, random: Generator) -> None:
    d, Z = pdist(random.normal(size=(8, 4))), random.normal(size=(8, 2))
    squares = (d - pdist(Z)) ** 2
    wanted = (squares / d).sum()
    mistakes = {
        "Each pair is counted twice, as (i, j) and as (j, i).": 2 * wanted,
        "Divide by the distance in the data, not by the distance in the map.": (squares / pdist(Z)).sum(),
        "That is Kruskal's stress. Divide each pair's term by its distance in the data.": squares.sum(),
        "The diagonal gives 0 / 0. Leave out the pairs of a row with itself.": np.nan,
    }
    with np.errstate(all="ignore"):
        expect(answer(squareform(d), Z), wanted, mistakes)


@exercise
def square_diagonal(answer: Any, random: Generator) -> str:
    if np.isclose(answer, np.sqrt(2), atol=0.01):
        raise Hint(
            "That keeps the four sides exact, and leaves all the error to the diagonals. Share it out."
        )
    if np.isclose(answer, 1, atol=0.01):
        raise Hint(
            "That keeps the diagonals exact, and leaves all the error to the four sides. Share it out."
        )
    side = (4 + 2 * np.sqrt(2)) / 8
    if np.isclose(answer, side, atol=0.01):
        raise Hint("That is the side of the best square. How long is its diagonal?")
    if not np.isclose(answer, np.sqrt(2) * side, atol=0.01):
        raise Hint("With side s there are four pairs at s and two at √2 s. Minimise their stress over s.")
    return "The sides come out too short and the diagonals too long: no flat map is exact."


@exercise
def smacof(answer: Any, random: Generator) -> None:
    D = squareform(pdist(random.normal(size=(9, 3))))
    frames = answer(D, seed=int(random.integers(1000)))
    if not isinstance(frames, Iterator):
        raise Hint("The player needs a generator: use `yield` inside the loop, not `return`.")
    maps = []
    for frame in islice(frames, 5):
        if not isinstance(frame, tuple) or len(frame) != 2 or np.shape(frame[0]) != (len(D), 2):
            raise Hint("Yield two things each time: the map, with two columns, and its stress.")
        maps.append(np.array(frame[0], dtype=float))
    if len(maps) < 5:
        raise Hint("The generator stopped at once. Is `yield` inside the loop?")
    for Z, following in pairwise(maps):
        ratios = squareform(squareform(D) / pdist(Z))
        pushes = ratios.sum(axis=1, keepdims=True) * Z - ratios @ Z
        mistakes = {
            "The map does not move. Assign the new positions to Z.": Z,
            "Divide the sum by n.": pushes,
            "The formula gives the new position itself, not a step to add.": Z + pushes / len(D),
            "The directions are reversed: each one points from z_j to z_i.": -pushes / len(D),
        }
        expect(following, pushes / len(D), mistakes)
