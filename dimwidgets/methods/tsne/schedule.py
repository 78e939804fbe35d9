"""How the exaggeration, the learning rate and the momentum change over a run of SNE or t-SNE."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.tsne.divergence import Divergence

FADE_FROM, FADE_UNTIL = 125, 250  # the early phase fades out, as a sudden end would make the map burst
WARM_UP, RESUMED_WARM_UP = 20, 8  # steps until the full learning rate, so that the map does not jump
SHRINK_STEPS = 40  # over which a resumed map shrinks to the size that suits its new parameters
EARLY_MOMENTUM, LATE_MOMENTUM = 0.85, 0.98  # late in a run the map expands slowly, and needs more


class Schedule:
    """The settings for steps 0, 1, 2, ... of one run, counted from `start`, which may be a resumed frame."""

    def __init__(
        self, objective: Divergence, start: Frame, early_exaggeration: float, learning_rate: float | None
    ) -> None:
        self._objective, self._first, self._dims = objective, start.iteration, start.embedding.shape[1]
        self._early_exaggeration, self._learning_rate = early_exaggeration, learning_rate
        self._exaggeration = self._shrinkage = 1.0

    def exaggeration(self, step: int, Y: Array, attraction: Array, repulsion: Array) -> float:
        """The factor on the attraction: it fades to 1, and is capped so that the map cannot collapse."""
        if step % self._objective.refresh == 0:  # the cap needs a repulsion computed on this very map
            factor, dims = self._early_exaggeration ** self._early(step), self._dims
            if factor > 1:
                factor = min(factor, _exaggeration_cap(Y[:dims], attraction[:dims], repulsion[:dims]))
            self._exaggeration = factor
        return self._exaggeration

    def rate(self, step: int, exaggeration: float, degrees: Array) -> Array | float:
        """The user's learning rate or else one for each point, after a linear warm-up.

        A step of 1 / degree would put a point at the weighted mean of its neighbours (Yang, Peltonen and
        Kaski, 2015). They move too, so half of that is taken, and less where a reused repulsion lags.
        """
        share = 0.5 / self._objective.refresh / exaggeration
        rate = self._learning_rate or share / np.maximum(degrees, 1e-30)
        warm_up = RESUMED_WARM_UP if self._first else WARM_UP
        return rate * ((step + 1) / warm_up) if step < warm_up else rate

    def momentum(self, step: int) -> np.float32:
        """Rises from 0 as in Nesterov's method, up to the limit of the early or the late phase."""
        early = self._early(step)
        return np.float32(min(early * EARLY_MOMENTUM + (1 - early) * LATE_MOMENTUM, step / (step + 3)))

    def shrink_if_resumed(self, step: int, Y: Array) -> None:
        """Scale `Y` in place, a little at each of the first steps.

        A higher perplexity or a lighter tail needs a far smaller map. The gradient would take hundreds
        of steps to shrink one, because the attraction fades with distance.
        """
        if self._first and step < SHRINK_STEPS:
            if step == 0:
                self._shrinkage = _best_scale(self._objective, Y, self._dims) ** (1 / SHRINK_STEPS)
            Y *= self._shrinkage

    def _early(self, step: int) -> float:
        """1 in the early phase, falling linearly to 0."""
        return min(1.0, max(0.0, (FADE_UNTIL - self._first - step) / (FADE_UNTIL - FADE_FROM)))


def _exaggeration_cap(Y: Array, attraction: Array, repulsion: Array) -> float:
    """The largest exaggeration under which the map contracts along no direction.

    Beyond it, as on few rows or at a high perplexity, the map would shrink to a line or a point.
    The largest ratio of inward to outward force over all directions is a generalised eigenvalue.
    """
    centred = Y - Y.mean(1, keepdims=True, dtype=float)
    outward = np.einsum("ai,bi->ab", centred, repulsion.astype(float))
    inward = -np.einsum("ai,bi->ab", centred, attraction.astype(float))
    strengths, axes = np.linalg.eigh(outward)
    whiten = axes / np.sqrt(np.maximum(strengths, 1e-9 * strengths[-1] + 1e-300))
    ratio = np.linalg.eigvalsh(whiten.T @ inward @ whiten)[-1]
    return max(1.0, 0.98 / max(float(ratio), 1e-9))


def _best_scale(objective: Divergence, Y: Array, dims: int) -> float:
    """Roughly the factor, 1 or less, that gives the map its lowest loss."""
    scale, loss = 1.0, objective.loss_at(Y, dims)
    while scale > 0.02 and (smaller := objective.loss_at(0.6 * scale * Y, dims)) < loss:
        scale, loss = 0.6 * scale, smaller
    return scale
