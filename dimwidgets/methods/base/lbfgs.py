"""L-BFGS (Liu and Nocedal, 1989) as a generator, since scipy's cannot pause between iterations."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import serial_blas

MEMORY = 10
PATIENCE = 3  # the run ends when this many iterations together gain less than `tol`
FIRST_STEP, LONGEST_STEP = 0.2, 0.5  # as shares of the point's size
STEP_LENGTHS = [0.3**k for k in range(10)]  # what the line search tries, as shares of the proposed step
SUFFICIENT = 1e-4  # a step must lower the loss by this share of what the slope predicts

Objective = Callable[[Array], tuple[float, Array]]
Extra = TypeVar("Extra")


class Curvature:
    """What the last few steps, and the gradient's change over each, tell about the Hessian H.

    `precondition` is the first guess at H⁻¹ times a vector, but for a factor.
    """

    def __init__(self, length: int, precondition: Callable[[Array], Array] = np.copy) -> None:
        self.steps: deque[tuple[Array, Array, float]] = deque(maxlen=length)
        self.precondition = precondition

    def learn(self, step: Array, change: Array) -> bool:
        """Remember a step, unless the loss curves downwards along it: H must stay positive definite."""
        if (curvature := dot(step, change)) > 0:
            self.steps.append((step, change, curvature))
        return curvature > 0

    def direction(self, gradient: Array) -> Array:
        """-H⁻¹ gradient, by the two-loop recursion."""
        rest, shares = -gradient, []
        for step, change, curvature in reversed(self.steps):
            shares.append(dot(step, rest) / curvature)
            rest -= shares[-1] * change
        direction = self.precondition(rest)
        if self.steps:
            _, change, curvature = self.steps[-1]
            direction *= curvature / dot(change, self.precondition(change))
        for step, change, curvature in self.steps:
            direction += (shares.pop() - dot(change, direction) / curvature) * step
        return direction


def dot(a: Array, b: Array) -> float:
    """Unlike BLAS, einsum rounds the same way on any number of threads."""
    return float(np.einsum("i,i->", a.ravel(), b.ravel()))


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
    curvature = Curvature(MEMORY)
    losses = deque([loss], maxlen=PATIENCE + 1)
    while len(losses) <= PATIENCE or losses[0] - loss >= tol:
        with serial_blas():
            direction = curvature.direction(gradient)
            if not (length := size(direction)) > 0:
                return
            whole = size(point) / length
            direction *= min(1, LONGEST_STEP * whole) if curvature.steps else FIRST_STEP * whole
            slope = min(0.0, dot(gradient, direction))
            found = backtrack(objective, point, loss, direction, slope, STEP_LENGTHS)
            if found is None:
                if not curvature.steps:
                    return
                curvature.steps.clear()
                continue
            step, loss, new_gradient = found
            if not curvature.learn(step, new_gradient - gradient):
                curvature.steps.clear()
        point, gradient = point + step, new_gradient
        losses.append(loss)
        yield point, loss


def backtrack(
    evaluate: Callable[[Array], tuple[float, Extra]],
    point: Array,
    loss: float,
    direction: Array,
    slope: float,
    lengths: Iterable[float],
) -> tuple[Array, float, Extra] | None:
    """The line search: the first step `length * direction` that lowers the loss enough (Armijo's rule).

    `slope` is the loss's derivative along `direction`. Returns the step and what `evaluate` gave there,
    or None if none of the `lengths` will do.
    """
    for length in lengths:
        step = length * direction
        new_loss, extra = evaluate(point + step)
        if new_loss < loss + SUFFICIENT * length * slope:
            return step, new_loss, extra
    return None
