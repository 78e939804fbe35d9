"""The update rule of SNE and t-SNE: gradient descent with Nesterov's momentum.

    gradient = -(exaggeration × attraction + repulsion)
    s = -gain × rate × gradient
    v = momentum × v + s
    y = y + momentum × v + s

`advance` does the last three lines, adapts each point's gain, and clips long steps.
`schedule.py` sets the exaggeration, rate and momentum; `reuse.py` saves work on the forces.
"""

from collections.abc import Iterator

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.tsne.descent import advance
from dimwidgets.methods.base.forces import Explanation
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.tsne.divergence import Divergence, as_coordinates
from dimwidgets.methods.tsne.reuse import ReusedForces
from dimwidgets.methods.tsne.schedule import Schedule


def descend(objective: Divergence, start: Frame, max_iter: int, schedule: Schedule) -> Iterator["ForceFrame"]:
    """Yield the start, and the map after each step up to iteration `max_iter`."""
    Y, dims = as_coordinates(start.embedding[objective.copies.firsts]), start.embedding.shape[1]
    velocity, gains = np.zeros_like(Y), np.ones_like(Y[0])
    forces = ReusedForces(objective, dims)
    yield ForceFrame(start.iteration, objective.as_map(Y, dims), objective, 1.0)
    for step in range(max_iter - start.iteration):
        attraction, degrees = forces.attraction(step, Y)
        repulsion = forces.repulsion(step, Y)
        exaggeration = schedule.exaggeration(step, Y, attraction, repulsion)
        downhill = exaggeration * attraction + repulsion  # minus the gradient
        rate = schedule.rate(step, exaggeration, degrees)
        advance(Y, velocity, rate * downhill, gains, schedule.momentum(step))
        yield ForceFrame(start.iteration + step + 1, objective.as_map(Y, dims), objective, exaggeration)
        schedule.shrink_if_resumed(step, Y)


class ForceFrame(Frame):
    """A frame of SNE or t-SNE. `objective` is its loss function; `exaggeration` was applied to its step."""

    def __init__(self, iteration: int, embedding: Array, objective: Divergence, exaggeration: float) -> None:
        super().__init__(iteration, embedding, lambda: objective.loss(points))
        points = self.embedding  # a closure over `self` would be a cycle, and keep the map from being freed
        self.objective, self.exaggeration = objective, exaggeration

    def explain(self, row: int) -> Explanation:
        """The row's sigma, its similarities in the data and in this map, and the forces on it."""
        return self.objective.explain(self.embedding, row)
