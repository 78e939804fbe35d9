"""MDS's map, whose points can be dragged, and its Shepard diagram."""

from dataclasses import replace

from dimwidgets.drawing.colours import MUTED
from dimwidgets.drawing.marks import Points, Segments
from dimwidgets.drawing.scene import Panel
from dimwidgets.plots.distances import shepard_panel
from dimwidgets.records.lens import Lens
from dimwidgets.records.plan import Plan
from dimwidgets.records.record import ENDLESS

FEW_ROWS = 60  # such a map settles in a few dozen iterations, and has room for trails
QUICK_ROWS = 400  # a whole run takes a moment
SLOW_PACE = 10.0


class MDSPlan(Plan):
    n_readings = ENDLESS  # each frame already knows its stress

    def __post_init__(self) -> None:
        super().__post_init__()
        self.runs_ahead = self.subject.n_rows <= QUICK_ROWS
        self.pace = SLOW_PACE if self.subject.n_rows <= FEW_ROWS else self.pace

    def map(self, lens: Lens) -> Panel:
        """Trails show where each point stood at the last change: two stresses move a city only a little."""
        panel, now, change = lens.map(drag="row"), lens.frame.embedding, lens.shot.record.change
        if change is None or len(now) > FEW_ROWS or now.shape[1] != 2:
            return panel
        trails = Segments(change.before[0], now, colour=MUTED, fits=False)
        rings = Points(change.before[0], 6, hollow=True, colour=MUTED, label="before the change")
        return replace(panel, marks=[trails, rings, *panel.marks])


def shepard_and_stress(lens: Lens, loss: str) -> list[Panel]:
    frame, names = lens.frame, lens.run.subject.data.names
    diagram = shepard_panel(frame.shepard(), frame.is_nonmetric, names=names, row=lens.look.focus)
    return [replace(diagram, height=1.6), lens.shot.trace(loss)]
