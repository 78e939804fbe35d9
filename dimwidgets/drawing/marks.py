"""The few things that a picture is made of. The live canvas and matplotlib both draw from these.

Coordinates have two columns, or three in a panel that can be turned; there, a mark with two and
`fits=False` stays put on the screen. Sizes are in pixels.
Never edit an array in place once it is in a mark: the canvas is sent only the arrays that are new.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, INK, MUTED, Colouring


@dataclass(eq=False, kw_only=True)
class Mark:
    colour: str | Colouring = INK
    """One colour, or one for each dot, segment, polygon, label or pixel."""
    opacity: float = 1.0
    label: str = ""
    """An entry in the panel's key."""
    fits: bool = True
    """Whether the axes stretch to hold this mark."""

    def coordinates(self) -> Array | None:
        return getattr(self, "xy", None)


@dataclass(eq=False)
class Points(Mark):
    xy: Array
    size: float = 0
    """The diameter; by default it suits the number of points."""
    hollow: bool = False
    rows: Array | None = None
    """The data row of each point. Such points answer to hover, click and lasso, linked across panels."""
    tips: Sequence[str] | None = None
    """Hover text for points that are not data rows."""
    drag: str = ""
    """A name makes the points draggable, and comes back in `View.dragged`."""
    order: Array | None = None
    """The points to draw, the lowest first; by default all, as they come."""
    sizes: Array | None = None
    """A diameter for each point, in place of `size`."""

    def __post_init__(self) -> None:
        self.size = self.size or float(np.clip(27 / max(len(self.xy), 1) ** 0.25, 2.2, 8))


@dataclass(eq=False)
class Line(Mark):
    """Joins its points in order; a NaN leaves a gap."""

    xy: Array
    width: float = 2.0
    dashed: bool = False


@dataclass(eq=False)
class Segments(Mark):
    start: Array
    end: Array
    width: float = 1.0
    dashed: bool = False
    arrows: bool = False

    def coordinates(self) -> Array:
        return np.concatenate([self.start, self.end])


@dataclass(eq=False)
class Polygons(Mark):
    """Filled shapes: `corners` is polygons × corners × coordinates."""

    corners: Array

    def coordinates(self) -> Array:
        return self.corners.reshape(-1, self.corners.shape[-1])


@dataclass(eq=False)
class Rule(Mark):
    """A dashed line across the panel at `x` or at `y`, with `text` at its end."""

    x: float | None = None
    y: float | None = None
    text: str = ""

    def coordinates(self) -> Array:
        return np.array([[self.x, self.y]], dtype=float)


@dataclass(eq=False)
class Labels(Mark):
    """Text beside its points, or `centred` on them. A label that would cover an earlier one is left out."""

    xy: Array
    texts: Sequence[str]
    size: float = 12.0
    centred: bool = False
    bold: bool = False
    required: int = 0
    """The first so many are never left out while their point is in view: they move aside, on a leader line.

    They prefer the side away from the origin, and the labels and thumbnails of later marks keep off them.
    """


@dataclass(eq=False)
class Thumbnails(Mark):
    """Grey or RGB uint8 `images` on their points, framed in the colour; as many as fit without overlap."""

    xy: Array
    images: Array
    size: float = 26.0
    required: int = 0
    """As for `Labels`."""


@dataclass(eq=False)
class Picture(Mark):
    """A grid over `extent` (left, right, bottom, top), its first row at the top.

    `pixels` are uint8 greys or, with a Colouring, positions in its palette. RGB has shape (1, h, w, 3).
    """

    pixels: Array
    extent: tuple[float, float, float, float]

    def coordinates(self) -> Array:
        return np.reshape(self.extent, (2, 2)).T


def pairs(x: ArrayLike, y: ArrayLike) -> Array:
    """Two columns of coordinates; either may be one number."""
    return np.column_stack(np.broadcast_arrays(np.atleast_1d(x), np.atleast_1d(y))).astype(float)


def bars(
    x: ArrayLike,
    height: ArrayLike,
    width: ArrayLike = 0.8,
    *,
    colour: str | Colouring = BLUE,
    opacity: float = 1.0,
    label: str = "",
) -> Polygons:
    """Bars that stand on zero, centred on `x`."""
    left, right = np.subtract(x, np.divide(width, 2)), np.add(x, np.divide(width, 2))
    corners = [pairs(left, 0), pairs(right, 0), pairs(right, height), pairs(left, height)]
    return Polygons(np.stack(corners, axis=1), colour=colour, opacity=opacity, label=label)


def box_edges(xyz: Array) -> Segments:
    """The box round a 3-D cloud, without which the eye cannot tell how it is turned."""
    bits = np.indices((2, 2, 2)).reshape(3, -1).T
    corners = np.where(bits, xyz.max(axis=0), xyz.min(axis=0))
    first, second = np.nonzero(np.triu(abs(bits[:, None] - bits).sum(axis=2) == 1))
    return Segments(corners[first], corners[second], colour=MUTED, opacity=0.35, fits=False)


def lying_bars(
    y: ArrayLike, length: ArrayLike, width: float = 0.8, *, colour: str = BLUE, label: str = ""
) -> Polygons:
    """Bars that reach to the right from zero, centred on `y`."""
    return Polygons(bars(y, length, width).corners[..., ::-1], colour=colour, label=label)
