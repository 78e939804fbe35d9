"""The gradient descent that SNE and t-SNE share."""

from collections.abc import Iterator

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.tsne.descent import advance
from dimwidgets.methods.base.forces import Explanation
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.tsne.divergence import Divergence, as_coordinates

EASE_FROM, EASE_UNTIL = 125, 250  # the iterations between which exaggeration fades out
WARM_UP, RESUMED_WARM_UP = 20, 8  # steps until the full learning rate, so that the map is never jolted
ZOOM_STEPS = 40  # over which a resumed map glides to the size that its new parameters want
EARLY_MOMENTUM, LATE_MOMENTUM = 0.85, 0.98  # the late growth of the map is slow without a long memory


class ForceFrame(Frame):
    """A frame of SNE or t-SNE. `objective` is its loss function; `exaggeration` was applied to its step."""

    def __init__(self, iteration: int, embedding: Array, objective: Divergence, exaggeration: float) -> None:
        super().__init__(iteration, embedding, lambda: objective.loss(points))
        points = self.embedding  # a closure over `self` would be a cycle, and keep the map from being freed
        self.objective, self.exaggeration = objective, exaggeration

    def explain(self, row: int) -> Explanation:
        """The row's sigma, its similarities in the data and in this map, and the forces on it."""
        return self.objective.explain(self.embedding, row)


def descend(
    objective: Divergence, start: Frame, max_iter: int, exaggeration: float, learning_rate: float | None
) -> Iterator[ForceFrame]:
    """Yield the start, and the map after each step up to `max_iter`.

    Without a learning rate, each point gets its own: one over the stiffness of its springs, which is the
    step that would bring it to rest if all other points stood still (Yang, Peltonen and Kaski, 2015).
    """
    dims = start.embedding.shape[1]
    Y = as_coordinates(start.embedding)
    velocity, calm = np.zeros_like(Y), np.ones_like(Y[0])
    zoom, warm_up = 1.0, RESUMED_WARM_UP if start.iteration else WARM_UP
    attraction, repulsion = objective.attraction_for_run(), objective.repulsion_for_run()
    yield ForceFrame(start.iteration, Y[:dims].T, objective, 1.0)
    for step, iteration in enumerate(range(start.iteration, max_iter)):
        early = min(1.0, max(0.0, (EASE_UNTIL - iteration) / (EASE_UNTIL - EASE_FROM)))
        pull, stiffness = attraction(Y, dims)
        if step % objective.refresh == 0:
            push = repulsion(Y, dims)[0]
            factor = exaggeration**early  # a sudden release would make the map burst
            if factor > 1:
                factor = min(factor, _bearable(Y[:dims], pull[:dims], push[:dims]))
        rates = learning_rate or 0.5 / objective.refresh / factor / np.maximum(stiffness, 1e-30)
        kicks = (factor * pull + push) * (rates * min(1.0, (step + 1) / warm_up))
        momentum = min(early * EARLY_MOMENTUM + (1 - early) * LATE_MOMENTUM, step / (step + 3))
        advance(Y, velocity, kicks, calm, np.float32(momentum))
        yield ForceFrame(iteration + 1, Y[:dims].T, objective, factor)
        if step == 0 and start.iteration > 0:
            zoom = _best_shrinkage(objective, Y[:dims].T) ** (1 / ZOOM_STEPS)
        if step < ZOOM_STEPS:
            Y *= zoom


def _best_shrinkage(objective: Divergence, embedding: Array) -> float:
    """The scale, 1 or less, at which a map from other parameters fits these best.

    A higher perplexity or a lighter tail wants a far smaller map, and the forces take hundreds of steps to
    shrink one, because a long spring is slack.
    """
    scale, loss = 1.0, objective.loss(embedding)
    while scale > 0.02 and (smaller := objective.loss(0.6 * scale * embedding)) < loss:
        scale, loss = 0.6 * scale, smaller
    return scale


def _bearable(Y: Array, pull: Array, push: Array) -> float:
    """The largest exaggeration under which the pull outweighs the push along no direction of the map.

    Beyond it, as on few rows or at a high perplexity, the map would shrink to a line or a point.
    The worst ratio of inward to outward force is a generalised eigenvalue.
    """
    centred = Y - Y.mean(1, keepdims=True, dtype=float)
    outward = np.einsum("ai,bi->ab", centred, push.astype(float))
    inward = -np.einsum("ai,bi->ab", centred, pull.astype(float))
    strengths, axes = np.linalg.eigh(outward)
    whiten = axes / np.sqrt(np.maximum(strengths, 1e-9 * strengths[-1] + 1e-300))
    ratio = np.linalg.eigvalsh(whiten.T @ inward @ whiten)[-1]
    return max(1.0, 0.98 / max(float(ratio), 1e-9))
