"""Peak memory at the corners of the limits in docs/limits.md, each in a fresh process.

A corner that would take minutes is run at a tenth of its size, and what that adds is multiplied by ten.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone

from benchmarks.harness import in_fresh_process
from benchmarks.resources import peak_megabytes
from dimwidgets import KNN, LDA, MDS, NCA, PCA, RCA, SNE, TSNE, UMAP, Whitening

FULL, ROWS, COLUMNS, BOTH = (1, 1), (0.1, 1), (1, 0.1), (0.1**0.5, 0.1**0.5)  # what is left of each side
CORNERS = [
    (PCA(standardize=True), 1_000_000, 100, "frame", FULL),
    (PCA(50), 20_000, 5000, "sparse", BOTH),
    (PCA(399, standardize=True), 10_000, 10_000, "frame", BOTH),
    (PCA(3, standardize=True), 100, 1_000_000, "frame", COLUMNS),
    (PCA("cv", standardize=True), 8000, 5000, "frame", BOTH),
    (Whitening(), 20_000, 5000, "frame", BOTH),
    (LDA(), 10_000_000, 10, "frame", ROWS),
    (LDA(), 20_000, 5000, "classes of two", BOTH),
    (RCA(), 20_000, 5000, "classes of two", BOTH),
    (RCA(), 25, 1_000_000, "frame", COLUMNS),
    (MDS(100, max_iter=1), 20_000, 5000, "frame", BOTH),
    (MDS(max_iter=1), 100, 1_000_000, "frame", COLUMNS),
    (MDS(200, metric="precomputed", max_iter=1), 10_000, 10_000, "distances", BOTH),
    (MDS(stress="nonmetric", max_iter=1), 5000, 20_000, "frame", BOTH),
    (SNE(perplexity=1999, max_iter=1), 10_000, 10_000, "frame", BOTH),
    (TSNE(perplexity=66, max_iter=1), 300_000, 333, "frame", ROWS),
    (TSNE(max_iter=1), 100, 1_000_000, "frame", COLUMNS),
    (UMAP(30, n_components=10, max_iter=1), 1_000_000, 100, "frame", ROWS),
    (KNN(), 1_000_000, 100, "frame", ROWS),
    (NCA(196, max_iter=1), 50_000, 800, "frame", BOTH),
    (NCA(785, max_iter=12, tol=0), 6324, 6324, "frame", BOTH),
    (NCA(9, max_iter=12, tol=0), 40, 1_000_000, "frame", COLUMNS),
]


def corners() -> Iterator[dict[str, str]]:
    for estimator, n, p, kind, shares in CORNERS:
        smaller = clone(estimator)
        for name in ("n_components", "perplexity") if shares is BOTH else ():
            if isinstance(value := getattr(smaller, name, None), int):
                smaller.set_params(**{name: max(1, int(value * shares[0]))})
        before, peak = in_fresh_process(_peaks, smaller, int(n * shares[0]), int(p * shares[1]), kind)
        yield {
            "Estimator": f"`{estimator}`",
            "Input": f"{n:,} × {p:,}, {kind}",
            "Run at": "full size" if shares is FULL else "a tenth",
            "Peak memory, GB": f"{(before + (peak - before) / np.prod(shares)) / 1000:.1f}",
        }


def _peaks(estimator: Any, n: int, p: int, kind: str) -> tuple[int, int]:
    """With the kernels loaded, and after the fit. The input and the map are counted."""
    warm = clone(estimator).set_params(
        **{k: 2 for k in ("n_components", "perplexity") if hasattr(estimator, k)}
    )
    warm.fit(_table(700, 30, kind), np.arange(700) % 3)
    before = peak_megabytes()
    X, y = _table(n, p, kind), np.arange(n) % (n // 2 if kind == "classes of two" else 3)
    getattr(estimator, "fit_transform", estimator.fit)(X, y)
    return before, peak_megabytes()


def _table(n: int, p: int, kind: str) -> Any:
    """Input that costs copies: a DataFrame in column order with a far row, or distances with rounding."""
    random = np.random.default_rng(0)
    if kind == "sparse":
        return sparse.random_array((n, p), density=0.1, rng=random, format="csr")
    points = random.normal(size=(n, 3))
    points[0] *= 100
    if kind == "distances":
        distances = cdist(points, points)
        distances[0, 1] *= 1 + 1e-9
        return distances
    columns = random.normal(size=(p, 3)) @ points.T
    for block in np.array_split(columns, 100):
        block += random.normal(0, 0.01, block.shape)
    return pd.DataFrame(columns.T, copy=False)
