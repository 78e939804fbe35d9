"""One step of gradient descent with Nesterov's momentum."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import f32
from dimwidgets.kernels.jit import inlined, kernel

REACH = 0.1  # the longest step, as a share of the map's radius
BRAKE = 0.9  # on a point that has overshot, so that the map settles without swaying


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
def advance(Y: Array, velocity: Array, kicks: Array, calm: Array, momentum: np.float32) -> None:
    """v = momentum v + kick, then y = y + momentum v + kick, where a kick is -rate × gradient.

    A point that turns back takes smaller kicks for a while, which ends any trembling: `calm` is the factor.
    """
    longest = f32(REACH * _radius(Y))
    x, y, z, vx, vy, vz = Y[0], Y[1], Y[2], velocity[0], velocity[1], velocity[2]
    for i in range(len(x)):
        kx, ky, kz = calm[i] * kicks[0, i], calm[i] * kicks[1, i], calm[i] * kicks[2, i]
        kept = momentum if kx * vx[i] + ky * vy[i] + kz * vz[i] >= 0 else f32(BRAKE) * momentum
        ux, uy, uz = kept * vx[i] + kx, kept * vy[i] + ky, kept * vz[i] + kz
        dx, dy, dz = momentum * ux + kx, momentum * uy + ky, momentum * uz + kz
        share = longest / max(np.sqrt(dx * dx + dy * dy + dz * dz), longest)
        turned = ux * vx[i] + uy * vy[i] + uz * vz[i] < 0
        calm[i] = max(f32(0.7) * calm[i], f32(0.02)) if turned else min(f32(1.02) * calm[i], f32(1))
        vx[i], vy[i], vz[i] = share * ux, share * uy, share * uz
        x[i], y[i], z[i] = x[i] + share * dx, y[i] + share * dy, z[i] + share * dz
