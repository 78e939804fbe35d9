"""How well any map keeps the dissimilarities: its stress, each point's share, its Shepard diagram.

`X` is a table of features, a square table with `metric="precomputed"`, or prepared `Pairs`.
"""

import weakref
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from dimwidgets.arrays import Array
from dimwidgets.methods.base.dissimilarities import as_dissimilarities
from dimwidgets.methods.base.inputs import as_features, check_choice, check_number, check_size
from dimwidgets.methods.mds.classical import Strain
from dimwidgets.methods.mds.nonmetric import SHEPARD_PAIRS, NonMetric
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.mds.stress import Sammon, Stress

STRESSES: dict[str, type[Stress | Strain]] = {
    "kruskal": Stress,
    "sammon": Sammon,
    "classical": Strain,
    "nonmetric": NonMetric,
}
MAX_ROWS = 20_000
MAX_NONMETRIC_ROWS = 5_000
STEEP = 10  # times the rise of the dissimilarities; a sound fit's targets seldom rise 3 times as much
VISIBLE = 0.05  # of the largest dissimilarity: a narrower group is about a point in the data too


class Shepard(NamedTuple):
    """Pairs in rising order of dissimilarity; `rows` has the two row numbers of each."""

    dissimilarities: Array
    distances: Array
    targets: Array
    rows: Array


def stress_of(X: Any, embedding: ArrayLike, stress: str = "kruskal", *, metric: str = "euclidean") -> float:
    """The stress of `embedding` as it stands, normalised as `MDS.stress_` is."""
    pairs = pairs_for(X, stress, metric)
    return measure(pairs, stress).loss(as_map(embedding, pairs.n))


def stress_shares(
    X: Any, embedding: ArrayLike, stress: str = "kruskal", *, metric: str = "euclidean"
) -> Array:
    """Each row's share of the squared errors. They add up to 1, unless there are no errors."""
    pairs = pairs_for(X, stress, metric)
    misfits = measure(pairs, stress).misfits(as_map(embedding, pairs.n))
    return np.asarray(misfits / (misfits.sum() or 1))


def shepard(
    X: Any,
    embedding: ArrayLike,
    stress: str = "kruskal",
    *,
    metric: str = "euclidean",
    max_pairs: int = SHEPARD_PAIRS,
) -> Shepard:
    """Map distance against dissimilarity for a fixed sample of the known pairs, or for all when few.

    The targets are the monotone fit to all pairs under "nonmetric", and otherwise the dissimilarities.
    """
    check_choice("stress", stress, tuple(STRESSES))
    check_number("max_pairs", max_pairs, 1, whole=True)
    if stress != "nonmetric":  # a sample needs no table of all pairs, so any size will do
        pairs = X if isinstance(X, Pairs) else Pairs(X, metric)
        return diagram(pairs, as_map(embedding, pairs.n), max_pairs, None)
    pairs = pairs_for(X, stress, metric)
    points = as_map(embedding, pairs.n)
    ranked = cast(NonMetric, measure(pairs, stress))
    return diagram(pairs, points, max_pairs, ranked.targets(points, max_pairs))


def diagram(pairs: Pairs, embedding: Array, size: int, targets: Array | None) -> Shepard:
    """The diagram of `pairs.sample(size)`, whose `targets`, if any, are over the data's unit."""
    places, deltas = pairs.sample(size)
    rows = np.column_stack(pairs.rows_at(places))
    distances = np.linalg.norm(embedding[rows[:, 0]] - embedding[rows[:, 1]], axis=1)
    aims = deltas if targets is None else targets.astype(float) * pairs.unit
    order = np.lexsort((aims, deltas))
    return Shepard(deltas[order], distances[order], aims[order], rows[order])


def has_collapsed(fit: Shepard) -> bool:
    """Whether the monotone fit is a step: near 0 for all pairs within groups that the data gives a width."""
    apart = fit.dissimilarities > 0
    deltas, targets = fit.dissimilarities[apart], fit.targets[apart]
    span = max(3, len(deltas) // 50)  # the fewest pairs below the step, and the most within it
    below, above = slice(span - 1, -span), slice(2 * span - 1, None)
    is_wide = deltas[below] > VISIBLE * deltas[-1]
    rise = deltas[above] / deltas[below]
    return bool(((targets[above] > STEEP * rise * targets[below]) & is_wide).any())


def pairs_for(X: Any, stress: str, metric: str, n_jobs: int | None = None) -> Pairs:
    """`X` as `Pairs`, unless it is too large for this stress, or has gaps that this stress cannot take."""
    check_choice("stress", stress, tuple(STRESSES))
    if stress == "nonmetric":
        check_size(X, "Non-metric MDS", MAX_NONMETRIC_ROWS, 'stress="kruskal"')
    check_size(X, "MDS", MAX_ROWS, "PCA, t-SNE or UMAP")
    pairs = X if isinstance(X, Pairs) else Pairs(X, metric, n_jobs)
    if stress == "classical" and pairs.known < pairs.count:
        as_dissimilarities(pairs.table if X is pairs else X)  # refuses, naming a missing pair
    return pairs


def measure(pairs: Pairs, stress: str) -> Stress | Strain:
    """The named stress on these pairs."""
    # A weak link back, or the cycle would hold gigabytes until the next full garbage collection.
    return pairs.kept(stress, lambda: STRESSES[stress](weakref.proxy(pairs)))


def as_map(embedding: ArrayLike, n: int) -> Array:
    """A finite map of `n` rows."""
    points = as_features(embedding)
    if len(points) != n:
        raise ValueError(f"The map has {len(points):,} rows, but the data has {n:,}.")
    return points
