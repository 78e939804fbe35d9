"""A projection onto a line, under the stepped consistency score and its smooth expectation."""

from typing import Any

import numpy as np
from scipy.special import softmax

from dimwidgets.arrays import Array
from dimwidgets.datasets.planar import stripes
from dimwidgets.drawing.colours import INK, MUTED, PURPLE, by_label
from dimwidgets.drawing.marks import Labels, Line, Mark, Points, Rule, Segments, pairs
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.methods.knn import consistency_score
from dimwidgets.methods.nca_scores import expected_score, global_perplexities, perplexities
from dimwidgets.plots.maps import all_rows
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import Pointer, View

ANGLES = np.arange(181)
SCALES = np.geomspace(0.1, 100, 46)
REACH = 3.5  # of the line, on either side of the origin


class TwoScores(View):
    """Turn and scale A = scale · (cos angle, sin angle). Click a point to see whom it would pick."""

    height = 480

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        data = stripes()
        self.X, self.y, self.row = data.X, np.asarray(data.y), 1
        self._colour = by_label(self.y, data.label_name)
        radians = np.radians(ANGLES)
        self._directions = pairs(np.cos(radians), np.sin(radians))
        self._maps = (self._directions @ self.X.T)[:, :, None]
        self.consistency: Array = consistency_score(self._maps, self.y)
        """The score at each whole degree. No scale changes it."""
        self.add("angle", controls.slider("angle", 85, 0, 180))
        self.add("scale", controls.log_slider("scale", 2, SCALES[0], SCALES[-1]))
        self.changed("scale")
        self.open_with(opening)

    @property
    def embedding(self) -> Array:
        return np.asarray(self["scale"] * self._maps[self["angle"]])

    @property
    def chances(self) -> Array:
        """p_ij, where i is the chosen row."""
        squares = np.square(self.embedding - self.embedding[self.row]).ravel()
        squares[self.row] = np.inf
        return np.asarray(softmax(-squares))

    def changed(self, name: str) -> None:
        if name == "scale":
            self.expected: Array = expected_score(self["scale"] * self._maps, self.y)

    def clicked(self, pointer: Pointer) -> None:
        self.row = self.row if pointer.row is None else pointer.row

    def dragged(self, pointer: Pointer) -> None:
        with self.adjusting():
            self.controls["angle"].value = round(np.degrees(np.arctan2(pointer.y, pointer.x)) % 180)

    def panels(self) -> Layout:
        return [[self._plane(), self._choice()], [self._against_angle(), self._against_scale()]]

    def caption(self) -> str:
        angle, perplexity = self["angle"], global_perplexities(perplexities(self.embedding))[0]
        own = self.chances[self.y == self.y[self.row]].sum()
        return (
            f"consistency {self.consistency[angle]:.2f} · expected score {self.expected[angle]:.2f} · "
            f"perplexity {perplexity:.1f} · the ringed point picks its own class with chance {own:.2f}"
        )

    def _plane(self) -> Panel:
        direction = self._directions[self["angle"]]
        feet, ends = self._maps[self["angle"]] * direction, np.outer([-REACH, REACH], direction)
        marks = [
            Line(ends, colour=MUTED),
            Segments(self.X, feet, colour=self._colour, opacity=0.3),
            Points(feet, size=5, colour=self._colour),
            Points(self.X, size=9, rows=all_rows(len(self.X)), colour=self._colour),
            Points(self.X[[self.row]], size=17, hollow=True),
            Points(ends, size=12, drag="end"),
            Labels(ends[1:], ["drag"], colour=MUTED),
        ]
        span = -1.1 * REACH, 1.1 * REACH
        title = "the data, and A's line"
        return Panel(marks, title, xlim=span, ylim=span, is_map=True, axes=False, height=1.7, name="plane")

    def _choice(self) -> Panel:
        tops = pairs((self.embedding - self.embedding[self.row]).ravel(), self.chances)
        marks = [
            Segments(tops * [1, 0], tops, width=2, colour=self._colour),
            Points(tops, size=7, rows=all_rows(len(tops)), colour=self._colour),
            Points(tops[[self.row]], size=15, hollow=True),
        ]
        top = max(0.3, 1.15 * tops[:, 1].max())
        title, xlabel = "whom the ringed point picks", "offset from it in the map"
        return Panel(marks, title, xlabel, "chance", xlim=(-4, 4), ylim=(-0.12 * top, top))

    def _against_angle(self) -> Panel:
        angle = self["angle"]
        edges = np.clip(np.repeat(ANGLES, 2) + np.tile([-0.5, 0.5], len(ANGLES)), 0, 180)
        steps, smooth = pairs(edges, np.repeat(self.consistency, 2)), pairs(ANGLES, self.expected)
        ticks = {float(at): f"{at}°" for at in range(0, 180, 30)}
        marks = self._curves(steps, smooth, angle, keyed=True)
        return Panel(marks, "turning", "angle", "score", xlim=(0, 180), ylim=(0, 1.05), xticks=ticks)

    def _against_scale(self) -> Panel:
        angle = self["angle"]
        smooth = pairs(SCALES, expected_score(SCALES[:, None, None] * self._maps[angle], self.y))
        marks = self._curves(pairs(SCALES, self.consistency[angle]), smooth, self["scale"], keyed=False)
        return Panel(marks, "scaling", "scale", "score", ylim=(0, 1.05), xlog=True)

    def _curves(self, steps: Array, smooth: Array, at: float, keyed: bool) -> list[Mark]:
        angle = self["angle"]
        return [
            Rule(x=at, colour=MUTED),
            Line(steps, width=1.3, colour=INK, label="consistency" * keyed),
            Line(smooth, width=3, colour=PURPLE, label="expected" * keyed),
            Points(pairs(at, self.consistency[angle]), size=7, colour=INK),
            Points(pairs(at, self.expected[angle]), size=9, colour=PURPLE),
        ]
