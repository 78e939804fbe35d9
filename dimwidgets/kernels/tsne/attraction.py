"""The attraction between neighbours, which SNE and t-SNE share.

A map is three rows of float32, one for each coordinate, with zeros in the rows that it does not use;
`is_3d` says whether it uses the third. Two points at distance d have the similarity
w = (1 + d²/dof)^-dof: that is 1 / (1 + d²) at dof = 1, and SNE's exp(-d²) at dof = ∞.
"""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import f32, log32
from dimwidgets.kernels.jit import inlined, kernel

Edges = tuple[Array, Array, Array]  # compressed sparse rows: where each starts, its columns, its values
Vector = tuple[np.float32, np.float32, np.float32]
Sums = tuple[np.float32, np.float32, np.float32, np.float32]


@inlined
def point_at(Y: Array, i: int) -> Vector:
    return Y[0, i], Y[1, i], Y[2, i]


@inlined
def offset(point: Vector, Y: Array, j: int, is_3d: bool) -> Sums:
    """The vector from y_j to the point, and its squared length."""
    dx, dy = point[0] - Y[0, j], point[1] - Y[1, j]
    dz = point[2] - Y[2, j] if is_3d else f32(0)
    return dx, dy, dz, dx * dx + dy * dy + dz * dz


@kernel
def pack(Y: Array, plane: Array) -> None:
    """Put each point's x and y in one 64-bit word, as fetching the neighbours takes most of a step."""
    for i in range(len(plane)):
        x, y = f32(Y[0, i]).view(np.uint32), f32(Y[1, i]).view(np.uint32)
        plane[i] = np.uint64(x) | np.uint64(y) << np.uint64(32)


@inlined
def _packed_offset(point: Vector, plane: Array, z: Array, j: int, is_3d: bool) -> Sums:
    """As `offset`, from a packed map."""
    word = plane[j]
    dx = point[0] - np.uint32(word).view(np.float32)
    dy = point[1] - np.uint32(word >> np.uint64(32)).view(np.float32)
    dz = point[2] - z[j] if is_3d else f32(0)
    return dx, dy, dz, dx * dx + dy * dy + dz * dz


@inlined
def pull_on(
    point: Vector, columns: Array, p: Array, plane: Array, z: Array, dof: np.float32, is_3d: bool
) -> Sums:
    """Σ_j k_j (y_j - y) and Σ_j k_j, with the edge weights k_j = p_j / (1 + d²/dof)."""
    fx = fy = fz = total = f32(0)
    per_dof = f32(1) / dof
    for edge in range(len(columns)):
        dx, dy, dz, squared = _packed_offset(point, plane, z, columns[edge], is_3d)
        weight = p[edge] / (f32(1) + squared * per_dof)
        fx -= weight * dx
        fy -= weight * dy
        fz -= weight * dz
        total += weight
    return fx, fy, fz, total


@kernel
def attract(
    start: int, stop: int, P: Edges, Y: Array, plane: Array, dof: np.float32, is_3d: bool, out: Array
) -> None:
    """Rows 0 to 2 of `out` get the pull on each point, and row 3 its degree Σ_j k_j."""
    starts, columns, p = P
    for i in range(start, stop):
        edges = slice(starts[i], starts[i + 1])
        if is_3d:  # a constant argument gives each case its own loop
            sums = pull_on(point_at(Y, i), columns[edges], p[edges], plane, Y[2], dof, True)
        else:
            sums = pull_on(point_at(Y, i), columns[edges], p[edges], plane, Y[2], dof, False)
        out[0, i], out[1, i], out[2, i], out[3, i] = sums


@inlined
def energy_at(point: Vector, columns: Array, p: Array, Y: Array, dof: np.float32) -> np.float32:
    """-Σ_j p_j log w_j: one point's share of the loss's attractive term."""
    total = f32(0)
    for edge in range(len(columns)):
        squared = offset(point, Y, columns[edge], True)[3]
        total += p[edge] * (squared if dof == np.inf else dof * log32(f32(1) + squared / dof))
    return total


@kernel
def attraction_energy(start: int, stop: int, P: Edges, Y: Array, dof: np.float32) -> float:
    """-Σ p_ij log w_ij over these rows."""
    starts, columns, p = P
    total = 0.0
    for i in range(start, stop):
        edges = slice(starts[i], starts[i + 1])
        total += float(energy_at(point_at(Y, i), columns[edges], p[edges], Y, dof))
    return total
