"""The neighbour search that t-SNE, SNE, UMAP, kNN and the quality measures share."""

from typing import Any, Self

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import reopened_lock
from dimwidgets.kernels.neighbours import TIE, mark_listed
from dimwidgets.methods.base.inputs import check_choice, check_number, check_size
from dimwidgets.methods.base.metrics import NAMES, SYNONYMS
from dimwidgets.methods.neighbours.distances import Distances
from dimwidgets.methods.neighbours.features import Features
from dimwidgets.methods.neighbours.pairwise import Measured
from dimwidgets.methods.neighbours.spatial import split_keys

ANGULAR = ("cosine", "correlation")


class Neighbours:
    """Rows made ready for exact neighbour searches, which it remembers.

    t-SNE, SNE, UMAP and the quality measures accept one in place of `X`, and then share its searches.
    Equally near rows are ranked by lot, and the lot depends on their values, not on their places in `X`.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_columns), or (n_rows, n_rows) if precomputed
    metric : str
        A name from `scipy.spatial.distance`, "manhattan" or "precomputed".
        Under "cosine" and "correlation" each row is scaled to length 1, so a squared distance is 2 (1 - cos).
        Under "precomputed" a sparse `X` is a neighbour graph, whose absent pairs are unknown.
    n_jobs : int, optional
        Threads; by default every core. The answers do not depend on it.
    tree : bool, optional
        Whether to search a KD-tree; by default, only with up to four columns. Nor do they depend on this.
    brute : bool, optional
        Compare every pair, with no index at all, to see what an index saves.

    Attributes
    ----------
    n_rows : int
    shape : tuple
        The shape of `X`.
    scale : float
        The data's units per unit of `points`; a typical row lies about one unit from the centre.
    copies : Copies
        Which rows are identical.
    distinct : Features, Measured or Distances
        One copy of each row. All searching is done among these.
    """

    def __init__(
        self,
        X: Any,
        metric: str = "euclidean",
        n_jobs: int | None = None,
        *,
        tree: bool | None = None,
        brute: bool = False,
    ) -> None:
        check_choice("metric", metric, NAMES)
        check_size(X, "The neighbour search", None)
        self.metric, self.n_jobs = SYNONYMS.get(metric, metric), n_jobs
        self.is_angular = metric in ANGULAR
        self._lock = reopened_lock()
        self._keys = np.empty((0, 0), np.int64)
        self.distinct: Features | Distances | Measured
        if self.metric in ("euclidean", *ANGULAR):
            self.distinct = Features(X, self.metric, n_jobs, tree, brute)
        else:
            self.distinct = (
                Distances(X, n_jobs) if metric == "precomputed" else Measured(X, self.metric, n_jobs)
            )
        self.copies, self.scale, self.shape = self.distinct.copies, self.distinct.scale, self.distinct.shape
        self.n_rows = self.shape[0]

    @classmethod
    def of(cls, X: Any, metric: str = "euclidean", n_jobs: int | None = None) -> Self:
        """`X` itself if it already is a search, and otherwise a new search over it."""
        return X if isinstance(X, cls) else cls(X, metric, n_jobs)

    @property
    def points(self) -> Array | None:
        """The rows in float32, centred and divided by `scale`; None if there are no coordinates."""
        return None if self.distinct.points is None else self.distinct.points[self.copies.groups]

    @property
    def distance_unit(self) -> float:
        """The data's distance for 1 of ours; if `is_angular`, the 1 - cos for a squared distance of 1."""
        return self.scale**2 / 2 if self.is_angular else self.scale

    @property
    def rounding(self) -> float:
        """The squared distance, in units, by which the rounding of `X` may have parted two copies."""
        return (16 * self.distinct.precision) ** 2

    @property
    def most_neighbours(self) -> int:
        """The largest k that `nearest` takes: all other rows, or the fewest that a graph gives any row."""
        return self.n_rows - 1 if self.distinct.is_complete else self.distinct.most_neighbours

    def check_count(self, k: int) -> None:
        """Refuse more neighbours than a row has."""
        name = "The number of neighbours" if self.distinct.is_complete else "In this sparse graph, k"
        check_number(name, k, 1, self.most_neighbours, whole=True)

    def nearest(self, k: int, order: Array | None = None) -> tuple[Array, Array]:
        """Each row's `k` nearest other rows (int32) and their squared distances in units (float32).

        Both have shape (n_rows, k), nearest first. Copies come by lot, or as they stand in `order`.
        """
        self.check_count(k)
        near, squared = self.copies.expand(*self.itself_and_nearest(k), k + 1, order)
        near, squared = near[self.copies.groups], squared[self.copies.groups]
        before_itself = np.logical_and.accumulate(near[:, :k] != np.arange(self.n_rows)[:, None], axis=1)
        return np.where(before_itself, near[:, :k], near[:, 1:]), squared[:, 1:]

    def nearest_distinct(self, k: int) -> tuple[Array, Array]:
        """As `nearest`, among the distinct rows and in their numbering; all, if they are fewer than `k`."""
        k = min(int(k), self.distinct.most_neighbours)
        # `_keys` is only ever replaced by a wider array, so reading needs no lock.
        if self._keys.shape[1] < k:
            with self._lock:
                if self._keys.shape[1] < k:  # unless another thread found them while this one waited
                    # One more, which tells `are_near` whether the last is tied.
                    self._keys = self.distinct.search(min(k + 1, self.distinct.most_neighbours))
        return split_keys(self._keys[:, :k])

    def itself_and_nearest(self, k: int) -> tuple[Array, Array]:
        """As `nearest_distinct`, with each row before its neighbours: its copies are the nearest of all."""
        near, squared = self.nearest_distinct(k)
        return np.c_[np.arange(len(near), dtype=np.int32), near], np.pad(squared, ((0, 0), (1, 0)))

    def query(self, X_new: Any, k: int) -> tuple[Array, Array]:
        """As `nearest`, for new rows; if precomputed, each is a row of distances to the fitted rows."""
        check_number("The number of neighbours", k, 1, self.n_rows, whole=True)
        return self.copies.expand(*self.distinct.query(X_new, int(k)), int(k))

    def are_near(self, rows: Array, others: Array) -> Array:
        """Whether each of the k rows in a row's line of `others` can be one of its k nearest.

        Rows that tie with the k-th can, but only as many as the nearer rows leave places for.
        """
        k, groups = others.shape[1], self.copies.groups
        self.check_count(k)
        near, squared = (part[groups[rows]] for part in self.itself_and_nearest(k + 1))
        others, taken = groups[others], self.copies.taken(near, k + 1)
        last = np.where(taken > 0, squared, 0).max(axis=1, keepdims=True)
        slack = last * TIE + self.rounding

        def are_listed(is_wanted: Array) -> Array:
            found = np.empty(others.shape, bool)
            mark_listed(others, np.where(is_wanted, near, np.int32(-1)), len(self.copies), found)
            return found

        is_nearer, found = are_listed(squared < last - slack), are_listed(squared <= last + slack)
        more = np.flatnonzero(squared[:, -1:] <= last + slack)  # the search may not have listed all ties
        found[more] = self.distinct.squared_to_own(near[more, 0], others[more]) <= (last + slack)[more]
        places = np.where(squared < last - slack, 0, taken).sum(axis=1, keepdims=True)
        return np.asarray(is_nearer | (found & ((found & ~is_nearer).cumsum(axis=1) <= places)))

    def squared_distances(self, rows: Array, others: Array | None = None) -> Array:
        """From each of a few `rows` to each of `others` (by default all), in units, to about four digits."""
        groups = self.copies.groups
        return self.distinct.squared_distances(groups[rows], groups if others is None else groups[others])

    def principal_scores(self, d: int) -> Array:
        """A start for a map, in units: the rows on the distinct rows' first `d` principal axes.

        Surplus columns are 0. Under a metric without coordinates, they come from classical scaling.
        """
        return np.asarray(self.distinct.principal_scores(d)[self.copies.groups])

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=reopened_lock())
