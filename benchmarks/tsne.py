"""t-SNE against scikit-learn-intelex and tsne-h2pack, and on digits against scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.data import fashion_components
from benchmarks.harness import Race, Timing, best_time
from dimwidgets import TSNE, datasets
from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import CORES
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.quality import neighbour_recall

MEASURE = "recall of 10 neighbours"
SETTINGS = {"perplexity": 30, "max_iter": 750, "random_state": 0}
H2PACK_ROWS = 2000  # on fewer rows it is many times slower than the other peer


def _inputs() -> Iterator[tuple[str, Array]]:
    digits = datasets.load("digits").X
    yield "digits", digits
    yield "digits, a third of them twice", digits[[*range(len(digits)), *range(0, len(digits), 3)]]
    yield "mouse brain", datasets.load("mouse_brain").X
    yield "MNIST pixels", datasets.load("mnist").X
    for rows in (1500, 2000, 3000, 5000, 20_000, 70_000):
        yield "Fashion-MNIST components", fashion_components()[:rows]


def _time(name: str, estimator: Any, X: Array, search: Neighbours, warm: Array | None = None) -> Timing:
    return best_time(
        name, lambda rows: estimator().fit_transform(rows), X, partial(neighbour_recall, search), warm
    )


def races() -> Iterator[Race]:
    from sklearn.manifold import TSNE as Reference
    from sklearnex.manifold import TSNE as Intel
    from tsne_h2pack import TSNE as H2Pack

    h2pack = partial(H2Pack, knn_method="exact", n_jobs=CORES, **SETTINGS)
    for name, X in _inputs():
        X = X.astype("float32")
        search, label = Neighbours(X), f"{name}, {X.shape[0]:,} × {X.shape[1]}"
        ours = _time("dimwidgets", TSNE, X, search, X[:1000])
        peers = [_time("scikit-learn-intelex", partial(Intel, n_jobs=CORES, **SETTINGS), X, search)]
        if len(X) >= H2PACK_ROWS:
            peers.append(_time("tsne-h2pack", h2pack, X, search, fashion_components()[:5000]))
        yield Race("t-SNE", label, MEASURE, 2, ours, peers)
        if name == "digits":
            reference = _time("scikit-learn", partial(Reference, n_jobs=CORES, **SETTINGS), X, search)
            yield Race("t-SNE", label, MEASURE, 8, ours, [reference])
