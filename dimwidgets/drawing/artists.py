"""Each mark as matplotlib artists."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array

from dimwidgets.arrays import Array
from dimwidgets.drawing.annotations import POINTS_PER_PIXEL, Annotations, RuleText
from dimwidgets.drawing.colours import FAINT, INK, MUTED, PAPER, Colouring
from dimwidgets.drawing.marks import Labels, Line, Mark, Picture, Points, Polygons, Rule, Segments, Thumbnails

ON_WHITE = {INK: "#202124", MUTED: "#6b7078", FAINT: "#d0d3d8", PAPER: "#ffffff"}

Flatten = Callable[[Array], Array]


def rgba(colour: str | Colouring, codes: Array | None = None) -> Array:
    """One row for a single colour, else one for each item."""
    if isinstance(colour, str):
        return to_rgba_array(ON_WHITE.get(colour, colour))
    palette = to_rgba_array([ON_WHITE.get(entry, entry) for entry in colour.palette])
    return np.asarray(palette[colour.codes if codes is None else codes])


def add_mark(ax: Axes, mark: Mark, flatten: Flatten, order: int) -> None:
    """`flatten` turns the panel's coordinates into two columns."""
    style: dict[str, Any] = {"alpha": mark.opacity, "zorder": 2 + order / 100}
    colours = rgba(mark.colour, mark.pixels if isinstance(mark, Picture) else None)
    if isinstance(mark, Line | Segments):
        style |= {"linewidth": mark.width * POINTS_PER_PIXEL, "linestyle": "--" if mark.dashed else "-"}
    match mark:
        case Points():
            shown: Any = np.s_[:] if mark.order is None else mark.order
            colours = colours if isinstance(mark.colour, str) else colours[shown]
            style |= {"facecolors": "none", "edgecolors": colours} if mark.hollow else {"c": colours}
            area = ((mark.size if mark.sizes is None else mark.sizes[shown]) * POINTS_PER_PIXEL) ** 2
            x, y = flatten(mark.xy)[shown].T
            ax.scatter(x, y, s=area, linewidths=1.1 * mark.hollow, **style)
        case Line():
            ax.plot(*flatten(mark.xy).T, color=colours[0], **style)
        case Segments(arrows=True):
            style["arrowprops"] = {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, "alpha": mark.opacity}
            _add_arrows(ax, flatten(mark.start), flatten(mark.end), colours, style)
        case Segments():
            ends = np.stack([flatten(mark.start), flatten(mark.end)], axis=1)
            ax.add_collection(LineCollection(list(ends), colors=colours, **style))
        case Polygons():
            ax.add_collection(
                PolyCollection(list(flatten(mark.corners)), color=colours, linewidth=0, **style)
            )
        case Picture():
            pixels = colours if isinstance(mark.colour, Colouring) else mark.pixels
            style |= {"cmap": "gray", "vmin": 0, "vmax": 255, "interpolation": "nearest", "aspect": "auto"}
            ax.imshow(pixels[0] if pixels.ndim == 4 else pixels, extent=mark.extent, **style)
        case Rule():
            _add_rule(ax, mark, colours, style)
        case Labels() | Thumbnails():
            ax.add_artist(Annotations(mark, flatten(mark.xy), colours)).set(zorder=style["zorder"])


def _add_arrows(ax: Axes, starts: Array, ends: Array, colours: Array, style: dict[str, Any]) -> None:
    for k, (start, end) in enumerate(zip(starts, ends, strict=True)):
        props = style["arrowprops"] | {"color": colours[k % len(colours)], "linewidth": style["linewidth"]}
        arrow = ax.annotate("", end, start, arrowprops=props, zorder=style["zorder"], annotation_clip=False)
        arrow.set_in_layout(False)
        arrow.arrow_patch.set_clip_box(ax.bbox)  # type: ignore[union-attr]


def _add_rule(ax: Axes, rule: Rule, colours: Array, style: dict[str, Any]) -> None:
    line: dict[str, Any] = style | {"color": colours[0], "linestyle": "--", "linewidth": 0.9}
    if rule.x is not None:
        ax.axvline(rule.x, **line)
    elif rule.y is not None:
        ax.axhline(rule.y, **line)
    if rule.text:
        label = Labels(rule.coordinates(), [rule.text], required=1)
        ax.add_artist(RuleText(label, label.xy, colours)).set(zorder=style["zorder"])
