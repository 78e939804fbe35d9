"""UMAP against umap-learn, which is left unseeded: with a seed it would use one thread."""

from collections.abc import Iterator
from functools import partial

from benchmarks.data import fashion_components, fashion_pixels
from benchmarks.harness import Race, best_time
from dimwidgets import UMAP, datasets
from dimwidgets.arrays import Array
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.quality import neighbour_recall

APPROXIMATE_ROWS = 4096  # from here on umap-learn uses another search, which needs its own warm-up


def _inputs() -> Iterator[tuple[str, Array]]:
    digits = datasets.load("digits").X
    yield "digits, a third of them twice", digits[[*range(len(digits)), *range(0, len(digits), 3)]]
    yield "mouse brain", datasets.load("mouse_brain").X
    yield "MNIST pixels", datasets.load("mnist").X
    yield "Fashion-MNIST pixels", fashion_pixels()[0][:10_000]
    for rows in (2000, 5000, 20_000, 70_000):
        yield "Fashion-MNIST components", fashion_components()[:rows]


def races() -> Iterator[Race]:
    import umap

    for name, X in _inputs():
        X = X.astype("float32")
        recall = partial(neighbour_recall, Neighbours(X))
        warm = X[:APPROXIMATE_ROWS] if len(X) >= APPROXIMATE_ROWS else None
        ours = best_time("dimwidgets", lambda rows: UMAP().fit_transform(rows), X, recall)
        peer = best_time("umap-learn", lambda rows: umap.UMAP().fit_transform(rows), X, recall, warm)
        label, target = f"{name}, {X.shape[0]:,} × {X.shape[1]}", 3 if len(X) < 70_000 else 2
        yield Race("UMAP", label, "recall of 10 neighbours", target, ours, [peer])
