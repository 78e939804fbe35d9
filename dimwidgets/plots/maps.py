"""Maps: rows as points, with their classes, names or pictures."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, Colouring, by_label
from dimwidgets.drawing.marks import Labels, Mark, Points, Thumbnails, box_edges, pairs
from dimwidgets.drawing.render import draw
from dimwidgets.drawing.scene import Panel
from dimwidgets.plots.stacks import with_stacks


@lru_cache(maxsize=8)
def all_rows(count: int) -> Array:
    """The same array each time, so that the canvas is sent it only once."""
    return np.arange(count)


def drawable(embedding: Array) -> Array:
    """Two or three columns. A 1-D map becomes a strip, its rows spread out at fixed heights."""
    if embedding.ndim == 2 and embedding.shape[1] > 1:
        return embedding[:, :3]
    heights = all_rows(len(embedding)) * 0.6180339887 % 1 - 0.5
    return pairs(embedding.ravel(), heights * np.ptp(embedding) / 6)


def class_names(xy: Array, colouring: Colouring) -> Labels:
    """Each class's name at its median."""
    present = np.unique(colouring.codes)
    medians = np.array([np.median(xy[colouring.codes == code], axis=0) for code in present])
    return Labels(medians, [colouring.names[code] for code in present], size=15, centred=True, bold=True)


def map_panel(
    xy: Array,
    colour: str | Colouring = BLUE,
    *,
    names: Sequence[str] | None = None,
    images: Array | None = None,
    title: str = "",
    axes: bool = False,
    drag: str = "",
    sizes: Array | None = None,
) -> Panel:
    """`xy` has two or three columns, as from `drawable`."""
    opacity = 0.9 if len(xy) < 3000 else 0.7
    marks: list[Mark] = [box_edges(xy)] if xy.shape[1] == 3 else []
    marks.append(Points(xy, rows=all_rows(len(xy)), drag=drag, sizes=sizes, colour=colour, opacity=opacity))
    if images is not None:
        marks.append(Thumbnails(xy, images, colour=colour, fits=False))
    if names is not None:
        marks.append(Labels(xy, names, fits=False))
    return Panel(marks, title=title, is_map=True, axes=axes, name="map")


def scatter_map(
    embedding: ArrayLike,
    labels: Any = None,
    *,
    names: Sequence[str] | None = None,
    images: Array | None = None,
    title: str = "",
    legend: bool | str = True,
    axes: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """A map at equal aspect, coloured by `labels`, with as many `names` or `images` as fit.

    `legend` is the legend's title, or False for no legend.
    """
    colour = BLUE if labels is None else by_label(labels, legend if isinstance(legend, str) else "")
    xy = drawable(np.asarray(embedding, dtype=float))
    panel = map_panel(xy, colour, names=names, images=images, title=title, axes=axes)
    return draw(with_stacks(panel, len(xy)), ax, legend=bool(legend))
