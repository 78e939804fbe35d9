"""The similarities P as a graph of springs on a map."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.sparse import triu

from dimwidgets.drawing.colours import BLUE, MUTED, by_label
from dimwidgets.drawing.marks import Segments
from dimwidgets.drawing.render import draw
from dimwidgets.plots.maps import drawable, map_panel

STRENGTHS = 5  # a mark has one opacity, so the springs are drawn in this many batches


def spring_graph(
    embedding: ArrayLike,
    P: Any,
    labels: Any = None,
    *,
    title: str = "",
    legend: bool | str = True,
    ax: Axes | None = None,
) -> Axes:
    """A map with a line for each pair in the symmetric `P`, dense or sparse; darker means a larger p."""
    xy, edges = drawable(np.asarray(embedding, dtype=float)), triu(P, k=1, format="coo")
    if edges.shape != (len(xy), len(xy)):
        raise ValueError(f"For a map of {len(xy):,} rows, P must be square and as long, not {edges.shape}.")
    batches = np.array_split(np.argsort(edges.data), STRENGTHS)
    springs = [
        Segments(xy[edges.row[batch]], xy[edges.col[batch]], colour=MUTED, opacity=opacity)
        for batch, opacity in zip(batches, np.geomspace(0.03, 0.6, STRENGTHS), strict=True)
    ]
    colour = BLUE if labels is None else by_label(labels, legend if isinstance(legend, str) else "")
    panel = map_panel(xy, colour, title=title)
    return draw(replace(panel, marks=[*springs, *panel.marks]), ax, legend=bool(legend))
