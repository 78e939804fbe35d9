"""Each mark as matplotlib artists."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import FAINT, INK, MUTED, PAPER, Colouring
from dimwidgets.drawing.marks import Labels, Line, Mark, Picture, Points, Polygons, Rule, Segments, Thumbnails

POINTS_PER_PIXEL = 0.72
FEW_LABELS = 100  # so few can each look for the side that hides the fewest dots
ON_WHITE = {INK: "#202124", MUTED: "#6b7078", FAINT: "#d0d3d8", PAPER: "#ffffff"}
HALO = [withStroke(linewidth=2.5, foreground="white")]

Flatten = Callable[[Array], Array]


def plain(text: str) -> str:
    """Text that matplotlib will not read as a formula."""
    return str(text).replace("$", r"\$")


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
            style |= {"facecolors": "none", "edgecolors": colours} if mark.hollow else {"c": colours}
            area = (mark.size * POINTS_PER_PIXEL) ** 2
            x, y = flatten(mark.xy).T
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
            ax.imshow(pixels, extent=mark.extent, **style)
        case Rule():
            _add_rule(ax, mark, style | {"color": colours[0]})
        case Labels() | Thumbnails():
            ax.add_artist(_Uncluttered(mark, flatten(mark.xy), colours)).set(zorder=style["zorder"])


def _add_arrows(ax: Axes, starts: Array, ends: Array, colours: Array, style: dict[str, Any]) -> None:
    for k, (start, end) in enumerate(zip(starts, ends, strict=True)):
        props = style["arrowprops"] | {"color": colours[k % len(colours)], "linewidth": style["linewidth"]}
        arrow = ax.annotate("", end, start, arrowprops=props, zorder=style["zorder"], annotation_clip=False)
        arrow.set_in_layout(False)
        arrow.arrow_patch.set_clip_box(ax.bbox)  # type: ignore[union-attr]


def _add_rule(ax: Axes, rule: Rule, style: dict[str, Any]) -> None:
    line: dict[str, Any] = style | {"linestyle": "--", "linewidth": 0.9}
    text: dict[str, Any] = style | {
        "textcoords": "offset points",
        "fontsize": 8,
        "path_effects": HALO,
        "in_layout": False,
    }
    if rule.x is not None:
        ax.axvline(rule.x, **line)
        text |= {"xycoords": ax.get_xaxis_transform(), "rotation": 90, "ha": "right", "va": "top"}
        ax.annotate(plain(rule.text), (rule.x, 1), (-1, -3), **text)
    elif rule.y is not None:
        ax.axhline(rule.y, **line)
        text |= {"xycoords": ax.get_yaxis_transform(), "ha": "right", "va": "top"}
        ax.annotate(plain(rule.text), (1, rule.y), (-3, -2), **text)


class _Uncluttered(Artist):
    """Which labels or thumbnails fit is known only at drawing time, when the axes have their size."""

    def __init__(self, mark: Labels | Thumbnails, xy: Array, colours: Array) -> None:
        super().__init__()
        self.mark, self.xy, self.colours = mark, xy, colours
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        pixel = renderer.points_to_pixels(POINTS_PER_PIXEL)
        taken = np.empty((0, 4))
        anchors = ax.transData.transform(self.xy)
        for k, anchor in enumerate(anchors):
            half, offsets = self._room(k)
            centres = anchor + np.multiply(offsets, pixel)
            if isinstance(self.mark, Labels) and k < self.mark.outward:
                centres = centres[(-centres[:, 0] * self.xy[k, 0]).argsort(kind="stable")]
            elif isinstance(self.mark, Labels) and not self.mark.centred and len(anchors) <= FEW_LABELS:
                hidden = (abs(anchors - centres[:, None]) < (half + 2) * pixel).all(axis=2).sum(axis=1)
                centres = centres[hidden.argsort(kind="stable")]
            for centre in centres:
                low, high = centre - half * pixel, centre + half * pixel
                inside = (low >= ax.bbox.min).all() and (high <= ax.bbox.max).all()
                if inside and not ((low < taken[:, 2:]) & (high > taken[:, :2])).all(axis=1).any():
                    taken = np.vstack([taken, [*low, *high]])
                    artist = self._artist(k, centre)
                    artist.set_figure(ax.figure)
                    artist.draw(renderer)
                    break

    def _room(self, k: int) -> tuple[Array, list[tuple[float, float]]]:
        """Half the item's width and height, and the places to try for its centre."""
        if isinstance(self.mark, Thumbnails):
            shape = np.array(self.mark.images.shape[:0:-1])
            return shape / shape.max() * self.mark.size / 2 + 2, [(0, 0)]
        x, y = (
            self.mark.size * (0.35 if self.mark.bold else 0.31) * len(self.mark.texts[k]),
            self.mark.size * 0.55,
        )
        beside = [(x + 6, 0.0), (-x - 6, 0.0), (0.0, y + 5), (0.0, -y - 5)]
        return np.array([x, y]), [(0.0, 0.0), *beside] if self.mark.centred else beside

    def _artist(self, k: int, centre: Array) -> Artist:
        colour, size = self.colours[k % len(self.colours)], self.mark.size * POINTS_PER_PIXEL
        if isinstance(self.mark, Thumbnails):
            grey = self.mark.images[k]
            image = OffsetImage(np.dstack([grey] * 3), zoom=size / max(grey.shape), interpolation="nearest")
            frame = {"edgecolor": colour, "linewidth": 2.5}
            return AnnotationBbox(image, tuple(centre), xycoords=IdentityTransform(), pad=0, bboxprops=frame)
        style: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "weight": "bold" if self.mark.bold else "normal",
        }
        return Text(
            centre[0],
            centre[1],
            plain(self.mark.texts[k]),
            color=colour,
            size=size,
            path_effects=HALO,
            **style,
        )
