"""One PCA at full rank, and what is kept and lost by cutting it at each lower rank."""

import threading
from collections.abc import Callable
from functools import cached_property

import numpy as np

from dimwidgets import quality
from dimwidgets.arrays import Array
from dimwidgets.methods.neighbours.search import Neighbours, sample_rows
from dimwidgets.methods.pca import PCA
from dimwidgets.widgets.explorers.scores import FEWEST_ROWS
from dimwidgets.widgets.explorers.subject import Subject

JUDGED_ROWS = 5000
RANKED_ROWS = 500  # trustworthiness and the rank correlation are estimated from so many
CURVE_RANKS = 12


class Ranks:
    """`count` is the number of neighbours that a row is judged on."""

    def __init__(self, subject: Subject, pca: PCA, count: int) -> None:
        self.subject, self.pca, self.count = subject, pca, count
        self.scores = pca.fit_transform(subject.data.X)
        self.shares: Array = pca.explained_variance_ratio_
        self.judged_rows = sample_rows(subject.n_rows, JUDGED_ROWS)
        self.qualities: dict[int, dict[str, float]] = {}
        self.knn_errors: dict[int, float] = {}
        self._wanted: int | None = None
        self._working = False
        self._lock = threading.Lock()

    def spread(self, count: int) -> list[int]:
        """Up to `count` ranks from the first to the last, closer together at first."""
        full = len(self.shares)
        ranks = np.arange(1, full + 1) if full <= count else np.geomspace(1, full, count).round()
        return sorted({int(rank) for rank in ranks})

    def unexplained(self, rank: int) -> Array:
        """Each row's squared distance from its rebuilt self, as a share of the total variance."""
        variances = self.pca.explained_variance_
        weights = (
            self.shares[rank:] if self.pca.whiten else np.full(len(variances) - rank, 1 / variances.sum())
        )
        return np.asarray(np.einsum("ij,ij,j->i", self.scores[:, rank:], self.scores[:, rank:], weights))

    @cached_property
    def truth(self) -> Neighbours:
        """Neighbours in the table that PCA sees, which may be standardised."""
        return Neighbours(self._table) if self.pca.standardize else self.subject.neighbours()

    def false_pairs(self, rank: int) -> Array:
        """Rows whose nearest neighbour at this rank is none of their true neighbours, each with that row."""
        near, false = quality.false_neighbours(self.truth, self.scores[:, :rank], self.count)
        return np.column_stack([np.arange(len(near)), near[:, 0]])[false[:, 0]]

    def judge(self, rank: int) -> None:
        """Fill in `qualities` at this rank, and the curve of `knn_errors`."""
        while job := self._next_job(rank):
            job()

    def judge_later(self, rank: int, report: Callable[[], None]) -> None:
        """The same on a thread, so that a slider need not wait; `report` follows each new figure."""
        with self._lock:
            self._wanted = rank
            if not self._working and self._next_job(rank):
                self._working = True
                threading.Thread(target=self._work, args=[report], daemon=True).start()

    def _work(self, report: Callable[[], None]) -> None:
        while True:
            with self._lock:
                job = self._next_job(self._wanted or 1)
                self._working = job is not None
            if job is None:
                return
            job()
            report()

    def _next_job(self, rank: int) -> Callable[[], None] | None:
        if rank not in self.qualities:
            return lambda: self._measure(rank)
        curve = [] if self.subject.classes is None else self.spread(CURVE_RANKS)
        missing = [k for k in curve if k not in self.knn_errors]
        return (lambda: self._classify(missing[0], self._search(missing[0]))) if missing else None

    def _measure(self, rank: int) -> None:
        search, found = self._search(rank), {}
        self._classify(rank, search)
        if search.n_rows >= FEWEST_ROWS:
            found = quality.scores(self._judged_truth, search, None, self.count, max_rows=RANKED_ROWS)
        self.qualities[rank] = found

    def _classify(self, rank: int, search: Neighbours) -> None:
        if (classes := self.subject.classes) is not None:
            error = 1 - quality.knn_accuracy(search, classes[self.judged_rows], self.count)
            self.knn_errors = self.knn_errors | {rank: error}  # a new dict: the old one may be being drawn

    def _search(self, rank: int) -> Neighbours:
        return Neighbours(self.scores[self.judged_rows, :rank])

    @cached_property
    def _judged_truth(self) -> Neighbours:
        return self.truth if self.subject.n_rows <= JUDGED_ROWS else Neighbours(self._table[self.judged_rows])

    @property
    def _table(self) -> Array:
        return np.asarray((self.subject.data.X - self.pca.mean_) / self.pca.scale_)
