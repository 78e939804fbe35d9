"""Loops over a table of dissimilarities.

`packed` holds the pairs i < j in single precision, row after row, in the order of scipy's `pdist`.
NaN marks a missing pair.
"""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.jit import inlined, kernel

f32 = np.float32


@inlined
def row_of(packed: Array, n: int, i: int) -> Array:
    """The pairs (i, i + 1) to (i, n - 1)."""
    first = i * (2 * n - i - 1) // 2
    return packed[first : first + n - i - 1]


@inlined
def pair_weight(delta: np.float32, floor: np.float32) -> np.float32:
    """Sammon's 1 / δ, kept finite by a positive `floor`; with a floor of 0, Kruskal's 1."""
    return f32(1) / max(delta, floor) if floor > 0 else f32(1)


@kernel
def pack_distances(
    start: int, products: Array, rows: Array, squares: Array, unit: float, packed: Array
) -> None:
    """|a - b|² = |a|² + |b|² - 2 a·b, from the `products` of a block of rows with all from `start` on."""
    n, p = rows.shape
    for i in range(start, start + len(products)):
        out, dots, others = row_of(packed, n, i), products[i - start, i - start + 1 :], squares[i + 1 :]
        own, cancelled = squares[i], 0
        for j in range(len(out)):
            square = own + others[j] - 2 * dots[j]
            sound = square > 1e-6 * own
            cancelled += not sound
            out[j] = np.sqrt(square) / unit if sound else -1.0
        for j in range(len(out) if cancelled else 0):
            if out[j] < 0:  # close rows: the subtraction lost their digits
                square = 0.0
                for c in range(p):
                    square += (rows[i, c] - rows[i + 1 + j, c]) ** 2
                out[j] = np.sqrt(square) / unit


@inlined
def _entry(packed: Array, n: int, i: int, j: int) -> np.float32:
    return f32(0) if i == j else f32(row_of(packed, n, min(i, j))[abs(i - j) - 1])


@inlined
def _rows_agree(packed: Array, n: int, i: int, j: int, within: np.float32) -> bool:
    for other in range(n):
        a, b = _entry(packed, n, i, other), _entry(packed, n, j, other)
        if np.isnan(a) != np.isnan(b) or abs(a - b) > within + f32(2e-7) * a:
            return False
    return True


@kernel
def join_leaders(
    start: int, stop: int, packed: Array, within: np.float32, alike: bool, leader: Array
) -> None:
    """Each row follows the first leader `within` reach; with `alike`, only one with the same entries."""
    n = len(leader)
    for i in range(start, stop):
        deltas, close = row_of(packed, n, i), 0
        for j in range(len(deltas)):
            close += deltas[j] <= within
        for j in range(i + 1, n if close and leader[i] == i else 0):
            free = deltas[j - i - 1] <= within and leader[j] == j
            if free and (not alike or _rows_agree(packed, n, i, j, within)):
                leader[j] = i


@kernel
def outside_weights(start: int, stop: int, packed: Array, floor: np.float32, leader: Array) -> Array:
    """For each row, the summed weight of its known pairs with rows that have another leader."""
    n = len(leader)
    sums = np.zeros(n, f32)
    for i in range(start, stop):
        deltas, leaders, theirs = row_of(packed, n, i), leader[i + 1 :], sums[i + 1 :]
        mine, own = leader[i], f32(0)
        for j in range(len(deltas)):
            counts = (deltas[j] >= 0) & (leaders[j] != mine)
            weight = pair_weight(deltas[j], floor) if counts else f32(0)
            own += weight
            theirs[j] += weight
        sums[i] += own
    return sums


@kernel
def shorten_paths(start: int, stop: int, packed: Array, paths: Array) -> int:
    """One Bellman-Ford sweep on `paths[row, landmark]`; returns the number of paths that got shorter."""
    n, landmarks = paths.shape
    shortened = 0
    for i in range(start, stop):
        deltas = row_of(packed, n, i)
        for j in range(len(deltas)):
            if deltas[j] >= 0:
                delta, mine, theirs = deltas[j], paths[i], paths[i + 1 + j]
                for m in range(landmarks):
                    a, b = mine[m], theirs[m]
                    shortened += max(a, b) > (min(a, b) + delta) * f32(1.00001)
                    mine[m] = b + delta if b + delta < a else a
                    theirs[m] = a + delta if a + delta < b else b
    return shortened


@kernel
def squares_times(start: int, stop: int, table: Array, vector: Array) -> Array:
    """These rows' part of (table²) @ vector, from the upper triangle alone."""
    product = np.zeros(len(vector))
    for i in range(start, stop):
        deltas, others, theirs = table[i, i + 1 :], vector[i + 1 :], product[i + 1 :]
        mine, own = vector[i], 0.0
        for j in range(len(deltas)):
            square = deltas[j] * deltas[j]
            own += square * others[j]
            theirs[j] += square * mine
        product[i] += own
    return product


@kernel
def inner_product_squares(start: int, stop: int, table: Array, norms: Array, unit: float) -> Array:
    """Σ_j b_ij² for these rows, where b_ij = (|x_i|² + |x_j|² - δ_ij²) / 2 and δ = table / unit."""
    sums = np.empty(stop - start)
    for i in range(start, stop):
        total = 0.0
        for j in range(len(norms)):
            delta = table[i, j] / unit
            twice = norms[i] + norms[j] - delta * delta
            total += twice * twice
        sums[i - start] = total / 4
    return sums
