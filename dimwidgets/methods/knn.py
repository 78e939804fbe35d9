"""Nearest-neighbour classification, with three ways to choose K.

    prediction(x) = the most common label among the K fitted rows nearest to x
    P(c | x) = the share of those K that have the label c

    "loo":     the K that mislabels the fewest fitted rows, each predicted from the others
    "global":  K = exp(mean of H_i),  where H_i = -Σ_j p_ij log p_ij  and  p_ij ∝ exp(-|x_i - x_j|²)
    "local":   K = exp(H_i)  for the fitted row i nearest to x

The last two are rounded. If only some copies of a row fit among the K, all its copies share those votes.
`neighbours/` finds the neighbours, `kernels/knn.py` counts the votes, and `nca_scores.py` gives exp(H_i).
"""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from dimwidgets.arrays import Array
from dimwidgets.kernels.knn import LEVEL, running_winners
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.labels import matched
from dimwidgets.methods.base.classifier import Classifier
from dimwidgets.methods.base.doubts import warn_of_distances
from dimwidgets.methods.base.inputs import (
    as_classes,
    as_features,
    as_new_rows,
    check_choice,
    check_number,
    check_size,
    remember_columns,
)
from dimwidgets.methods.base.metrics import METRICS, SYNONYMS
from dimwidgets.methods.base.progress import progress
from dimwidgets.methods.nca_scores import global_perplexities, perplexities, score_maps
from dimwidgets.methods.neighbours import Neighbours

RULES = ("loo", "global", "local")
ALGORITHMS = ("auto", "kd_tree", "brute")
BLOCK = 4096
MAX_VOTES = 50_000_000  # rows × K held at once
TIE_BREAK = 1e-9


class Votes:
    """How many rows of each class there are in each group of identical rows."""

    def __init__(self, groups: Array, codes: Array, n_jobs: int | None) -> None:
        self.counts, self.n_jobs = sparse.csr_array((np.ones(len(codes), np.int32), (groups, codes))), n_jobs
        parts = self.counts.indptr, self.counts.indices, self.counts.data, np.bincount(groups)
        self._tally = tuple(part.astype(np.int32) for part in parts)

    def running(self, near: Array, k: int, own: Array | None = None) -> Array:
        """The winners among the first 1 to `k` rows of the groups in each line; see `running_winners`."""
        winners = np.empty((len(near), k), np.int32)
        own = np.full(len(near), -1, np.int32) if own is None else own.astype(np.int32)
        inputs = np.ascontiguousarray(near, np.int32), own, self._tally, self.counts.shape[1], winners
        over_blocks(running_winners, len(near), BLOCK, *inputs, n_jobs=self.n_jobs)
        return winners


def leave_one_out(search: Neighbours, codes: Array, k: int) -> Array:
    """Entry [i, j] is the class code that row i's j + 1 nearest other rows elect, for j up to `k`."""
    search.check_count(k)
    groups = search.copies.groups
    return Votes(groups, codes, search.n_jobs).running(search.itself_and_nearest(k)[0][groups], k, codes)


def running_vote(neighbours: Array, codes: Array, n_jobs: int | None = None) -> Array:
    """Entry [i, k] is the class code that the first k + 1 of `neighbours[i]` elect.

    `neighbours` holds row numbers, nearest first, and `codes` each row's class. Among tied classes, the one
    with the nearest member wins.
    """
    return Votes(np.arange(len(codes)), codes, n_jobs).running(neighbours, neighbours.shape[1])


def vote(neighbours: Array, codes: Array, n_jobs: int | None = None) -> Array:
    """The class code that each row of `neighbours` elects; see `running_vote`."""
    return running_vote(neighbours, codes, n_jobs)[:, -1]


def consistency_score(embedding: Any, y: Any, n_neighbors: int = 1, *, n_jobs: int | None = None) -> Any:
    """The share of rows whose nearest other rows elect their label: a step function of the map.

    A stack of maps, of shape (m, n, rank), gives m scores.
    """

    def score(points: Array, codes: Array) -> float:
        return float(
            np.mean(leave_one_out(Neighbours(points, n_jobs=n_jobs), codes, n_neighbors)[:, -1] == codes)
        )

    return score_maps(score, embedding, y)


class KNN(Classifier, BaseEstimator):
    """Give a row the label that most of its K nearest fitted rows have (Cover and Hart 1967).

    Among tied classes, the one with the nearest member wins. Identical rows share their votes.

    Parameters
    ----------
    n_neighbors : int, "loo", "global" or "local", default="loo"
        K, or how to choose it. "loo" takes the K with the least leave-one-out error. The other two read K
        from the scale of the fitted space, so they belong after `NCA`: "global" is NCA's `perplexity_`, and
        with "local" a new row uses the perplexity of its nearest fitted row.
    max_neighbors : int or None, default=50
        The largest K that "loo" tries and that "local" uses; None sets no bound.
    metric : str, default="euclidean"
        A name from `scipy.spatial.distance`, such as "cosine" or "jaccard", or "manhattan".
    algorithm : "auto", "kd_tree" or "brute", default="auto"
        How neighbours are found; the result is the same. "brute" compares every pair. "auto" searches a
        KD-tree with up to four columns, and otherwise skips whole clusters of far rows. For K above 32,
        where that is faster, so does "kd_tree".
    n_jobs : int or None, default=None
        Threads; None means every core. The result does not depend on it.

    Attributes
    ----------
    classes_ : array
        The labels as written, in the order of `predict_proba`'s columns.
    n_neighbors_ : int
        The K in use; with "local", the largest.
    loo_errors_ : array or None
        With "loo", entry K - 1 is the share of the fitted rows that their K nearest others get wrong.
    local_neighbors_ : array of shape (n_samples,) or None
        With "local", each fitted row's K.

    References
    ----------
    - Cover and Hart (1967), Nearest neighbor pattern classification.

    Examples
    --------
    >>> from dimwidgets import KNN
    >>> knn = KNN(3).fit([[0], [1], [2], [6], [7], [8]], ["a", "a", "a", "b", "b", "b"])
    >>> knn.predict([[1.5], [4.4]]).tolist()
    ['a', 'b']
    >>> knn.predict_proba([[4.4]]).round(2).tolist()
    [[0.33, 0.67]]
    """

    MAX_ROWS = 1_000_000

    def __init__(
        self,
        n_neighbors: int | str = "loo",
        *,
        max_neighbors: int | None = 50,
        metric: str = "euclidean",
        algorithm: str = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.max_neighbors = max_neighbors
        self.metric = metric
        self.algorithm = algorithm
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Store the rows, and choose K."""
        check_size(X, "KNN", self.MAX_ROWS)
        table = as_features(X)
        warn_of_distances(self, X)
        classes, codes = as_classes(matched(y, X), len(table), "KNN")
        most = self._most_neighbours(len(table))
        tree = True if self.algorithm == "kd_tree" else None
        with progress(self):
            search = Neighbours(table, self.metric, self.n_jobs, tree=tree, brute=self.algorithm == "brute")
            k, errors, local = self._choose_k(table, search, codes, most)
        self._search, self.classes_ = search, classes
        self._votes = Votes(search.copies.groups, codes, self.n_jobs)
        self.n_neighbors_, self.loo_errors_, self.local_neighbors_ = k, errors, local
        remember_columns(self, X)
        return self

    def predict(self, X: Any) -> Array:
        """The elected label of each row."""
        _, _, winners = self._elect(X)
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the votes. A tie's winner gets 1e-9 more, so that it is the largest."""
        near, k, winners = self._elect(X)
        if len(near) * len(self.classes_) > MAX_VOTES:
            raise ValueError(f"KNN gives at most {MAX_VOTES:,} shares at once: use fewer rows at a time.")
        copies, rows = self._search.copies, np.arange(len(winners))
        voting = copies.taken(near, k[:, None]) / copies.counts[near]
        starts = np.arange(0, near.size + 1, near.shape[1])
        voters = sparse.csr_array((voting.ravel(), near.ravel(), starts), (len(near), len(copies)))
        votes = (voters @ self._votes.counts).toarray()
        tied = (votes > votes[rows, winners, None] - LEVEL).sum(axis=1) > 1
        votes[rows, winners] *= 1 + TIE_BREAK * tied
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """The distances to each row's nearest fitted rows, and their positions, both nearest first.

        Without `X`, those of each fitted row to the others. `n_neighbors` is by default the K in use.
        """
        check_is_fitted(self)
        k, search = self.n_neighbors_ if n_neighbors is None else n_neighbors, self._search
        check_number("n_neighbors", k, 1, whole=True)
        rows = None if X is None else as_new_rows(self, X)
        _check_votes(search.n_rows if rows is None else len(rows), k)
        near, squared = search.nearest(k) if rows is None else search.query(rows, k)
        distances = (squared if search.is_angular else np.sqrt(squared)).astype(float) * search.distance_unit
        return (distances, near) if return_distance else near

    def _most_neighbours(self, n: int) -> int:
        check_choice("metric", self.metric, (*METRICS, *SYNONYMS))
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        if not isinstance(self.n_neighbors, str):
            check_number(f"With {n:,} rows, n_neighbors", self.n_neighbors, 1, n, whole=True)
            return int(self.n_neighbors)
        check_choice("n_neighbors, unless a count,", self.n_neighbors, RULES)
        if self.n_neighbors != "loo":  # the perplexity is that of NCA's Euclidean map
            check_choice(f"With n_neighbors={self.n_neighbors!r}, metric", self.metric, ("euclidean",))
        if self.max_neighbors is not None:
            check_number("max_neighbors", self.max_neighbors, 1, whole=True)
        return min(n - 1, self.max_neighbors or n)

    def _choose_k(
        self, table: Array, search: Neighbours, codes: Array, most: int
    ) -> tuple[int, Array | None, Array | None]:
        """K, the leave-one-out errors and the local Ks."""
        if self.n_neighbors == "loo":
            _check_votes(len(table), most)
            errors = (leave_one_out(search, codes, most) != codes[:, None]).mean(axis=0)
            return int(errors.argmin()) + 1, errors, None
        if self.n_neighbors == "global":
            return round(global_perplexities(perplexities(table, n_jobs=self.n_jobs))[0]), None, None
        if self.n_neighbors == "local":
            local = np.minimum(perplexities(table, n_jobs=self.n_jobs).round().astype(int), most)
            return int(local.max()), None, local
        return most, None, None

    def _elect(self, X: Any) -> tuple[Array, Array, Array]:
        """Each row's nearest distinct rows, how many rows vote, and the winning class code."""
        table = as_new_rows(self, X)
        _check_votes(len(table), self.n_neighbors_)
        near, _ = self._search.distinct.query(table, self.n_neighbors_)
        local, firsts = self.local_neighbors_, self._search.copies.firsts
        k = np.full(len(table), self.n_neighbors_) if local is None else local[firsts[near[:, 0]]]
        return near, k, self._votes.running(near, self.n_neighbors_)[np.arange(len(k)), k - 1]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _check_votes(n: int, k: int) -> None:
    if n * k > MAX_VOTES:
        raise ValueError(
            f"KNN counts at most {MAX_VOTES:,} votes at once, and {n:,} rows with {k:,} neighbours each are "
            "more. Use fewer neighbours, or fewer rows at a time."
        )
