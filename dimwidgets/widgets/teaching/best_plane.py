"""A plane through a 3-D cloud, and the map that it gives."""

from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, INK, ORANGE
from dimwidgets.drawing.marks import Labels, Line, Mark, Points, Polygons, Segments, box_edges, pairs
from dimwidgets.drawing.scene import Layout, Panel, screen_axes, turn_facing
from dimwidgets.methods.pca import PCA
from dimwidgets.plots.maps import all_rows
from dimwidgets.plots.split import split_in_words, split_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

REACH = 4.5
OUTLINE = REACH * pairs([-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1])


class BestPlane(View):
    """Three simulated groups that lie near a plane. Sliders move a plane of the reader's own."""

    height = 420

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.turn = 0.05, 0.3
        self.X = _three_groups()
        self._axes = PCA().fit(self.X).components_
        self.add("tilt", controls.slider("tilt", 0.0, -90.0, 90.0, 1.0))
        self.add("swing", controls.slider("swing", 0.0, -90.0, 90.0, 1.0))
        self.add("best", controls.button("best plane"))
        self.add("components", controls.switch("show the components"))
        self.open_with(settings)

    def changed(self, name: str) -> None:
        if name == "best":
            swing, pitch = np.degrees(turn_facing(self._axes[2]))
            self.controls["swing"].value, self.controls["tilt"].value = swing, pitch % 180 - 90

    def directions(self) -> Array:
        """Two unit vectors in the plane, which is level at a tilt of 0."""
        return screen_axes((np.radians(self["swing"]), np.radians(self["tilt"] + 90)))

    def readings(self) -> tuple[float, float]:
        """The variance within the plane, and the mean squared distance to it."""
        variance = float((self.X @ self.directions().T).var(axis=0).sum())
        return variance, float(self.X.var(axis=0).sum()) - variance

    def panels(self) -> Layout:
        plane, rows = self.directions(), all_rows(len(self.X))
        scores, span = self.X @ plane.T, (-1.25 * REACH, 1.25 * REACH)
        marks: list[Mark] = [
            box_edges(self.X),
            Polygons((OUTLINE @ plane)[None], colour=BLUE, opacity=0.15, fits=False),
            Line(OUTLINE @ plane, colour=BLUE, width=1, fits=False),
            Segments(self.X, scores @ plane, colour=ORANGE, opacity=0.8, fits=False),
            Points(scores @ plane, size=4, colour=BLUE, fits=False),
            Points(self.X, size=7, opacity=0.75, rows=rows),
        ]
        if self["components"]:
            tips = REACH * self._axes
            marks += [
                Segments(0 * tips, tips, width=2.5, arrows=True, colour=INK, fits=False),
                Labels(tips, ["PC1", "PC2", "PC3"], size=14, bold=True, fits=False),
            ]
        dots = Points(scores, size=6, colour=BLUE, rows=rows)
        flat = Panel([dots], "", "along the plane", "up the plane", span, span, is_map=True, name="plane")
        return [
            Panel(marks, "drag to look from another side", xlim=span, ylim=span, width=1.45, name="map"),
            [split_panel(*self.readings()), flat],
        ]

    def caption(self) -> str:
        return split_in_words(*self.readings(), decimals=2)


def _three_groups() -> Array:
    random = np.random.default_rng(0)
    centres = np.repeat([[-2.8, -1.0], [2.8, -1.0], [0.0, 2.2]], 30, axis=0)
    X = centres @ screen_axes((-0.6, 0.6)) + random.normal(0, 0.5, (90, 3))
    return np.asarray(X - X.mean(axis=0))
