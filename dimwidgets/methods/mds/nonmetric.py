"""Non-metric stress (Shepard 1962; Kruskal 1964): only the order of the dissimilarities counts."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import squareform

from dimwidgets.arrays import Array
from dimwidgets.kernels.mds.stress import TINY, listed_distances, listed_stress, pool_violators, split_ties
from dimwidgets.kernels.threads import interruptibly, over_blocks
from dimwidgets.methods.base.lbfgs import dot
from dimwidgets.methods.mds.far_rows import far_rows
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.mds.stress import Evaluation, Stress, added_up, as_packed

SHEPARD_PAIRS = 3000
METRIC_WEIGHT = 0.03  # of the metric penalty that a bipartite table needs; see `NonMetric`
CHUNK = 2**15  # ranked pairs that are handled together, within the cache


class _Tail(NamedTuple):
    """The pairs of far outliers, with their Σ (d - t)² and half its gradient."""

    distances: Array
    targets: Array
    misfit: float
    forces: Array | float


class NonMetric(Stress):
    """Stress-1, √(Σ (d - t)² / Σ d²), with the closest targets t that never fall as δ rises.

    Pairs with equal δ may get different targets (Kruskal's primary rule).

    If the known pairs are bipartite, as between virus strains and sera, two distant clumps have a Stress-1
    near 0 whatever the data say. The descent then adds a small metric penalty, Σ (d - b δ)² / Σ d² for the
    best b, which rules the clumps out.

    A far outlier fills Σ d² by itself, so Stress-1 falls to 0 as the other rows shrink to a point, in any
    shape. The descent therefore leaves the outlier's pairs, the tail of the ranking, out of that sum.
    """

    def __init__(self, pairs: Pairs) -> None:
        super().__init__(pairs)
        values = pairs.comparable()
        self._order = (
            interruptibly(np.argsort, values) if pairs.known == pairs.count else _known_in_order(values)
        )
        values = values[self._order]
        self._tie_ends = np.append(np.flatnonzero(values[1:] != values[:-1]) + 1, len(values))
        self._first, self._second = (rows[self._order] for rows in _triangle(pairs.n))
        self._deltas = pairs.packed[self._order] if pairs.precomputed else values
        bipartite = pairs.known <= pairs.n**2 / 4 and _is_bipartite(self._first, self._second, pairs.n)
        self._metric_weight = METRIC_WEIGHT if bipartite else 0.0
        # A chunk ends where a tie does, so that it can sort its own ties.
        head = self._before_tail()
        reaches = np.append(np.arange(CHUNK, head, CHUNK), head)
        cuts = np.unique(np.append(0, self._tie_ends[np.searchsorted(self._tie_ends, reaches)]))
        self._chunks = [_Chunk(start, stop, self._tie_ends) for start, stop in pairwise(cuts)]
        self._tail = slice(cuts[-1], len(values))
        self._tail_ties = np.searchsorted(self._tie_ends, np.arange(cuts[-1], len(values)), side="right")

    def evaluate(self, axes: Array) -> Evaluation:
        return self._fit(axes)[0]

    def targets(self, embedding: Array, size: int) -> Array:
        """The targets of the pairs in `pairs.sample(size)`, over the data's unit."""
        return np.asarray(self._fit(embedding.T / self.pairs.unit)[2][self._ranks(size)])

    def misfits(self, embedding: Array) -> Array:
        _, distances, targets = self._fit(embedding.T / self.pairs.unit)
        squares, n = (distances - targets) ** 2, self.pairs.n
        return np.bincount(self._first, squares, n) + np.bincount(self._second, squares, n)

    def ranked(self) -> Pairs:
        """The same pairs with each dissimilarity replaced by its mean rank."""
        sizes = np.diff(self._tie_ends, prepend=0)
        ranks = np.empty(self.pairs.count)
        ranks[self._order] = np.repeat(self._tie_ends - sizes / 2, sizes)
        return Pairs(squareform(ranks), "precomputed", self.pairs.n_jobs)

    def _before_tail(self) -> int:
        """The number of ranked pairs up to the last that has no far row."""
        if not (far := far_rows(self.pairs, many=True)).any():
            return len(self._order)
        return int(np.flatnonzero(~far[self._first] & ~far[self._second])[-1]) + 1

    def _ranks(self, size: int) -> Array:
        def find() -> Array:
            sampled = np.zeros(self.pairs.count, bool)
            sampled[self.pairs.sample(size)[0]] = True
            ranks = np.flatnonzero(sampled[self._order])
            return ranks[np.argsort(self._order[ranks])]

        return self.pairs.kept(("ranks", size), find)

    def _fit(self, axes: Array) -> tuple[Evaluation, Array, Array]:
        """The evaluation, and every known pair's distance and target in rising order of δ."""
        points = as_packed(axes, self.pairs)
        distances, targets = np.empty((2, len(self._order)), np.float32)
        pools = over_blocks(self._pool, len(self._chunks), 1, points, distances, n_jobs=self.pairs.n_jobs)
        squares, products, means, counts = zip(*pools, strict=True)
        # The isotonic regression of all pairs equals that of the chunks' fitted levels, weighted by size.
        norm, product, weights = sum(squares), sum(products), np.concatenate(counts)
        pooled = np.concatenate(means)
        fitted, far = self._regress(points, pooled, weights)
        distances[self._tail], targets[self._tail] = far.distances, far.targets
        levels = np.split(fitted.astype(np.float32), np.cumsum([len(part) for part in counts])[:-1])
        metric_weight = self._metric_weight
        slope = product / self._norm if metric_weight else 0.0
        penalty = metric_weight * (1 - slope * product / norm)
        # The gradient needs the stress before it is summed: Σ (d - t)² = Σ d² - Σ t (2 d - t).
        explained = (weights * fitted * (2 * pooled - fitted)).sum() - far.misfit
        ratio = np.float32(1 - explained / norm + penalty - metric_weight)

        def pull(index: int, _: int) -> tuple[float, Array]:
            chunk = self._chunks[index]
            part = chunk.part
            targets[part] = np.repeat(levels[index], counts[index])
            chunk.unsort(distances[part], targets[part])
            aims: Array = targets[part]
            if metric_weight:
                aims = aims + metric_weight * slope * self._deltas[part]
            listed = self._first[part], self._second[part], distances[part], targets[part], aims
            return listed_stress(points, *listed, ratio)

        total, forces = added_up(over_blocks(pull, len(self._chunks), 1, n_jobs=self.pairs.n_jobs))
        total, whole = total + far.misfit, norm + dot(far.distances, far.distances)
        gradient = (forces + far.forces) * (2 / norm)
        evaluation = Evaluation(axes, total / norm + penalty, gradient, norm, self._quoted(total / whole))
        evaluation.scale = (product + dot(far.distances, self._deltas[self._tail])) / whole or 1.0
        evaluation.sampled_targets = targets[self._ranks(SHEPARD_PAIRS)]
        return evaluation, distances, targets

    def _regress(self, points: Array, means: Array, weights: Array) -> tuple[Array, _Tail]:
        """The targets of the chunks' pools, fitted together with the tail, which needs double precision."""
        first, second = self._first[self._tail], self._second[self._tail]
        if not len(first):
            return isotonic_regression(means, weights=weights).x, _Tail(np.empty(0), np.empty(0), 0.0, 0.0)
        gaps = points[:, first].astype(float) - points[:, second]
        distances = np.sqrt((gaps**2).sum(axis=0) + TINY)
        order, targets = np.lexsort((distances, self._tail_ties)), np.empty(len(first))
        weights = np.append(weights, np.ones(len(first)))
        fitted = isotonic_regression(np.append(means, distances[order]), weights=weights).x
        targets[order] = fitted[len(means) :]
        errors, n = distances - targets, self.pairs.n
        pulls = gaps * (errors / distances)
        forces = np.array([np.bincount(first, pull, n) - np.bincount(second, pull, n) for pull in pulls])
        return fitted[: len(means)], _Tail(distances, targets, dot(errors, errors), forces)

    def _pool(self, index: int, _: int, points: Array, distances: Array) -> tuple[float, float, Array, Array]:
        chunk = self._chunks[index]
        part = chunk.part
        listed = self._first[part], self._second[part], self._deltas[part], distances[part]
        squares, products = listed_distances(points, *listed)
        means, counts = pool_violators(chunk.sorted_within_ties(distances[part]))
        return squares, products, means.copy(), counts.astype(int)


class _Chunk:
    """A run of ranked pairs that holds whole ties."""

    def __init__(self, start: int, stop: int, all_tie_ends: Array) -> None:
        self.part = slice(start, stop)
        ends = all_tie_ends[slice(*np.searchsorted(all_tie_ends, [start, stop], side="right"))]
        sizes = np.diff(ends, prepend=start)
        self._tied: Array | slice = slice(None)
        if 4 * len(sizes) > stop - start:  # most pairs may stand alone, and those need no sorting
            self._tied, sizes = np.flatnonzero(np.repeat(sizes > 1, sizes)), sizes[sizes > 1]
        self._tie_ends = np.cumsum(sizes)
        self._keys = np.repeat(np.arange(len(sizes), dtype=np.uint64) << 32, sizes)

    def sorted_within_ties(self, distances: Array) -> Array:
        """Positive floats sort as their bits do, so one sort of (tie, bits) orders every tie."""
        bits = distances.view(np.uint32).copy()
        keys = self._keys | bits[self._tied]
        keys.sort()
        bits[self._tied] = keys
        return bits.view(np.float32)

    def unsort(self, distances: Array, targets: Array) -> None:
        """Give each tied pair its own target, in place."""
        tied = targets[self._tied]
        split_ties(self._tie_ends, distances[self._tied], tied)
        targets[self._tied] = tied


def _known_in_order(values: Array) -> Array:
    known = np.flatnonzero(~np.isnan(values))
    return known[np.argsort(values[known])]


def _triangle(n: int) -> tuple[Array, Array]:
    rows = np.arange(n, dtype=np.uint16)
    return np.repeat(rows, rows[::-1]), np.concatenate([rows[i + 1 :] for i in range(n)])


def _is_bipartite(first: Array, second: Array, n: int) -> bool:
    """Whether each pair joins a row at an even number of hops from row 0 to one at an odd number."""
    graph = sparse.csr_array((np.ones(len(first)), (first, second)), shape=(n, n))
    side = sparse.csgraph.dijkstra(graph, directed=False, indices=0) % 2
    return n > 2 and bool((side[first] != side[second]).all())
