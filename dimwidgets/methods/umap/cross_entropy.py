"""UMAP's loss, and the descent on it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.kernels.umap import SOFTENING, advance, attract, cross_entropy, repel
from dimwidgets.methods.base.forces import Explanation
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.base.inputs import check_number
from dimwidgets.methods.fuzzy import FuzzyGraph, fit_curve

NEGATIVE_SAMPLE_RATE = 5  # samples per edge in the published algorithm, which sets the repulsion's strength
NEGATIVE_SAMPLES = 128  # drawn here for each point and epoch; more only lower the noise
LOSS_PAIRS = 2000**2
BLOCK_EDGES = 12_000
WARM_UP = 20  # epochs until the full rate, so that the map does not jump at a start or a resume
MOMENTUM = 0.9
RATE = 0.7  # over `CrossEntropy.curvatures`; at 1, a step could reach the mean of a point's neighbours
LONGEST_STEP = 0.5  # per epoch; similarity falls to a half over a distance of about 1


class CrossEntropy:
    """The loss that UMAP's sampling minimises on average, as a function of the map.

    `estimator.py` gives the formulas, and the symbols w, q and c. A map `Y` has one row for each axis,
    and one column for each distinct row of the data.
    """

    def __init__(self, graph: FuzzyGraph, min_dist: float, repulsion: float, n_jobs: int | None) -> None:
        self.graph, self.n_jobs = graph, n_jobs
        self.a, self.b = fit_curve(min_dist)
        self._curve = np.float32(self.a), np.float32(self.b)
        W = graph.edges
        self._edges = W.indptr.astype(np.int64), W.indices.astype(np.uint32), W.data
        self._degrees: Array = W.sum(axis=1)
        self._mass = float(self._degrees.sum(dtype=float))
        self._c = (NEGATIVE_SAMPLE_RATE / 2 * repulsion * self._degrees).astype(np.float32)
        self._n = len(self._degrees)
        self._block = max(32, BLOCK_EDGES * self._n // (W.nnz + 10 * self._n))

    def loss(self, embedding: Array) -> float:
        """Exact up to 2,000 rows; above, each row's sum over j is estimated from a fixed sample."""
        Y, count = self.by_axis(embedding), min(self._n, max(32, LOSS_PAIRS // self._n))
        order, firsts = self.draw(np.random.RandomState(0), count)
        inputs = Y, self._edges, self._c, self._shuffled(Y, order), firsts, count, *self._curve
        total = sum(over_blocks(cross_entropy, self._n, self._block, *inputs, n_jobs=self.n_jobs))
        # A row may be among its own samples, but the loss has no term for j = i.
        sampled_itself = (order[: self._n].argsort() - firsts) % self._n < count
        own_term = np.log1p(1 / (self.a * float(SOFTENING) ** self.b)) / count
        return float(total - own_term * self._c[sampled_itself].sum(dtype=float)) / self._mass

    def explain(self, embedding: Array, row: int) -> Explanation:
        """The row's σ, its w and q as shares, and the exact forces on it."""
        check_number("row", row, 0, len(embedding) - 1, whole=True)
        sigma, copies = float(self.graph.sigmas[row]), self.graph.copies
        Y, row, everyone = self.by_axis(embedding), int(copies.groups[row]), np.arange(self._n)
        pull, push = np.zeros_like(Y), np.zeros_like(Y)
        attract(row, row + 1, Y, self._edges, *self._curve, pull)
        shuffled = self._shuffled(Y, everyone)
        repel(row, row + 1, Y, self._c, shuffled, np.zeros_like(everyone), self._n, *self._curve, push)
        squared = np.square(Y - Y[:, [row]], dtype=float).sum(axis=0)
        q = (everyone != row) / (1 + self.a * (squared + SOFTENING) ** self.b)
        p = self.graph.edges[[row]].toarray()[0].astype(float)
        forces = (force[:, row].astype(float) / self._mass for force in (pull, push))
        return Explanation(sigma, copies.shares(p), copies.shares(q), *forces)

    def by_axis(self, embedding: Array) -> Array:
        return np.array(embedding[self.graph.copies.firsts].T, np.float32, order="C")

    def as_map(self, Y: Array) -> Array:
        """One line for each row of the data, in which copies share their point."""
        return np.asarray(np.stack([*Y], axis=1).take(self.graph.copies.groups, axis=0))

    def curvatures(self) -> Array:
        """For each point, the most pull per unit of distance that its edges can give: a preconditioner."""
        squared = np.geomspace(float(SOFTENING), 9)
        pulls = 2 * self.b / (squared + squared ** (1 - self.b) / self.a)
        return 2 * float(pulls.max()) * self._degrees

    def draw(self, random: Any, count: int) -> tuple[Array, Array]:
        """A random order of the rows, and where in it each row's `count` negative samples begin.

        The order's first `count` rows are repeated at its end, so that no slice has to wrap round.
        """
        order = random.permutation(self._n)
        return np.r_[order, order[:count]], random.randint(self._n, size=self._n, dtype=np.int64)

    def force(self, Y: Array, order: Array, firsts: Array) -> Array:
        """Minus the gradient times Σ w, with the repulsion estimated from the negative samples."""
        force, shuffled = np.zeros_like(Y), self._shuffled(Y, order)

        def add(start: int, stop: int) -> None:
            attract(start, stop, Y, self._edges, *self._curve, force)
            repel(start, stop, Y, self._c, shuffled, firsts, len(order) - self._n, *self._curve, force)

        over_blocks(add, self._n, self._block, n_jobs=self.n_jobs)
        return force

    def _shuffled(self, Y: Array, order: Array) -> Array:
        return np.vstack([Y, self._c]).take(order, axis=1)


class UMAPFrame(Frame):
    """A frame of UMAP. `objective` is its loss function, which holds the `graph`, `a` and `b`."""

    def __init__(self, iteration: int, embedding: Array, objective: CrossEntropy) -> None:
        super().__init__(iteration, embedding, lambda: objective.loss(points))
        points, self.objective = self.embedding, objective

    def explain(self, row: int) -> Explanation:
        """The row's sigma, its similarities in the data and in this map, and the forces on it."""
        return self.objective.explain(self.embedding, row)


def anneal(objective: CrossEntropy, start: Frame, max_iter: int, random: Any) -> Iterator[UMAPFrame]:
    """Yield the start, and the map after each epoch up to `max_iter`, at a rate that fades to zero.

    All points move at once, on forces from the map as it was. That is what makes the result independent
    of the threads, and with momentum it makes the motion smooth.
    """
    Y = objective.by_axis(start.embedding)
    yield UMAPFrame(start.iteration, objective.as_map(Y), objective)
    n, epochs = Y.shape[1], max_iter - start.iteration
    velocity, count = np.zeros_like(Y), min(n, NEGATIVE_SAMPLES)
    order, firsts = objective.draw(random, count)
    rates = RATE / objective.curvatures()
    for epoch in range(epochs):
        force = objective.force(Y, order, firsts)
        firsts += count  # sampling without replacement across epochs makes the noise cancel sooner
        firsts[firsts >= n] -= n
        schedule = min(1.0, (epoch + 1) / WARM_UP) * (1 - epoch / epochs)
        advance(0, n, Y, velocity, force, schedule * rates, np.float32(MOMENTUM), np.float32(LONGEST_STEP))
        yield UMAPFrame(start.iteration + epoch + 1, objective.as_map(Y), objective)
