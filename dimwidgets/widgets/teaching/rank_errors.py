"""How few directions kNN can do with."""

from dataclasses import replace
from typing import Any

from dimwidgets import datasets
from dimwidgets.drawing.colours import INK, MUTED, PURPLE, by_label
from dimwidgets.drawing.marks import Line, Mark, Points, Rule, pairs
from dimwidgets.drawing.scene import Layout, Panel, RowFacts
from dimwidgets.holdout import Split
from dimwidgets.methods.nca.estimator import NCA
from dimwidgets.methods.pca import PCA
from dimwidgets.plots.maps import drawable, map_panel
from dimwidgets.plots.supervised import errors_in_words, with_hollow_test_rows
from dimwidgets.records.projection import Projection
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

RANKS = (1, 2, 3, 4, 6, 8, 16, 32, 64)


class RankErrors(View):
    """Training and test error on the digits at each rank of NCA and of PCA, all fitted in advance."""

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        self.split = Split(datasets.load("digits"), held_out=0.3)
        self._colour = by_label(self.split.y, self.split.data.label_name)
        self.maps = {"NCA": self._at_each_rank(NCA), "PCA": self._at_each_rank(PCA)}
        self.add("rank", controls.stops("rank", 2, RANKS))
        self.add("method", controls.buttons("map", "NCA", list(self.maps)))
        self.open_with(opening)

    def facts(self) -> RowFacts:
        return RowFacts(images=self.split.data.images)

    def panels(self) -> Layout:
        method, rank = self["method"], self["rank"]
        title = f"{method} at rank {rank}{': its widest 2 directions' * (rank > 3)}"
        panel = map_panel(drawable(self.maps[method][rank].picture), self._colour, title=title)
        return [with_hollow_test_rows(panel, self.split), self._curves()]

    def caption(self) -> str:
        rank, (n, p) = self["rank"], self.split.training[0].shape
        stored = f"{rank * (n + p):,} numbers stored, against {n * p:,} for the pixels"
        return f"{errors_in_words(self.maps[self['method']][rank].errors)} · {stored} · hollow: held out"

    def _at_each_rank(self, method: Any) -> dict[int, Projection]:
        maps, before = {}, None
        for rank in RANKS:
            maps[rank] = Projection(method(rank).fit(*self.split.training), self.split, before)
            before = maps[rank].picture
        return maps

    def _curves(self) -> Panel:
        marks: list[Mark] = [Rule(x=self["rank"], colour=MUTED)]
        for (method, maps), colour in zip(self.maps.items(), (PURPLE, INK), strict=True):
            test = pairs(RANKS, [100 * found.errors.test for found in maps.values()])
            training = pairs(RANKS, [100 * found.errors.training for found in maps.values()])
            line = Line(test, colour=colour, label=f"{method}, test")
            marks += [line, replace(line, xy=training, dashed=True, width=1.3, label=f"{method}, training")]
            if method == self["method"]:
                marks += [
                    Points(xy[[RANKS.index(self["rank"])]], 8, colour=colour) for xy in (test, training)
                ]
        ticks = {float(rank): str(rank) for rank in RANKS}
        return Panel(marks, "kNN error, %", "rank", xticks=ticks, xlog=True)
