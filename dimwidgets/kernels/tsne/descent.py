"""One step of gradient descent with Nesterov's momentum."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import f32
from dimwidgets.kernels.jit import inlined, kernel

LONGEST_STEP = 0.1  # as a share of the map's radius
DAMPING = 0.9  # on the momentum of a point that moves uphill, so that the map settles without oscillating


@inlined
def _radius(Y: Array) -> float:
    """The root mean square distance from the centre."""
    n = Y.shape[1]
    variance = 0.0
    for axis in range(3):
        total = squares = 0.0
        for i in range(n):
            total += Y[axis, i]
            squares += np.float64(Y[axis, i]) * Y[axis, i]
        variance += squares / n - (total / n) ** 2
    return float(np.sqrt(max(variance, 1e-30)))


@kernel
def advance(Y: Array, velocity: Array, steps: Array, gains: Array, momentum: np.float32) -> None:
    """v = momentum v + s, then y = y + momentum v + s, where s = gain × step and a step is -rate × gradient.

    A point's gain falls when it reverses and then recovers towards 1, which ends any oscillation.
    """
    longest = f32(LONGEST_STEP * _radius(Y))
    x, y, z, vx, vy, vz = Y[0], Y[1], Y[2], velocity[0], velocity[1], velocity[2]
    for i in range(len(x)):
        sx, sy, sz = gains[i] * steps[0, i], gains[i] * steps[1, i], gains[i] * steps[2, i]
        kept = momentum if sx * vx[i] + sy * vy[i] + sz * vz[i] >= 0 else f32(DAMPING) * momentum
        ux, uy, uz = kept * vx[i] + sx, kept * vy[i] + sy, kept * vz[i] + sz
        dx, dy, dz = momentum * ux + sx, momentum * uy + sy, momentum * uz + sz
        share = longest / max(np.sqrt(dx * dx + dy * dy + dz * dz), longest)
        turned = ux * vx[i] + uy * vy[i] + uz * vz[i] < 0
        gains[i] = max(f32(0.7) * gains[i], f32(0.02)) if turned else min(f32(1.02) * gains[i], f32(1))
        vx[i], vy[i], vz[i] = share * ux, share * uy, share * uz
        x[i], y[i], z[i] = x[i] + share * dx, y[i] + share * dy, z[i] + share * dz
