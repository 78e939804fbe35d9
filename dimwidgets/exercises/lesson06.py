"""MDS from ranks."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.optimize import isotonic_regression
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

from dimwidgets.exercises.checking import exercise, expect


@exercise
def pooled(answer: Any, random: Generator) -> None:
    values = np.array([1, 5, 6, 1, 9, 7])
    mistakes: dict[str, Any] = {
        "The fit does not sort the values: it replaces a run that falls by its mean.": np.sort(values),
        "After pooling 6 and 1, look back: their mean is below the 5 before them.": [1, 5, 3.5, 3.5, 8, 8],
        "A pool's level is the mean of all its values, not of two levels.": [1, 4.25, 4.25, 4.25, 8, 8],
        "A pool meets in the middle, at its mean, not at its highest value.": np.maximum.accumulate(values),
    }
    expect(answer, isotonic_regression(values).x, mistakes)


@exercise
def stress_with_gaps(answer: Any, random: Generator) -> None:
    d, Z = pdist(random.normal(size=(9, 3))), random.normal(size=(9, 2))
    d[0] = 0
    d[1 + random.choice(len(d) - 1, 10, replace=False)] = np.nan
    squares = (d - pdist(Z)) ** 2
    mistakes = {
        "A missing pair is not a distance of 0: leave it out.": ((np.nan_to_num(d) - pdist(Z)) ** 2).sum(),
        "A distance of 0 is a measurement, and counts.": np.nansum(squares[1:]),
        "Each pair is counted twice, as (i, j) and as (j, i).": 2 * np.nansum(squares),
        "One NaN spoils a whole sum. Add up the known pairs only.": np.nan,
    }
    expect(answer(squareform(d), Z), np.nansum(squares), mistakes)


@exercise
def fill_by_paths(answer: Any, random: Generator) -> None:
    order = random.permutation(8)
    apart = abs(order[:, None] - order)
    D = np.where(apart <= 2, squareform(pdist(random.normal(size=(8, 2)))), np.nan)
    known = np.nan_to_num(D, nan=np.inf)
    one_stop = (known[:, :, None] + known).min(axis=1)
    mistakes = {
        "Some paths need several stops. Let each improvement build on the earlier ones.": one_stop,
        "NaN spreads through a minimum. Begin by replacing it with np.inf.": np.full(D.shape, np.nan),
    }
    expect(answer(D), shortest_path(known), mistakes)
