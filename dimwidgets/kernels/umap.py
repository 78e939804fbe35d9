"""UMAP's loops. A map `Y` has one row per axis, so that loops over points vectorise.

Two points at squared distance s have the similarity q = 1 / (1 + u), where u = a (s + SOFTENING)^b.
"""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import exp32, f32, log32
from dimwidgets.kernels.jit import inlined, kernel

SOFTENING = f32(0.01)  # keeps the repulsion between two points in one place finite
PLACING_STARTS, PLACING_STEPS = 10, 20


@inlined
def _odds(squared: np.float32, a: np.float32, b: np.float32) -> np.float32:
    """u = (1 - q) / q."""
    return a * exp32(min(b * log32(squared + SOFTENING), f32(80)))


@inlined
def _pull(squared: np.float32, a: np.float32, b: np.float32) -> np.float32:
    """The gradient of -log q at y_i is this factor times y_i - y_j."""
    u = _odds(squared, a, b)
    return f32(2) * b * (u / (f32(1) + u)) / (squared + SOFTENING)


@inlined
def _push(squared: np.float32, a: np.float32, b: np.float32) -> np.float32:
    """The gradient of -log(1 - q) at y_i is minus this factor times y_i - y_j."""
    return f32(2) * b / ((f32(1) + _odds(squared, a, b)) * (squared + SOFTENING))


@inlined
def _along_edges(start: int, stop: int, Y: Array, indptr: Array, indices: Array) -> tuple[Array, Array]:
    """y_j - y_i and its squared length, for every edge of some rows."""
    first, count = indptr[start], indptr[stop] - indptr[start]
    steps, squared = np.empty((len(Y), count), np.float32), np.zeros(count, np.float32)
    for axis in range(len(Y)):
        for i in range(start, stop):
            own = Y[axis, i]
            for edge in range(indptr[i], indptr[i + 1]):
                steps[axis, np.uint64(edge - first)] = Y[axis, indices[np.uint64(edge)]] - own
        for edge in range(count):
            squared[edge] += steps[axis, edge] * steps[axis, edge]
    return steps, squared


@inlined
def _to_negatives(Y: Array, i: int, shuffled: Array, first: np.uint64, squared: Array) -> None:
    """The squared distances from point i to the points of `shuffled` from `first` on."""
    for j in range(len(squared)):
        squared[j] = 0
    for axis in range(len(Y)):
        own = Y[axis, i]
        for j in range(len(squared)):
            step = own - shuffled[axis, first + np.uint64(j)]
            squared[j] += step * step


@kernel
def attract(
    start: int, stop: int, Y: Array, edges: tuple[Array, Array, Array], a: f32, b: f32, force: Array
) -> None:
    """Add 2 Σ_j w_ij pull_ij (y_j - y_i) to each point's force; `edges` is the graph in CSR form."""
    indptr, indices, weights = edges
    steps, factors = _along_edges(start, stop, Y, indptr, indices)
    first, own_weights = indptr[start], weights[indptr[start] : indptr[stop]]
    for edge in range(len(factors)):
        factors[edge] = f32(2) * own_weights[edge] * _pull(factors[edge], a, b)
    for axis in range(len(Y)):
        for i in range(start, stop):
            total = f32(0)
            for edge in range(indptr[i] - first, indptr[i + 1] - first):
                total += factors[np.uint64(edge)] * steps[axis, np.uint64(edge)]
            force[axis, i] += total


@kernel
def repel(
    start: int,
    stop: int,
    Y: Array,
    c: Array,
    shuffled: Array,
    firsts: Array,
    count: int,
    a: f32,
    b: f32,
    force: Array,
) -> None:
    """Add the mean of (c_i + c_j) push_ij (y_i - y_j) over `count` negative samples j to each force.

    `shuffled` holds the points in random order, with their repulsion weights c as its last row. Point i's
    samples are the slice from `firsts[i]` on: as random as separate draws, but contiguous in memory.
    """
    factors = np.empty(count, np.float32)
    for i in range(start, stop):
        first, own_weight = np.uint64(firsts[i]), c[i]
        _to_negatives(Y, i, shuffled, first, factors)
        for j in range(count):
            factors[j] = (own_weight + shuffled[len(Y), first + np.uint64(j)]) * _push(factors[j], a, b)
        for axis in range(len(Y)):
            own, total = Y[axis, i], f32(0)
            for j in range(count):
                total += factors[j] * (own - shuffled[axis, first + np.uint64(j)])
            force[axis, i] += total / f32(count)


@kernel
def cross_entropy(
    start: int,
    stop: int,
    Y: Array,
    edges: tuple[Array, Array, Array],
    c: Array,
    shuffled: Array,
    firsts: Array,
    count: int,
    a: f32,
    b: f32,
) -> float:
    """These rows' part of -Σ_ij w_ij log q_ij - Σ_i c_i mean_j log(1 - q_ij), with j as in `repel`."""
    indptr, indices, weights = edges
    squared = _along_edges(start, stop, Y, indptr, indices)[1]
    own_weights, total = weights[indptr[start] : indptr[stop]], 0.0
    for edge in range(len(squared)):
        total += own_weights[edge] * log32(f32(1) + _odds(squared[edge], a, b))
    squared = np.empty(count, np.float32)
    for i in range(start, stop):
        _to_negatives(Y, i, shuffled, np.uint64(firsts[i]), squared)
        repulsion = f32(0)
        for j in range(count):
            repulsion += log32(f32(1) + f32(1) / _odds(squared[j], a, b))
        total += c[i] * repulsion / count
    return total


@kernel
def advance(
    start: int, stop: int, Y: Array, velocity: Array, force: Array, rates: Array, momentum: f32, limit: f32
) -> None:
    """A step with momentum, no longer than `limit`."""
    for i in range(start, stop):
        squared = f32(0)
        for axis in range(len(Y)):
            velocity[axis, i] = momentum * velocity[axis, i] + rates[i] * force[axis, i]
            squared += velocity[axis, i] * velocity[axis, i]
        clip = limit / np.sqrt(squared) if squared > limit * limit else f32(1)
        for axis in range(len(Y)):
            velocity[axis, i] *= clip
            Y[axis, i] += velocity[axis, i]


@kernel
def memberships(start: int, stop: int, gaps: Array, total: f32, floors: Array, sigmas: Array) -> None:
    """Turn each row's gaps into exp(-gap / σ), with the σ that makes them sum to `total`, or its floor."""
    for i in range(start, stop):
        low, high = floors[i], max(f32(64) * gaps[i, -1], floors[i])
        for _ in range(24):
            sigma = np.sqrt(low) * np.sqrt(high)
            mass = f32(0)
            for j in range(gaps.shape[1]):
                mass += exp32(-gaps[i, j] / sigma)
            low, high = (low, sigma) if mass >= total else (sigma, high)
        sigmas[i] = high
        for j in range(gaps.shape[1]):
            gaps[i, j] = exp32(-gaps[i, j] / high)


@inlined
def _squared_to(points: Array, j: int, place: Array) -> np.float32:
    total = f32(0)
    for axis in range(len(place)):
        total += (points[j, axis] - place[axis]) ** 2
    return total


@kernel
def place(
    start: int, stop: int, points: Array, neighbours: Array, weights: Array, a: f32, b: f32, placed: Array
) -> None:
    """Put each new row where -Σ_j w_j log q_j is least, over its neighbours j among the fixed `points`.

    Starting at the best of its neighbours keeps a row with neighbours in two clusters out of the gap.
    """
    k, dims = neighbours.shape[1], points.shape[1]
    here, pulled = np.empty(dims, np.float32), np.empty(dims, np.float32)
    for i in range(start, stop):
        least, best = np.inf, neighbours[i, 0]
        for slot in range(min(k, PLACING_STARTS)):
            loss, there = 0.0, points[neighbours[i, slot]]
            for j in range(k):
                loss += weights[i, j] * log32(
                    f32(1) + _odds(_squared_to(points, neighbours[i, j], there), a, b)
                )
            if loss < least:
                least, best = loss, neighbours[i, slot]
        for axis in range(dims):
            here[axis] = points[best, axis]
        for _ in range(PLACING_STEPS):
            degree = f32(1e-30)
            pulled[:] = 0
            for j in range(k):
                weight = weights[i, j] * _pull(_squared_to(points, neighbours[i, j], here), a, b)
                degree += weight
                for axis in range(dims):
                    pulled[axis] += weight * (points[neighbours[i, j], axis] - here[axis])
            for axis in range(dims):
                here[axis] += pulled[axis] / (degree * max(f32(1), b))  # a full step overshoots if b > 1
        for axis in range(dims):
            placed[i, axis] = here[axis]
