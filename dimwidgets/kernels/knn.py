"""The vote among nearest neighbours."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.jit import kernel

LEVEL = 1e-9  # sums of shares that differ by less are a tie


@kernel
def running_winners(
    start: int, stop: int, near: Array, own: Array, tally: tuple[Array, ...], n_classes: int, winners: Array
) -> None:
    """`winners[i, k]` is the class that row i's nearest k + 1 neighbours elect.

    `near[i]` lists groups of identical rows, and `tally` counts each group's classes, as compressed sparse
    rows, and its size. No copy is nearer than another, so each vote of a group is split among its classes.
    If `own[i]` is a class, then row i is in its first group, and is left out.
    Among classes with equally many votes, the one with the nearest member wins, and then the first.
    """
    starts, classes, counts, sizes = tally
    votes, nearest = np.zeros(n_classes), np.zeros(n_classes, np.int32)
    for i in range(start, stop):
        best, k, slot, left_out = 0, 0, 0, own[i]
        while k < winners.shape[1]:
            group = near[i, slot]
            size = sizes[group] - (left_out >= 0)
            for _ in range(min(size, winners.shape[1] - k)):
                for entry in range(starts[group], starts[group + 1]):
                    c = classes[entry]
                    if votes[c] == 0:
                        nearest[c] = slot
                    votes[c] += (counts[entry] - (c == left_out)) / size
                    lead = votes[c] - votes[best]
                    is_nearer = nearest[c] < nearest[best] or (nearest[c] == nearest[best] and c < best)
                    if lead > LEVEL or (lead > -LEVEL and is_nearer):
                        best = c
                winners[i, k] = best
                k += 1
            slot, left_out = slot + 1, -1
        for group in near[i, :slot]:
            for entry in range(starts[group], starts[group + 1]):
                votes[classes[entry]] = 0
