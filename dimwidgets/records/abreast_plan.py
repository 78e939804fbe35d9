"""Two to five maps side by side."""

from collections.abc import Mapping
from dataclasses import replace
from math import isnan, nan

from dimwidgets import quality
from dimwidgets.drawing.scene import Layout
from dimwidgets.methods.base.frames import Frame
from dimwidgets.records.fits import drawn
from dimwidgets.records.plan import Plan
from dimwidgets.records.record import Frames, Shot, joined
from dimwidgets.records.runs import Run

TWO_ROWS_HEIGHT = 540


class Abreast(Plan):
    """Losses of different methods or perplexities do not compare; the share of neighbours kept does."""

    n_readings = 40  # each costs a neighbour search in every map

    def __post_init__(self) -> None:
        super().__post_init__()
        self._has_two_rows = len(self.runs) > (2 if self.has_timeline else 3)
        self.height = TWO_ROWS_HEIGHT if self._has_two_rows else self.height

    def measure(self, frames: Frames) -> Mapping[str, float]:
        runs = zip(self.runs, frames, strict=True) if self.has_timeline else ()
        return {**self.exaggerations(frames), **{run.name: _recall(run, frame) for run, frame in runs}}

    def panels(self, shot: Shot) -> Layout:
        maps = [lens.map() for lens in self.lenses(shot)]
        if not self.has_timeline:
            return [maps[::2], maps[1::2]] if self._has_two_rows else maps
        names = [run.name for run in self.runs]
        recalls = shot.trace(*names, title="neighbours kept", span=(0, 1.03))  # room for a curve along 1
        if len(maps) == 3:
            return [[maps[0], maps[2]], [maps[1], recalls]]
        if len(maps) == 5:  # the data's maps above, and those without clusters below
            return [[maps[0], maps[3]], [maps[1], maps[4]], [maps[2], recalls]]
        return [maps[::2], maps[1::2], replace(recalls, width=0.7)]

    def caption(self, shot: Shot) -> str:
        lines = [
            f"{run.name}: {joined(self.scores(shot, k) or self._so_far(shot, k), self.cap(shot, k))}"
            for k, run in enumerate(self.runs)
        ]
        return "\n".join(filter(None, [joined(self.count(shot), self.remarks(shot)), *lines]))

    def _so_far(self, shot: Shot, index: int) -> str:
        run, frame = self.runs[index], shot.record.frames[index]
        recall = shot.latest(run.name) if shot.is_passing else _recall(run, frame)
        return "" if isnan(recall) else f"neighbours kept {'≈ ' if shot.is_passing else ''}{recall:.0%}"


def _recall(run: Run, frame: Frame) -> float:
    truth = run.truth
    return (
        nan
        if truth is None
        else float(quality.neighbour_recall(truth, drawn(frame.embedding), run.rows.n_neighbors))
    )
