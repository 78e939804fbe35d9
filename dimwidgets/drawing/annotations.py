"""Labels and thumbnails as matplotlib artists."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from dimwidgets.arrays import Array
from dimwidgets.drawing.fonts import add_fallbacks, text_width
from dimwidgets.drawing.marks import Labels, Thumbnails, pairs
from dimwidgets.drawing.placement import Items, Placed, place_items

POINTS_PER_PIXEL = 0.72


def plain(text: str) -> str:
    """Text that matplotlib will not read as a formula."""
    return str(text).replace("$", r"\$")


class Annotations(Artist):
    """Where labels or thumbnails fit is known only at drawing time, when the axes have their size."""

    def __init__(self, mark: Labels | Thumbnails, xy: Array, colours: Array) -> None:
        super().__init__()
        self.mark, self.xy, self.colours = mark, xy, colours
        self.placed: list[Placed] = []
        """As last drawn, in the marks' pixels from the figure's lower left corner."""
        self.set(in_layout=False, path_effects=[withStroke(linewidth=2.5, foreground="white")])

    def get_color(self) -> Array:
        return self.colours

    def set_color(self, colours: Array) -> None:
        self.colours = colours

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        pixel = renderer.points_to_pixels(POINTS_PER_PIXEL)
        low, high = ax.bbox.get_points() / pixel
        points, origin_x = self._anchors(pixel, low, high)
        is_text = isinstance(self.mark, Labels)
        centred = getattr(self.mark, "centred", True)
        items = Items(points, self._halves(high[0] - low[0]), centred, is_text, self.mark.required, origin_x)
        self.placed = place_items(items, low, high, self._reserved(renderer, pixel))
        for placed in reversed(self.placed):  # so that a leader line passes under the more important items
            for artist in self._artists(placed, pixel):
                artist.set_figure(ax.figure)
                artist.draw(renderer)

    def _reserved(self, renderer: Any, pixel: float) -> list[Array]:
        """The boxes of earlier marks' required items and of the key, each as its centre and its halves."""
        ax: Any = self.axes
        boxes = [
            np.r_[placed.centre, placed.half]
            for other in ax.artists
            if isinstance(other, Annotations) and other.zorder < self.zorder
            for placed in other.placed
            if placed.item < other.mark.required
        ]
        if self.mark.required and (key := ax.get_legend()):
            low, high = key.get_window_extent(renderer).get_points() / pixel
            boxes.append(np.r_[high + low, high - low] / 2)
        return boxes

    def _anchors(self, pixel: float, low: Array, high: Array) -> tuple[Array, float]:
        """The items' points, and the x that required items keep away from."""
        to_display = self.axes.transData.transform  # type: ignore[union-attr]
        return to_display(self.xy) / pixel, to_display((0, 1))[0] / pixel

    def _halves(self, room: float) -> Array:
        mark = self.mark
        if isinstance(mark, Thumbnails):
            shape = np.array(mark.images.shape[2:0:-1])
            return np.tile(shape / shape.max() * mark.size / 2 + 2, (len(self.xy), 1))
        widths = mark.size * np.array([text_width(str(text), mark.bold) for text in mark.texts]) + 4
        widths[: mark.required] = widths[: mark.required].clip(max=room)
        return pairs(widths / 2, [0.55 * mark.size * len(str(text).split("\n")) for text in mark.texts])

    def _artists(self, placed: Placed, pixel: float) -> list[Artist]:
        mark, (x, y) = self.mark, placed.centre * pixel
        colour = self.colours[placed.item % len(self.colours)]
        artists: list[Artist] = []
        if placed.leader is not None:
            artists.append(Line2D(*(placed.leader * pixel).T, color=colour, linewidth=0.5 * POINTS_PER_PIXEL))
        if isinstance(mark, Thumbnails):
            pixels = mark.images[placed.item]
            zoom = mark.size * POINTS_PER_PIXEL / max(pixels.shape[:2])
            rgb = pixels if pixels.ndim == 3 else np.dstack([pixels] * 3)
            image = OffsetImage(rgb, zoom=zoom, interpolation="nearest")
            frame = {"edgecolor": colour, "linewidth": 2.5}
            return [
                *artists,
                AnnotationBbox(image, (x, y), xycoords=IdentityTransform(), pad=0, bboxprops=frame),
            ]
        words = str(mark.texts[placed.item])
        # Below the mark's size only for a required label that is wider than the panel.
        size = (2 * placed.half[0] - 4) / (text_width(words, mark.bold) or 1)
        text = Text(x, y, plain(words), color=colour, ha="center", va="center", linespacing=1.1)
        text.set_path_effects(self.get_path_effects())
        text.set(size=size * POINTS_PER_PIXEL, weight="bold" if mark.bold else "normal")
        add_fallbacks(text)
        return [*artists, text]


class RuleText(Annotations):
    """At the rule's end, on the side with more room. `xy` is NaN along the rule."""

    def _anchors(self, pixel: float, low: Array, high: Array) -> tuple[Array, float]:
        crossing = self.axes.transData.transform(np.nan_to_num(self.xy, nan=1)) / pixel  # type: ignore[union-attr]
        ((x, y),), middle = np.where(np.isnan(self.xy), high - (1, 0), crossing), (low + high) / 2
        return pairs(x, y + (-9 if y > middle[1] else 9)), -np.inf if x < middle[0] else np.inf
