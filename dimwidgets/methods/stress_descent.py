"""Walk down a stress by L-BFGS (Nocedal 1980), taking only steps that lower it."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.stress import Evaluation, Stress

MEMORY = 8  # recent steps from which the curvature is estimated
PATIENCE = 10  # steps over which progress is judged
STRIDE = 0.25  # of the map's radius: a longer step would look like a jump
EXACT = 1e-14  # a squared relative error that single precision cannot improve

Memory = deque[tuple[Array, Array, float]]


def descend(stress: Stress, here: Evaluation, tol: float) -> Iterator[tuple[Evaluation, bool]]:
    """Each step from `here`, and whether it is the last: progress has fallen to `tol` a step, or ceased."""
    memory: Memory = deque(maxlen=MEMORY)
    values = deque([here.value], maxlen=PATIENCE + 1)
    shown, unseen = here, 0
    while True:
        there = _search(stress, here, _direction(stress, here, memory))
        if there is None and memory:
            memory.clear()
            continue
        if there is None:
            yield shown, True
            return
        step, change = there.axes - here.axes, there.gradient - here.gradient
        if (curvature := _dot(step, change)) > 0:
            memory.append((step, change, curvature))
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


def _direction(stress: Stress, here: Evaluation, memory: Memory) -> Array:
    """The two-loop recursion, around the stiffness of each point as the first guess at the curvature."""
    if not memory:
        return stress.yielding(here.gradient) * (-here.norm / 2)
    rest, shares = -here.gradient, []
    for step, change, curvature in reversed(memory):
        shares.append(_dot(step, rest) / curvature)
        rest -= shares[-1] * change
    _, change, curvature = memory[-1]
    direction = stress.yielding(rest) * (curvature / _dot(change, stress.yielding(change)))
    for step, change, curvature in memory:
        direction += (shares.pop() - _dot(change, direction) / curvature) * step
    return direction


def _search(stress: Stress, here: Evaluation, direction: Array) -> Evaluation | None:
    """The first of ever shorter steps that lowers the stress enough (Armijo's rule)."""
    slope = _dot(here.gradient, direction)
    if here.value < EXACT or not slope < 0:
        return None
    spread = here.axes - here.axes.mean(axis=1, keepdims=True)
    length = min(1.0, STRIDE * np.sqrt(_dot(spread, spread) / _dot(direction, direction)))
    for _ in range(8):
        there = stress.evaluate(here.axes + length * direction)
        if there.value < here.value + 1e-4 * length * slope:
            return there
        length /= 3
    return None


def _dot(a: Array, b: Array) -> float:
    """Unlike BLAS, einsum rounds the same way on any number of threads."""
    return float(np.einsum("ij,ij->", a, b))
