"""How faithful a map is to its data. For every measure, 1 is best.

`X` is a table, a matrix of distances with `metric="precomputed"`, or a `Neighbours`, which remembers its
search from call to call. `embedding` has a row for each of its rows. With `per_point=True`, a measure returns
one value for each row. No measure holds an n × n array.

Rows that tie with the k-th nearest may take its place, and no measure depends on the order of the rows.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.kernels.quality import centred_ranks, excess_ranks
from dimwidgets.kernels.threads import joined_blocks, over_blocks
from dimwidgets.labels import are_classes, matched
from dimwidgets.methods.base.inputs import as_classes, check_label_count, check_number
from dimwidgets.methods.knn import leave_one_out
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.neighbours.spatial import as_keys

RANKED_ROWS = 10_000
PAIRED_ROWS = 2_000
BLOCK_ROWS = 128


def neighbour_recall(
    X: Any, embedding: Any, n_neighbors: int = 10, per_point: bool = False, *, metric: str = "euclidean"
) -> Any:
    """The share of a row's nearest neighbours in the data that are also its nearest in the map."""
    kept = 1 - false_neighbours(X, embedding, n_neighbors, metric=metric)[1].mean(axis=1)
    return _summary(kept, per_point)


def false_neighbours(
    X: Any, embedding: Any, n_neighbors: int = 10, *, metric: str = "euclidean"
) -> tuple[Array, Array]:
    """Each row's nearest rows in the map, and which of them are not among its nearest in the data.

    After `near, false = false_neighbours(X, embedding)`, row i's false neighbours are `near[i][false[i]]`.
    """
    return _intruders(*_searches(X, embedding, metric), n_neighbors)


def trustworthiness(
    X: Any,
    embedding: Any,
    n_neighbors: int = 10,
    per_point: bool = False,
    *,
    metric: str = "euclidean",
    max_rows: int = RANKED_ROWS,
) -> Any:
    """Whether neighbours in the map are near in the data too (Venna and Kaski, 2001).

    A row scores 1 - 2 Σ (r - k) / (k (2n - 3k - 1)), where the sum is over its false neighbours and r is
    the rank of one in the data. Above `max_rows` rows, the overall value is the mean over a fixed sample
    of that many, each still ranked against all rows.
    """
    data, picture = _searches(X, embedding, metric)
    return _rank_score(data, picture, n_neighbors, per_point, max_rows)


def continuity(
    X: Any,
    embedding: Any,
    n_neighbors: int = 10,
    per_point: bool = False,
    *,
    metric: str = "euclidean",
    max_rows: int = RANKED_ROWS,
) -> Any:
    """Whether neighbours in the data are near in the map too: `trustworthiness` with the two exchanged."""
    data, picture = _searches(X, embedding, metric)
    return _rank_score(picture, data, n_neighbors, per_point, max_rows)


def distance_correlation(
    X: Any, embedding: Any, *, per_point: bool = False, metric: str = "euclidean", max_rows: int = PAIRED_ROWS
) -> Any:
    """Spearman's rank correlation between distances in the data and in the map.

    It is NaN if they are all equal on one side alone.
    Overall it is taken over the pairs of a fixed sample of at most `max_rows` rows, and per point over the
    distances from that point to the others in the sample.
    """
    searches = _searches(X, embedding, metric)
    n, n_jobs = searches[0].n_rows, searches[0].n_jobs
    check_number("max_rows", max_rows, 2, whole=True)
    sample = _by_lot(*searches)[:max_rows]
    if not per_point:
        ranks = over_blocks(lambda i, _: _pair_ranks(searches[i], sample), 2, 1, n_jobs=n_jobs)
        return float(_correlations(*ranks)[0])

    def correlate(rows: Array) -> Array:
        others = rows[:, None] != sample
        distances = (
            search.squared_distances(rows, sample)[others].reshape(len(rows), -1) for search in searches
        )
        return _correlations(*map(_ranks, searches, distances))

    values = np.empty(n)
    for rows in (sample, np.setdiff1d(np.arange(n), sample)):  # a sampled row has one distance fewer
        values[rows] = _by_blocks(correlate, rows, n_jobs)
    return values


def knn_accuracy(embedding: Any, y: Any, n_neighbors: int = 10, per_point: bool = False) -> Any:
    """The share of the rows whose nearest other rows elect their label; a tie goes to the nearest."""
    picture = Neighbours.of(embedding)
    codes = as_classes(matched(y, embedding), picture.n_rows, "knn_accuracy")[1]
    elected = leave_one_out(picture, codes, n_neighbors)[:, -1]
    return _summary((elected == codes).astype(float), per_point)


class Cohesion(NamedTuple):
    share: float
    """Of the nearest neighbours of the group's rows, the share that is in the group."""
    chance: float
    """That share for as many rows drawn at random."""
    pieces: int
    """The parts of the group that no neighbours link, counting those with a tenth of its rows or more."""
    n_neighbors: int


def cohesion(X: Any, rows: Any, n_neighbors: int = 10, *, metric: str = "euclidean") -> Cohesion:
    """How well a group of `rows`, given as positions or a mask, holds together in the data.

    A slice of an even gradient holds together too: this can show that a group is none, not that it is one.
    """
    data = Neighbours.of(X, metric)
    group = np.unique(np.arange(data.n_rows)[rows])
    check_number("The number of rows in the group", len(group), 2)
    k, copies = min(n_neighbors, data.most_neighbours, len(group) - 1), data.copies
    members = np.bincount(copies.groups[group], minlength=len(copies))
    own = np.flatnonzero(members)
    near = data.itself_and_nearest(n_neighbors)[0][own]
    # Copies share their places, and a row is left out of its own.
    itself = np.arange(near.shape[1]) == 0
    inside = (members[near] - itself) / np.maximum(copies.counts[near] - itself, 1)
    share = ((copies.taken(near, k + 1) - itself) * inside).sum(axis=1) @ members[own] / (k * len(group))
    firsts, slots = np.nonzero(members[near])
    links = sparse.coo_array((np.ones(len(firsts)), (firsts, np.searchsorted(own, near[firsts, slots]))))
    sizes = np.bincount(sparse.csgraph.connected_components(links, directed=False)[1], members[own])
    pieces = int((sizes >= max(2, len(group) / 10)).sum())
    return Cohesion(float(share), (len(group) - 1) / (data.n_rows - 1), pieces, k)


def scores(
    X: Any,
    embedding: Any,
    y: Any = None,
    n_neighbors: int = 10,
    *,
    metric: str = "euclidean",
    max_rows: int | None = None,
) -> dict[str, float]:
    """Every measure that applies, by name: `knn_accuracy` needs a `y` that gives each row a class.

    On few rows, `n_neighbors` shrinks to stay under half of them. `max_rows` replaces the measures' own
    sample sizes: a few hundred is enough to follow a running map.
    """
    data, picture = _searches(X, embedding, metric)
    check_number("n_neighbors", n_neighbors, 1, whole=True)
    if y is not None:
        y = matched(y, X if hasattr(X, "columns") else embedding)
        check_label_count(y, data.n_rows)
    k = min(n_neighbors, max(1, (data.n_rows - 1) // 2), data.most_neighbours)
    sample: dict[str, Any] = {} if max_rows is None else {"max_rows": max_rows}
    values = {"neighbour_recall": neighbour_recall(data, picture, k)}
    if data.n_rows > 2 and data.distinct.is_complete:
        values["trustworthiness"] = trustworthiness(data, picture, k, **sample)
        values["continuity"] = continuity(data, picture, k, **sample)
        values["distance_correlation"] = distance_correlation(data, picture, **sample)
    if _can_be_predicted(y):
        values["knn_accuracy"] = knn_accuracy(picture, y, k)
    return values


def _can_be_predicted(y: Any) -> bool:
    """Whether `y` gives each row a class, with two classes or more and some rows that share one."""
    try:
        return y is not None and bool(as_classes(y, len(y), "scores")) and are_classes(np.asarray(y))
    except ValueError:
        return False


def _searches(X: Any, embedding: Any, metric: str) -> tuple[Neighbours, Neighbours]:
    data = Neighbours.of(X, metric)
    try:
        picture = Neighbours.of(embedding, n_jobs=data.n_jobs)
    except ValueError as error:
        raise ValueError(f"The embedding cannot be scored. {error}") from error
    if data.n_rows != picture.n_rows:
        raise ValueError(f"The data has {data.n_rows:,} rows but the embedding has {picture.n_rows:,}.")
    return data, picture


def _summary(values: Array, per_point: bool) -> Array | float:
    return values if per_point else float(values.mean())


def _by_blocks(measure: Callable[[Array], Array], rows: Array, n_jobs: int | None) -> Array:
    return joined_blocks(lambda at: measure(rows[at]), len(rows), BLOCK_ROWS, n_jobs)


def _by_lot(one: Neighbours, other: Neighbours) -> Array:
    """The rows in an order that owes nothing to their places, to draw samples and to choose among copies."""
    return one.copies.by_lot(other.copies)


def _intruders(judge: Neighbours, claimant: Neighbours, k: int) -> tuple[Array, Array]:
    """The neighbours according to `claimant`, and which of them `judge` puts farther away."""
    claimed = claimant.nearest(k, _by_lot(judge, claimant))[0]
    return claimed, ~judge.are_near(np.arange(judge.n_rows), claimed)


def _rank_score(judge: Neighbours, claimant: Neighbours, k: int, per_point: bool, max_rows: int) -> Any:
    n, groups = judge.n_rows, judge.copies.groups
    check_number(f"To stay under half of the {n:,} rows, n_neighbors", k, 1, (n - 1) // 2, whole=True)
    check_number("max_rows", max_rows, 2, whole=True)
    claimed, absent = _intruders(judge, claimant, k)

    def penalise(rows: Array) -> Array:
        excess, squared = np.empty(len(rows)), judge.distinct.squared_distances(groups[rows], np.s_[:])
        excess_ranks(squared, judge.copies.counts, groups[claimed[rows]], absent[rows], excess)
        return excess

    sample = _by_lot(judge, claimant)[: n if per_point else max_rows]
    penalties = _by_blocks(penalise, sample, judge.n_jobs)[sample.argsort()]
    return _summary(1 - 2 * penalties / k / (2.0 * n - 3.0 * k - 1), per_point)


def _pair_ranks(search: Neighbours, sample: Array) -> Array:
    """The centred rank of the distance of each pair in the sample, as one long row."""
    parts = []
    for first in range(0, len(sample), BLOCK_ROWS):
        squared = search.squared_distances(sample[first : first + BLOCK_ROWS], sample[first:])
        parts += [row[place + 1 :] for place, row in enumerate(squared)]
    return _ranks(search, np.concatenate(parts)[None])


def _ranks(search: Neighbours, squared: Array) -> Array:
    keys, ranks = as_keys(squared), np.empty(squared.shape, np.float32)
    keys.sort()
    centred_ranks(keys, search.rounding, ranks)
    return ranks


def _correlations(a: Array, b: Array) -> Array:
    """Pearson's correlation between the rows of two centred arrays; 1 where both are constant."""
    ab, aa, bb = (np.einsum("ij,ij->i", u, v, dtype=np.float64) for u, v in ((a, b), (a, a), (b, b)))
    with np.errstate(invalid="ignore"):
        return np.where(aa + bb == 0, 1.0, ab / np.sqrt(aa * bb))
