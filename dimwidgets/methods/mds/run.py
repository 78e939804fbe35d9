"""One run of MDS: where it starts, and the frames that it yields."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.axes import principal_scores
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.mds.classical import Strain, classical_map, rotate_onto
from dimwidgets.methods.mds.descent import descend
from dimwidgets.methods.mds.far_rows import far_rows, without_rows
from dimwidgets.methods.mds.nonmetric import SHEPARD_PAIRS, NonMetric
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.mds.shepard import Shepard, diagram, has_collapsed, measure, shepard
from dimwidgets.methods.mds.stress import Evaluation, Stress

CLASSICAL_STEPS = 20
SPARE_DIMENSIONS = 3
SQUEEZE = (1, 0.5, 0.25, 0.1)  # what is left of the spare dimensions before each round of settling
SETTLING_STEPS = 20
NUDGE = 1e-3  # of a typical dissimilarity
COLLAPSED = (
    "The non-metric fit is degenerate: groups that lie far apart have collapsed to points, so its low stress "
    'means little. Use stress="kruskal", or map each group by itself.'
)


class MDSFrame(Frame):
    """A frame of MDS. `restart_stresses` has the final stress from each start, if there were several."""

    def __init__(
        self, iteration: int, embedding: Array, loss: Any, pairs: Pairs, targets: Array | None = None
    ) -> None:
        super().__init__(iteration, embedding, loss)
        self.pairs = pairs
        self.restart_stresses: Array | None = None
        self._targets = targets

    @property
    def nbytes(self) -> int:
        return super().nbytes + (0 if self._targets is None else self._targets.nbytes)

    @property
    def is_nonmetric(self) -> bool:
        return self._targets is not None

    @property
    def warned(self) -> Sequence[str]:
        return [COLLAPSED] if self.is_nonmetric and has_collapsed(self.shepard()) else []

    def shepard(self, max_pairs: int = SHEPARD_PAIRS) -> Shepard:
        """Dissimilarities, map distances, targets and row numbers of one fixed sample of the pairs."""
        if max_pairs == SHEPARD_PAIRS:
            return diagram(self.pairs, self.embedding, max_pairs, self._targets)
        stress = "nonmetric" if self.is_nonmetric else "kruskal"
        return shepard(self.pairs, self.embedding, stress, max_pairs=max_pairs)


def last_of(frames: Iterator[MDSFrame]) -> MDSFrame:
    """Run to the end."""
    return deque(frames, maxlen=1)[0]


@dataclass
class Run:
    """Checked settings, apart from the estimator, whose own may change while the frames are being read."""

    pairs: Pairs
    stress: str
    dimensions: int
    max_iter: int
    tol: float

    def best_of(self, starts: list[tuple[str | Array, int]]) -> Iterator[MDSFrame]:
        """Try each (init, seed) unseen, then repeat the best run: keeping every frame would fill memory."""
        if len(starts) == 1 or self.stress == "classical":
            yield from self._fresh(*starts[0])
            return
        stresses = np.array([last_of(self._fresh(*start)).loss for start in starts])
        for frame in self._fresh(*starts[stresses.argmin()]):
            frame.restart_stresses = stresses.copy()
            yield frame

    def resumed(self, start: Array, iteration: int) -> Iterator[MDSFrame]:
        """Go on from a map, which may have another dimension."""
        start, stress = self._adapted(start), measure(self.pairs, self.stress)
        if isinstance(stress, Strain):
            solution = rotate_onto(classical_map(self.pairs, self.dimensions), start)
            yield from self._approach(stress, start, solution, iteration)
        else:
            yield from self._descend(stress, start, iteration)

    def _fresh(self, init: str | Array, seed: int) -> Iterator[MDSFrame]:
        pairs, stress = self.pairs, measure(self.pairs, self.stress)
        if not isinstance(init, str):
            start = self._adapted(init)
        elif init == "random":
            noise = np.random.default_rng(seed).standard_normal((pairs.n, self.dimensions))
            start = (noise - noise.mean(axis=0)) * pairs.typical * pairs.unit / np.sqrt(2 * self.dimensions)
        elif pairs.known < pairs.count:
            start = pairs.kept(("unfolded", self.dimensions), self._unfolded)
        elif isinstance(stress, NonMetric) and pairs.precomputed:
            start = pairs.kept(("from ranks", self.dimensions), lambda: self._from_ranks(stress))
        elif not isinstance(stress, Strain) and self._far.any():
            start = pairs.kept(("beside far rows", self.stress, self.dimensions), self._beside_far_rows)
        else:
            start = classical_map(pairs, self.dimensions)
        if not isinstance(stress, Strain):
            return self._descend(stress, start, 0)
        solution = classical_map(pairs, self.dimensions)
        if start is solution or self.max_iter == 0:
            return iter([MDSFrame(0, start, partial(stress.loss, start), pairs)])
        return self._approach(stress, rotate_onto(start, solution), solution, 0)

    @property
    def _far(self) -> Array:
        return far_rows(self.pairs, many=self.stress == "nonmetric")

    def _unfolded(self) -> Array:
        """A start for missing pairs. With few pairs known, parts of a map get stuck mirrored.

        In spare dimensions they can turn over, so the map settles there and is then pressed flat.
        """
        pairs, wanted = self.pairs, self.dimensions
        stress = Stress(pairs)
        settling = replace(self, max_iter=SETTLING_STEPS, tol=0)
        points = classical_map(pairs, wanted + SPARE_DIMENSIONS)
        for squeeze in SQUEEZE:
            points = principal_scores(points, points.shape[1])
            points[:, wanted:] *= squeeze
            points = last_of(settling._descend(stress, points, 0)).embedding
        return principal_scores(points, wanted)

    def _beside_far_rows(self) -> Array:
        """Classical scaling spends its axes on far outliers, so the other rows start from their own map."""
        start, near = classical_map(self.pairs, self.dimensions).copy(), ~self._far
        rest = without_rows(self.pairs, self._far)
        start[near] = rotate_onto(classical_map(rest, self.dimensions), start[near])
        return start

    def _from_ranks(self, stress: NonMetric) -> Array:
        """A start whose shape no monotone warp can change, turned to face as under the other stresses."""
        ranked = stress.ranked()
        start = classical_map(ranked, self.dimensions) / ranked.unit
        start = start * stress.evaluate(start.T).scale * self.pairs.unit
        return rotate_onto(start, classical_map(self.pairs, self.dimensions))

    def _adapted(self, start: Array) -> Array:
        """A given map with the right number of columns, and resized if it is plainly in other units."""
        if start.shape[1] > self.dimensions:
            start = rotate_onto(principal_scores(start, self.dimensions), start[:, : self.dimensions])
        elif start.shape[1] < self.dimensions:
            start = np.pad(start, ((0, 0), (0, self.dimensions - start.shape[1])))
        size = np.ptp(start, axis=0).max() / self.pairs.unit
        return start if 1e-2 < size < 1e3 else start / size

    def _descend(self, stress: Stress, start: Array, first: int) -> Iterator[MDSFrame]:
        far_rows(self.pairs)  # refuses one that is out of reach
        here, zoom = self._unstuck(stress, start.T / self.pairs.unit), 1.0
        yield self._frame(first, here, zoom)
        path = descend(stress, here, self.tol)
        for iteration, (here, settled) in zip(range(first + 1, self.max_iter + 1), path, strict=False):
            # Non-metric stress is blind to size, so the map is eased into the data's units.
            zoom = here.scale if settled or iteration == self.max_iter else zoom * (here.scale / zoom) ** 0.3
            yield self._frame(iteration, here, zoom)

    def _unstuck(self, stress: Stress, axes: Array) -> Evaluation:
        """Join twins. Nudge other rows that coincide, and flat axes: no force would ever part them."""
        pairs = self.pairs
        copies = np.bincount(pairs.twins)
        axes = np.array([np.bincount(pairs.twins, axis)[pairs.twins] for axis in axes]) / copies[pairs.twins]
        here = stress.evaluate(axes)
        places = np.einsum("c,ci->i", np.sqrt(np.arange(2, len(axes) + 2)), axes[:, np.flatnonzero(copies)])
        order = np.argsort(places)
        stuck = np.zeros(axes.shape, bool)
        stuck[:, np.flatnonzero(copies)[order[1:][np.diff(places[order]) < 1e-12 * pairs.typical]]] = True
        stuck[np.ptp(axes, axis=1) == 0] = True
        if here.value < 100 * stress.exact or not stuck.any():
            return here
        nudges = stuck * np.random.default_rng(0).normal(0, NUDGE * pairs.typical, axes.shape)
        return stress.evaluate(axes + nudges[:, pairs.twins])

    def _frame(self, iteration: int, here: Evaluation, zoom: float) -> MDSFrame:
        targets = None if here.sampled_targets is None else here.sampled_targets * np.float32(zoom)
        embedding = here.axes.T * (zoom * self.pairs.unit)
        return MDSFrame(iteration, embedding, here.loss, self.pairs, targets)

    def _approach(self, strain: Strain, start: Array, solution: Array, first: int) -> Iterator[MDSFrame]:
        """Classical scaling needs no search: walk straight to its solution, by the steps that go down."""
        frame = MDSFrame(first, start, strain.loss(start), self.pairs)
        yield frame
        steps, lowest = min(CLASSICAL_STEPS, self.max_iter - first), strain.loss(solution)
        for step in range(1, steps):
            embedding = solution + (1 - step / steps) ** 2 * (start - solution)
            if lowest < (loss := strain.loss(embedding)) < frame.loss:
                yield (frame := MDSFrame(frame.iteration + 1, embedding, loss, self.pairs))
        if steps > 0:  # from the solution itself, rounding alone could make the strain rise
            yield MDSFrame(frame.iteration + 1, solution, min(lowest, frame.loss), self.pairs)
