"""Far outliers, which would otherwise decide the start of MDS and the scale of non-metric stress."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.mds.pairs import Pairs

MOST_FAR = 25  # rows, and at most one in twenty: more are a cluster in their own right
FEWEST_ROWS = 8
FARTHEST = 1e12  # times the others' extent, beyond which double precision cannot hold both


def far_rows(pairs: Pairs) -> Array:
    """A mask of the few rows, if any, that are farther from all the rest than those are from each other.

    Only the order of the dissimilarities counts. A table with missing pairs has none.
    """
    return pairs.kept("far", lambda: _find(pairs))


def without_far_rows(pairs: Pairs) -> Pairs:
    """The pairs among the other rows."""
    return Pairs(
        _rest(pairs, far_rows(pairs)), "precomputed" if pairs.precomputed else "euclidean", pairs.n_jobs
    )


def _find(pairs: Pairs) -> Array:
    far = np.zeros(pairs.n, bool)
    if pairs.n < FEWEST_ROWS or pairs.known < pairs.count:
        return far
    most = min(MOST_FAR, max(1, pairs.n // 20))
    some = pairs.rows_of(np.linspace(0, pairs.n - 1, 5).astype(int))
    inwards = np.argsort(-np.sort(some, axis=0)[2], kind="stable")
    # Only the outermost rows are measured: the longest distance among the rest starts at one of them.
    rim = pairs.rows_of(inwards[: 2 * most + 2])
    deep = rim[:, inwards[most:]]
    rim = np.column_stack([rim[:, inwards[:most]], deep.min(axis=1), deep.max(axis=1)])
    count = next((k for k in range(most, 0, -1) if rim[:k, k:].min() > rim[k:, k:].max()), 0)
    far[inwards[:count]] = True
    if not count:
        return far
    rest = _rest(pairs, far)
    extent = rest.max() if pairs.precomputed else np.ptp(rest, axis=0).max()
    if pairs.unit > FARTHEST * extent > 0:
        raise ValueError(
            f"Row {inwards[0]} lies {pairs.unit / extent:.0e} times as far out as the other rows spread, "
            "so one map cannot hold both. It may hold a code for a missing value: mend the row, or drop it."
        )
    return far if extent else np.zeros_like(far)


def _rest(pairs: Pairs, far: Array) -> Array:
    return np.asarray(pairs.table[np.ix_(~far, ~far)] if pairs.precomputed else pairs.table[~far])
