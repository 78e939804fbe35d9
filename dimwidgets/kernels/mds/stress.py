"""Stress and its gradient. `axes` is the map in the pairs' precision, one row for each coordinate.

Each loop runs along one coordinate of many points, so it vectorises whatever the map's dimension.
"""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.jit import kernel
from dimwidgets.kernels.mds.pairs import pair_weight, row_of

f32 = np.float32
TINY = f32(1e-30)  # a squared distance that keeps coincident points from dividing by zero


@kernel
def metric_stress(
    start: int, stop: int, packed: Array, floor: np.float32, axes: Array
) -> tuple[float, Array]:
    """Σ w (d - δ)² over these rows' pairs, and its sums by point.

    Row c of those is coordinate c of half the gradient, Σ_j w (d - δ) (y_i - y_j) / d.
    The last row is Σ_j w (d - δ)², the point's own misfit.
    """
    dimensions, n = axes.shape
    sums = np.zeros((dimensions + 1, n), axes.dtype)
    work = np.empty(n, axes.dtype)  # first d², then w (d - δ) / d
    total = 0.0
    for i in range(start, stop):
        deltas = row_of(packed, n, i)
        for c in range(dimensions):
            mine, others = axes[c, i], axes[c, i + 1 :]
            for j in range(len(deltas)):
                work[j] = (work[j] if c else TINY) + (mine - others[j]) * (mine - others[j])
        own, theirs = f32(0), sums[dimensions, i + 1 :]
        for j in range(len(deltas)):
            delta, d = deltas[j], np.sqrt(work[j])
            error = d - delta
            pull = pair_weight(delta, floor) * error
            work[j] = pull / d if delta >= 0 else f32(0)
            misfit = pull * error if delta >= 0 else f32(0)
            own += misfit
            theirs[j] += misfit
        sums[dimensions, i] += own
        total += float(own)
        for c in range(dimensions):
            mine, others, own, theirs = axes[c, i], axes[c, i + 1 :], f32(0), sums[c, i + 1 :]
            for j in range(len(deltas)):
                force = work[j] * (mine - others[j])
                own += force
                theirs[j] -= force
            sums[c, i] += own
    return total, sums


@kernel
def listed_distances(
    axes: Array, first: Array, second: Array, deltas: Array, distances: Array
) -> tuple[float, float]:
    """Fill in the map's distance for each listed pair, and return Σ d² and Σ d δ."""
    for c in range(len(axes)):
        axis = axes[c]
        for m in range(len(distances)):
            gap = axis[first[m]] - axis[second[m]]
            distances[m] = (distances[m] if c else TINY) + gap * gap
    for m in range(len(distances)):
        distances[m] = np.sqrt(distances[m])
    squares, products = 0.0, 0.0
    for m in range(len(distances)):
        d = np.float64(distances[m])
        squares += d * d
        products += d * deltas[m]
    return squares, products


@kernel
def pool_violators(values: Array) -> tuple[Array, Array]:
    """Isotonic regression: the mean and length of each pool, where pools merge until their means rise."""
    sums, counts = np.empty(len(values) + 1), np.empty(len(values) + 1)
    sums[0], counts[0] = -1.0, 1.0  # below every distance, so merging stops here
    top, m = 0, 0
    while m < len(values):
        total, count = np.float64(values[m]), 1.0
        m += 1
        while True:
            while m < len(values) and values[m] * count <= total:
                total, count, m = total + values[m], count + 1, m + 1
            if sums[top] * count < total * counts[top]:
                break
            total, count, top = total + sums[top], count + counts[top], top - 1
        top += 1
        sums[top], counts[top] = total, count
    for pool in range(1, top + 1):
        sums[pool] /= counts[pool]
    return sums[1 : top + 1], counts[1 : top + 1]


@kernel
def split_ties(ends: Array, distances: Array, targets: Array) -> None:
    """Turn `targets`, fitted to distances that were sorted within each tie, back to the pairs' own order.

    Within a tie only the two ends can be pooled, so a target is its distance clipped to the tie's range.
    """
    begin = 0
    for end in ends:
        tie, own = targets[begin:end], distances[begin:end]
        low, high = tie[0], tie[-1]
        for m in range(len(tie)):
            tie[m] = min(max(own[m], low), high)
        begin = end


@kernel
def listed_stress(
    axes: Array, first: Array, second: Array, distances: Array, targets: Array, aims: Array, ratio: np.float32
) -> tuple[float, Array]:
    """Σ (d - t)² over the listed pairs, and Σ_j ((d - aim) / d - ratio) (y_i - y_j) for each point."""
    pulls = np.empty(len(distances), f32)
    total = 0.0
    for m in range(len(pulls)):
        error = distances[m] - targets[m]
        total += error * error
        pulls[m] = (distances[m] - aims[m]) / distances[m] - ratio
    sums = np.zeros(axes.shape, f32)
    for c in range(len(axes)):
        axis, forces = axes[c], sums[c]
        for m in range(len(pulls)):
            i, j = first[m], second[m]
            force = pulls[m] * (axis[i] - axis[j])
            forces[i] += force
            forces[j] -= force
    return total, sums
