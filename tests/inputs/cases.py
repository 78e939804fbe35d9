"""Every estimator, and the small table that the awkward inputs are made from."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.base import clone

from dimwidgets import KNN, LDA, MDS, NCA, PCA, RCA, SNE, TSNE, UMAP, Whitening

ESTIMATORS = {
    "pca": PCA(2),
    "pca-standardised": PCA(2, standardize=True),
    "kruskal": MDS(),
    "sammon": MDS(stress="sammon"),
    "classical": MDS(stress="classical"),
    "nonmetric": MDS(stress="nonmetric"),
    "sne": SNE(),
    "sne-symmetric": SNE(symmetric=True),
    "tsne": TSNE(),
    "tsne-tree": TSNE(method="barnes_hut"),
    "umap": UMAP(random_state=0),
    "lda": LDA(),
    "nca": NCA(2),
    "nca-raw": NCA(2, standardize=False),
    "nca-diagonal": NCA(diagonal=True),
    "rca": RCA(2),
    "whitening": Whitening(),
    "knn": KNN(),
}
STRESSES = ["kruskal", "sammon", "classical", "nonmetric"]
NEIGHBOURLY = ["sne", "sne-symmetric", "tsne", "tsne-tree", "umap"]
SUPERVISED = ["lda", "nca", "nca-raw", "nca-diagonal", "rca", "knn"]
MAPS = [name for name in ESTIMATORS if name != "knn"]

Y = np.repeat(["ash", "elm", "oak"], 20)
X = np.random.default_rng(0).normal(size=(60, 5)) + np.repeat(np.eye(3, 5) * [9, 7, 5, 0, 0], 20, axis=0)
X.flags.writeable = False
D = squareform(pdist(X))


def edited(value, *cells):
    table = D.copy()
    table[tuple(zip(*cells, strict=True))] = value
    return table


FAULTS = {
    "asymmetric": (edited([D[0, 1] + 1, 50], (0, 1), (3, 41)), "symmetric.*row 3 to row 41"),
    "half missing": (edited(np.nan, (3, 41)), "row 3 to row 41 is nan"),
    "upper triangle": (np.triu(D), "one triangle"),
    "lower triangle": (np.tril(D), "one triangle"),
    "negative": (edited([-1, -1, -5, -5], (0, 1), (1, 0), (3, 41), (41, 3)), "Negative.*row 3 to row 41"),
    "infinite": (edited(np.inf, (3, 41), (41, 3)), "infinite.*row 3 to row 41"),
    "not square": (D[:, :50], "square.*60 × 50"),
    "all zero": (0 * D, "above zero"),
    "similarities": (np.exp(-D), "diagonal.*similarities"),
    "correlations": (np.corrcoef(X), "diagonal.*similarities"),
}
"""Tables that are no dissimilarities, and what the refusal must say."""


def each(names=ESTIMATORS):
    return pytest.mark.parametrize("name", names)


def make(name, **parameters):
    """A fresh estimator, with those of `parameters` that it has."""
    estimator = clone(ESTIMATORS[name])
    return estimator.set_params(**{k: v for k, v in parameters.items() if k in estimator.get_params()})


def apply(estimator, rows):
    return getattr(estimator, "predict_proba" if isinstance(estimator, KNN) else "transform")(rows)


def outcome(estimator, table, labels):
    """The map, or KNN's shares of the votes."""
    if isinstance(estimator, KNN):
        return apply(estimator.fit(table, labels), table)
    return estimator.fit_transform(table, labels)


def result(name, table=X, labels=Y, **parameters):
    return outcome(make(name, **parameters), table, labels)


def early(name, table=X, labels=Y):
    """As `result`; but a chaotic run is stopped before it has blown rounding errors up."""
    return result(name, table, labels, **({"max_iter": 3} if name in NEIGHBOURLY else {}))


def assert_same_shape(a, b, tolerance=0.01):
    """The same distances, up to one factor."""
    first, second = (pdist(points.astype(float) / np.abs(points).max()) for points in (a, b))
    assert np.abs(first / first.mean() - second / second.mean()).max() < tolerance


def agreement(points, labels=Y):
    """The share of the rows whose nearest other row in the map has their label."""
    assert np.isfinite(points).all()
    points = np.asarray(points, float)
    squared = np.square(points[:, None] - points).sum(axis=2) + np.diag(np.full(len(points), np.inf))
    return np.mean(labels[squared.argmin(axis=1)] == labels)
