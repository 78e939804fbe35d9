"""The loss of SNE and t-SNE, KL(P‖Q), and the two forces that make up its gradient.

With q = w / Z, the loss is Σ p log p - Σ p log w + log Z. The middle term pulls neighbours together,
and the last pushes all points apart. A method supplies only that last term.
A map `Y` has one row for each axis, and one column for each distinct row of the data; see `as_coordinates`.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import cached_property
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.kernels.tsne.attraction import Edges, attract, attraction_energy, pack
from dimwidgets.methods.affinities import Affinities
from dimwidgets.methods.base.forces import Explanation
from dimwidgets.methods.base.inputs import check_number

EDGES_PER_BLOCK = 150_000
PAIRS_PER_BLOCK = 900_000


class Divergence:
    """KL(P‖Q) as a function of the map; `SNE.objective` and `TSNE.objective` return one."""

    dof = np.inf  # of the similarity w = (1 + d²/dof)^-dof, which is exp(-d²) in the limit
    joint = True  # whether P and Q sum to 1 as a whole, or in each row
    refresh = 1  # a run recomputes the repulsion every this many steps

    def __init__(self, affinities: Affinities, n_jobs: int | None) -> None:
        self.affinities, self.n_jobs = affinities, n_jobs
        self.copies = affinities.copies
        self.n_points = n = affinities.n_points
        self._edge_block = even_block(n, len(affinities.edges[1]), EDGES_PER_BLOCK)
        self._pair_block = even_block(n, n * n, PAIRS_PER_BLOCK)

    def repulsion(self, Y: Array, dims: int) -> tuple[Array, float]:
        """The push 4 Σ_j q_ij (y_i - y_j) / (1 + d²/dof) on each point, and log Z."""
        raise NotImplementedError

    def repulsion_for_run(self) -> Callable[[Array, int], tuple[Array, float]]:
        """`repulsion` for the maps of one run in turn, which may reuse work from one to the next."""
        return self.repulsion

    def attraction(self, Y: Array, dims: int, edges: Edges | None = None) -> Array:
        """With k_ij = 4 p_ij / (1 + d²/dof): the pull Σ_j k_ij (y_j - y_i), and in row 3 the degree Σ_j k_ij.

        The sums run over `edges`, by default all of P's.
        """
        edges = edges or self.affinities.edges
        sums = np.empty((4, self.n_points), np.float32)
        block = even_block(self.n_points, len(edges[1]), EDGES_PER_BLOCK)
        inputs = (edges, Y, packed(Y), np.float32(self.dof), dims == 3, sums)
        over_blocks(attract, self.n_points, block, *inputs, n_jobs=self.n_jobs)
        sums *= 4
        return sums

    def loss(self, embedding: ArrayLike) -> float:
        """KL(P‖Q) of a map of shape (n_rows, 1 to 3), in nats; for conditional SNE, the sum over the rows."""
        return self.loss_at(*self._read(embedding))

    def loss_at(self, Y: Array, dims: int) -> float:
        inputs = (self.affinities.edges, Y, np.float32(self.dof))
        energy = sum(
            over_blocks(attraction_energy, self.n_points, self._edge_block, *inputs, n_jobs=self.n_jobs)
        )
        return max(self._mass * (energy + self.repulsion(Y, dims)[1]) - self._entropy, 0.0)

    def forces(self, embedding: ArrayLike) -> tuple[Array, Array]:
        """The attraction and the repulsion on each point, both shaped like the map."""
        Y, dims = self._read(embedding)
        pull, push = self.attraction(Y, dims), self.repulsion(Y, dims)[0]
        return self._mass * self.as_map(pull, dims).astype(float), self._mass * self.as_map(
            push, dims
        ).astype(float)

    def gradient(self, embedding: ArrayLike) -> Array:
        """The gradient of `loss`, shaped like the map."""
        pull, push = self.forces(embedding)
        return np.asarray(-(pull + push))

    def explain(self, embedding: Array, row: int) -> Explanation:
        """One row's similarities in the data and in this map, and the forces on it."""
        check_number("row", row, 0, len(embedding) - 1, whole=True)
        squared = np.square(embedding[self.copies.firsts] - embedding[row], dtype=float).sum(1)
        log_w = -squared if self.dof == np.inf else -self.dof * np.log1p(squared / self.dof)
        log_w[self.copies.groups[row]] = -np.inf
        p, q = self.affinities.row(row, joint=self.joint), self.copies.shares(np.exp(log_w - log_w.max()))
        pull, push = self.forces(embedding)
        return Explanation(float(self.affinities.sigmas[row]), p, q, pull[row], push[row])

    def as_map(self, Y: Array, dims: int) -> Array:
        """One line for each row of the data, in which copies share their point."""
        return np.asarray(np.stack([*Y[:dims]], axis=1).take(self.copies.groups, axis=0))

    @property
    def _mass(self) -> int:
        """The sum of P."""
        return 1 if self.joint else self.n_points

    @cached_property
    def _entropy(self) -> float:
        return self.affinities.entropy(joint=self.joint)

    def _read(self, embedding: ArrayLike) -> tuple[Array, int]:
        points, n_rows = np.asarray(embedding, dtype=np.float32), len(self.copies.groups)
        if points.ndim != 2 or len(points) != n_rows or not 1 <= points.shape[1] <= 3:
            raise ValueError(f"The map needs {n_rows:,} rows and 1 to 3 columns, not shape {points.shape}.")
        if not np.isfinite(points).all():
            raise ValueError("The map holds NaN or infinity.")
        return as_coordinates(points[self.copies.firsts]), points.shape[1]


def as_coordinates(embedding: Array) -> Array:
    """A map as the kernels read it: three float32 rows, with zeros for the axes that it lacks."""
    Y = np.zeros((3, len(embedding)), np.float32)
    Y[: embedding.shape[1]] = embedding.T
    return Y


def packed(Y: Array) -> Array:
    """The first two coordinates as the attraction reads them."""
    plane = np.empty(Y.shape[1], np.uint64)
    pack(Y, plane)
    return plane


def even_block(items: int, cost: int, cost_per_block: int) -> int:
    """The length of a block when `items` share `cost`: one block, or an even number up to 256."""
    blocks = min(max(1, cost // (2 * cost_per_block) * 2), 256)
    return -(-items // blocks)
