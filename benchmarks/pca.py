"""PCA against scikit-learn's default solver: a fit and the scores."""

from collections.abc import Iterator

import numpy as np

from benchmarks.data import fashion_pixels
from benchmarks.harness import Race, best_time
from dimwidgets import PCA, datasets
from dimwidgets.arrays import Array


def race(name: str, X: Array, rank: int | None) -> Race:
    from sklearn import decomposition

    X = X.astype(np.float64)
    total = X.var(axis=0).sum()

    def explained(scores: Array) -> float:
        return float(scores.var(axis=0).sum() / total)

    ours = best_time("dimwidgets", PCA(rank).fit_transform, X, explained)
    peer = best_time("scikit-learn", decomposition.PCA(rank).fit_transform, X, explained)
    data = f"{name}, {X.shape[0]:,} × {X.shape[1]}"
    return Race(f"PCA, rank {rank or 'full'}", data, "share of variance", 1, ours, [peer])


def races() -> Iterator[Race]:
    digits, faces = datasets.load("digits").X, datasets.load("faces").X
    yield race("wine", datasets.load("wine").X, 2)
    yield race("digits", digits, 2)
    yield race("digits", digits, None)
    yield race("mouse brain", datasets.load("mouse_brain").X, 2)
    yield race("faces", faces, 2)
    yield race("faces", faces, None)
    yield race("MNIST", datasets.load("mnist").X, 2)
    yield race("MNIST", datasets.load("mnist").X, 50)
    yield race("Fashion-MNIST", fashion_pixels()[0], 50)
