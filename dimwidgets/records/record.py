"""What a picture is made from. None of it can change, and none of it can reach a control."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.drawing.scene import Layout, Panel, RowFacts, Scene, Selection, Span, Turn, as_columns
from dimwidgets.methods.base.frames import Frame
from dimwidgets.plots.traces import trace_panel

ENDLESS = 10**9  # iterations
LARGE = 2000  # rows

Frames = tuple[Frame, ...]
"""One frame of each run."""
Scores = tuple[Mapping[str, float], ...]


@dataclass(frozen=True, eq=False)
class Change:
    """The moment at which a run went on from the maps `before`, under other settings or after a drag."""

    iteration: int
    text: str
    before: tuple[Array, ...]


@dataclass(frozen=True, eq=False)
class Record:
    """One moment on the tape: the maps, and the data and settings that made them."""

    setup: "Setup"
    iteration: int
    frames: Frames
    change: Change | None = None
    """The latest one, or None if these settings made the maps from the beginning."""
    scores: Scores | None = None
    """Only the end of a run is scored."""
    made_at: int | None = None
    """Its own iteration, if a change then set the count back."""


@dataclass(frozen=True, eq=False)
class Shot:
    """A record, the tape round it, and how the reader looks at it: all that drawing and saving may read."""

    record: Record
    records: Sequence[Record]
    readings: Sequence[tuple[int, Mapping[str, float]]]
    changes: Sequence[Change]
    varied: frozenset[str]
    """The controls that have had several values along the tape."""
    end: int
    stop: int
    look: Any
    turn: Turn
    is_passing: bool = False
    """Whether the next frame will replace this one in a moment."""

    def trace(self, *names: str, title: str = "", span: Span | None = None) -> Panel:
        """The curves of `Setup.measure` with these names, with each change marked."""
        changes = [(change.iteration, change.text) for change in self.changes]
        return trace_panel(self.readings, names, self.record.iteration, self.end, changes, title, span)

    def latest(self, name: str) -> float:
        """A curve's last value up to this record."""
        past = (values for at, values in reversed(self.readings) if at <= self.record.iteration)
        return next(past, {}).get(name, np.nan)

    def count(self) -> str:
        if self.record.made_at is not None:
            return f"iteration {self.record.made_at}, where the count went back to {self.record.iteration}"
        stops_early = self.record.iteration == self.end < self.stop
        return f"iteration {self.record.iteration}" + (f" of at most {self.stop}" if stops_early else "")

    def loss(self, name: str) -> str:
        """A large map's loss costs as much as its step, so a passing frame quotes the curve."""
        frame = self.record.frames[0]
        is_quoted = self.is_passing and len(frame.embedding) > LARGE
        loss = self.latest(name) if is_quoted else frame.loss
        return "" if np.isnan(loss) else f"{name} {'≈ ' if is_quoted else ''}{loss:.4g}"

    def scene(self) -> Scene:
        setup = self.record.setup
        columns, caption = as_columns(setup.panels(self)), setup.caption(self)
        scene = Scene(columns, caption, setup.height, setup.facts(self), self.turn, self.record.iteration)
        return replace(scene, selection=setup.selection(self))


class Setup:
    """The data and settings of a run, and the functions that make, measure and draw its frames.

    All of these run without the view's lock, and most on a worker's thread.
    """

    words: Mapping[str, str]
    """Each control's setting, as a title names it."""
    height = 380
    pace = 120.0
    """Iterations a second at speed 1."""
    n_readings = 150
    """About how often in a run `measure` is read."""
    is_open_ended = False
    """Whether a short run is the beginning of a long one, so that the end can move without a new run."""
    runs_ahead = False
    """Whether to finish the run at once, so that the timeline ends where it converges."""

    def frames(self, start: Record | None, first: int, stop: int) -> Iterator[tuple[int, Frames]]:
        """Each iteration with its frames, from the beginning, or from `start` as iteration `first`."""
        raise NotImplementedError

    def must_settle(self, start: Record) -> bool:
        """Whether the maps of `start` need iterations to follow this setup."""
        return True

    def measure(self, frames: Frames) -> Mapping[str, float]:
        """A point on each curve."""
        return {"loss": frames[0].loss}

    def judge(self, frames: Frames) -> Iterator[Scores]:
        """The scores of the finished maps; slow ones may come in several instalments."""
        return iter(())

    def panels(self, shot: Shot) -> Layout:
        raise NotImplementedError

    def caption(self, shot: Shot) -> str:
        return joined(shot.count(), shot.loss("loss"))

    def facts(self, shot: Shot) -> RowFacts | None:
        return None

    def selection(self, shot: Shot) -> Selection | None:
        return None

    def table(self, shot: Shot) -> pd.DataFrame:
        raise ValueError("This view has no coordinates to save.")

    def film(self, last: Shot, count: int) -> list[Scene]:
        """Up to `count` scenes, evenly spread over the run."""
        iterations = [record.iteration for record in last.records]
        places = np.searchsorted(iterations, np.linspace(0, last.end, count).round(), side="right")
        return [replace(last, record=last.records[k - 1]).scene() for k in np.unique(places.clip(1))]


def joined(*parts: str) -> str:
    """A caption's line."""
    return " · ".join(filter(None, parts))
