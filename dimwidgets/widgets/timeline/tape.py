"""The records of a run so far, made on demand by a worker and bounded in memory."""

import threading
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from operator import attrgetter

from dimwidgets.records.record import Change, Frames, Record, Scores, Setup
from dimwidgets.widgets.core.worker import Worker, as_error

MAX_BYTES = 128_000_000
MAX_FRAMES = 4000
MAX_CHANGES = 6  # the frames after each change hold their own affinities or distances
STUCK = 0.5  # seconds in one step

_iteration = attrgetter("iteration")


@dataclass(eq=False)
class Stream:
    """Where the next records come from. The worker drops its results once another stream is on the tape."""

    setup: Setup
    frames: Iterator[tuple[int, Frames]]
    change: Change | None = None
    reached: int = -1
    is_exhausted: bool = False
    error: Exception | None = None
    judged: dict[int, bool] = field(default_factory=dict)
    """For each iteration whose scores were asked for: whether they are all in."""


class Tape:
    """The workers go only as far as `demand` asks, so a view that nobody watches costs nothing."""

    def __init__(self) -> None:
        self._progress = threading.Condition()
        self._runner, self._judge = Worker(), Worker()  # two, so that slow scores never hold up a new map
        self.stop, self._wanted, self.last_progress = 0, -1, 0.0
        self._step: tuple[Stream | None, float] = None, 0.0  # whose step is under way, and since when
        self.clear()

    def clear(self) -> None:
        with self._progress:
            self.stream: Stream | None = None
            self.records: list[Record] = []
            self.readings: list[tuple[int, Mapping[str, float]]] = []
            self.changes: list[Change] = []
            self.varied: frozenset[str] = frozenset()
            self.halt()

    def free(self, iteration: int) -> None:
        """Drop the records. A re-formed run cannot be repeated, so it keeps this map and its latest."""
        with self._progress:
            if self.stream is None or self.stream.change is None:
                return self.clear()
            kept = [self.at(iteration), *self.records[-1:]]
            self.records = [record for record in self.records if record in kept]

    def begin(self, stream: Stream, stop: int) -> None:
        with self._progress:
            self.stream, self.stop, self.last_progress = stream, stop, time.monotonic()
            self.halt()

    def branch(self, shown: Record, stream: Stream, change: Change) -> None:
        """Go on from the record `shown` with `stream`, and forget what came after the change."""
        with self._progress:
            stream.change, first = change, change.iteration
            if shown.iteration > first:
                shown = replace(shown, iteration=first, made_at=shown.made_at or shown.iteration)
            self.changes = [*(old for old in self.changes if old.iteration < first), change]
            self.readings = [reading for reading in self.readings if reading[0] <= first]
            oldest = self.changes[-MAX_CHANGES:][0].iteration
            self.records = [r for r in self.records if r.change is None or r.change.iteration >= oldest]
            self._keep(shown)
            self.begin(stream, self.stop)

    def move_stop(self, stop: int) -> bool:
        """End at `stop`, if these records are those that a fresh run to there would give."""
        with self._progress:
            stream = self.stream
            if stream is None or stream.change or stream.error or not stream.setup.is_open_ended:
                return False
            if stop < stream.reached and self.after(stop) != stop:  # thinned away
                return False
            self.stop = stop
            return True

    # Reading

    @property
    def error(self) -> Exception | None:
        return stream.error if (stream := self.stream) else None

    @property
    def end(self) -> int:
        """The last iteration, as far as is known."""
        with self._progress:
            last = self.at(self.stop) if self.has(self.stop) else None
            return self.stop if last is None else last.iteration

    def has(self, iteration: int, scores: bool = False) -> bool:
        """Whether there is nothing more to wait for, before showing `iteration` and any scores of it."""
        with self._progress:
            stream = self.stream
            if stream is None or not (stream.is_exhausted or stream.reached >= min(iteration, self.stop)):
                return False
            last = self._to_judge(iteration) if scores else None
            return last is None or stream.judged.get(last.iteration, False)

    def at(self, iteration: int) -> Record | None:
        """The latest record up to `iteration`, or the first. None if the settings have made none."""
        with self._progress:
            stream, records = self.stream, self.records
            has_failed = stream and stream.error and stream.reached < 0
            if has_failed and iteration >= (self.changes[-1].iteration if self.changes else 0):
                return None
            place = bisect_right(records, min(iteration, self.stop), key=_iteration)
            return records[max(0, place - 1)] if records else None

    def after(self, iteration: int) -> int:
        """The first iteration from this one on that can be shown; thinning leaves gaps."""
        with self._progress:
            place = bisect_left(self.records, iteration, key=_iteration)
            return self.records[place].iteration if place < len(self.records) else iteration

    def wait(self, iteration: int, seconds: float, scores: bool = False) -> bool:
        """Ask for `iteration`, and say whether it came in time. The workers go on either way."""
        with self._progress:
            stream, deadline = self.stream, time.monotonic() + seconds
            while not self.has(iteration, scores):
                self.demand(iteration, scores)
                if self.stream is not stream or not self._progress.wait(deadline - time.monotonic()):
                    return False
            return True

    def demand(self, iteration: int, scores: bool = False) -> None:
        with self._progress:
            if (stream := self.stream) is None:
                return
            if not self.has(iteration):
                if self.has(self._wanted) or self._wanted < 0:
                    self.last_progress = time.monotonic()
                self._wanted = max(self._wanted, iteration)
                busy_with, since = self._step
                if busy_with not in (None, stream) and not stream.change and time.monotonic() - since > STUCK:
                    self._runner = Worker()  # a restart must not wait for a step that may never end
                    self._step = None, 0.0
                self._runner.start(self._run(stream))
            elif scores and (last := self._to_judge(iteration)) and last.iteration not in stream.judged:
                stream.judged = {at: True for at, is_done in stream.judged.items() if is_done}
                stream.judged[last.iteration] = False
                self._judge.start(self._score(stream, last))

    def halt(self) -> None:
        with self._progress:
            self._wanted = -1
            self._progress.notify_all()

    def _to_judge(self, iteration: int) -> Record | None:
        is_finished = self.has(self.stop) and self.error is None
        return self.at(self.stop) if is_finished and iteration >= self.end else None

    # The workers' jobs

    def _run(self, stream: Stream) -> Iterator[None]:
        while stream is self.stream and self._wanted >= 0 and not self.has(self._wanted):
            self._step = step = stream, time.monotonic()
            with self._catching(stream):
                self._advance(stream)
            if self._step is step:
                self._step = None, 0.0
            yield

    def _advance(self, stream: Stream) -> None:
        item = next(stream.frames, None)
        if item is None and stream.reached < 0:
            raise ValueError("The generator ended without yielding a frame.")
        record = Record(stream.setup, *item, stream.change) if item else self.at(stream.reached)
        if record is None or stream is not self.stream:
            return
        stride = max(1, self.stop // stream.setup.n_readings)
        is_due = (
            not item or record.iteration == self.stop or record.iteration // stride > stream.reached // stride
        )
        reading = stream.setup.measure(record.frames) if is_due else None
        with self._progress:
            if stream is not self.stream:
                return
            if reading:
                self.readings = [*self.readings, (record.iteration, reading)]
            self._keep(record)
            stream.reached, stream.is_exhausted = record.iteration, item is None
            self.last_progress = time.monotonic()

    def _keep(self, record: Record) -> None:
        del self.records[bisect_left(self.records, record.iteration, key=_iteration) :]
        size = sum(frame.nbytes for frame in record.frames)
        if len(self.records) >= max(4, min(MAX_FRAMES, MAX_BYTES // max(size, 1))):
            self.records = _thinned(self.records)
        self.records.append(record)

    def _score(self, stream: Stream, last: Record) -> Iterator[None]:
        with self._catching(stream):
            for scores in stream.setup.judge(last.frames):
                self._attach(last, scores)
                yield
                if stream is not self.stream:
                    return
            stream.judged[last.iteration] = True

    def _attach(self, last: Record, scores: Scores) -> None:
        with self._progress:
            self.records = [replace(r, scores=scores) if r.frames is last.frames else r for r in self.records]

    @contextmanager
    def _catching(self, stream: Stream) -> Iterator[None]:
        """Keep the error for whoever waits, and wake them either way."""
        try:
            yield
        except GeneratorExit:  # a newer job has taken over
            raise
        except BaseException as raised:
            with self._progress:
                if stream is self.stream and (last := self.at(self.stop)) and last.scores is None:
                    self._attach(last, ({},) * len(last.frames))  # none will come
                stream.error, stream.is_exhausted = as_error(raised), True
        with self._progress:
            self._progress.notify_all()


def _thinned(records: list[Record]) -> list[Record]:
    """Drop the records that follow an earlier one most closely, so that the rest stay evenly spread."""
    spacing = 1.5 * (records[-1].iteration - records[0].iteration) / len(records)
    kept = records[:1]
    for record in records[1:]:
        if record.iteration - kept[-1].iteration >= spacing:
            kept.append(record)
    return kept
