"""How the perplexity sets one row's sigma."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import entr, softmax

from dimwidgets import datasets
from dimwidgets.arrays import Array
from dimwidgets.datasets.toys import on_circle
from dimwidgets.drawing.colours import BLUE, INK, MUTED, ORANGE
from dimwidgets.drawing.marks import Line, Points, Rule, Segments, bars, pairs
from dimwidgets.drawing.scene import Layout, Panel, RowFacts
from dimwidgets.methods.affinities import Affinities
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.plots.maps import all_rows
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import Pointer, View

WIDTHS = np.geomspace(0.02, 30, 80)
MOST_BARS = 60
CIRCLE = on_circle(np.linspace(0, 2 * np.pi, 61))


class SigmaPicker(View):
    """A tight cluster inside a wide one. Click a row to compare its Gaussian with the central row's."""

    height = 420

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        self.X = datasets.load("nested_clusters", n=120, dimensions=2, ratio=3).X
        self._neighbours = Neighbours(self.X)
        self._squared = cdist(self.X, self.X, "sqeuclidean") + np.diag(np.full(len(self.X), np.inf))
        outwards = np.linalg.norm(self.X, axis=1).argsort()
        self.central, self.row = int(outwards[0]), int(outwards[-12])
        self.add("perplexity", controls.log_slider("perplexity", 20, 2, 100))
        self.add("shared", controls.switch("one σ for all rows"))
        self.changed("perplexity")
        self.open_with(opening)

    def changed(self, name: str) -> None:
        own = Affinities(self._neighbours, self["perplexity"], exact=True).sigmas
        self.sigmas: Array = np.full_like(own, own[self.central]) if self["shared"] else own

    def clicked(self, pointer: Pointer) -> None:
        if pointer.row is not None:
            self.row = pointer.row

    def probabilities(self, row: int, sigma: float | Array) -> Array:
        """p(j|row); a column of sigmas gives one distribution each."""
        return np.asarray(softmax(-self._squared[row] / (2 * sigma**2), axis=-1))

    def perplexity(self, row: int, sigma: float | Array) -> Array:
        return np.asarray(np.exp(entr(self.probabilities(row, sigma)).sum(axis=-1)))

    def panels(self) -> Layout:
        p = self.probabilities(self.row, self.sigmas[self.row])
        return [self._data_panel(p), [self._bar_panel(p), self._search_panel()]]

    def caption(self) -> str:
        return " · ".join(
            f"{name}: σ = {self.sigmas[row]:.2f}, perplexity {self.perplexity(row, self.sigmas[row]):.1f}"
            for name, row, _ in self._shown()
        )

    def facts(self) -> RowFacts:
        return RowFacts()

    def _shown(self) -> list[tuple[str, int, str]]:
        return [("central row", self.central, ORANGE), ("clicked row", self.row, BLUE)]

    def _data_panel(self, p: Array) -> Panel:
        X, likely = self.X, np.flatnonzero(p > 0.01)
        marks = [
            Points(X, size=5, colour=MUTED, opacity=0.7, rows=all_rows(len(X))),
            Segments(X[np.full(len(likely), self.row)], X[likely], colour=BLUE, label="p above 0.01"),
        ]
        for name, row, colour in self._shown():
            marks.append(Line(X[row] + self.sigmas[row] * CIRCLE, colour=colour, fits=False))
            marks.append(Points(X[[row]], size=7, colour=colour, label=name))
        return Panel(
            marks,
            "the data; each circle has radius σ",
            "column 1",
            "column 2",
            (-10, 9),
            is_map=True,
            width=1.5,
        )

    def _bar_panel(self, p: Array) -> Panel:
        largest = np.sort(p)[::-1][:MOST_BARS]
        marks = [bars(np.arange(1, MOST_BARS + 1), largest)]
        return Panel(marks, "whom the clicked row picks", "neighbours, nearest first", "p(j|i)", whole_x=True)

    def _search_panel(self) -> Panel:
        marks: list[Any] = [Rule(y=self["perplexity"], text="target", colour=INK)]
        for _, row, colour in self._shown():
            sigma = self.sigmas[row]
            marks.append(Line(pairs(WIDTHS, self.perplexity(row, WIDTHS[:, None])), colour=colour))
            marks.append(Points(pairs(sigma, self.perplexity(row, sigma)), size=9, colour=colour))
        return Panel(
            marks, xlabel="σ", ylabel="perplexity", xlim=(0.02, 30), ylim=(0.8, 150), xlog=True, ylog=True
        )
