"""The counting behind the quality measures."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.jit import kernel
from dimwidgets.kernels.neighbours import squared_of

ROUNDING = 1e-5  # the share by which float32 products may part squared distances that are equal


@kernel
def excess_ranks(squared: Array, counts: Array, others: Array, absent: Array, excess: Array) -> None:
    """Sum rank - k over those of each row's k `others` that are `absent` from its k nearest.

    `squared[i]` holds the distances from a row to all distinct rows, its own too, and each of those stands
    for `counts` copies. The nearest other row has rank 1, and ties share the mean of their ranks.
    """
    k = others.shape[1]
    for i in range(len(others)):
        excess[i] = 0
        for slot in range(k):
            if absent[i, slot]:
                distance, first_plus_last = squared[i, others[i, slot]], np.int32(-1)
                for j in range(len(counts)):
                    nearer = np.int32(squared[i, j] < distance) + np.int32(squared[i, j] <= distance)
                    first_plus_last = np.int32(first_plus_last + counts[j] * nearer)
                excess[i] += max(first_plus_last / 2 - k, 1)


@kernel
def centred_ranks(keys: Array, least: float, ranks: Array) -> None:
    """From each row's sorted keys (squared distance above, place below), each place's rank less the mean.

    Distances that are equal but for rounding, or differ by less than `least`, share the mean of their ranks.
    """
    count = keys.shape[1]
    for i in range(len(keys)):
        first = 0
        for last in range(count):
            reach = squared_of(keys[i, first]) * (1 + ROUNDING) + least
            if last + 1 == count or squared_of(keys[i, last + 1]) > reach:
                for tied in range(first, last + 1):
                    ranks[i, keys[i, tied] & 0xFFFFFFFF] = (first + last + 1 - count) / 2
                first = last + 1
