"""What kNN would answer at every place in the plane, for any K."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from dimwidgets import datasets
from dimwidgets.arrays import Array
from dimwidgets.datasets.planar import spirals
from dimwidgets.drawing.colours import INK, MUTED, PURPLE, by_label
from dimwidgets.drawing.marks import Labels, Line, Mark, Picture, Points, Rule, Segments, pairs
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.holdout import Split
from dimwidgets.methods.knn import running_vote
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import Pointer, View

MOST_NEIGHBOURS = 75
CELLS = 120  # along each side of the surface
WINE_COLUMNS = ("proline", "flavanoids")
DATA = {"spirals (simulated)": "spirals", "Wine, raw units": "raw", "Wine, standardised": "standardised"}


class Votes:
    """One search for neighbours and one running count give the answers for every K.

    Distances are measured after dividing the two columns by `units`.
    """

    def __init__(self, split: Split, units: Array) -> None:
        self.data, self._units = split.data, units
        everyone = by_label(split.y, split.data.label_name)
        self.X, self.colour = split.training[0], everyone.take(split.train)
        self._search = Neighbours(self.X / units)
        margin = 0.06 * np.ptp(self.X, axis=0)
        (left, bottom), (right, top) = self.X.min(axis=0) - margin, self.X.max(axis=0) + margin
        self.extent = left, right, bottom, top
        middles = (np.arange(CELLS) + 0.5) / CELLS
        x, y = np.meshgrid(left + middles * (right - left), top + middles * (bottom - top))
        self.surface = self.winners(pairs(x.ravel(), y.ravel())).astype(np.uint8).reshape(CELLS, CELLS, -1)
        codes, others = self.colour.codes, self._search.nearest(MOST_NEIGHBOURS)[0]
        self.errors = {
            "own vote counted": _wrong(self.winners(self.X), codes),
            "leave-one-out": _wrong(running_vote(others, codes), codes),
            "test": _wrong(self.winners(split.data.X[split.test]), everyone.codes[split.test]),
        }

    def nearest(self, places: Array) -> Array:
        return self._search.query(places / self._units, MOST_NEIGHBOURS)[0]

    def winners(self, places: Array) -> Array:
        return running_vote(self.nearest(places), self.colour.codes)


class DecisionSurface(View):
    """The regions that kNN gives to each class, a new point to drag, and three errors against K."""

    height = 400

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        self.add("data", controls.choice("data", "spirals", DATA), "data")
        self.add("n_neighbors", controls.slider("K", 15, 1, MOST_NEIGHBOURS))
        self.changed("data")
        self.open_with(opening)

    def changed(self, name: str) -> None:
        if name == "data":
            self.votes = _votes(self["data"])
            self.place: Array = self.votes.X.mean(axis=0, keepdims=True)

    def dragged(self, pointer: Pointer) -> None:
        low, high = np.reshape(self.votes.extent, (2, 2)).T
        self.place = np.clip(pairs(pointer.x, pointer.y), low, high)

    def panels(self) -> Layout:
        return [self._surface(), self._curves()]

    def caption(self) -> str:
        k, colour = self["n_neighbors"], self.votes.colour
        errors = ", ".join(f"{name} {curve[k - 1]:.1f}%" for name, curve in self.votes.errors.items())
        counts = np.bincount(colour.codes[self._voters()], minlength=len(colour.names))
        votes = ", ".join(f"{count} for {name}" for name, count in zip(colour.names, counts, strict=True))
        return f"errors at K = {k}: {errors} · the new point's votes: {votes}"

    def _voters(self) -> Array:
        return np.asarray(self.votes.nearest(self.place)[0, : self["n_neighbors"]])

    def _surface(self) -> Panel:
        votes, k, voters = self.votes, self["n_neighbors"], self._voters()
        marks = [
            Picture(votes.surface[:, :, k - 1], votes.extent, colour=votes.colour, opacity=0.25),
            Segments(self.place.repeat(k, axis=0), votes.X[voters], opacity=0.5),
            Points(votes.X, size=7, colour=votes.colour),
            Points(self.place, size=12, drag="new"),
            Labels(self.place, ["new point"], bold=True),
        ]
        xlabel, ylabel = votes.data.feature_names or ("", "")
        title = f"{len(votes.X)} training rows, and who wins where"
        return Panel(marks, title, xlabel, ylabel, xlim=votes.extent[:2], ylim=votes.extent[2:], width=1.3)

    def _curves(self) -> Panel:
        k, errors = self["n_neighbors"], self.votes.errors
        best = int(errors["leave-one-out"].argmin()) + 1
        marks: list[Mark] = [Rule(x=best, text=f"leave-one-out picks {best}", colour=MUTED)]
        for (name, curve), colour in zip(errors.items(), (MUTED, PURPLE, INK), strict=True):
            xy = pairs(np.arange(1, len(curve) + 1), curve)
            marks += [
                Line(xy, colour=colour, dashed=colour == MUTED, label=name),
                Points(xy[[k - 1]], size=8, colour=colour),
            ]
        ticks = {float(count): str(count) for count in (1, 3, 7, 15, 35, MOST_NEIGHBOURS)}
        return Panel(marks, "error, %", "K", ylim=(-1, 60), xticks=ticks, xlog=True)


@cache
def _votes(name: str) -> Votes:
    if name == "spirals":
        return Votes(Split(spirals(), held_out=10 / 11), np.ones(2))
    wine = datasets.load("wine")
    columns = [(wine.feature_names or ()).index(column) for column in WINE_COLUMNS]
    split = Split(replace(wine, X=wine.X[:, columns], feature_names=WINE_COLUMNS))
    return Votes(split, split.training[0].std(axis=0) if name == "standardised" else np.ones(2))


def _wrong(winners: Array, codes: Array) -> Array:
    return np.asarray(100 * (winners != codes[:, None]).mean(axis=0))
