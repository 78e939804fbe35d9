"""MDS against scikit-learn and s_gd2, from features. Stress is measured by one function for all."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist, squareform

from benchmarks.data import fashion_components, fashion_pixels
from benchmarks.harness import Race, best_time
from dimwidgets import MDS, datasets
from dimwidgets.arrays import Array
from dimwidgets.methods.mds.shepard import stress_of

ROWS, NONMETRIC_ROWS, WARM_UP_ROWS = 2000, 600, 100
TARGETS = {
    "kruskal": {"scikit-learn": 40, "s_gd2": 10},
    "sammon": {"s_gd2": 10},
    "nonmetric": {"scikit-learn": 20},
    "classical": {"scikit-learn": 10},
}
TITLES = {"kruskal": "Kruskal", "sammon": "Sammon", "nonmetric": "Non-metric", "classical": "Classical"}


def scikit_learn(stress: str, metric: str, X: Array) -> Array:
    from sklearn import manifold

    if stress == "classical":
        return manifold.ClassicalMDS(metric=metric).fit_transform(X)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # its default start will change
        return manifold.MDS(metric_mds=stress == "kruskal", random_state=0).fit_transform(X)


def s_gd2(stress: str, metric: str, X: Array) -> Array:
    from s_gd2 import mds_direct
    from sklearn.metrics import euclidean_distances

    deltas = squareform(euclidean_distances(X), checks=False)
    deltas = np.maximum(deltas, deltas[deltas > 1e-6 * deltas.max()].min() / 100)  # it cannot take a zero
    return mds_direct(
        len(X), deltas, 1 / deltas if stress == "sammon" else np.ones_like(deltas), random_seed=0
    )


PEERS: dict[str, Callable[[str, str, Array], Array]] = {"scikit-learn": scikit_learn, "s_gd2": s_gd2}


def stress_races(stress: str, name: str, X: Array, metric: str = "euclidean") -> Iterator[Race]:
    warm = X[:WARM_UP_ROWS, :WARM_UP_ROWS] if metric == "precomputed" else X[:WARM_UP_ROWS]
    timed = partial(best_time, X=X, quality=partial(stress_of, X, stress=stress, metric=metric), warm=warm)
    ours = timed("dimwidgets", MDS(2, stress, metric).fit_transform)
    for peer, target in TARGETS[stress].items():
        theirs = timed(peer, partial(PEERS[peer], stress, metric))
        yield Race(f"{TITLES[stress]} MDS", f"{name}, {len(X):,} rows", "stress", target, ours, [theirs])


def tables() -> dict[str, Array]:
    repeats = np.random.default_rng(0).integers(ROWS, size=ROWS)
    return {
        "digits": datasets.load("digits").X,
        "mouse brain": datasets.load("mouse_brain").sample(ROWS).X,
        "Fashion-MNIST pixels": fashion_pixels()[0][:ROWS].astype(np.float64),
        "Fashion-MNIST at 50 components, with duplicates": fashion_components()[repeats].astype(np.float64),
    }


def races() -> Iterator[Race]:
    for name, X in tables().items():
        for stress in TARGETS:
            yield from stress_races(stress, name, X[:NONMETRIC_ROWS] if stress == "nonmetric" else X)
        yield from stress_races("classical", f"distances of {name}", squareform(pdist(X)), "precomputed")
