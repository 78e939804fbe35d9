"""The Swiss roll, laid flat by degrees."""

from typing import Any

import numpy as np
from scipy.integrate import cumulative_trapezoid

from dimwidgets import datasets
from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import RED, by_value
from dimwidgets.drawing.marks import Line, Points
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

ANGLES = np.linspace(1.5 * np.pi, 4.5 * np.pi, 600)
LENGTHS = (ANGLES * np.hypot(1, ANGLES) + np.arcsinh(ANGLES)) / 2  # along the spiral r = angle
ROUTE = np.column_stack([np.linspace(LENGTHS[200], LENGTHS[-1], 100), np.zeros(100)])  # one whole turn


class Unroll(View):
    """Two points on neighbouring layers: near through the air, far along the sheet."""

    height = 400

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.turn = 0.3, 0.25
        self._flat = datasets.load("swiss_roll", n=2000).extras["position"]
        self._colour = by_value(self._flat[:, 0] - LENGTHS[0], "position along the sheet", low=0)
        self.add("unroll", controls.slider("unroll", 0.0, 0.0, 1.0, 0.01))
        self.open_with(settings)

    def bend(self, flat: Array) -> Array:
        """Places on the sheet, in 3-D. Unrolling scales the curvature, so nothing is stretched."""
        heading = ANGLES + np.arctan(ANGLES)
        heading = (heading - heading[400]) * (1 - self["unroll"])
        x, z = (cumulative_trapezoid(f(heading), LENGTHS, initial=0) for f in (np.cos, np.sin))
        along, height = flat.T
        return np.column_stack([np.interp(along, LENGTHS, x), height, np.interp(along, LENGTHS, z)])

    def distances(self) -> tuple[float, float]:
        """Between the route's ends: through the air, and along the sheet."""
        first, last = self.bend(ROUTE[[0, -1]])
        return float(np.linalg.norm(last - first)), float(np.ptp(ROUTE[:, 0]))

    def panels(self) -> Layout:
        route, sheet = self.bend(ROUTE), self.bend(self._flat)
        marks = [
            Points(sheet, colour=self._colour, opacity=0.85),
            Line(route, width=3, label="along the sheet"),
            Line(route[[0, -1]], colour=RED, width=3, label="through the air"),
            Points(route[[0, -1]], size=11, colour=RED),
        ]
        half = 0.5 * np.ptp(sheet[:, 0]) + 6
        return [Panel(marks, "drag to turn", xlim=(-half, half), ylim=(-21, 21), name="map")]

    def caption(self) -> str:
        return "through the air {:.1f} · along the sheet {:.1f}".format(*self.distances())
