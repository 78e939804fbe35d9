"""PCA: how many components."""

from typing import Any

import numpy as np
from numpy.random import Generator

from dimwidgets.exercises.checking import Hint, exercise, expect
from dimwidgets.methods.pca import PCA, share_rank


@exercise
def rank_for(answer: Any, random: Generator) -> None:
    variances = np.sort(random.uniform(2, 20, 12))[::-1]
    target = random.uniform(0.5, 0.85)
    rank = share_rank(variances / variances.sum(), target)
    mistakes = {
        "That is the position of the last component needed. Positions start at 0, and ranks at 1.": rank - 1,
        "These are variances, not shares: divide by their total first.": 1,
    }
    expect(answer(variances, target), rank, mistakes)


@exercise
def rebuild(answer: Any, random: Generator) -> None:
    X, k = random.normal(5, 1, (30, 6)) @ random.normal(size=(6, 6)), int(random.integers(1, 5))
    pca = PCA(k)
    Z = pca.fit_transform(X)
    mistakes = {
        "These rows are still centred. Add the column means back.": Z @ pca.components_,
        "These are the scores. Multiply them by the loadings to return to the columns.": Z,
        "Centre the rows before you project them.": X @ pca.components_.T @ pca.components_ + pca.mean_,
    }
    expect(answer(X, k), pca.inverse_transform(Z), mistakes)


@exercise
def noise_rank(answer: Any, random: Generator) -> str:
    rank = PCA(0.9).fit(random.normal(size=(10_000, 20))).n_components_
    if answer < rank - 1:
        raise Hint(
            "PCA saves components only where columns are correlated. What share does each one hold here?"
        )
    if answer > rank + 1:
        raise Hint("We ask for 90% of the variance, not for all of it.")
    return f"A fresh table needs {rank}: its scree plot is flat, with about 5% in each component."
