"""Walk down a stress by L-BFGS (Nocedal 1980), taking only steps that lower it."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.base.lbfgs import Curvature, backtrack, dot
from dimwidgets.methods.mds.stress import Evaluation, Stress

MEMORY = 8  # recent steps from which the curvature is estimated
PATIENCE = 10  # steps over which progress is judged
LONGEST_STEP = 0.25  # of the map's radius: a longer step would look like a jump


def descend(stress: Stress, here: Evaluation, tol: float) -> Iterator[tuple[Evaluation, bool]]:
    """Each step from `here`, and whether it is the last: progress has fallen to `tol` a step, or ceased."""
    curvature = Curvature(MEMORY, stress.precondition)
    values = deque([here.value], maxlen=PATIENCE + 1)
    shown, skipped = here, 0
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
        converged = len(values) > PATIENCE and values[0] - here.value <= PATIENCE * tol * here.value
        # Non-metric MDS may minimise a `value` other than the reported `loss`: skip maps where that rises.
        shown, skipped = (here, 0) if here.loss <= shown.loss else (shown, skipped + 1)
        converged = converged or skipped > 10 * PATIENCE
        if converged or not skipped:
            yield shown, converged
        if converged:
            return


def _search(stress: Stress, here: Evaluation, direction: Array) -> Evaluation | None:
    """The map after a line search along `direction`, or None if no step lowers the stress."""
    slope = dot(here.gradient, direction)
    if here.value < stress.exact or not slope < 0:
        return None

    def evaluate(axes: Array) -> tuple[float, Evaluation]:
        there = stress.evaluate(axes)
        return there.value, there

    centred = here.axes - here.axes.mean(axis=1, keepdims=True)
    longest = min(1.0, LONGEST_STEP * np.sqrt(dot(centred, centred) / dot(direction, direction)))
    found = backtrack(evaluate, here.axes, here.value, direction, slope, (longest / 3**k for k in range(8)))
    return found[2] if found else None
