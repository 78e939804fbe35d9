"""Seeing data."""

from typing import Any

import numpy as np
from matplotlib.cbook import boxplot_stats
from numpy.random import Generator

from dimwidgets.exercises.checking import exercise, expect


@exercise
def whisker_ends(answer: Any, random: Generator) -> None:
    values = random.permutation([*random.normal(10, 2, 41), -20, 40])
    (box,) = boxplot_stats(values)
    reach = 1.5 * box["iqr"]
    mistakes = {
        "Those are the fences. A whisker stops at the last value inside its fence.": (
            box["q1"] - reach,
            box["q3"] + reach,
        ),
        "Those are the extremes. Leave out values over 1.5 box lengths from the box.": (-20, 40),
    }
    expect(answer(values), (box["whislo"], box["whishi"]), mistakes)


@exercise
def bar_heights(answer: Any, random: Generator) -> None:
    edges = np.cumsum(random.permutation([0.5, 1.5, 2, 3, 4]))
    values = random.uniform(edges[0], edges[-1], 200)
    counts, widths = np.histogram(values, edges)[0], np.diff(edges)
    mistakes = {
        "Those are counts. Divide so that the bars' areas add up to 1.": counts,
        "Those heights add up to 1, but the areas should. Divide each by its bin's width.": counts / 200,
        "Nearly: divide by the number of values too.": counts / widths,
        "The bins differ in width. Use each bin's own.": counts / 200 / widths[0],
    }
    expect(answer(values, edges), counts / 200 / widths, mistakes)


@exercise
def cast_shadow(answer: Any, random: Generator) -> None:
    X, unit = random.normal(size=(20, 3)), random.normal(size=3)
    unit /= np.linalg.norm(unit)
    light = unit * random.uniform(2, 3)
    lost = np.outer(X @ unit, unit)
    mistakes = {
        "`light` need not have length 1. Divide it by its length first.": X - np.outer(X @ light, light),
        "That is the part along the light, which the shadow loses. Subtract it from X.": lost,
    }
    expect(answer(X, light), X - lost, mistakes)
