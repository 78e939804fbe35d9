"""Run every method once, on inputs that reach each of its kernels, so that numba's cache holds them all."""

from collections.abc import Iterator

from dimwidgets import KNN, LDA, MDS, NCA, SNE, TSNE, UMAP, datasets, quality
from dimwidgets.arrays import Array


def warm_up() -> Iterator[str]:
    """Yields the name of each part as it becomes ready, in the order in which the course needs them."""
    digits = datasets.load("digits")
    for name, part in [
        ("t-SNE", _tsne),
        ("Map quality", _quality),
        ("MDS", _mds),
        ("SNE", _sne),
        ("UMAP", _umap),
        ("NCA, LDA and kNN", _supervised),
        ("Plotting", _plotting),
    ]:
        part(digits.X, digits.y)
        yield name


def _tsne(X: Array, _: object) -> None:
    for rows in (X, X[:100]):  # the tree, and exact repulsion
        for model in (TSNE(max_iter=2), TSNE(max_iter=2, dof=0.5), TSNE(3, max_iter=2)):
            model.fit(rows).transform(rows[:2] + 1)
    next(TSNE().steps(X[:100])).explain(0)


def _quality(X: Array, y: object) -> None:
    Z = TSNE(max_iter=2).fit_transform(X)
    quality.scores(X, Z, y)
    quality.scores(datasets.load("eurodist").X, Z[:21], metric="precomputed")


def _mds(X: Array, _: object) -> None:
    for stress in ("kruskal", "sammon", "classical", "nonmetric"):
        MDS(stress=stress, max_iter=2).fit(X[:100])
        MDS(stress=stress, metric="precomputed", max_iter=2).fit(datasets.load("eurodist").X)
    MDS(metric="precomputed", max_iter=2).fit(datasets.load("antigenic").X)


def _sne(X: Array, _: object) -> None:
    SNE(max_iter=2).fit(X[:100])


def _umap(X: Array, _: object) -> None:
    UMAP(max_iter=2).fit(X).transform(X[:2] + 1)
    frame = next(UMAP().steps(X[:100]))
    frame.explain(0), frame.loss


def _supervised(X: Array, y: object) -> None:
    for objective in ("expected", "log", "pairwise"):
        for rank in (2, None):
            NCA(rank, objective, max_iter=2).fit(X, y)
    for rows in (X, LDA(2).fit_transform(X, y)):
        for count in ("loo", "local"):
            KNN(count).fit(rows, y).predict_proba(rows[:10])


def _plotting(X: Array, _: object) -> None:
    import dimwidgets.widgets  # noqa: F401  (matplotlib lists the system's fonts on first import)
