"""Marks make a panel, and panels make a scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import Colouring
from dimwidgets.drawing.marks import Mark, Polygons

Turn: TypeAlias = tuple[float, float]
Span: TypeAlias = tuple[float, float]

OPENING_TURN: Turn = (0.5, 0.35)
MARGIN = 0.05


@dataclass(eq=False)
class Panel:
    """One pair of axes. Later marks cover earlier ones."""

    marks: Sequence[Mark]
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    xlim: Span | None = None
    ylim: Span | None = None
    xticks: Mapping[float, str] | None = None
    """Ticks of your own; an empty mapping gives none."""
    yticks: Mapping[float, str] | None = None
    xlog: bool = False
    ylog: bool = False
    whole_x: bool = False
    """Whether x is a count, with ticks at whole numbers only."""
    is_map: bool = False
    """A map has one scale on both axes, and can be zoomed and panned."""
    axes: bool = True
    """Turn this off where the numbers on the axes mean nothing."""
    width: float = 1.0
    """The panel's share of the scene's width, and of its column's height."""
    height: float = 1.0
    name: str = ""
    """Comes back with a click or a drag."""
    glides: bool = False
    """Whether the canvas moves the marks over from where the scene before had them."""

    def bounds(self) -> tuple[Array | None, Span, Span]:
        """The centre to turn about if the panel is 3-D, and the spans of x and y."""
        found = [
            xy for mark in self.marks if mark.fits and (xy := mark.coordinates()) is not None and len(xy)
        ]
        columns = np.concatenate(found).T if found else np.empty((2, 0))
        if len(columns) == 3:
            centre = (columns.min(axis=1) + columns.max(axis=1)).astype(float) / 2
            radius = float(np.linalg.norm(columns.T - centre, axis=1).max() or 1) * (1 + MARGIN)
            return centre, self.xlim or (-radius, radius), self.ylim or (-radius, radius)
        low, high = self.ylim or _span(columns[1], self.ylog)
        if not (self.ylim or self.is_map or self.ylog) and any(isinstance(m, Polygons) for m in self.marks):
            low = 0.0 if np.nanmin(columns[1], initial=np.inf) == 0 else low  # bars stand on the axis
        return None, self.xlim or _span(columns[0], self.xlog), (low, high)


Layout: TypeAlias = Sequence[Panel | Sequence[Panel]]
"""Columns from left to right; a column is a panel or a stack of panels."""


@dataclass(eq=False)
class RowFacts:
    """What hovering over a data row shows."""

    names: Sequence[str] | None = None
    labels: Sequence[str] | None = None
    images: Array | None = None
    selectable: bool = False
    """Whether the view does anything with a lasso."""


@dataclass(eq=False)
class Difference:
    """How one column differs between two groups."""

    name: str
    effect: float
    text: str
    bars: Sequence[Sequence[float]]
    """Each group's distribution, over the bins that `span` describes."""
    span: str


@dataclass(eq=False)
class Selection:
    """What a live view tells under its map about the selected rows."""

    key: int
    """The same for as long as only `colour` changes."""
    heading: str
    is_pinned: bool
    cohesion: str = ""
    differences: Sequence[Difference] = ()
    images: Mapping[str, Array] | None = None
    """By their captions."""
    rows: Array | None = None
    table: Mapping[str, Sequence[str]] | None = None
    colour: str = ""
    """The column that colours the map."""


@dataclass(eq=False)
class Scene:
    """Everything that one picture shows."""

    columns: list[list[Panel]]
    caption: str = ""
    height: int = 380
    facts: RowFacts | None = None
    turn: Turn = OPENING_TURN
    moment: int | None = None
    """Its place on the timeline of an exported page."""
    rests: bool = False
    """Whether a film stops on this scene; without such a one, it stops on its last."""
    selection: Selection | None = None

    @property
    def panels(self) -> list[Panel]:
        return [panel for column in self.columns for panel in column]


def as_columns(layout: Layout) -> list[list[Panel]]:
    return [[column] if isinstance(column, Panel) else list(column) for column in layout]


def legends(panels: Sequence[Panel]) -> list[Colouring]:
    """The colourings that need a legend, each once however many marks use it."""
    colourings = [
        mark.colour for panel in panels for mark in panel.marks if isinstance(mark.colour, Colouring)
    ]
    explained = [colouring for colouring in colourings if colouring.names or colouring.low is not None]
    return list({(c.title, c.names, c.low, c.high): c for c in explained}.values())


def screen_axes(turn: Turn) -> Array:
    """The 3-D directions that point right and up on screen, after a turn about z and a tilt."""
    yaw, pitch = turn
    right = [np.cos(yaw), -np.sin(yaw), 0]
    up = [np.sin(yaw) * np.sin(pitch), np.cos(yaw) * np.sin(pitch), np.cos(pitch)]
    return np.array([right, up])


def turn_facing(normal: Array) -> Turn:
    """A turn, within a right angle either way, whose `screen_axes` are both perpendicular to `normal`."""
    x, y, z = normal if normal[1] >= 0 else -normal
    return float(np.arctan2(x, abs(y))), float(np.arctan2(-z, np.hypot(x, y)))


def _span(values: Array, log: bool) -> Span:
    values = np.log10(values[values > 0]) if log else values
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    margin = MARGIN * (high - low) or MARGIN * abs(low) or 0.5
    return (10 ** (low - margin), 10 ** (high + margin)) if log else (low - margin, high + margin)
