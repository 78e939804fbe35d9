"""A 3-D cloud under a lamp, and its shadow on the floor."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, FAINT, MUTED, by_label
from dimwidgets.drawing.marks import Labels, Points, Polygons, Segments, box_edges, pairs
from dimwidgets.drawing.scene import Layout, Panel, screen_axes, turn_facing
from dimwidgets.methods.pca import PCA
from dimwidgets.plots.maps import all_rows
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.explorers.chooser import DataChooser

SHAPES = ("swiss_roll", "linked_rings", "coil", "fishbowl", "trefoil")
LOOKING_DOWN = 0.35  # radians by which the reader looks down on the floor
DROP = 1.45  # from the cloud's centre to the floor, in radii of the cloud
NEIGHBOURS = 10
AXES = ("X₁", "X₂", "X₃")


class Shadow(View):
    """Drag the cloud to turn it. `data` has three columns; `choices` names the shapes on offer."""

    height = 440

    def __init__(self, data: Any = SHAPES[0], y: Any = None, *, choices: Sequence[str] = SHAPES) -> None:
        super().__init__()
        self._chooser = DataChooser(self, data, y, choices=choices, most_rows=3000)
        self.add("widest", controls.button("widest shadow"))
        self._set_up()

    def prepare(self, name: str) -> None:
        self._chooser.prepare(name)

    def changed(self, name: str) -> None:
        if self._chooser.owns(name):
            self._chooser.changed(name)
            self._set_up()
        else:
            yaw, pitch = turn_facing(np.cross(*PCA(2).fit(self.X).components_))
            # The same lamp, from above or below: take the one that a drag could reach.
            self.turn = yaw, (pitch + LOOKING_DOWN) % np.pi - np.pi / 2

    def directions(self) -> Array:
        """The floor's two directions, in the cloud's coordinates."""
        yaw, pitch = self.turn
        return screen_axes((yaw, pitch - LOOKING_DOWN + np.pi / 2))

    def shadow(self) -> Array:
        return np.asarray(self.X @ self.directions().T)

    def panels(self) -> Layout:
        shadow, rows = self.shadow(), all_rows(len(self.X))
        reach = 1.05 * self._radius
        # Marks with two columns stay put on the screen while the cloud turns.
        floor = self._on_floor(reach * pairs([-1, 1, 1, -1], [-1, -1, 1, 1]))
        rays = self._rays
        marks = [
            Polygons(floor[None], colour=FAINT, opacity=0.5, fits=False),
            Points(self._on_floor(shadow), colour=MUTED, opacity=0.5, rows=rows, fits=False),
            Segments(
                self.X[rays] @ screen_axes(self.turn).T,
                self._on_floor(shadow[rays]),
                colour=MUTED,
                opacity=0.4,
                dashed=True,
                fits=False,
            ),
            *self._cloud,
        ]
        span = -reach, reach
        room = -DROP * self._radius - reach * np.sin(LOOKING_DOWN) - 0.05 * reach, 1.1 * reach
        across, up = map(_recipe, self.directions())
        flat = Points(shadow, colour=self._colour, opacity=0.9, rows=rows)
        return [
            Panel(marks, "drag to turn the cloud", xlim=span, ylim=room, name="map"),
            Panel([flat], "its shadow, from above", across, up, span, span, is_map=True, name="shadow"),
        ]

    def readings(self) -> tuple[float, float]:
        """The shares of the variance, and of each row's nearest rows, that the shadow keeps."""
        shadow = self.shadow()
        kept = (_nearest(shadow)[:, :, None] == self._neighbours[:, None]).any(axis=2).mean()
        return float(shadow.var(axis=0).sum() / self.X.var(axis=0).sum()), float(kept)

    def caption(self) -> str:
        return "variance kept {:.0%} · neighbours kept {:.0%}".format(*self.readings())

    def _set_up(self) -> None:
        data = self._chooser.subject.data
        if data.X.shape[1] != 3 or len(data.X) < 3:
            raise ValueError(f"A shadow needs 3 columns and at least 3 rows, not shape {data.X.shape}.")
        self.X = data.X - (data.X.min(axis=0) + data.X.max(axis=0)) / 2  # the point that a panel turns about
        self._radius = float(np.linalg.norm(self.X, axis=1).max())
        self._neighbours = _nearest(self.X)
        self._rays = np.concatenate([self.X.argmin(axis=0), self.X.argmax(axis=0)])
        self._colour = BLUE if data.y is None else by_label(data.y, data.label_name)
        corners = np.tile(self.X.min(axis=0), (3, 1))
        tips = corners * (1 - 2.1 * np.eye(3))
        self._cloud = [
            box_edges(self.X),
            Segments(corners, tips, arrows=True, colour=MUTED, fits=False),
            Points(self.X, colour=self._colour, opacity=0.9, rows=all_rows(len(self.X))),
            Labels(tips, AXES, size=14, bold=True, fits=False),
        ]

    def _on_floor(self, shadow: Array) -> Array:
        return np.asarray(shadow * [1, np.sin(LOOKING_DOWN)] - [0, DROP * self._radius])


def _nearest(table: Array) -> Array:
    return np.asarray(KDTree(table).query(table, min(NEIGHBOURS, len(table) // 2) + 1)[1][:, 1:])


def _recipe(weights: Array) -> str:
    terms = [f"{'−' if w < -0.005 else '+'} {abs(w):.2f} {x}" for w, x in zip(weights, AXES, strict=True)]
    return " ".join(terms).removeprefix("+ ")
