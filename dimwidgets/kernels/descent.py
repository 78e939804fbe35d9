"""One step of gradient descent with momentum."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import f32
from dimwidgets.kernels.jit import kernel


@kernel
def advance(
    Y: Array, velocity: Array, force: Array, rates: Array, momentum: np.float32, reach: float
) -> None:
    """v = momentum v + rate force, then y = y + v, no further than `reach` times the map's radius."""
    n = Y.shape[1]
    variance = 0.0
    for axis in range(3):
        total = squares = 0.0
        for i in range(n):
            total += Y[axis, i]
            squares += float(Y[axis, i]) ** 2
        variance += squares / n - (total / n) ** 2
    longest = f32(reach * np.sqrt(max(variance, 1e-30)))
    shrink = np.empty(n, np.float32)
    for i in range(n):
        # A point that has overshot drops its momentum, so the map settles without ringing.
        along = force[0, i] * velocity[0, i] + force[1, i] * velocity[1, i] + force[2, i] * velocity[2, i]
        shrink[i] = momentum if along >= 0 else f32(0.5) * momentum
    for axis in range(3):
        for i in range(n):
            velocity[axis, i] = shrink[i] * velocity[axis, i] + rates[i] * force[axis, i]
    for i in range(n):
        length = np.sqrt(velocity[0, i] ** 2 + velocity[1, i] ** 2 + velocity[2, i] ** 2)
        shrink[i] = longest / max(length, longest)
    for axis in range(3):
        for i in range(n):
            velocity[axis, i] *= shrink[i]
            Y[axis, i] += velocity[axis, i]
