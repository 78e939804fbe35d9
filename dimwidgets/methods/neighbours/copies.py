"""Identical rows, and an order of the rows that depends on their values alone.

Searches and maps work on the distinct rows, in that order. So copies of a row share one point, a tie goes the
same way however the table was sorted, and so does the rounding of every sum.
"""

from typing import Any

import numpy as np
from scipy import sparse

from dimwidgets.arrays import Array, shuffle
from dimwidgets.kernels.threads import joined_blocks

BLOCK_CELLS = 2**17


class Copies:
    """The groups of rows that have one key, numbered by lot.

    Attributes
    ----------
    groups : ndarray of shape (n_rows,)
        The distinct row of which each row is a copy.
    firsts, counts : ndarray of shape (n_distinct,)
        Where each distinct row first stands in the table, and how often.
    """

    def __init__(self, keys: Array) -> None:
        _, firsts, groups, counts = np.unique_all(keys)
        order = shuffle(len(firsts))  # or every tie would go to the lower key
        self.firsts, self.counts = firsts[order].astype(np.int32), counts[order].astype(np.int32)
        self.groups: Array = np.argsort(order)[groups]

    def __len__(self) -> int:
        return len(self.firsts)

    def by_lot(self, *others: "Copies") -> Array:
        """All row numbers, shuffled in a way that depends on the rows' groups here and in `others`."""
        order: Array = np.lexsort([each.groups for each in (*others, self)])
        return np.asarray(order[shuffle(len(order))])

    def taken(self, near: Array, k: Any) -> Array:
        """How many copies of each of the distinct rows in a line of `near` are among its first `k` rows."""
        return np.asarray(np.diff(np.minimum(self.counts[near].cumsum(axis=1), k), prepend=0))

    def expand(self, near: Array, squared: Array, k: int, order: Array | None = None) -> tuple[Array, Array]:
        """Lines of distinct rows and their distances, as lines of `k` rows. Copies come in `order`."""
        if len(self) == len(self.groups):
            return self.firsts[near[:, :k]], squared[:, :k]
        order = self.by_lot() if order is None else order
        members = order[self.groups[order].argsort(kind="stable")].astype(np.int32)
        taken = self.taken(near, k).ravel()
        starts = (self.counts.cumsum() - self.counts)[near.ravel()]
        places = np.repeat(starts - (taken.cumsum() - taken), taken) + np.arange(len(near) * k)
        return members[places].reshape(-1, k), np.repeat(squared, taken).reshape(-1, k)

    def shares(self, weights: Array) -> Array:
        """The distinct rows' weights as shares that sum to 1, each split evenly among the copies."""
        return np.asarray((weights / weights.sum(dtype=float) / self.counts)[self.groups])

    def matrix(self, distinct: Any, *, every_row: bool = False) -> Any:
        """A sparse array over the distinct rows as one over all rows, in which first copies hold the entries.

        With `every_row`, the other copies repeat the row of the first.
        """
        entries, n = distinct.tocoo(), len(self.groups)
        matrix = sparse.csr_array(
            (entries.data, (self.firsts[entries.row], self.firsts[entries.col])), (n, n)
        )
        return matrix[self.firsts[self.groups]] if every_row else matrix


def copies_of_rows(table: Array, n_jobs: int | None = None) -> Copies:
    """Rows are ranked along a fixed oblique direction. Unlike a hash, that survives a change of units."""
    lowest, direction = table.min(axis=0), np.zeros(table.shape[1])
    varies = table.max(axis=0) > lowest  # nor does a constant column change it
    direction[varies] = np.random.default_rng(0).uniform(1, 2, varies.sum())

    # Not a matrix product, whose rounding depends on a row's place in the table.
    block = 1 + BLOCK_CELLS // table.shape[1]
    heights = joined_blocks(
        lambda rows: ((table[rows] - lowest) * direction).sum(axis=1), len(table), block, n_jobs
    )
    _, firsts, ranks, counts = np.unique_all(heights)
    level = np.flatnonzero(counts[ranks] > 1)
    differ = joined_blocks(
        lambda at: (table[level[at]] != table[firsts[ranks[level[at]]]]).any(axis=1),
        len(level),
        block,
        n_jobs,
    )
    keys = ranks * len(table)
    if differ.any():  # a huge column has drowned the others, so the rows' bytes decide
        mixed = np.isin(ranks, ranks[level[differ > 0]])
        keys[mixed] += np.unique_inverse((table[mixed] + 0.0).view(f"V{table[0].nbytes}").ravel())[1]
    return Copies(keys)


def sample_rows(n_rows: int, most: int) -> Array:
    """All row numbers, or always the same `most` of them, rising."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))
