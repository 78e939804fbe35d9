"""The loops of the exact neighbour search.

A neighbour is one int64 key, its squared distance in the upper half and its row in the lower. The bits of
positive floats order as the floats do, so sorting keys sorts by distance and settles ties by row.
The rows are numbered by lot: see `methods/neighbours/copies.py`.
"""

from typing import NamedTuple

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import f32
from dimwidgets.kernels.jit import inlined, kernel

NOBODY = 0x7F800000 << 32  # the key of an infinite distance
TILE = 384  # the most rows in a tile
CLOSE = f32(1e-3)  # a squared distance below this share of the squared lengths has lost digits
TIE = 2e-5  # squared distances that differ by less than this share are equal but for float32's rounding


class Rows(NamedTuple):
    """Rows in float32, what that rounding left of each cell, and each row's squared length."""

    points: Array
    remainders: Array
    lengths: Array


class Tiles(NamedTuple):
    """Tile t is the rows `ids[edges[t]:edges[t + 1]]`, rising. `sketches` are in the order of `ids`.

    A row's sketch is the row itself, or a shorter one of the same length that is no farther from any other.
    """

    rows: Rows
    sketches: Array
    ids: Array
    edges: Array


@inlined
def _key(squared: np.float32, row: int) -> np.int64:
    return np.int64(f32(squared).view(np.int32)) << 32 | row


@inlined
def squared_of(key: int) -> np.float32:
    return np.int32(key >> 32).view(np.float32)


@inlined
def _squared_distance(a: Rows, i: int, b: Rows, j: int) -> np.float32:
    """|a_i - b_j|², with the remainders where the rows are close together but far from the centre."""
    rough = f32(0)
    for c in range(a.points.shape[1]):
        rough += (a.points[i, c] - b.points[j, c]) ** 2
    if rough >= CLOSE * (a.lengths[i] + b.lengths[j]):
        return rough
    fine = np.float64(0)
    for c in range(a.points.shape[1]):
        step = np.float64(a.points[i, c]) - np.float64(b.points[j, c])
        fine += (step + np.float64(a.remainders[i, c] - b.remainders[j, c])) ** 2
    return f32(fine)


@inlined
def _trim(keys: Array, i: int, count: int, k: int) -> tuple[int, int]:
    """Keep row i's k smallest keys or a few more; return their count, and a limit that none exceeds.

    Bisection only counts, which vectorises: several times faster than a heap with its branches.
    """
    low, high = NOBODY, 0
    for slot in range(count):
        low, high = min(low, keys[i, slot]), max(high, keys[i, slot])
    kept = count
    while kept > k + k // 16:
        middle = low + (high - low) // 2
        below = 0
        for slot in range(count):
            below += keys[i, slot] <= middle
        if below < k:
            low = middle + 1
        else:
            high, kept = middle, below
    place = np.uint64(0)
    for slot in range(count):
        key = keys[i, slot]
        keys[i, place] = key
        place += np.uint64(key <= high)
    return kept, high


@inlined
def _sift(products: Array, a: int, lengths: Array, limit: np.float32, hits: Array) -> int:
    """List the columns j where |y_j|² - 2 x_a·y_j <= limit, and return their count."""
    count = 0
    for j in range(len(lengths)):
        count += lengths[j] - f32(2) * products[a, j] <= limit
    if count == 0:  # the usual case, which the vectorised loop above has settled
        return 0
    place = np.uint64(0)
    for j in range(len(lengths)):
        hits[place] = j
        place += np.uint64(lengths[j] - f32(2) * products[a, j] <= limit)
    return int(np.int64(place))


@kernel
def search_tiles(
    queries: Rows,
    sketches: Array,
    selves: Array,
    bounds: Array,
    route: Array,
    tiles: Tiles,
    k: int,
    keys: Array,
) -> None:
    """Begin each query's row of `keys` with its k nearest and a few more, unsorted; skip its `selves`.

    Tiles are visited along `route`, unless the squared distance `bounds[query, tile]` is already too far.
    A matrix product gives |x - y|² = |x|² + |y|² - 2 x·y for a whole tile of sketches, but inexactly: it
    only rules pairs out, with a margin for its rounding. The rest are measured one by one, so an answer
    depends on its query alone.
    """
    rows, tile_sketches, ids, edges = tiles
    room = keys.shape[1] - TILE  # a row is trimmed before it can overflow
    m, p = sketches.shape
    margin = f32(1 - (rows.points.shape[1] + 8) * 2.0**-22)
    counts, limits = np.empty(m, np.int64), np.empty(m, np.int64)
    for i in range(m):
        counts[i], limits[i] = 0, NOBODY
    active, gathered = np.empty(m, np.uint32), np.empty((m, p), np.float32)
    hits, shrunk = np.empty(TILE, np.uint32), np.empty(TILE, np.float32)

    for t in route:
        first, width = edges[t], edges[t + 1] - edges[t]
        n_active = 0
        for i in range(m):
            if _key(bounds[i, t], ids[first]) <= limits[i]:
                active[n_active] = i
                for c in range(p):
                    gathered[n_active, c] = sketches[i, c]
                n_active += 1
        if n_active == 0:
            continue
        products = np.dot(gathered[:n_active], tile_sketches[first : first + width].T)
        tile_lengths = shrunk[:width]
        for j in range(width):
            tile_lengths[j] = margin * rows.lengths[ids[first + j]]

        for a in range(n_active):
            i = active[a]
            count, limit = counts[i], limits[i]
            reach = squared_of(limit) - margin * queries.lengths[i]
            for hit in range(_sift(products, a, tile_lengths, reach, hits)):
                j = ids[first + hits[hit]]
                keys[i, count] = key = _key(_squared_distance(queries, i, rows, j), j)
                count += (key <= limit) & (j != selves[i])
            if count > room:
                count, limit = _trim(keys, i, count, k)
            counts[i], limits[i] = count, limit

    for i in range(m):
        for slot in range(counts[i], room):
            keys[i, slot] = NOBODY


@kernel
def measure_candidates(queries: Rows, selves: Array, candidates: Array, rows: Rows, keys: Array) -> None:
    """The key of each query's candidates; its own row counts as infinitely far."""
    for i in range(len(candidates)):
        for slot in range(candidates.shape[1]):
            j = candidates[i, slot]
            keys[i, slot] = NOBODY if j == selves[i] else _key(_squared_distance(queries, i, rows, j), j)


@kernel
def products_to_squared(queries: Rows, rows: Rows, products: Array) -> None:
    """Turn each x·y into |x - y|² in place, and measure anew where the subtraction has lost digits."""
    for i in range(len(products)):
        own = queries.lengths[i]
        for j in range(products.shape[1]):
            products[i, j] = own + rows.lengths[j] - f32(2) * products[i, j]
        for j in range(products.shape[1]):
            if products[i, j] < f32(20) * CLOSE * own:
                products[i, j] = _squared_distance(queries, i, rows, j)


@kernel
def mark_listed(others: Array, lists: Array, n_rows: int, found: Array) -> None:
    """Whether each row in a line of `others` is in the same line of `lists`, where -1 lists nobody."""
    listed_by = np.full(n_rows + 1, -1)
    for i in range(len(others)):
        for slot in range(lists.shape[1]):
            listed_by[lists[i, slot]] = i
        for slot in range(others.shape[1]):
            found[i, slot] = listed_by[others[i, slot]] == i
