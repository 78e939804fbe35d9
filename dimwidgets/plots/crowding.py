"""Why a map runs out of room, and how a heavy tail makes more."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, CLASS_COLOURS, MUTED
from dimwidgets.drawing.marks import Line, Mark, Segments, pairs
from dimwidgets.drawing.render import draw
from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.base.inputs import check_number

FARTHEST = 8.0
MARKED_DISTANCES = np.array([1.0, 1.5, 2.0])


def rows_within(X: ArrayLike, factor: float) -> float:
    """The mean number of other rows within `factor` times the distance to a row's nearest neighbour."""
    tree = KDTree(X)
    nearest = tree.query(tree.data, k=2)[0][:, 1]
    reach = factor * nearest * (1 + 1e-9)  # so that rounding cannot leave the nearest itself out
    return float(tree.query_ball_point(tree.data, reach, return_length=True).mean() - 1)


def room_curves(tables: Mapping[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """For each named table, how fast the number of rows round a row grows with the distance."""
    factors = np.linspace(1, 2.5, 7)
    marks = [
        Line(pairs(factors, [rows_within(X, factor) for factor in factors]), colour=colour, label=name)
        for (name, X), colour in zip(tables.items(), CLASS_COLOURS, strict=False)
    ]
    xlabel = "radius ÷ distance to the nearest neighbour"
    return draw(Panel(marks, xlabel=xlabel, ylabel="rows within the radius", ylog=True), ax)


def tail_panel(dof: float) -> Panel:
    """The Gaussian and the heavy-tailed weight; arrows join distances that get the same weight."""
    d: Array = np.linspace(0, FARTHEST, 161)
    levels = np.exp(-(MARKED_DISTANCES**2))
    matched = np.sqrt(dof * (levels ** (-1 / dof) - 1))
    starts, ends = pairs(MARKED_DISTANCES, levels), pairs(np.minimum(matched, 2 * FARTHEST), levels)
    apart = matched > MARKED_DISTANCES + 0.15  # a shorter arrow would be all head
    marks: list[Mark] = [
        Line(pairs(d, np.exp(-(d**2))), colour=MUTED, dashed=True, label="Gaussian (SNE)"),
        Line(pairs(d, (1 + d**2 / dof) ** -dof), colour=BLUE, label=f"tail with dof {dof:.3g}"),
        Segments(starts[apart], ends[apart], arrows=True),
    ]
    return Panel(
        marks,
        xlabel="distance in the map",
        ylabel="weight w",
        xlim=(0, FARTHEST),
        ylim=(0.005, 1.2),
        ylog=True,
    )


def tail_curves(dof: float = 1.0, *, ax: Axes | None = None) -> Axes:
    """The weight (1 + d²/dof)^-dof beside exp(-d²), with arrows between distances of equal weight."""
    check_number("dof", dof, 0.1, 100)
    return draw(tail_panel(dof), ax)
