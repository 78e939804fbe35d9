"""A line through a cloud of cities. Drag either, and watch variance and residual trade off."""

from typing import Any

import numpy as np

from dimwidgets import datasets
from dimwidgets.arrays import Array
from dimwidgets.datasets.toys import on_circle
from dimwidgets.drawing.colours import AMBER, BLUE, INK, MUTED, ORANGE
from dimwidgets.drawing.marks import Line, Mark, Points, Rule, Segments, pairs
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.methods.pca import PCA
from dimwidgets.plots.maps import all_rows
from dimwidgets.plots.split import split_in_words, split_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import Pointer, View

CORNERS = np.array([[8, -1], [72, 45]])  # of the picture, until a city is dropped outside it
HANDLES = np.array([-21.5, 21.5])
GRIPS = np.linspace(-60, 60, 121)  # unseen handles, so that the line can be held anywhere
ELBOW_ROOM = 1.2  # no grip lies this near a city, which must stay easy to pick up
DEGREES = np.arange(181)
BESIDE = ("trade-off", "new coordinates")


class BestLine(View):
    """Population and ad spending of simulated cities, and a line through their mean."""

    height = 420

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self._seed = 0
        self.X = datasets.load("advertising").X
        self.add("angle", controls.slider("angle", 100.0, 0.0, 180.0, 0.5))
        self.add("follow", controls.switch("follow the best line"))
        self.add("cities", controls.choice("cities", 100, (10, 30, 100)), "look")
        self.add("redraw", controls.button("new cities"), "look")
        self.add("beside", controls.buttons("show", BESIDE[0], BESIDE))
        self.open_with(settings)

    def changed(self, name: str) -> None:
        if name in ("cities", "redraw"):
            self._seed += name == "redraw"
            self.X = datasets.load("advertising", seed=self._seed).X[: self["cities"]]
        elif name == "angle":
            self.controls["follow"].value = False
        self._follow()

    def dragged(self, pointer: Pointer) -> None:
        place = np.array([pointer.x, pointer.y])
        with self.adjusting():
            if pointer.mark == "city":
                self.X = self.X.copy()
                self.X[pointer.index] = place
                self._follow()
            else:
                self.controls["follow"].value = False
                self._point_along(place - self.X.mean(axis=0))

    def directions(self) -> Array:
        """Unit vectors along the line and across it."""
        return on_circle(np.radians(self["angle"] + np.array([0, 90])))

    def scores(self) -> Array:
        """Each city's place along the line and across it."""
        return np.asarray((self.X - self.X.mean(axis=0)) @ self.directions().T)

    def panels(self) -> Layout:
        variance, residual = self.scores().var(axis=0)
        beside = self._trade_off() if self["beside"] == BESIDE[0] else self._new_coordinates()
        return [self._cities(), [split_panel(variance, residual), beside]]

    def caption(self) -> str:
        (variance, shared), (_, residual) = np.cov(self.scores().T, bias=True)
        first, second = self.directions()[0]
        readings = [
            f"φ = ({first:.3f}, {second:.3f})",
            split_in_words(variance, residual, decimals=1),
        ]
        if self["beside"] == BESIDE[1]:
            readings.append(f"correlation {shared / np.sqrt(variance * residual):z.2f}")
        return " · ".join(readings).replace("-", "−")

    def _follow(self) -> None:
        if self["follow"]:
            self._point_along(PCA(1).fit(self.X).components_[0])

    def _point_along(self, direction: Array) -> None:
        self.controls["angle"].value = np.degrees(np.arctan2(direction[1], direction[0])) % 180

    def _cities(self) -> Panel:
        mean, (along, across) = self.X.mean(axis=0), self.directions()
        feet, grips, handles = (mean + np.outer(at, along) for at in (self.scores()[:, 0], GRIPS, HANDLES))
        grips[np.linalg.norm(grips[:, None] - self.X, axis=2).min(axis=1) < ELBOW_ROOM] = np.nan
        far = np.array([[-1000], [1000]])
        marks: list[Mark] = [
            Segments(self.X, feet, colour=ORANGE, opacity=0.55),
            Line(mean + far * along, colour=BLUE),
            Points(feet, size=6, colour=BLUE),
            Points(grips, opacity=0, drag="line"),
            Points(self.X, size=7, colour=INK, opacity=0.75, rows=all_rows(len(self.X)), drag="city"),
            Points(handles, size=16, colour=AMBER, drag="handle"),
        ]
        if self["beside"] == BESIDE[1]:
            marks.insert(0, Line(mean + far * across, colour=ORANGE, dashed=True))
        held = np.vstack([CORNERS, self.X - 2, self.X + 2])
        xlim, ylim = zip(held.min(axis=0), held.max(axis=0), strict=True)
        title = "the best line: drag a city" if self["follow"] else "drag the line, or a city"
        return Panel(
            marks, title, "population", "ad spending", xlim, ylim, is_map=True, width=1.45, name="map"
        )

    def _trade_off(self) -> Panel:
        covariance, every = np.cov(self.X.T, bias=True), on_circle(np.radians(DEGREES))
        variances, total = ((every @ covariance) * every).sum(axis=1), covariance.trace()
        now = self.scores().var(axis=0)
        marks: list[Mark] = [Rule(x=self["angle"], colour=MUTED)]
        for curve, value, colour in zip((variances, total - variances), now, (BLUE, ORANGE), strict=True):
            marks += [
                Line(pairs(DEGREES, curve), colour=colour),
                Points(pairs(self["angle"], value), size=10, colour=colour),
            ]
        ticks = {float(angle): f"{angle}°" for angle in DEGREES[::45]}
        ylim = 0, max(120, 1.05 * total)
        return Panel(marks, "", "angle of the line", "mean square", (0, 184), ylim, ticks, name="trade-off")

    def _new_coordinates(self) -> Panel:
        marks = [
            Rule(y=0, colour=BLUE),
            Rule(x=0, colour=ORANGE),
            Points(self.scores(), size=6, opacity=0.75, rows=all_rows(len(self.X))),
        ]
        reach = max(30, 1.05 * abs(self.scores()).max())
        span = -reach, reach
        return Panel(marks, "", "along the line", "across the line", span, span, is_map=True, name="scores")
