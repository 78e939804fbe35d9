"""PCA: the best line."""

from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from dimwidgets import datasets
from dimwidgets.arrays import Array
from dimwidgets.exercises.checking import Hint, exercise, expect
from dimwidgets.methods.pca import PCA


def _cities(random: Generator) -> Array:
    return datasets.load("advertising", seed=int(random.integers(2**31))).X


@exercise
def line_residual(answer: Any, random: Generator) -> None:
    X, phi = random.normal(5, [3, 2, 1], (40, 3)), random.normal(size=3)
    phi /= np.linalg.norm(phi)
    centred = X - X.mean(axis=0)
    squares, uncentred = ((A**2).sum(axis=1) - (A @ phi) ** 2 for A in (centred, X))
    mistakes = {
        "The line passes through the mean of the rows. Centre X first.": uncentred.mean(),
        "That is the variance along the line. The residual is what is left.": (centred @ phi).var(),
        "That is the sum over the rows. Take the mean.": squares.sum(),
        "Square each distance before taking the mean.": np.sqrt(squares).mean(),
        "Sum over the columns, and take the mean over the rows only.": squares.mean() / 3,
    }
    expect(answer(X, phi), squares.mean(), mistakes)


@exercise
def twin_variance(answer: Any, random: Generator) -> str:
    hints = {
        4: "That is the variance along one axis. The rows lie on the diagonal, and spread further along it.",
        16: "That takes the loadings (1, 1), whose squares sum to 2. Scale them to length 1.",
    }
    if abs(answer - 8) > 1e-3:
        raise Hint(
            hints.get(answer, "The rows lie exactly on a line, so the residual is 0. What is the total?")
        )
    return "The first component takes the whole total, 4 + 4, and the second has none."


@exercise
def climb_to_pc1(answer: Any, random: Generator) -> None:
    X = _cities(random)
    frames = answer(X)
    if isinstance(frames, np.ndarray):
        raise Hint("That is one map. Use `yield` inside the loop, so that every step gives one.")
    maps = [np.array(Z, dtype=float) for Z in islice(frames, 1000)]
    if len(maps) < 2:
        raise Hint("There should be a map for every step. Is `yield` inside the loop?")
    if any(Z.shape != X.shape for Z in maps):
        raise Hint("Each map needs two columns: the scores along the line, and across it.")
    if not np.allclose(maps[0].mean(axis=0), 0, atol=1e-6):
        raise Hint("Scores have mean 0. Centre X first.")
    if not all(np.isclose(Z.var(axis=0).sum(), X.var(axis=0).sum(), rtol=1e-4) for Z in maps):
        raise Hint(
            "Turning keeps the total variance, and yours changes. Scale phi to length 1 at every step."
        )
    first, last = maps[0][:, 0].var(), maps[-1][:, 0].var()
    if last <= first:
        raise Hint("The variance of the first column should rise. Add the step to phi, and put along first.")
    if last < 0.999 * PCA(1).fit_transform(X).var():
        raise Hint("The variance rises, but stops short of the top. Take more steps.")
