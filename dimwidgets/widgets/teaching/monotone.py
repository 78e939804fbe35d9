"""Non-metric MDS in two parts: the rising fit, and the warps that it undoes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist, squareform

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, MUTED, ORANGE
from dimwidgets.drawing.marks import Line, Points, Segments, pairs
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.methods.mds.classical import rotate_onto
from dimwidgets.methods.mds.estimator import MDS
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.plots.distances import shepard_panel
from dimwidgets.plots.maps import map_panel
from dimwidgets.records.generators import renumbered
from dimwidgets.records.record import Frames, Record, Setup, Shot, joined
from dimwidgets.records.runs import in_step
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import Pointer, View
from dimwidgets.widgets.timeline.playback import Playback, iterations_control

HEIGHTS = (1.0, 2.0, 4.0, 2.5, 2.5, 5.0, 5.5, 8.0, 6.0, 9.0)
TOP = 10.0
GRID = np.indices((8, 6)).reshape(2, -1).T - np.array([3.5, 2.5])
THREADS = np.nonzero(np.triu(squareform(pdist(GRID)) == 1))
STRESSES = {"Kruskal: fits the values": "kruskal", "non-metric: fits their order": "nonmetric"}


class RisingFit(View):
    """Ten dots to drag up and down, and their isotonic regression."""

    height = 300

    def __init__(self) -> None:
        super().__init__()
        self.heights: Array = np.array(HEIGHTS)

    @property
    def fit(self) -> Array:
        return np.asarray(isotonic_regression(self.heights).x)

    def dragged(self, pointer: Pointer) -> None:
        self.heights[pointer.index] = np.clip(pointer.y, 0, TOP)

    def panels(self) -> Layout:
        places, fit = np.arange(1, len(HEIGHTS) + 1), self.fit
        dots, stairs = (
            pairs(places, self.heights),
            pairs(np.add.outer(places, [-0.5, 0.5]).ravel(), fit.repeat(2)),
        )
        marks = [
            Segments(dots, pairs(places, fit), 1.5, colour=MUTED),
            Line(stairs, 3, colour=ORANGE, label="rising fit θ"),
            Points(dots, 13, drag="dot", colour=BLUE, label="a pair (drag it)"),
        ]
        xlabel = "pairs, from least to most dissimilar"
        return [Panel(marks, xlabel=xlabel, ylabel="map distance", ylim=(-0.5, TOP + 0.5), whole_x=True)]

    def caption(self) -> str:
        squares = np.square(self.heights - self.fit).sum()
        return f"steps {len(np.unique(self.fit))} · sum of squared gaps {squares:.2f}"


class _Warp(Setup):
    height = 460
    pace = 12.0

    def __init__(self, power: float, seed: int) -> None:
        self.power, self.seed, self.words = power, seed, {"power": f"power {power:g}"}

    def frames(self, start: Record | None, first: int, stop: int) -> Iterator[tuple[int, Frames]]:
        warped = pdist(GRID) ** self.power
        warped *= np.linalg.norm(pdist(GRID)) / np.linalg.norm(warped)  # so that the maps keep their size
        table = Pairs(squareform(warped), "precomputed")
        # Both begin where the values put them, so that the non-metric map has something to mend.
        bent = rotate_onto(MDS().fit_transform(table), GRID)
        init = bent + np.random.default_rng(self.seed).normal(0, 0.3, GRID.shape)
        starts = [renumbered(frame, first) for frame in start.frames] if start else [None, None]
        methods = [MDS(stress=stress, init=init, max_iter=stop) for stress in STRESSES.values()]
        yield from in_step(
            [mds.steps(table, start=at) for mds, at in zip(methods, starts, strict=True)], first
        )

    def panels(self, shot: Shot) -> Layout:
        return [_column(title, frame) for title, frame in zip(STRESSES, shot.record.frames, strict=True)]

    def caption(self, shot: Shot) -> str:
        metric, ranked = shot.record.frames
        stresses = f"Kruskal's stress {metric.loss:.3f}", f"non-metric stress {ranked.loss:.3f}"
        return joined(shot.count(), self.words["power"], *stresses)


class WarpedGrid(Playback):
    """Metric and non-metric MDS of a grid whose distances are raised to the control "power"."""

    height = _Warp.height

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        self.add("power", controls.slider("power", 3.0, 0.2, 4.0, 0.1))
        self.add("max_iter", iterations_control(100))
        self.open_with(opening)

    def setup(self) -> Setup:
        return _Warp(self["power"], self.seed)


def _column(title: str, frame: Any) -> list[Panel]:
    xy = frame.embedding
    panel = map_panel(xy, title=title)
    threads = Segments(xy[THREADS[0]], xy[THREADS[1]], colour=MUTED)
    diagram = shepard_panel(frame.shepard(), frame.is_nonmetric)
    top = max(TOP, 1.05 * pdist(xy).max())
    return [replace(panel, marks=[threads, *panel.marks], height=1.1), replace(diagram, ylim=(0, top))]
