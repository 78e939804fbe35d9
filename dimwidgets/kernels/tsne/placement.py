"""Place new points in a finished t-SNE map, one at a time."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import f32
from dimwidgets.kernels.jit import kernel
from dimwidgets.kernels.tsne.attraction import energy_at, point_at, pull_on
from dimwidgets.kernels.tsne.repulsion import push_on

STEPS = 30


@kernel
def place(
    start: int,
    stop: int,
    indices: Array,
    p: Array,
    sources: Array,
    plane: Array,
    dof: np.float32,
    is_3d: bool,
    out: Array,
) -> None:
    """Move each new point down its own KL(p‖q), where p and q run over the fitted points."""
    for i in range(start, stop):
        # Start on the neighbour that suits best: their mean might lie between two clusters.
        point, lowest = point_at(sources, indices[i, 0]), f32(np.inf)
        for j in indices[i]:
            energy = energy_at(point_at(sources, j), indices[i], p[i], sources, dof)
            if energy < lowest:
                point, lowest = point_at(sources, j), energy
        for _ in range(STEPS):
            ax, ay, az, degree = pull_on(point, indices[i], p[i], plane, sources[2], dof, True)
            rx, ry, rz, total = push_on(point, sources, sources.shape[1], dof, is_3d)
            total = max(total, f32(1e-30))
            point = (
                point[0] + (ax + rx / total) / degree,
                point[1] + (ay + ry / total) / degree,
                point[2] + (az + rz / total) / degree,
            )
        out[i, 0], out[i, 1], out[i, 2] = point
