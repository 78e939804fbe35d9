"""The vote among nearest neighbours."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.jit import kernel


@kernel
def running_winners(start: int, stop: int, neighbours: Array, codes: Array, winners: Array) -> None:
    """`winners[i, k]` is the class that row i's nearest k + 1 neighbours elect.

    Among classes with equally many votes, the one with the nearest member wins.
    """
    votes = np.zeros(len(codes), np.int32)
    nearest = np.empty(len(codes), np.int32)
    for i in range(start, stop):
        best = codes[neighbours[i, 0]]
        for k in range(neighbours.shape[1]):
            own = codes[neighbours[i, k]]
            if votes[own] == 0:
                nearest[own] = k
            votes[own] += 1
            if votes[own] > votes[best] or (votes[own] == votes[best] and nearest[own] < nearest[best]):
                best = own
            winners[i, k] = best
        for k in range(neighbours.shape[1]):
            votes[codes[neighbours[i, k]]] = 0
