"""Pictures of one column (box, histogram, swarm, density, violin) and of two (scatter, density, hexagons)."""

from itertools import count
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from numpy.typing import ArrayLike

from dimwidgets.arrays import Array
from dimwidgets.drawing.artists import rgba
from dimwidgets.drawing.colours import BLUE, by_label, by_value
from dimwidgets.drawing.marks import Line, Mark, Picture, Points, Polygons, Segments, bars, pairs
from dimwidgets.drawing.render import add_colour_bar, draw
from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.base.inputs import as_features, check_number
from dimwidgets.plots.smoothing import bin_edges, kernel_density, usual_bandwidth

MOST_IN_A_SWARM = 2000
DOTS_ACROSS = 50


def box_plot(values: ArrayLike, *, xlabel: str = "", ax: Axes | None = None) -> Axes:
    """Quartiles, and whiskers to the last values within 1.5 box lengths (Tukey 1977)."""
    marks = _box(_column(values), 0.35)
    return draw(Panel(marks, "box plot", xlabel, ylim=(-1, 1), yticks={}), ax)


def histogram(
    values: ArrayLike, bin_width: float | None = None, *, xlabel: str = "", ax: Axes | None = None
) -> Axes:
    """Bars of total area 1, with edges at multiples of `bin_width`."""
    column = _column(values)
    edges = (
        np.histogram_bin_edges(column, "auto")
        if bin_width is None
        else bin_edges(column, _positive("bin_width", bin_width))
    )
    return draw(Panel([density_bars(column, edges)], "histogram", xlabel, "density"), ax)


def swarm_plot(values: ArrayLike, *, xlabel: str = "", ax: Axes | None = None) -> Axes:
    """One dot a value, moved up or down until it is clear of the others."""
    column = np.sort(_column(values))
    if len(column) > MOST_IN_A_SWARM:
        raise ValueError(
            f"A swarm has room for {MOST_IN_A_SWARM:,} values, not {len(column):,}. Use violin_plot."
        )
    lanes = _lanes(column, np.ptp(column) / DOTS_ACROSS or 1)
    reach = max(abs(lanes).max() + 1, 10)
    dots = Points(pairs(column, lanes), size=5, colour=BLUE)
    return draw(Panel([dots], "bee swarm", xlabel, ylim=(-reach, reach), yticks={}), ax)


def kde_plot(
    values: ArrayLike, bandwidth: float | None = None, *, xlabel: str = "", ax: Axes | None = None
) -> Axes:
    """The mean of Gaussian bumps of deviation `bandwidth`, one on each value; by default Silverman's."""
    marks = filled_curve(density_curve(_column(values), bandwidth))
    return draw(Panel(marks, "kernel density estimate", xlabel, "density"), ax)


def violin_plot(
    values: ArrayLike, bandwidth: float | None = None, *, xlabel: str = "", ax: Axes | None = None
) -> Axes:
    """The kernel density estimate and its mirror image, round a box plot."""
    column = _column(values)
    curve = density_curve(column, bandwidth)
    curve[:, 1] *= 0.9 / curve[:, 1].max()
    outline = np.vstack([curve, curve[::-1] * [1, -1]])
    marks = [*filled_curve(outline), *_box(column, 0.08)]
    return draw(Panel(marks, "violin plot", xlabel, ylim=(-1, 1), yticks={}), ax)


def scatter_plot(
    x: ArrayLike,
    y: ArrayLike,
    labels: Any = None,
    *,
    xlabel: str = "",
    ylabel: str = "",
    ax: Axes | None = None,
) -> Axes:
    """One dot a row, coloured by `labels`. Unlike a map's, the two axes each have their own scale."""
    xy = _two_columns(x, y)
    if labels is not None and len(labels) != len(xy):
        raise ValueError(f"There are {len(xy):,} rows and {len(labels):,} labels.")
    dots = Points(xy, colour=BLUE if labels is None else by_label(labels))
    return draw(Panel([dots], "scatter plot", xlabel, ylabel), ax)


def density_plot(
    x: ArrayLike, y: ArrayLike, *, xlabel: str = "", ylabel: str = "", ax: Axes | None = None
) -> Axes:
    """The kernel density estimate of two columns, as shades."""
    xy = _two_columns(x, y)
    # Silverman's width shrinks as n^(-1/5) for one column, and as n^(-1/6) for two.
    bandwidths = np.array([usual_bandwidth(column) for column in xy.T]) * len(xy) ** (1 / 5 - 1 / 6)
    density, (across, up) = kernel_density(xy, bandwidths, 160)
    shade = by_value(density.T[::-1], "density", low=0)
    xlim, ylim = (across[0], across[-1]), (up[0], up[-1])
    picture = Picture(shade.codes, (*xlim, *ylim), colour=shade)
    return draw(Panel([picture], "density plot", xlabel, ylabel, xlim, ylim), ax)


def hexagon_plot(
    x: ArrayLike,
    y: ArrayLike,
    across: int = 30,
    *,
    xlabel: str = "",
    ylabel: str = "",
    ax: Axes | None = None,
) -> Axes:
    """The number of rows in each cell of a honeycomb that is `across` cells wide (Carr et al. 1987)."""
    check_number("across", across, 1, 1000, whole=True)
    xy, grid = _two_columns(x, y), (across, max(1, round(across / np.sqrt(3))))
    ax = draw(Panel([], "hexagon plot", xlabel, ylabel), ax)
    cells = ax.hexbin(xy[:, 0], xy[:, 1], gridsize=grid, mincnt=1, linewidths=0.4)  # no seams
    shade = by_value(cells.get_array(), "rows", low=0)
    cells.set(array=None, facecolor=rgba(shade))
    add_colour_bar(shade, ax)
    ax.autoscale()
    return ax


def density_bars(values: Array, edges: Array) -> Polygons:
    heights = np.histogram(values, edges, density=True)[0]
    return bars(_middles(edges), heights, np.diff(edges), opacity=0.8)


def density_curve(values: Array, bandwidth: float | None = None) -> Array:
    """Two columns: places, and the kernel density estimate there."""
    width = usual_bandwidth(values) if bandwidth is None else _positive("bandwidth", bandwidth)
    density, (edges,) = kernel_density(values[:, None], np.array([width]), 2048)
    return pairs(_middles(edges), density)


def filled_curve(curve: Array) -> list[Mark]:
    closed = np.vstack([curve, pairs(curve[[-1, 0], 0], 0)])
    return [Polygons(closed[None], colour=BLUE, opacity=0.25), Line(curve, colour=BLUE)]


def _box(values: Array, half: float) -> list[Mark]:
    (stats,) = boxplot_stats(values)
    low, first, median, third, high = (stats[key] for key in ("whislo", "q1", "med", "q3", "whishi"))
    box = pairs([first, third, third, first], [-half, -half, half, half])
    upright, heights = [low, median, high], half * np.array([0.5, 1, 0.5])
    return [
        Polygons(box[None], colour=BLUE, opacity=0.35),
        Segments(pairs([low, third], 0), pairs([first, high], 0), width=1.5),
        Segments(pairs(upright, -heights), pairs(upright, heights), width=2),
        Points(pairs(stats["fliers"], 0), size=6, hollow=True),
    ]


def _lanes(rising: Array, gap: float) -> Array:
    """For each value, the lane nearest the middle (0, 1, -1, 2, ...) whose last dot is `gap` behind."""
    last: dict[int, float] = {}
    lanes = []
    for value in rising.tolist():
        free = next(k for k in count() if k not in last or value - last[k] >= gap)
        last[free] = value
        lanes.append((free + 1) // 2 * (1 if free % 2 else -1))
    return np.array(lanes)


def _middles(edges: Array) -> Array:
    return np.asarray(edges[:-1] + np.diff(edges) / 2)


def _column(values: ArrayLike) -> Array:
    array = np.asarray(values)
    if array.ndim == 0 or array.shape[1:] not in [(), (1,)]:
        raise ValueError(f"Give one column of values, such as X[:, 0], not an array of shape {array.shape}.")
    return as_features(array.reshape(len(array), 1), min_rows=1, allow_equal=True)[:, 0]


def _two_columns(x: ArrayLike, y: ArrayLike) -> Array:
    across, up = _column(x), _column(y)
    if len(across) != len(up):
        raise ValueError(f"x has {len(across):,} values and y has {len(up):,}; each row needs both.")
    return pairs(across, up)


def _positive(name: str, width: float) -> float:
    check_number(name, width, 0)
    if width == 0:
        raise ValueError(f"{name} must be above 0.")
    return width
