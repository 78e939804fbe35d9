"""Panels and scenes as matplotlib figures."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from dimwidgets.arrays import Array
from dimwidgets.drawing.artists import ON_WHITE, add_mark, plain, rgba
from dimwidgets.drawing.colours import FAINT, MUTED, Colouring, legend_entries, shades
from dimwidgets.drawing.marks import Line, Mark, Points, Polygons, Rule, Segments
from dimwidgets.drawing.scene import OPENING_TURN, Panel, Scene, Turn, legends, screen_axes

SCENE_INCHES = 9.6
PIXELS_PER_INCH = 100


def draw(panel: Panel, ax: Axes | None = None, *, turn: Turn = OPENING_TURN, legend: bool = True) -> Axes:
    """Draw a panel on `ax`, or in a new pyplot figure."""
    if ax is None:
        from matplotlib import pyplot  # widgets draw from other threads, and must not wake pyplot

        ax = pyplot.subplots(figsize=(6.4, 4.6 if panel.is_map else 3.4), layout="constrained")[1]
    centre, xlim, ylim = panel.bounds()

    def flatten(coordinates: Array) -> Array:
        if centre is None or coordinates.shape[-1] == 2:
            return coordinates
        return np.asarray((coordinates - centre) @ screen_axes(turn).T)

    for order, mark in enumerate(panel.marks):
        add_mark(ax, mark, flatten, order)
    _style_axes(ax, panel, show_axes=panel.axes and centre is None)
    if panel.is_map or centre is not None:
        # Data limits rather than view limits, so that the shorter axis can stretch to fill the box.
        ax.ignore_existing_data_limits = True
        ax.update_datalim(np.transpose([xlim, ylim]))
        ax.use_sticky_edges = False
        ax.margins(0)
        ax.autoscale()
        ax.set_aspect("equal", adjustable="datalim")
    else:
        ax.set(xlim=xlim, ylim=ylim)
    if keyed := [mark for mark in panel.marks if mark.label]:
        handles = [_key_handle(mark) for mark in keyed]
        key = ax.legend(handles, [plain(mark.label) for mark in keyed], fontsize=8, edgecolor="none")
        key.set_in_layout(False)
        ax.add_artist(key)  # else a legend of classes would replace it
    for colouring in legends([panel]) if legend else []:
        columns = 1 + len(legend_entries(colouring)) // 18
        _add_legend(colouring, ax, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns)
    return ax


def figure(scene: Scene) -> Figure:
    """The whole scene, laid out as on screen."""
    result = Figure(figsize=(SCENE_INCHES, scene.height / PIXELS_PER_INCH + 0.7), layout="constrained")
    grid = result.add_gridspec(
        1, len(scene.columns), width_ratios=[column[0].width for column in scene.columns]
    )
    axes = {}
    for place, column in enumerate(scene.columns):
        stack = grid[place].subgridspec(len(column), 1, height_ratios=[panel.height for panel in column])
        for row, panel in enumerate(column):
            axes[panel] = draw(panel, result.add_subplot(stack[row]), turn=scene.turn, legend=False)
    for colouring in legends(scene.panels):
        if colouring.names:
            longest = max(len(text) for text, _ in legend_entries(colouring))
            _add_legend(colouring, result, loc="outside lower center", ncols=max(1, 150 // (longest + 7)))
        else:
            users = [
                ax for panel, ax in axes.items() if any(c.title == colouring.title for c in legends([panel]))
            ]
            _add_legend(colouring, users[-1])
    if scene.caption:
        lines = [textwrap.fill(line, 150) for line in scene.caption.splitlines()]
        result.suptitle(plain("\n".join(lines)), x=0.01, ha="left", fontsize=8.5)
    return result


def _style_axes(ax: Axes, panel: Panel, show_axes: bool) -> None:
    ax.set_title(plain(panel.title), loc="left", fontsize=10)
    ax.set(xscale="log" if panel.xlog else "linear", yscale="log" if panel.ylog else "linear")
    ax.tick_params(labelsize=8, color=ON_WHITE[MUTED])
    ax.spines[:].set_color(ON_WHITE[MUTED if show_axes else FAINT])
    ax.spines[["top", "right"]].set_visible(not show_axes)
    if panel.whole_x and not panel.xlog:
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    for axis, label, ticks in [
        (ax.xaxis, panel.xlabel, panel.xticks),
        (ax.yaxis, panel.ylabel, panel.yticks),
    ]:
        axis.set_label_text(plain(label), fontsize=9)
        if axis.get_scale() == "log":
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            low, high = panel.bounds()[1] if axis is ax.xaxis else panel.bounds()[2]
            sparse = FuncFormatter(lambda value, _: f"{value:g}" if f"{value:e}"[0] in "25" else "")
            axis.set_minor_formatter(sparse if high < 100 * low else NullFormatter())
        if ticks is not None or not show_axes:
            shown = ticks if ticks and show_axes else {}
            axis.set_ticks(list(shown), [plain(text) for text in shown.values()])
            axis.set_ticks([], minor=True)


def _key_handle(mark: Mark) -> Line2D:
    colour = rgba(mark.colour if isinstance(mark.colour, str) else MUTED)[0]
    if isinstance(mark, Line | Segments | Rule):
        return Line2D([], [], color=colour, linestyle="--" if getattr(mark, "dashed", True) else "-")
    face = "none" if isinstance(mark, Points) and mark.hollow else colour
    marker = "s" if isinstance(mark, Polygons) else "o"
    return Line2D([], [], color=colour, markerfacecolor=face, marker=marker, linestyle="", markersize=5)


def _add_legend(colouring: Colouring, owner: Any, **place: Any) -> None:
    if colouring.names:
        texts, colours = zip(*legend_entries(colouring), strict=True)
        dots = [
            Line2D([], [], color=rgba(colour)[0], marker="o", linestyle="", markersize=5)
            for colour in colours
        ]
        place |= {"title": plain(colouring.title), "title_fontsize": 8, "fontsize": 8, "frameon": False}
        owner.legend(dots, [plain(text) for text in texts], handletextpad=0.1, columnspacing=1, **place)
        return
    scale = ScalarMappable(Normalize(colouring.low, colouring.high), ListedColormap(list(shades())))
    bar = owner.figure.colorbar(scale, ax=owner, shrink=0.7, aspect=30, pad=0.02)
    bar.set_label(plain(colouring.title), fontsize=9)
    bar.ax.tick_params(labelsize=8)
