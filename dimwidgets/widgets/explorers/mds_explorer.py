"""MDS, live: the map, its Shepard diagram and its stress."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from dimwidgets.datasets import Entry
from dimwidgets.drawing.colours import MUTED
from dimwidgets.drawing.marks import Mark, Points, Segments
from dimwidgets.drawing.scene import Panel, Scene
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.mds.estimator import MDS
from dimwidgets.plots.distances import shepard_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import Pointer
from dimwidgets.widgets.explorers.explorer import Explorer
from dimwidgets.widgets.explorers.runs import Run
from dimwidgets.widgets.timeline.tape import Gauges

FEW_ROWS = 60  # such a map settles in a few dozen iterations, and has room for trails
QUICK_ROWS = 400  # a whole run takes a moment
SLOW_PACE, USUAL_PACE = 10.0, 30.0


class MDSExplorer(Explorer):
    """MDS, live. Drag a point and let go, and the optimiser goes on from there."""

    method = MDS
    shown = ("stress", "max_iter")
    folded = ("init", "n_components")
    own_controls: ClassVar[Mapping[str, Any]] = {
        "init": partial(controls.choice, "start", options=["classical", "random"])
    }
    loss_name = "stress"
    most_rows = MDS.MAX_NONMETRIC_ROWS
    height = 440

    def __init__(self, data: Any = "eurodist", y: Any = None, **options: Any) -> None:
        self._refusal, self._is_open = "", False
        super().__init__(data, y, **options)
        self._is_open = True

    @staticmethod
    def accepts(entry: Entry) -> bool:
        return True

    def gauges(self) -> Gauges:
        """Each frame already knows its stress, so the curve can have every iteration."""
        gauges = super().gauges()
        return replace(gauges, count=max(self["max_iter"], 1)) if len(self._runs) == 1 else gauges

    def map_panel(self, frame: Frame, run: Run, **look: Any) -> Panel:
        is_alone = len(self._runs) == 1
        panel = super().map_panel(frame, run, drag="row" if is_alone else "", **look)
        return replace(panel, marks=[*self._trails(frame), *panel.marks]) if is_alone else panel

    def side_panels(self, frame: Any) -> list[Panel]:
        diagram = shepard_panel(
            frame.shepard(), frame.is_nonmetric, names=self.data.names, row=self.lens.focus
        )
        return [replace(diagram, height=1.6), self.trace(frame)]

    def caption_at(self, frame: Frame) -> str:
        return "\n".join(filter(None, [super().caption_at(frame), self._refusal]))

    def changed(self, name: str) -> None:
        if name in ("data", "stress"):
            self._refusal = ""
        if name == "stress":
            self._avoid_classical_with_gaps()
        super().changed(name)

    def restart(self) -> None:
        self.pace = SLOW_PACE if len(self.data.X) <= FEW_ROWS else USUAL_PACE
        if self._is_open:  # a constructor's argument is refused instead
            self._avoid_classical_with_gaps()
        super().restart()

    def dragged(self, pointer: Pointer) -> None:
        if (shown := self._shown()) is None:
            return
        moved = Frame(shown.iteration, shown.embedding)
        moved.embedding[pointer.index] = (pointer.x, pointer.y)[: moved.embedding.shape[1]]
        with self.adjusting():
            self.reform("drag", "drag", moved)
            if not pointer.released:
                self.pause()

    def _avoid_classical_with_gaps(self) -> None:
        if self["stress"] == "classical" and not self.chooser.subject.is_complete:
            self._refusal = (
                "Classical scaling needs every pair, and some are missing: this is Kruskal's stress."
            )
            with self.adjusting():
                self.controls["stress"].value = "kruskal"

    def _trails(self, frame: Frame) -> list[Mark]:
        """Where each point stood at the last change: one stress moves a city only a little from another."""
        changes = [change.iteration for change in self.tape.changes if change.iteration <= frame.iteration]
        before = self.tape.at(changes[-1]) if changes else None
        if before is None or len(frame.embedding) > FEW_ROWS or frame.embedding.shape[1] != 2:
            return []
        return [
            Segments(before.embedding, frame.embedding, colour=MUTED, fits=False),
            Points(before.embedding, 6, hollow=True, colour=MUTED, label="before the change"),
        ]

    def _resumable(self) -> Frame | None:
        """A classical map is finished at iteration 0, and the next stress must not flip it."""
        return self._shown() if self._tape and self._tape.end == 0 else super()._resumable()

    def _new_scene(self) -> Scene | None:
        if self.playing and self._tape and len(self.data.X) <= QUICK_ROWS:
            self._tape.demand(self._tape.stop)  # so that the timeline ends where the run converges
        return super()._new_scene()
