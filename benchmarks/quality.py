"""The quality measures against what scikit-learn and scipy offer for each."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from benchmarks.data import fashion_components, fashion_pixels
from benchmarks.harness import Race, best_time
from dimwidgets import PCA, datasets, quality
from dimwidgets.arrays import Array

K = 10
Measure = Callable[[Array, Array], float]


def _recall(X: Array, embedding: Array) -> float:
    true, seen = (NearestNeighbors(n_neighbors=K).fit(table).kneighbors()[1] for table in (X, embedding))
    return float((true[:, :, None] == seen[:, None]).any(axis=2).mean())


def _correlation(X: Array, embedding: Array) -> float:
    pairs = np.triu_indices(len(X), 1)
    return float(spearmanr(pairwise_distances(X)[pairs], pairwise_distances(embedding)[pairs]).statistic)


MEASURES: list[tuple[str, Measure, Measure]] = [
    ("Neighbour recall", quality.neighbour_recall, _recall),
    ("Trustworthiness", quality.trustworthiness, partial(trustworthiness, n_neighbors=K)),
    ("Distance correlation", quality.distance_correlation, _correlation),
]


def _on_map(measure: Measure, embedding: Array, rows: Array) -> float:
    return measure(rows, embedding[: len(rows)])


def races() -> Iterator[Race]:
    inputs = {
        "digits": datasets.load("digits").X,
        "Fashion-MNIST pixels": fashion_pixels()[0][:2000].astype(float),
        "Fashion-MNIST components": fashion_components()[:5000],
    }
    for name, X in inputs.items():
        embedding, label = PCA(2).fit_transform(X), f"{name}, {X.shape[0]:,} × {X.shape[1]}"
        for method, ours, theirs in MEASURES:
            if ours is quality.distance_correlation and len(X) > quality.PAIRED_ROWS:
                continue  # ours would sample
            own = best_time("dimwidgets", partial(_on_map, ours, embedding), X, float)
            peer = best_time("scikit-learn", partial(_on_map, theirs, embedding), X, float)
            yield Race(method, label, "value", 1, own, [peer])
