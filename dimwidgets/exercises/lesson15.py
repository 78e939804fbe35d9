"""Your own data."""

from typing import Any

import numpy as np
from numpy.random import Generator

from dimwidgets.exercises.checking import exercise, expect


@exercise
def distance_shares(answer: Any, random: Generator) -> None:
    X = random.normal(size=(12, 4)) * random.uniform(1, 9, 4) + random.uniform(5, 20, 4)
    variance, deviation, squares = X.var(axis=0), X.std(axis=0), (X**2).sum(axis=0)
    mistakes = {
        "Squared distances add up variances, not standard deviations.": deviation / deviation.sum(),
        "Those are the variances. Divide by their sum to get shares.": variance,
        "A column's mean adds nothing to a distance: centre before you square.": squares / squares.sum(),
        "That is one share a row. Work down the columns, with axis=0.": X.var(axis=1) / X.var(axis=1).sum(),
    }
    expect(answer(X), variance / variance.sum(), mistakes)


@exercise
def fill_medians(answer: Any, random: Generator) -> None:
    X = random.exponential(size=(9, 4)) * [1, 10, 100, 1000]
    X[random.choice(9, 4, replace=False), range(4)] = np.nan
    fillings = {
        "That is the mean, which one wild value can drag far. Use the median.": np.nanmean(X, axis=0),
        "That is the median of the whole table. Each column needs its own: axis=0.": np.nanmedian(X),
        "That is the median of the row, across different units. Use axis=0.": np.nanmedian(X, 1)[:, None],
        "The gaps remain: np.median of a column with NaN is NaN. Use np.nanmedian.": np.nan,
    }
    mistakes = {hint: np.where(np.isnan(X), filling, X) for hint, filling in fillings.items()}
    expect(answer(X), np.where(np.isnan(X), np.nanmedian(X, axis=0), X), mistakes)


@exercise
def complete_share(answer: Any, random: Generator) -> None:
    rate, p = random.uniform(0.01, 0.04), int(random.integers(10, 25))
    mistakes = {
        "That is the share of the rows that are dropped. Give the share that is left.": 1 - (1 - rate) ** p,
        "That counts a row with two gaps twice. Multiply the cells' chances.": 1 - rate * p,
        "That is the chance for one cell. A row needs all p of its cells.": 1 - rate,
    }
    expect(answer(rate, p), (1 - rate) ** p, mistakes)
