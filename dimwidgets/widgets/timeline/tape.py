"""The frames of a run so far, made on demand by a worker thread and bounded in memory."""

import threading
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from dimwidgets.methods.base.frames import Frame

MAX_BYTES = 128_000_000
MAX_FRAMES = 4000
MAX_CHANGES = 6  # the frames after each change hold their own affinities or distances
SAME_GESTURE = 0.6  # seconds; changes closer together than this are one drag of a slider

Measure = Callable[[Frame], dict[str, float]]
_iteration = attrgetter("iteration")


@dataclass
class Gauges:
    """`during` is read about `count` times in a run, and `at_end`, which may be slow, on its last frame."""

    during: Measure
    at_end: Measure = lambda _: {}
    count: int = 150


@dataclass
class Change:
    iteration: int
    name: str
    text: str
    clock: float


@dataclass
class _Source:
    frames: Iterator[Frame]
    gauges: Gauges
    reached: int = -1
    exhausted: bool = False
    error: Exception | None = None


class Tape:
    """The worker runs only as far as `demand` asks, so a view that nobody watches costs nothing."""

    def __init__(self, frames: Iterator[Frame], gauges: Gauges, stop: int) -> None:
        self.stop = stop
        self.frames: list[Frame] = []
        self.readings: list[tuple[int, dict[str, float]]] = []
        self.changes: list[Change] = []
        self.last_progress = time.monotonic()
        self._source = _Source(frames, gauges)
        self._stride = max(1, stop // gauges.count)
        self._wanted = -1
        self._working = False
        self._progress = threading.Condition()

    @property
    def reached(self) -> int:
        return frames[-1].iteration if (frames := self.frames) else -1

    @property
    def end(self) -> int:
        """The last iteration, as far as is known."""
        return min(self.stop, self.reached) if self._source.exhausted else self.stop

    @property
    def error(self) -> Exception | None:
        return self._source.error

    def has(self, iteration: int) -> bool:
        """Whether there is nothing more to wait for before showing `iteration`."""
        return self._source.exhausted or self._source.reached >= min(iteration, self.stop)

    def at(self, iteration: int) -> Frame | None:
        """The latest frame up to `iteration`, or the first one."""
        frames = self.frames
        return frames[max(0, bisect_right(frames, iteration, key=_iteration) - 1)] if frames else None

    def after(self, iteration: int) -> int:
        """The first iteration from this one on that can be shown; thinning leaves gaps."""
        frames = self.frames
        place = bisect_left(frames, iteration, key=_iteration)
        return frames[place].iteration if place < len(frames) else iteration

    def reading_at(self, iteration: int) -> dict[str, float]:
        """The latest reading up to `iteration`."""
        return next((values for at, values in reversed(self.readings) if at <= iteration), {})

    def demand(self, iteration: int) -> None:
        with self._progress:
            self._wanted = max(self._wanted, iteration)
            if not self._working and not self.has(self._wanted):
                self._working = True
                self.last_progress = time.monotonic()
                threading.Thread(target=self._work, daemon=True, name="dimwidgets-run").start()

    def wait(self, iteration: int, seconds: float | None = None) -> None:
        """Block until `iteration` is there or `seconds` have passed, and raise what the run raised."""
        deadline = None if seconds is None else time.monotonic() + seconds
        try:
            with self._progress:
                while not self.has(iteration) and (deadline is None or time.monotonic() < deadline):
                    self.demand(iteration)  # again each time: a change of parameter cancels what was wanted
                    self._progress.wait(0.1)
        finally:
            if not self.has(iteration):
                self.halt()
        if self.error is not None and self._source.reached < iteration:
            raise self.error

    def arrives(self, iteration: int, seconds: float) -> bool:
        """Ask for `iteration`, and say whether it came within `seconds`. The worker goes on either way."""
        with self._progress:
            self.demand(iteration)
            return self._progress.wait_for(lambda: self.has(iteration), seconds)

    def halt(self) -> None:
        self._wanted = -1

    def branch(self, start: Frame, frames: Iterator[Frame], gauges: Gauges, stop: int) -> None:
        """Forget what came after `start`, and go on with `frames`, which begin at that iteration."""
        with self._progress:
            self.frames = [frame for frame in self.frames if frame.iteration <= start.iteration]
            self.readings = [reading for reading in self.readings if reading[0] <= start.iteration]
            self.changes = [change for change in self.changes if change.iteration <= start.iteration]
            self._source, self.stop = _Source(frames, gauges), stop
            self.halt()

    def mark(self, iteration: int, name: str, text: str) -> None:
        """Note a change of parameter. One drag of a slider leaves one mark, and no frames in between."""
        with self._progress:
            change = Change(iteration, name, text, time.monotonic())
            last = self.changes[-1] if self.changes else None
            is_same_drag = last and last.name == name and change.clock - last.clock < SAME_GESTURE
            if last and (is_same_drag or last.iteration == iteration):
                change.iteration = self.changes.pop().iteration
                change.text = text if last.name == name else f"{last.text.split(', ')[0]}, {text}"
                self._forget(change.iteration, iteration)
            self.changes.append(change)
            if len(self.changes) > MAX_CHANGES:
                self._forget(self.changes[0].iteration, self.changes[-MAX_CHANGES].iteration)

    def _forget(self, first: int, stop: int) -> None:
        self.frames = [frame for frame in self.frames if not first <= frame.iteration < stop]

    def _work(self) -> None:
        while True:
            with self._progress:
                source = self._source
                if self.has(self._wanted):
                    self._working = False
                    self._progress.notify_all()
                    return
            try:
                self._advance(source)
            except Exception as error:  # the next turn of the loop tells whoever waits
                source.error, source.exhausted = error, True

    def _advance(self, source: _Source) -> None:
        frame = next(source.frames, None)
        if frame is None and source.reached < 0:
            raise ValueError("The generator ended without yielding a frame.")
        newest = frame or self.frames[-1]
        if source is not self._source:
            return
        reading: dict[str, float] = {}
        if is_last := frame is None or newest.iteration >= self.stop:
            reading |= source.gauges.at_end(newest)
        if is_last or newest.iteration // self._stride > source.reached // self._stride:
            reading |= source.gauges.during(newest)
        with self._progress:
            if source is not self._source:
                return
            if reading:
                self.readings.append((newest.iteration, reading))
            if frame is None:
                source.exhausted = True
            else:
                self._keep(frame)
                source.reached = frame.iteration
            self.last_progress = time.monotonic()
            self._progress.notify_all()

    def _keep(self, frame: Frame) -> None:
        if self.reached == frame.iteration:  # the start of a branch: the same map under new parameters
            self.frames[-1] = frame
            return
        self.frames.append(frame)
        if len(self.frames) > max(4, min(MAX_FRAMES, MAX_BYTES // max(frame.nbytes, 1))):
            self.frames = [*_thinned(self.frames[:-1]), frame]


def _thinned(frames: list[Frame]) -> list[Frame]:
    """Drop the frames that follow an earlier one most closely, so that the rest stay evenly spread."""
    spacing = 1.5 * (frames[-1].iteration - frames[0].iteration) / len(frames)
    kept = frames[:1]
    for frame in frames[1:]:
        if frame.iteration - kept[-1].iteration >= spacing:
            kept.append(frame)
    return kept
