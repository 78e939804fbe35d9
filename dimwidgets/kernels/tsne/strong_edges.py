"""Pick the few edges of P that carry most of each row's weight."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.elementary import f32
from dimwidgets.kernels.jit import inlined, kernel
from dimwidgets.kernels.tsne.attraction import Edges

WEAK_SHARE = f32(0.2)  # of a row's weight, at most: an outdated force from more would make the map oscillate
LANES = 16  # a sum whose length is a multiple of this has no slow remainder


@inlined
def _limit(p: Array) -> tuple[np.float32, int]:
    """A weight below which a row's edges are weak, and how many are."""
    total = f32(0)
    for edge in range(len(p)):
        total += p[edge]
    limit = total / f32(len(p))
    while True:
        weak, count = f32(0), 0
        for edge in range(len(p)):
            weak += p[edge] * f32(p[edge] < limit)
            count += p[edge] < limit
        if not weak > WEAK_SHARE * total:
            return limit, count
        limit *= f32(0.7)


@kernel
def strong_edges(P: Edges) -> Edges:
    """The edges of P without the weak ones."""
    starts, columns, p = P
    n = len(starts) - 1
    limits, spare, places = np.empty(n, f32), np.empty(n, np.int64), np.empty(n + 1, np.int64)
    places[0] = 0
    for i in range(n):
        length = starts[i + 1] - starts[i]
        limits[i], weak = _limit(p[starts[i] : starts[i + 1]])
        spare[i] = min(weak, (weak - length) % LANES)  # weak edges kept to reach a multiple of LANES
        places[i + 1] = places[i] + length - weak + spare[i]
    kept_columns, kept_p = np.empty(places[n] + 1, np.uint32), np.empty(places[n] + 1, f32)
    for i in range(n):
        place, room = places[i], spare[i]
        for edge in range(starts[i], starts[i + 1]):
            kept_columns[place], kept_p[place] = columns[edge], p[edge]  # the next one overwrites a weak one
            room -= p[edge] < limits[i]
            place += (not p[edge] < limits[i]) | (room >= 0)
    return places, kept_columns, kept_p
