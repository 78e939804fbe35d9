"""The quality measures against what scikit-learn and scipy offer for each."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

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


def _continuity(X: Array, embedding: Array) -> float:
    return float(trustworthiness(embedding, X, n_neighbors=K))


def _accuracy(y: Array, _: Array, embedding: Array) -> float:
    y = y[: len(embedding)]
    return float(np.mean(KNeighborsClassifier(K).fit(embedding, y).predict(None) == y))


def _own_accuracy(y: Array, _: Array, embedding: Array) -> float:
    return float(quality.knn_accuracy(embedding, y[: len(embedding)], K))


MEASURES: list[tuple[str, Measure, Measure]] = [
    ("Neighbour recall", quality.neighbour_recall, _recall),
    ("Trustworthiness", quality.trustworthiness, partial(trustworthiness, n_neighbors=K)),
    ("Continuity", quality.continuity, _continuity),
    ("Distance correlation", quality.distance_correlation, _correlation),
]


def _on_map(measure: Measure, embedding: Array, rows: Array) -> float:
    return measure(rows, embedding[: len(rows)])


def races() -> Iterator[Race]:
    digits, (pixels, labels) = datasets.load("digits"), fashion_pixels()
    inputs = {
        "digits": (digits.X, np.asarray(digits.y)),
        "Fashion-MNIST pixels": (pixels[:2000].astype(float), labels),
        "Fashion-MNIST components": (fashion_components()[:5000], labels),
    }
    for name, (X, y) in inputs.items():
        embedding, label = PCA(2).fit_transform(X), f"{name}, {X.shape[0]:,} × {X.shape[1]}"
        accuracy = ("kNN accuracy", partial(_own_accuracy, y), partial(_accuracy, y))
        for method, ours, theirs in [*MEASURES, accuracy]:
            if ours is quality.distance_correlation and len(X) > quality.PAIRED_ROWS:
                continue  # ours would sample
            own = best_time("dimwidgets", partial(_on_map, ours, embedding), X, float)
            peer = best_time("scikit-learn", partial(_on_map, theirs, embedding), X, float)
            yield Race(method, label, "value", 1, own, [peer])
