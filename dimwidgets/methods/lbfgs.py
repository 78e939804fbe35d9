"""L-BFGS (Liu and Nocedal, 1989) as a generator, since scipy's cannot pause between iterations."""

from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import serial_blas

MEMORY = 10
PATIENCE = 3  # the run ends when this many iterations together gain less than `tol`
FIRST_STEP, LONGEST_STEP = 0.2, 0.5  # as shares of the point's size
MOST_TRIES = 10
SUFFICIENT = 1e-4  # the share of the promised fall that a step must deliver

Objective = Callable[[Array], tuple[float, Array]]
Memory = deque[tuple[Array, Array]]


def minimise(
    objective: Objective, point: Array, size: Callable[[Array], float], tol: float
) -> Iterator[tuple[Array, float]]:
    """Yield the start and each later point with its loss, which falls every time.

    `objective` gives the loss and its gradient. `size` is the norm in which steps are kept short, so
    that a picture of the run does not jump.
    """
    with serial_blas():
        loss, gradient = objective(point)
    yield point, loss
    memory: Memory = deque(maxlen=MEMORY)
    losses = deque([loss], maxlen=PATIENCE + 1)
    while len(losses) <= PATIENCE or losses[0] - loss >= tol:
        with serial_blas():
            direction = _direction(gradient, memory)
            if not (length := size(direction)) > 0:
                return
            whole = size(point) / length
            direction *= min(1, LONGEST_STEP * whole) if memory else FIRST_STEP * whole
            found = _backtrack(objective, point, loss, gradient, direction)
            if found is None:
                if not memory:
                    return
                memory.clear()
                continue
            step, loss, new_gradient = found
            if np.vdot(step, new_gradient - gradient) > 0:
                memory.append((step, new_gradient - gradient))
            else:  # the loss curves downwards here, which the remembered bowl cannot describe
                memory.clear()
        point, gradient = point + step, new_gradient
        losses.append(loss)
        yield point, loss


def _direction(gradient: Array, memory: Memory) -> Array:
    """-H⁻¹ gradient, for the Hessian H that explains how the gradient changed over the last steps."""
    direction, shares = -gradient, []
    for step, change in reversed(memory):
        shares.append(np.vdot(step, direction) / np.vdot(step, change))
        direction -= shares[-1] * change
    if memory:
        step, change = memory[-1]
        direction *= np.vdot(step, change) / np.vdot(change, change)
    for step, change in memory:
        direction += (shares.pop() - np.vdot(change, direction) / np.vdot(step, change)) * step
    return direction


def _backtrack(
    objective: Objective, point: Array, loss: float, gradient: Array, step: Array
) -> tuple[Array, float, Array] | None:
    """Shorten `step` until the loss falls enough; return it with the loss and gradient there."""
    for _ in range(MOST_TRIES):
        new_loss, new_gradient = objective(point + step)
        if new_loss < loss + SUFFICIENT * min(0.0, float(np.vdot(gradient, step))):
            return step, new_loss, new_gradient
        step = 0.3 * step
    return None
