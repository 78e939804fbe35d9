"""The repulsion between all pairs of points, summed exactly. `attraction` describes the layout of a map."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import exp32, f32, log32
from dimwidgets.kernels.jit import inlined, kernel
from dimwidgets.kernels.tsne.attraction import Sums, Vector, offset, point_at


@inlined
def _push(point: Vector, sources: Array, count: int, dof: np.float32, is_3d: bool, cauchy: bool) -> Sums:
    fx = fy = fz = total = f32(0)
    for j in range(count):
        dx, dy, dz, squared = offset(point, sources, j, is_3d)
        base = f32(1) / (f32(1) + (squared if cauchy else squared / dof))
        w = sources[3, j] * (base if cauchy else exp32(dof * log32(base)))
        fx += w * base * dx
        fy += w * base * dy
        fz += w * base * dz
        total += w
    return fx, fy, fz, total


@kernel
def push_on(point: Vector, sources: Array, count: int, dof: np.float32, is_3d: bool) -> Sums:
    """Σ_j m_j w_j (y - y_j) / (1 + d²/dof) and Σ_j m_j w_j over `count` sources, with masses m in row 3."""
    if dof != 1:  # constant arguments give each case its own loop
        return _push(point, sources, count, dof, True, False)
    if is_3d:
        return _push(point, sources, count, dof, True, True)
    return _push(point, sources, count, dof, False, True)


@kernel
def repel(
    start: int, stop: int, sources: Array, count: int, dof: np.float32, is_3d: bool, out: Array
) -> None:
    """t-SNE's push on some of the sources from all the others. It writes to `sources`: one a thread."""
    for i in range(start, stop):
        sources[3, i] = 0  # no point repels itself
        out[0, i], out[1, i], out[2, i], out[3, i] = push_on(point_at(sources, i), sources, count, dof, is_3d)
        sources[3, i] = 1


@kernel
def gaussian_log_sums(start: int, stop: int, Y: Array, out: Array) -> None:
    """log Z_i = log Σ_j exp(-d_ij²), finite however far a point is from the rest."""
    squared = np.empty(Y.shape[1], np.float32)
    bits = squared.view(np.int32)  # ordered as the floats are, and an integer minimum vectorises
    for i in range(start, stop):
        point = point_at(Y, i)
        for j in range(len(squared)):
            squared[j] = offset(point, Y, j, True)[3]
        squared[i] = np.inf
        lowest = bits[i]
        for j in range(len(squared)):
            lowest = min(lowest, bits[j])
        nearest = np.int32(lowest).view(np.float32)
        total = f32(0)
        for j in range(len(squared)):
            total += exp32(nearest - squared[j])
        out[i] = np.log(total) - nearest


@kernel
def gaussian_repel(start: int, stop: int, Y: Array, log_sums: Array, out: Array) -> None:
    """SNE's push Σ_j (w_ij / Z_i + w_ij / Z_j) (y_i - y_j), for w = exp(-d²)."""
    for i in range(start, stop):
        point, own = point_at(Y, i), log_sums[i]
        fx = fy = fz = f32(0)
        for j in range(Y.shape[1]):
            dx, dy, dz, squared = offset(point, Y, j, True)
            q = exp32(min(-squared - own, f32(0))) + exp32(min(-squared - log_sums[j], f32(0)))
            fx += q * dx
            fy += q * dy
            fz += q * dz
        out[0, i], out[1, i], out[2, i] = fx, fy, fz
