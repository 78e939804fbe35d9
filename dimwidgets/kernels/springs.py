"""Sort each row's springs into the few strong ones and the many weak ones."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.attraction import Edges
from dimwidgets.kernels.elementary import f32
from dimwidgets.kernels.jit import inlined, kernel

WEAK_SHARE = f32(0.2)  # of a row's weight, at most: a late force from more would set the map swaying
LANES = 16  # a sum whose length is a multiple of this has no slow remainder


@inlined
def _limit(p: Array) -> tuple[np.float32, int]:
    """A weight below which a row's springs are weak, and how many are."""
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
def split_springs(P: Edges, split: Edges) -> None:
    """Fill `split` with 2n rows: the strong springs of every row of P, and then the weak ones."""
    starts, columns, p = P
    places, new_columns, new_p = split
    n = len(starts) - 1
    limits, spare = np.empty(n, f32), np.empty(n, np.int64)
    places[0] = 0
    for i in range(n):
        length = starts[i + 1] - starts[i]
        limits[i], weak = _limit(p[starts[i] : starts[i + 1]])
        spare[i] = min(weak, (weak - length) % LANES)  # weak springs that fill up the strong ones' lanes
        places[i + 1] = places[i] + length - weak + spare[i]
    for i in range(n):
        strong_end, weak_end, room = places[i], places[n + i], spare[i]
        for edge in range(starts[i], starts[i + 1]):
            room -= p[edge] < limits[i]
            is_weak = (p[edge] < limits[i]) & (room < 0)
            place = weak_end if is_weak else strong_end
            new_columns[place], new_p[place] = columns[edge], p[edge]
            strong_end, weak_end = strong_end + 1 - is_weak, weak_end + is_weak
        places[n + i + 1] = weak_end
