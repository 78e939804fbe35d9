"""The stresses that MDS descends. Maps here are `axes`: one row a coordinate, over the data's unit."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import squareform

from dimwidgets.arrays import Array
from dimwidgets.kernels.pairs import outside_weights
from dimwidgets.kernels.stress import (
    listed_distances,
    listed_stress,
    metric_stress,
    pool_violators,
    split_ties,
)
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.methods.pairs import TWINS, Pairs

SHEPARD_PAIRS = 3000
CHUNK = 2**15  # ranked pairs that are handled together, within the cache


@dataclass
class Evaluation:
    """A stress at one map: `value` is a sum of squared errors over `norm`, and `gradient` is its slope."""

    axes: Array
    value: float
    gradient: Array
    norm: float
    scale: float = 1.0  # the factor that brings a non-metric map to the data's units
    sampled_targets: Array | None = None


class Stress:
    """Kruskal's stress, √(Σ (d - δ)² / Σ δ²) over the known pairs (Kruskal 1964)."""

    floor = np.float32(0)

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs

    def evaluate(self, axes: Array) -> Evaluation:
        total, sums = self._sums(axes)
        return Evaluation(axes, total / self._norm, sums[:-1] * (2 / self._norm), self._norm)

    def reported(self, value: float) -> float:
        """The stress as it is usually quoted."""
        return float(np.sqrt(value))

    def loss(self, embedding: Array) -> float:
        return self.reported(self.evaluate(embedding.T / self.pairs.unit).value)

    def misfits(self, embedding: Array) -> Array:
        """Each row's weighted sum of squared errors."""
        return np.asarray(self._sums(embedding.T / self.pairs.unit)[1][-1])

    def yielding(self, forces: Array) -> Array:
        """How far each point gives way to a force, if its pairs are springs and all else stands still.

        With equal weights this makes a gradient step the Guttman transform of SMACOF (de Leeuw 1977).
        """
        moves = np.zeros_like(forces)
        for leader, softness in self._groups:
            if leader is None:
                moves += forces * softness
            else:
                moves += [(np.bincount(leader, axis, len(axis)) * softness)[leader] for axis in forces]
        return moves

    def _leaders(self) -> list[Array]:
        """Ways to group the rows that should move as one."""
        return [self.pairs.twins]

    @cached_property
    def _groups(self) -> list[tuple[Array | None, Array]]:
        pairs, groups = self.pairs, []
        for leader in self._leaders():
            weights = np.add.reduce(pairs.over_rows(outside_weights, pairs.packed, self.floor, leader))
            stiffness = np.bincount(leader, weights, pairs.n)
            softness = np.divide(1, stiffness, out=np.zeros(pairs.n), where=stiffness > 0)
            groups.append((None if (leader == np.arange(pairs.n)).all() else leader, softness))
        return groups

    @cached_property
    def _norm(self) -> float:
        """The sum for a map that has shrunk to a point."""
        return self._sums(np.zeros((1, self.pairs.n)))[0]

    def _sums(self, axes: Array) -> tuple[float, Array]:
        parts = self.pairs.over_rows(metric_stress, self.pairs.packed, self.floor, _single(axes))
        return _added(parts)


class Sammon(Stress):
    """Sammon's stress, Σ (d - δ)² / δ over Σ δ (Sammon 1969). A zero δ weighs as the smallest positive one."""

    def __init__(self, pairs: Pairs) -> None:
        super().__init__(pairs)
        parts = over_blocks(self._smallest, pairs.count, 8 * CHUNK, n_jobs=pairs.n_jobs)
        self.floor = np.float32(max(min(parts), TWINS * pairs.typical))

    def reported(self, value: float) -> float:
        return value

    def _smallest(self, start: int, stop: int) -> float:
        deltas = self.pairs.packed[start:stop]
        return float(np.where(deltas > 0, deltas, np.inf).min())

    def _leaders(self) -> list[Array]:
        """Very close rows hold each other so stiffly that neither can move alone, so they move together too."""
        pairs = self.pairs
        reach = pairs.typical / pairs.n
        return [pairs.twins, pairs.leaders(reach)[pairs.twins]] if self.floor < reach else [pairs.twins]


class NonMetric(Stress):
    """Kruskal's Stress-1, √(Σ (d - t)² / Σ d²), with the closest targets t that never fall as δ rises.

    Pairs with equal δ may get different targets (Kruskal's primary rule).
    """

    def __init__(self, pairs: Pairs) -> None:
        super().__init__(pairs)
        values = pairs.comparable()
        self._order = np.argsort(values) if pairs.known == pairs.count else _known_in_order(values)
        values = values[self._order]
        self._tie_ends = np.append(np.flatnonzero(values[1:] != values[:-1]) + 1, len(values))
        self._first, self._second = (rows[self._order] for rows in _triangle(pairs.n))
        self._deltas = pairs.packed[self._order]
        # A chunk ends where a tie does, so that it can sort its own ties.
        reaches = np.append(np.arange(CHUNK, len(values), CHUNK), len(values))
        cuts = np.unique(np.append(0, self._tie_ends[np.searchsorted(self._tie_ends, reaches)]))
        self._chunks = [_Chunk(start, stop, self._tie_ends) for start, stop in pairwise(cuts)]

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

    def _ranks(self, size: int) -> Array:
        def find() -> Array:
            sampled = np.zeros(self.pairs.count, bool)
            sampled[self.pairs.sample(size)[0]] = True
            ranks = np.flatnonzero(sampled[self._order])
            return ranks[np.argsort(self._order[ranks])]

        return self.pairs.kept(("ranks", size), find)

    def _fit(self, axes: Array) -> tuple[Evaluation, Array, Array]:
        """Pool each chunk's distances, pool the pools, and then add up each chunk's errors and forces."""
        single = _single(axes)
        distances, targets = np.empty((2, len(self._order)), np.float32)

        def pool(index: int, _: int) -> tuple[float, float, Array, Array]:
            chunk = self._chunks[index]
            part = chunk.part
            sums = listed_distances(
                single, self._first[part], self._second[part], self._deltas[part], distances[part]
            )
            means, counts = pool_violators(chunk.sorted_within_ties(distances[part]))
            return *sums, means.copy(), counts.copy()

        def pull(index: int, _: int) -> tuple[float, Array]:
            chunk = self._chunks[index]
            part = chunk.part
            targets[part] = np.repeat(levels[index].astype(np.float32), counts[index].astype(int))
            if chunk.tie_ends is not None:
                split_ties(chunk.tie_ends, distances[part], targets[part])
            return listed_stress(
                single, self._first[part], self._second[part], distances[part], targets[part], ratio
            )

        pools = over_blocks(pool, len(self._chunks), 1, n_jobs=self.pairs.n_jobs)
        squares, products, means, counts = zip(*pools, strict=True)
        norm, weights = sum(squares), np.concatenate(counts)
        fitted = isotonic_regression(np.concatenate(means), weights=weights).x
        levels = np.split(fitted, np.cumsum([len(part) for part in counts[:-1]], dtype=int))
        # The gradient needs the stress before the errors are summed; as t projects d, Σ (d - t)² = Σ d² - Σ t².
        ratio = np.float32(1 - (weights * fitted**2).sum() / norm)
        total, forces = _added(over_blocks(pull, len(self._chunks), 1, n_jobs=self.pairs.n_jobs))
        sampled = targets[self._ranks(SHEPARD_PAIRS)]
        return (
            Evaluation(axes, total / norm, forces * (2 / norm), norm, sum(products) / norm, sampled),
            distances,
            targets,
        )


class _Chunk:
    """A run of ranked pairs that holds whole ties."""

    def __init__(self, start: int, stop: int, all_tie_ends: Array) -> None:
        self.part = slice(start, stop)
        ends = all_tie_ends[slice(*np.searchsorted(all_tie_ends, [start, stop], side="right"))] - start
        self.tie_ends = ends if len(ends) < stop - start else None
        if self.tie_ends is not None:
            self._keys = np.repeat(np.arange(len(ends), dtype=np.uint64) << 32, np.diff(ends, prepend=0))

    def sorted_within_ties(self, distances: Array) -> Array:
        """Positive floats sort as their bits do, so one sort of (tie, bits) orders every tie."""
        if self.tie_ends is None:
            return distances
        keys = self._keys | distances.view(np.uint32)
        keys.sort()
        return np.asarray(keys.astype(np.uint32).view(np.float32))


def _known_in_order(values: Array) -> Array:
    known = np.flatnonzero(~np.isnan(values))
    return known[np.argsort(values[known])]


def _triangle(n: int) -> tuple[Array, Array]:
    rows = np.arange(n, dtype=np.uint16)
    return np.repeat(rows, rows[::-1]), np.concatenate([rows[i + 1 :] for i in range(n)])


def _single(axes: Array) -> Array:
    """The map in single precision, about the median of a few points: an outlier would drag the mean away."""
    some = np.sort(axes[:, :7], axis=1)
    return np.ascontiguousarray(axes - some[:, some.shape[1] // 2, None], np.float32)


def _added(parts: list[tuple[float, Array]]) -> tuple[float, Array]:
    totals, sums = zip(*parts, strict=True)
    return sum(totals), np.add.reduce(sums, dtype=np.float64)
