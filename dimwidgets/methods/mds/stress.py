"""Kruskal's and Sammon's stress. Maps here are `axes`: one row a coordinate, over the data's unit."""

from dataclasses import dataclass

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import cached_property
from dimwidgets.kernels.mds.pairs import outside_weights
from dimwidgets.kernels.mds.stress import metric_stress
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.methods.mds.pairs import TWINS, Pairs


@dataclass
class Evaluation:
    """A stress at one map: the descent lowers `value`, a sum of squared errors over `norm`."""

    axes: Array
    value: float
    gradient: Array
    norm: float
    loss: float  # the stress as it is usually quoted
    scale: float = 1.0  # the factor that brings a non-metric map to the data's units
    sampled_targets: Array | None = None


class Stress:
    """Kruskal's stress, √(Σ (d - δ)² / Σ δ²) over the known pairs (Kruskal 1964)."""

    floor = np.float32(0)

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs

    @cached_property
    def exact(self) -> float:
        """A squared relative error that the pairs' precision cannot improve."""
        return 1e-14 if self.pairs.packed.dtype == np.float32 else 1e-32

    def evaluate(self, axes: Array) -> Evaluation:
        total, sums = self._sums(axes)
        value = total / self._norm
        return Evaluation(axes, value, sums[:-1] * (2 / self._norm), self._norm, self._quoted(value))

    def loss(self, embedding: Array) -> float:
        return self.evaluate(embedding.T / self.pairs.unit).loss

    def misfits(self, embedding: Array) -> Array:
        """Each row's weighted sum of squared errors."""
        return np.asarray(self._sums(embedding.T / self.pairs.unit)[1][-1])

    def precondition(self, gradient: Array) -> Array:
        """Divide each point's gradient by the summed weight of its pairs: a diagonal preconditioner.

        With equal weights this makes a gradient step the Guttman transform of SMACOF (de Leeuw 1977).
        """
        moves = np.zeros_like(gradient)
        for leader, inverse in self._groups:
            if leader is None:
                moves += gradient * inverse
            else:
                moves += [(np.bincount(leader, axis, len(axis)) * inverse)[leader] for axis in gradient]
        return moves

    def _quoted(self, value: float) -> float:
        return float(np.sqrt(value))

    def _leaders(self) -> list[Array]:
        """Ways to group rows that should move as one; each gives, for every row, its group's first row."""
        return [self.pairs.twins]

    @cached_property
    def _groups(self) -> list[tuple[Array | None, Array]]:
        """For each grouping: each row's group (None if all are alone), and 1 / each group's weight."""
        pairs, groups = self.pairs, []
        for leader in self._leaders():
            weights = np.add.reduce(pairs.over_rows(outside_weights, pairs.packed, self.floor, leader))
            totals = np.bincount(leader, weights, pairs.n)
            inverse = np.divide(1, totals, out=np.zeros(pairs.n), where=totals > 0)
            groups.append((None if (leader == np.arange(pairs.n)).all() else leader, inverse))
        return groups

    @cached_property
    def _norm(self) -> float:
        """The sum for a map that has shrunk to a point."""
        return self._sums(np.zeros((1, self.pairs.n)))[0]

    def _sums(self, axes: Array) -> tuple[float, Array]:
        parts = self.pairs.over_rows(
            metric_stress, self.pairs.packed, self.floor, as_packed(axes, self.pairs)
        )
        return added_up(parts)


class Sammon(Stress):
    """Sammon's stress, Σ (d - δ)² / δ over Σ δ (Sammon 1969). A δ of 0 weighs as the next smallest."""

    def __init__(self, pairs: Pairs) -> None:
        super().__init__(pairs)
        parts = over_blocks(self._smallest, pairs.count, 2**18, n_jobs=pairs.n_jobs)
        self.floor = np.float32(max(min(parts), TWINS * pairs.typical))

    def _quoted(self, value: float) -> float:
        return value

    def _smallest(self, start: int, stop: int) -> float:
        deltas = self.pairs.packed[start:stop]
        return float(np.where(deltas > 0, deltas, np.inf).min())

    def _leaders(self) -> list[Array]:
        """A very close pair's weight 1 / δ allows both rows only tiny steps, so they also move as one."""
        pairs = self.pairs
        reach = pairs.typical / pairs.n
        return [pairs.twins, pairs.leaders(reach)[pairs.twins]] if self.floor < reach else [pairs.twins]


def as_packed(axes: Array, pairs: Pairs) -> Array:
    """The map in the pairs' precision, about the median of a few points: an outlier would drag the mean."""
    some = np.sort(axes[:, :7], axis=1)
    return np.ascontiguousarray(axes - some[:, some.shape[1] // 2, None], pairs.packed.dtype)


def added_up(parts: list[tuple[float, Array]]) -> tuple[float, Array]:
    """The sums over the blocks, in their order."""
    totals, sums = zip(*parts, strict=True)
    return sum(totals), np.add.reduce(sums, dtype=np.float64)
