"""Which dot lies on top, and how many rows lie on one point."""

from dataclasses import replace

import numpy as np

from dimwidgets.arrays import Array, shuffle
from dimwidgets.drawing.marks import Points
from dimwidgets.drawing.scene import Panel

ALL_ROWS_SIZE = 120  # pixels across, if every row lay on one point
FADED = 0.5  # dots of less opacity are the background to a highlight


def with_stacks(panel: Panel, n_rows: int) -> Panel:
    """Rows on one point become a disc whose area grows with their number, with a ring for each colour.

    Other dots are drawn in shuffled order, or the last class of a sorted table would cover the rest.
    """
    unkeyed = {False: "dot", True: "ring"}  # later marks only highlight some of the same rows
    marks = [
        _stacked(mark, n_rows, unkeyed.pop(mark.hollow, ""))
        if isinstance(mark, Points) and mark.rows is not None
        else mark
        for mark in panel.marks
    ]
    return replace(panel, marks=marks)


def has_stacks(xy: Array) -> bool:
    return not np.diff(np.sort(_places(xy))).all()


def _stacked(dots: Points, n_rows: int, kind: str) -> Points:
    own, order = dots.sizes, shuffle(len(dots.xy))
    if not has_stacks(dots.xy):
        return replace(dots, order=order if own is None else order[np.argsort(-own[order])])
    _, firsts, stacks, counts = np.unique_all(_places(dots.xy))
    alone = dots.size if own is None else own[firsts]
    diameters = np.sqrt(alone**2 + (counts - 1) * min(dots.size**2, ALL_ROWS_SIZE**2 / n_rows))
    codes = np.zeros_like(stacks) if isinstance(dots.colour, str) else dots.colour.codes
    # Large discs first, so that they cover no small ones; and in each disc the outer ring first.
    order = np.lexsort((codes, shuffle(len(counts))[stacks], -diameters[stacks]))
    stacks, codes = stacks[order], codes[order]
    is_new = np.r_[True, np.diff(stacks) != 0]
    outside = np.arange(len(order)) - np.flatnonzero(is_new)[is_new.cumsum() - 1]
    sizes = np.empty(len(order))
    sizes[order] = diameters[stacks] * np.sqrt(1 - outside / counts[stacks])
    rings = order[is_new | np.r_[True, codes[1:] != codes[:-1]]]
    opacity = 1 if dots.opacity > FADED else dots.opacity  # rings would show through each other
    key = kind and f"up to {counts.max():,} rows in a {kind}"
    return replace(dots, order=rings, sizes=sizes, opacity=opacity, label=key)


def _places(xy: Array) -> Array:
    """One whole number for each place that the canvas can tell apart. The shift makes 1e-17 equal to 0."""
    bits = (xy + 1e-6 * np.abs(xy).max(initial=0)).astype(np.float32).view(np.uint32)
    return np.asarray(bits @ np.array([1, 2**32, 0x9E3779B97F4A7C15], np.uint64)[: xy.shape[1]])
