"""One PCA at full rank, and what is kept and lost by cutting it at each lower rank."""

from collections.abc import Iterator
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from dimwidgets import quality
from dimwidgets.arrays import Array
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.methods.neighbours.copies import sample_rows
from dimwidgets.methods.pca import PCA
from dimwidgets.records.fits import overheard
from dimwidgets.records.runs import FEWEST_SCORED_ROWS
from dimwidgets.records.subject import Subject

JUDGED_ROWS = 5000
RANKED_ROWS = 500  # trustworthiness and the rank correlation are estimated from so many
CURVE_RANKS = 12


class Ranks:
    def __init__(self, subject: Subject, standardize: bool, whiten: bool) -> None:
        self.pca = pca = PCA(None, standardize, whiten=whiten)
        self._X, self._classes, self._count = subject.data.X, subject.classes, subject.n_neighbors
        with overheard():  # the caption says it
            self.scores = pca.fit_transform(subject.data.X)
        self.shares: Array = pca.explained_variance_ratio_
        self.judged_rows = sample_rows(subject.n_rows, JUDGED_ROWS)
        self.knn_errors: dict[int, float] = {}
        self._qualities: dict[int, dict[str, float]] = {}

    def rank_for(self, n_components: Any) -> int:
        """The rank that `PCA` would take, or its refusal."""
        if isinstance(n_components, Integral) and 1 <= int(n_components) <= len(self.shares):
            return int(n_components)
        with overheard():
            return int(PCA(n_components, self.pca.standardize).fit(self._X).n_components_)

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
        return Neighbours(self._table)

    def false_pairs(self, rank: int) -> Array:
        """Rows whose nearest neighbour at this rank is none of their true neighbours, each with that row."""
        near, false = quality.false_neighbours(self.truth, self.scores[:, :rank], self._count)
        return np.column_stack([np.arange(len(near)), near[:, 0]])[false[:, 0]]

    def judge(self, rank: int) -> Iterator[dict[str, float]]:
        """The scores at this rank, and again after each new point on the curve of `knn_errors`."""
        if rank not in self._qualities:
            search, found = self._search(rank), {}
            self._classify(rank, search)
            if search.n_rows >= FEWEST_SCORED_ROWS:
                found = quality.scores(self._judged_truth, search, None, self._count, max_rows=RANKED_ROWS)
            self._qualities[rank] = found
        yield self._qualities[rank]
        for other in [] if self._classes is None else self.spread(CURVE_RANKS):
            if other not in self.knn_errors:
                self._classify(other, self._search(other))
                yield self._qualities[rank]

    def _classify(self, rank: int, search: Neighbours) -> None:
        if self._classes is not None:
            error = 1 - quality.knn_accuracy(search, self._classes[self.judged_rows], self._count)
            self.knn_errors = self.knn_errors | {rank: error}  # a new dict: the old one may be being drawn

    def _search(self, rank: int) -> Neighbours:
        return Neighbours(self.scores[self.judged_rows, :rank])

    @cached_property
    def _judged_truth(self) -> Neighbours:
        return self.truth if len(self._X) <= JUDGED_ROWS else Neighbours(self._table[self.judged_rows])

    @property
    def _table(self) -> Array:
        return np.asarray((self._X - self.pca.mean_) / self.pca.scale_ if self.pca.standardize else self._X)


def ranks_of(subject: Subject, standardize: bool, whiten: bool) -> Ranks:
    return subject.kept(("ranks", standardize, whiten), lambda: Ranks(subject, standardize, whiten))


class RankFrame(Frame):
    """The scores at one rank. Its iteration is the rank, and its loss the share of variance left out."""

    def __init__(self, ranks: Ranks, rank: int) -> None:
        super().__init__(rank, [], float(ranks.shares[rank:].sum()))
        self.ranks, self.embedding = ranks, ranks.scores[:, :rank]  # a copy of a high rank would be slow
