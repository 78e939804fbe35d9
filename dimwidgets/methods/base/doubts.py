"""Input or a result that is valid, but most likely not what was meant."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from dimwidgets.methods.base.dissimilarities import ROUNDING
from dimwidgets.methods.base.inputs import as_table

FEWEST_ROWS = 4
FILLED = 0.75  # of the pairs; a graph's adjacency matrix has more zeros, and does serve as features
DISTANCES_AS_FEATURES = "This square table looks like distances, but its rows were taken for features."


def reads_distances_as_features(estimator: Any, X: Any) -> bool:
    """Whether `X` is square, with a zero diagonal and a positive triangle, yet not declared precomputed."""
    if getattr(estimator, "metric", None) == "precomputed":
        return False
    if not isinstance(X, np.ndarray | pd.DataFrame | list) or not FEWEST_ROWS <= len(X) == np.shape(X)[-1]:
        return False
    table = as_table(X, keep_float32=True)
    if max(np.abs(table.diagonal()).max(), -table.min()) > ROUNDING * table.max():
        return False
    filled, n = table > 0, len(table)
    return bool(max(np.triu(filled, 1).sum(), np.tril(filled, -1).sum()) > FILLED * n * (n - 1) / 2)


def warn_of_distances(estimator: Any, X: Any) -> None:
    """Name a table of distances that `fit` is about to take for features."""
    if reads_distances_as_features(estimator, X):
        cure = "give" if hasattr(estimator, "metric") and not is_classifier(estimator) else "use MDS with"
        warn([f'{DISTANCES_AS_FEATURES} If it holds distances, {cure} metric="precomputed".'])


def warn(texts: Iterable[str]) -> None:
    """At every fit: `warnings.warn` would show a text only the first time."""
    for text in texts:
        warnings.warn_explicit(text, UserWarning, "dimwidgets", 0)
