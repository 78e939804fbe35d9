"""What more columns do: cells stand empty, and distances become alike."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.metrics import euclidean_distances

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import AMBER, BLUE, FAINT, MUTED
from dimwidgets.drawing.marks import Labels, Line, Mark, Points, Polygons, Rule, bars, pairs
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

ROW_COUNTS = (10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10_000)
COLUMN_COUNTS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
KINDS = {"independent columns": "cube", "two hidden quantities": "sheet"}
EDGES = np.linspace(0, 3, 121)


class EmptyCells(View):
    """Random rows in a unit cube whose every axis is cut in ten."""

    height = 340

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self._table = np.random.default_rng(0).uniform(0, 10, (ROW_COUNTS[-1], 6))
        self.add("rows", controls.stops("rows", 100, ROW_COUNTS))
        self.open_with(settings)

    def cells(self, p: int) -> Array:
        """The cells of the first p columns that hold a row; each digit is a place on one axis."""
        return np.unique(self._table[: self["rows"], :p].astype(int) @ 10 ** np.arange(p))

    def panels(self) -> Layout:
        columns = np.arange(1, 7)
        shares = np.array([100 * len(self.cells(p)) / 10**p for p in columns.tolist()])
        texts = [np.format_float_positional(share, 2, fractional=False, trim="-") + "%" for share in shares]
        chart = Panel(
            [bars(columns, shares), Labels(pairs(columns, shares + 5), texts, centred=True)],
            "cells that hold a row",
            "columns p",
            "% of the 10ᵖ cells",
            ylim=(0, 112),
            whole_x=True,
        )
        return [[self._grid(1, "1 column: 10 cells"), self._grid(2, "2 columns: 100 cells")], chart]

    def _grid(self, p: int, title: str) -> Panel:
        def squares(cells: Array) -> Array:
            return pairs(cells % 10, cells // 10)[:, None] + 0.04 + 0.92 * pairs([0, 1, 1, 0], [0, 0, 1, 1])

        rows = self._table[: self["rows"], :2]
        marks: list[Mark] = [
            Polygons(squares(np.arange(10**p)), colour=FAINT, opacity=0.4),
            Polygons(squares(self.cells(p)), colour=BLUE, opacity=0.55),
            Points(rows if p == 2 else pairs(rows[:, 0], 0.5), size=4 if len(rows) <= 500 else 2),
        ]
        tall = 10 ** (p - 1)
        return Panel(marks, title, xlim=(0, 10), ylim=(0, tall), axes=False, width=0.7, height=tall + 1)


class DistanceHistogram(View):
    """All distances among 300 simulated rows, as their number of columns grows."""

    height = 330

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        self.add("dimensions", controls.stops("dimensions", 100, COLUMN_COUNTS))
        self.add("kind", controls.buttons("rows made from", "cube", KINDS))
        self.open_with(settings)

    def readings(self) -> tuple[float, float]:
        """The distances' deviation over their mean, and a row's nearest over its farthest, on average."""
        return _survey(self["kind"])[self["dimensions"]][1:]

    def panels(self) -> Layout:
        p, survey = self["dimensions"], _survey(self["kind"])
        middles = EDGES[1:] - EDGES[1] / 2
        marks: list[Mark] = [
            bars(middles, survey[p][0], EDGES[1], label=f"p = {p}"),
            Line(pairs(middles, _survey("cube")[2][0]), colour=MUTED, label="a square, p = 2"),
        ]
        top = max(12.0, 1.05 * survey[p][0].max())
        curves: list[Mark] = [Rule(y=1, text="all equally far", colour=MUTED)]
        for (label, kind), colour in zip(KINDS.items(), (BLUE, AMBER), strict=True):
            ratios = [ratio for *_, ratio in _survey(kind).values()]
            curves.append(Line(pairs(COLUMN_COUNTS, ratios), colour=colour, label=label))
        curves.append(Points(pairs(p, survey[p][2]), size=10))
        return [
            Panel(marks, "", "distance ÷ mean distance", "% of the pairs", (0, 2.5), (0, top)),
            Panel(curves, "", "dimensions p", "nearest ÷ farthest", ylim=(0, 1.05), xlog=True),
        ]

    def caption(self) -> str:
        return "standard deviation ÷ mean distance {:.2f} · nearest ÷ farthest {:.2f}".format(
            *self.readings()
        )


@cache
def _survey(kind: str) -> dict[int, tuple[Array, float, float]]:
    """For each number of columns: the histogram in per cent, and the two readings."""
    random, n, most = np.random.default_rng(0), 300, COLUMN_COUNTS[-1]
    if kind == "cube":
        table = random.random((n, most))
    else:  # every column is a smooth wave over the same two quantities
        table = np.sin(random.random((n, 2)) @ random.normal(size=(2, most)) + random.uniform(0, 7, most))
    survey = {}
    for p in COLUMN_COUNTS:
        others = euclidean_distances(table[:, :p])[~np.eye(n, dtype=bool)].reshape(n, n - 1)
        others /= others.mean()
        shares = 100 * np.histogram(others, len(EDGES) - 1, (0, EDGES[-1]))[0] / others.size
        survey[p] = shares, float(others.std()), float((others.min(axis=1) / others.max(axis=1)).mean())
    return survey
