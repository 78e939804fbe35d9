"""Why one point sits where it does: its neighbours, its forces, and its P against its Q."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, INK, ORANGE, RED
from dimwidgets.drawing.marks import Mark, Points, Segments, bars, pairs
from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.base.forces import Explanation

ARROW_SHARE = 0.2  # the longer force's length, as a share of the map's width
MOST_BARS = 60


def neighbour_marks(xy: Array, row: int, true: Array, false: Array) -> list[Mark]:
    """Threads to the row's neighbours in the data, and rings round those that only the map calls near."""
    return [
        Segments(xy[np.full(len(true), row)], xy[true], opacity=0.5, fits=False),
        Points(xy[true], size=9, hollow=True, label="true neighbours", fits=False),
        Points(xy[false], size=9, hollow=True, colour=RED, label="false neighbours", fits=False),
    ]


def force_marks(xy: Array, row: int, explanation: Explanation) -> list[Mark]:
    """Both arrows on one scale: at rest they are equal and opposite."""
    forces = np.zeros((2, xy.shape[1]))
    forces[:, : len(explanation.attraction)] = explanation.attraction, explanation.repulsion
    forces *= ARROW_SHARE * np.ptp(xy[:, 0]) / (np.linalg.norm(forces, axis=1).max() or 1)
    return [
        Segments(xy[[row]], xy[[row]] + force, width=3, arrows=True, colour=colour, label=name, fits=False)
        for force, colour, name in zip(forces, (BLUE, ORANGE), ("attraction", "repulsion"), strict=True)
    ]


def similarity_panel(explanation: Explanation) -> Panel:
    """The row's similarities in the data as bars, largest first, and in the map as dots."""
    order = np.argsort(-explanation.p, kind="stable")
    holding_most = int(np.searchsorted(np.cumsum(explanation.p[order]), 0.98)) + 3
    order = order[: min(max(holding_most, 12), MOST_BARS, len(order) - 1)]
    ranks = np.arange(1, len(order) + 1)
    marks = [
        bars(ranks, explanation.p[order], opacity=0.7, label="P, data"),
        Points(pairs(ranks, explanation.q[order]), size=5, rows=order, colour=INK, label="Q, map"),
    ]
    return Panel(marks, title=f"σ = {explanation.sigma:.3g}", xlabel="neighbours, by falling P", whole_x=True)
