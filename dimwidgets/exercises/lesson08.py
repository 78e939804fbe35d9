"""From SNE to t-SNE."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from dimwidgets import TSNE
from dimwidgets.arrays import Array
from dimwidgets.exercises.checking import Hint, exercise, expect


@exercise
def matching_distance(answer: Any, random: Generator) -> None:
    d = random.uniform(1.2, 2.5)
    squared = np.expm1(d**2)
    mistakes = {
        "That is the squared distance. Take its root.": squared,
        "The weight is 1 / (1 + r²), so take 1 away before the root.": np.sqrt(squared + 1),
        "SNE's weight in the map is exp(-d²), with no 2 under d².": np.sqrt(np.expm1(d**2 / 2)),
        "That goes the other way, from t-SNE's distance to SNE's.": np.sqrt(np.log1p(d**2)),
    }
    expect(answer(d), np.sqrt(squared), mistakes)


@exercise
def keep_largest(answer: Any, random: Generator) -> None:
    conditional, count = random.random((9, 9)) * (1 - np.eye(9)), int(random.integers(2, 5))
    conditional /= conditional.sum(axis=1, keepdims=True)
    ranks = conditional.argsort(axis=1).argsort(axis=1)
    largest, smallest = conditional * (ranks >= 9 - count), conditional * (ranks < count)
    mistakes = {
        "The right entries are left, but each row must sum to 1 again.": largest,
        "Divide each row by its own sum: use axis=1 and keepdims=True.": largest / largest.sum(axis=1),
        "Each row should sum to 1, not the whole table.": largest / largest.sum(),
        "You kept the smallest: sorting puts the largest last.": smallest / smallest.sum(1, keepdims=True),
    }
    expect(answer(conditional, count), largest / largest.sum(axis=1, keepdims=True), mistakes)


@exercise
def exaggerated_steps(answer: Any, random: Generator) -> None:
    objective = TSNE(perplexity=4, affinities="exact").objective(random.normal(size=(15, 4)))
    start, rate, early = random.normal(size=(15, 2)), random.uniform(0.5, 1), int(random.integers(2, 4))

    def maps(pulls: list[int], pushes: list[int]) -> Array:
        found = [start]
        for on_pull, on_push in zip(pulls, pushes, strict=True):
            pull, push = objective.forces(found[-1])
            found.append(found[-1] + rate * (on_pull * pull + on_push * push))
        return np.array(found[1:])

    steps = answer(objective.affinities.joint.toarray(), start, rate, early)
    if not isinstance(steps, Iterator):
        raise Hint("Write a generator: `yield` the map inside the loop.")
    got = [np.array(Z) for Z in islice(steps, 6)]
    got = got[1:] if got and np.array_equal(got[0], start) else got[:5]  # showing the start first is fine
    right, plain = [4] * early + [1] * (5 - early), [1] * 5
    mistakes = {
        "There is no exaggeration yet: pass 4 * P to the gradient at first.": maps(plain, plain),
        "The exaggeration never ends: go back to P after `early` steps.": maps([4] * 5, plain),
        "That is one exaggerated step too many.": maps([4, *right[:-1]], plain),
        "Multiply P, not the whole gradient: only the attraction grows.": maps(right, right),
        "You are climbing: subtract the gradient.": maps([-k for k in right], [-1] * 5),
    }
    expect(got, maps(right, plain), mistakes, rtol=1e-3)
