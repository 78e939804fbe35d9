"""Walk down a stress by L-BFGS (Nocedal 1980), taking only steps that lower it."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.base.lbfgs import Curvature, dot
from dimwidgets.methods.mds.stress import Evaluation, Stress

MEMORY = 8  # recent steps from which the curvature is estimated
PATIENCE = 10  # steps over which progress is judged
STRIDE = 0.25  # of the map's radius: a longer step would look like a jump


def descend(stress: Stress, here: Evaluation, tol: float) -> Iterator[tuple[Evaluation, bool]]:
    """Each step from `here`, and whether it is the last: progress has fallen to `tol` a step, or ceased."""
    curvature = Curvature(MEMORY, stress.yielding)
    values = deque([here.value], maxlen=PATIENCE + 1)
    shown, unseen = here, 0
    while True:
        length = 1 if curvature.steps else here.norm / 2  # at first, the step of SMACOF
        there = _search(stress, here, length * curvature.direction(here.gradient))
        if there is None and curvature.steps:
            curvature.steps.clear()
            continue
        if there is None:
            yield shown, True
            return
        curvature.learn(there.axes - here.axes, there.gradient - here.gradient)
        here = there
        values.append(here.value)
        settled = len(values) > PATIENCE and values[0] - here.value <= PATIENCE * tol * here.value
        # Where the quoted stress is not the one descended, steps that raise it stay unseen.
        shown, unseen = (here, 0) if here.loss <= shown.loss else (shown, unseen + 1)
        settled = settled or unseen > 10 * PATIENCE
        if settled or not unseen:
            yield shown, settled
        if settled:
            return


def _search(stress: Stress, here: Evaluation, direction: Array) -> Evaluation | None:
    """The first of ever shorter steps that lowers the stress enough (Armijo's rule)."""
    slope = dot(here.gradient, direction)
    if here.value < stress.exact or not slope < 0:
        return None
    spread = here.axes - here.axes.mean(axis=1, keepdims=True)
    length = min(1.0, STRIDE * np.sqrt(dot(spread, spread) / dot(direction, direction)))
    for _ in range(8):
        there = stress.evaluate(here.axes + length * direction)
        if there.value < here.value + 1e-4 * length * slope:
            return there
        length /= 3
    return None
