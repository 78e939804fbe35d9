"""SNE."""

from typing import Any

import numpy as np
from numpy.random import Generator

from dimwidgets import SNE
from dimwidgets.exercises.checking import Hint, exercise, expect


@exercise
def effective_neighbours(answer: Any, random: Generator) -> str:
    p = np.array([1 / 2, 1 / 4, 1 / 8, 1 / 8])
    bits = -p @ np.log2(p)
    mistakes = {
        "That is the entropy H. The perplexity is 2 to that power.": bits,
        "2^H needs H in bits: use log2, not the natural logarithm.": 2 ** (bits * np.log(2)),
        "With H in bits, the base is 2, not e.": np.exp(bits),
        "It would be 4 only if all four were equally likely.": 4,
    }
    expect(answer, 2**bits, mistakes, rtol=0.015)
    return "Fewer than 4, because the choice is uneven."


@exercise
def forward_fit(answer: Any, random: Generator) -> None:
    x = np.linspace(-9, 9, 181)
    left, right = (np.exp(-((x - side * random.uniform(2, 4)) ** 2)) for side in (-1, 1))
    p = left + random.uniform(0.3, 0.7) * right
    p /= p.sum()
    mean, variance = p @ x, p @ x**2 - (p @ x) ** 2
    got = answer(x, p)
    if np.shape(got) == (2,) and abs(got[0] - x[p.argmax()]) < 0.2:
        raise Hint("That sits on the taller bump, as reverse KL would. Forward KL must cover both.")
    mistakes = {
        "The width is the standard deviation: take the root of the variance.": (mean, variance),
        "Weight each x by its probability.": (x.mean(), x.std()),
        "Measure the spread about the mean, not about 0.": (mean, np.sqrt(p @ x**2)),
    }
    expect(got, (mean, np.sqrt(variance)), mistakes, rtol=0.01)


@exercise
def attraction(answer: Any, random: Generator) -> None:
    objective = SNE(perplexity=3, affinities="exact").objective(random.normal(size=(12, 4)))
    P, Z = objective.affinities.conditional.toarray(), random.normal(size=(12, 2))
    pull, push = objective.forces(Z)
    mistakes = {
        "That points away from the neighbours. A force is minus the gradient.": -pull,
        "The factor 2 is missing.": pull / 2,
        "Each pair has two springs: add p(i|j), the transpose of P, to p(j|i).": 2 * (P @ Z - Z),
        "That is the whole force. Leave out the terms with Q.": pull + push,
    }
    expect(answer(P, Z), pull, mistakes, rtol=1e-3)
