"""Real maps."""

from typing import Any

import numpy as np
from numpy.random import Generator

from dimwidgets import quality
from dimwidgets.exercises.checking import Hint, exercise, expect


@exercise
def kept_by_chance(answer: Any, random: Generator) -> None:
    mistakes = {
        "That is a percentage. Give a share between 0 and 1.": 1000 / 1368,
        "That is how many are kept. Divide by the 10 neighbours.": 100 / 1368,
        "That is the chance for one particular word, and a word has 10 true neighbours.": 1 / 1368,
        "A random map has a trustworthiness of 0.5, but neighbours kept is far stricter.": 0.5,
    }
    expect(answer, 10 / 1368, mistakes, rtol=0.05)


@exercise
def continuity(answer: Any, random: Generator) -> None:
    X, K = random.normal(size=(40, 5)), int(random.integers(3, 9))
    Z = X[:, :2]
    wanted = quality.continuity(X, Z, K, per_point=True)
    mistakes = {
        "That is trustworthiness. Here the neighbours come from the data, and the ranks from the map.": (
            quality.trustworthiness(X, Z, K, per_point=True)
        ),
        "Return one value for each row, not their mean.": wanted.mean(),
        "Use the K that you are given, not 10.": quality.continuity(X, Z, 10, per_point=True),
    }
    expect(answer(X, Z, K), wanted, mistakes, rtol=5e-3)  # a near tie may fall either way


@exercise
def telling_column(answer: Any, random: Generator) -> None:
    X, rows = random.normal(size=(300, 12)), random.choice(300, 60, replace=False)
    telling, loud, raised = random.choice(12, 3, replace=False)
    X[np.ix_(rows, [telling, loud, raised])] += [-8, 0.8, 2.5]
    X[:, loud] *= 1000
    found = answer(X, rows)
    if np.ndim(found):
        raise Hint("Return the position of one column; `argmax` gives it.")
    hints = {
        loud: "That column merely has large units. Divide each gap by its column's standard deviation.",
        raised: "An island can stand out by being low, too. Compare the sizes of the gaps.",
    }
    if found != telling:
        raise Hint(hints.get(found, f"On a fresh input, expected column {telling}, and got {found}."))
