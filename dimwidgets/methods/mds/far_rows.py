"""Far outliers, which would otherwise decide the start of MDS and the scale of non-metric stress."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.mds.pairs import Pairs

MOST_FAR = 25  # rows, and at most one in twenty: each count up to this is tried
PROBES, MANY_PROBES = 5, 41  # rows whose median distance finds the middle; most must be near ones
GAP = 1.3  # a larger count is tried where the rows' distance from the middle jumps by this factor
FEWEST_ROWS = 8
FARTHEST = 1e12  # times the others' extent, beyond which double precision cannot hold both


def far_rows(pairs: Pairs, many: bool = False) -> Array:
    """A mask of the rows, if any, that are farther from all the rest than those are from each other.

    They are few, or with `many` up to a fifth: metric stress copes with more by itself, and non-metric
    stress does not. A table with missing pairs has none.
    """
    return pairs.kept(("far", many), lambda: _find(pairs, many))


def without_rows(pairs: Pairs, far: Array) -> Pairs:
    """The pairs among the other rows."""
    return Pairs(_rest(pairs, far), "precomputed" if pairs.precomputed else "euclidean", pairs.n_jobs)


def _find(pairs: Pairs, many: bool) -> Array:
    far = np.zeros(pairs.n, bool)
    if pairs.n < FEWEST_ROWS or pairs.known < pairs.count:
        return far
    probes = min(pairs.n, MANY_PROBES if many else PROBES)
    some = pairs.rows_of(np.linspace(0, pairs.n - 1, probes).astype(int))
    reach = np.sort(some, axis=0)[len(some) // 2]
    inwards = np.argsort(-reach, kind="stable")
    counts = set(range(1, min(MOST_FAR, max(1, pairs.n // 20)) + 1))
    if many:
        outer = reach[inwards[: pairs.n // 5 + 1]]
        counts.update(np.flatnonzero(outer[:-1] > GAP * outer[1:]) + 1)
    most = max(counts)
    # Only the outermost rows are measured: the longest distance among the rest starts at one of them.
    rim = pairs.rows_of(inwards[: 2 * most + 2])
    deep = rim[:, inwards[most:]]
    rim = np.column_stack([rim[:, inwards[:most]], deep.min(axis=1), deep.max(axis=1)])
    count = next((k for k in sorted(counts)[::-1] if rim[:k, k:].min() > rim[k:, k:].max()), 0)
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
