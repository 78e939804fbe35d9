"""The counting behind the quality measures."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.jit import kernel


@kernel
def mark_absent(neighbours: Array, reference: Array, absent: Array) -> None:
    """Whether each of a row's `neighbours` is missing from its row of `reference`."""
    listed_by = np.full(len(neighbours), -1)
    for i in range(len(neighbours)):
        for slot in range(reference.shape[1]):
            listed_by[reference[i, slot]] = i
        for slot in range(neighbours.shape[1]):
            absent[i, slot] = listed_by[neighbours[i, slot]] != i


@kernel
def excess_ranks(squared: Array, selves: Array, others: Array, absent: Array, excess: Array) -> None:
    """Sum rank - k over those of each row's k `others` that are `absent` from its k nearest.

    `squared[i]` holds the distances from row `selves[i]`. Its nearest has rank 1, and ties go by row.
    """
    k = others.shape[1]
    for i in range(len(others)):
        squared[i, selves[i]] = np.inf
        excess[i] = 0
        for slot in range(k):
            if absent[i, slot]:
                other = others[i, slot]
                before, after, distance = squared[i, :other], squared[i, other:], squared[i, other]
                rank = np.int32(1)
                for j in range(len(before)):
                    rank = np.int32(rank + (before[j] <= distance))
                for j in range(len(after)):
                    rank = np.int32(rank + (after[j] < distance))
                excess[i] += max(rank - k, 1)


@kernel
def centred_ranks(keys: Array, ranks: Array) -> None:
    """From each row's sorted keys (value above, place below), each place's rank less the mean rank.

    Equal values share the mean of their ranks.
    """
    count = keys.shape[1]
    for i in range(len(keys)):
        first = 0
        for last in range(count):
            if last + 1 == count or keys[i, last + 1] >> 32 != keys[i, last] >> 32:
                for tied in range(first, last + 1):
                    ranks[i, keys[i, tied] & 0xFFFFFFFF] = (first + last + 1 - count) / 2
                first = last + 1
