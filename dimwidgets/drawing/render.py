"""Panels and scenes as matplotlib figures."""

import textwrap
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from dimwidgets.arrays import Array
from dimwidgets.drawing.annotations import plain
from dimwidgets.drawing.artists import ON_WHITE, add_mark, rgba
from dimwidgets.drawing.colours import FAINT, MUTED, PAPER, Colouring, legend_entries, shades
from dimwidgets.drawing.fonts import add_fallbacks, text_width
from dimwidgets.drawing.marks import Line, Mark, Points, Polygons, Rule, Segments
from dimwidgets.drawing.scene import OPENING_TURN, Panel, Scene, Turn, legends, screen_axes
from dimwidgets.drawing.themes import display_for_either_theme, for_either_theme

MAP_INCHES = 6.0
SCENE_INCHES = 9.6
PIXELS_PER_INCH = 100
MOST_LISTED = 60  # classes; a scene's figure grows to list so many, where the screen cuts its legend short
LEGEND_POINTS = 8
THIN = 0.3  # a panel of less height has no room inside for its key


def draw(panel: Panel, ax: Axes | None = None, *, turn: Turn = OPENING_TURN, legend: bool = True) -> Axes:
    """Draw a panel on `ax`, or in a new pyplot figure."""
    if ax is None:
        from matplotlib import pyplot  # widgets draw from other threads, and must not wake pyplot

        ax = pyplot.subplots(figsize=(6.4, 4.6 if panel.is_map else 3.4), layout="constrained")[1]
    _draw_panel(panel, ax, turn)
    for colouring in legends([panel]) if legend else []:
        if colouring.names:
            if key := ax.get_legend():
                ax.add_artist(key)  # else the legend of classes would replace it
            entries = legend_entries(colouring)
            place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "ncols": 1 + len(entries) // 18}
            _add_legend(entries, colouring.title, ax, **place)
        else:
            add_colour_bar(colouring, ax)
    add_fallbacks(ax)
    display_for_either_theme(ax.get_figure(root=True))
    return ax


def figure(scene: Scene, inches: tuple[float, float] | None = None) -> Figure:
    """The whole scene, laid out as on screen, in dark ink on white."""
    inches = (SCENE_INCHES, scene.height / PIXELS_PER_INCH + 0.7) if inches is None else inches
    result = Figure(figsize=inches, layout="constrained")
    grid = result.add_gridspec(
        1, len(scene.columns), width_ratios=[column[0].width for column in scene.columns]
    )
    axes = {}
    for place, column in enumerate(scene.columns):
        stack = grid[place].subgridspec(len(column), 1, height_ratios=[panel.height for panel in column])
        for row, panel in enumerate(column):
            axes[panel] = result.add_subplot(stack[row])
            _draw_panel(panel, axes[panel], scene.turn)
    for colouring in legends(scene.panels):
        if colouring.names:
            _add_legend_below(colouring, result)
        else:
            users = [
                ax for panel, ax in axes.items() if any(c.title == colouring.title for c in legends([panel]))
            ]
            add_colour_bar(colouring, users[-1])
    if scene.caption:
        lines = [
            textwrap.fill(line, int(150 * inches[0] / SCENE_INCHES)) for line in scene.caption.splitlines()
        ]
        result.suptitle(plain("\n".join(lines)), x=0.01, ha="left", fontsize=8.5)
    add_fallbacks(result)
    return result


def map_figure(scene: Scene, inches: tuple[float, float] | None = None) -> Figure:
    """Only the maps and their legends, for a report that has its own caption."""
    is_map = [panel for panel in scene.panels if panel.name == "map"] or scene.panels[:1]
    columns = [[replace(p, width=1, height=1) for p in column if p in is_map] for column in scene.columns]
    columns = [column for column in columns if column]
    if len(is_map) == 1:  # several maps need their titles to be told apart
        columns[0][0].title = ""
    default = (min(MAP_INCHES * len(columns), SCENE_INCHES), 0.8 * MAP_INCHES)
    return figure(replace(scene, columns=columns, caption=""), default if inches is None else inches)


def still_png(scene: Scene) -> bytes:
    """The scene as a picture for a notebook, which reads in the light theme and in the dark."""
    file, drawing = BytesIO(), figure(scene)
    with for_either_theme(drawing):
        drawing.savefig(file, format="png", dpi=PIXELS_PER_INCH)
    return file.getvalue()


def _draw_panel(panel: Panel, ax: Axes, turn: Turn) -> None:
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
        texts, is_thin = [plain(mark.label) for mark in keyed], panel.height < THIN
        above: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": len(keyed)}
        key = ax.legend(handles, texts, fontsize=LEGEND_POINTS, edgecolor="none", **above if is_thin else {})
        key.set_in_layout(is_thin)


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


def _add_legend_below(colouring: Colouring, drawing: Figure) -> None:
    """In as many columns as fit. The figure has room for two rows, and grows for any more."""
    entries = legend_entries(colouring, at_least=MOST_LISTED)
    column_ems = max(text_width(text) for text, _ in entries) + 3.2  # with the dot and the spaces
    em_inches = LEGEND_POINTS / 72
    columns = max(1, int(SCENE_INCHES / em_inches / column_ems))
    further_rows = max(0, -(-len(entries) // columns) - 2)
    drawing.set_figheight(drawing.get_figheight() + 1.6 * em_inches * further_rows)
    _add_legend(entries, colouring.title, drawing, loc="outside lower center", ncols=columns)


def _add_legend(entries: list[tuple[str, str]], title: str, owner: Axes | Figure, **place: Any) -> None:
    dots = [
        Line2D(
            [], [], color=rgba(colour)[0], marker="" if colour == PAPER else "o", linestyle="", markersize=5
        )
        for _, colour in entries
    ]
    place |= {
        "title": plain(title),
        "title_fontsize": LEGEND_POINTS,
        "fontsize": LEGEND_POINTS,
        "frameon": False,
    }
    owner.legend(dots, [plain(text) for text, _ in entries], handletextpad=0.1, columnspacing=1, **place)


def add_colour_bar(colouring: Colouring, ax: Axes) -> None:
    scale = ScalarMappable(Normalize(colouring.low, colouring.high), ListedColormap(list(shades())))
    bar = ax.figure.colorbar(scale, ax=ax, shrink=0.7, aspect=30, pad=0.02)
    bar.set_label(plain(colouring.title), fontsize=9)
    bar.ax.tick_params(labelsize=8)
    add_fallbacks(bar.ax)
