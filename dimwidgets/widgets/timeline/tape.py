"""The records of a run so far, made on demand by a worker and bounded in memory."""

import threading
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from operator import attrgetter

from dimwidgets.records.record import Change, Frames, Record, Scores, Setup
from dimwidgets.widgets.core.worker import Worker

MAX_BYTES = 128_000_000
MAX_FRAMES = 4000
MAX_CHANGES = 6  # the frames after each change hold their own affinities or distances

_iteration = attrgetter("iteration")


@dataclass(eq=False)
class Source:
    """Where the next records come from. The worker drops its results once another source is on the tape."""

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
        self.clear()

    def clear(self) -> None:
        with self._progress:
            self.source: Source | None = None
            self.records: list[Record] = []
            self.readings: list[tuple[int, Mapping[str, float]]] = []
            self.changes: list[Change] = []
            self.varied: frozenset[str] = frozenset()
            self.halt()

    def begin(self, source: Source, stop: int) -> None:
        with self._progress:
            self.source, self.stop, self.last_progress = source, stop, time.monotonic()
            self.halt()

    def branch(self, shown: Record, source: Source, change: Change) -> None:
        """Go on from the record `shown` with `source`, and forget what came after the change."""
        with self._progress:
            source.change, first = change, change.iteration
            if shown.iteration > first:
                shown = replace(shown, iteration=first, made_at=shown.made_at or shown.iteration)
            self.changes = [*(old for old in self.changes if old.iteration < first), change]
            self.readings = [reading for reading in self.readings if reading[0] <= first]
            oldest = self.changes[-MAX_CHANGES:][0].iteration
            self.records = [r for r in self.records if r.change is None or r.change.iteration >= oldest]
            self._keep(shown)
            self.begin(source, self.stop)

    def move_stop(self, stop: int) -> bool:
        """End at `stop`, if these records are those that a fresh run to there would give."""
        with self._progress:
            source = self.source
            if source is None or source.change or not source.setup.is_open_ended:
                return False
            if stop < source.reached and self.after(stop) != stop:  # thinned away
                return False
            self.stop = stop
            return True

    # Reading

    @property
    def error(self) -> Exception | None:
        return source.error if (source := self.source) else None

    @property
    def end(self) -> int:
        """The last iteration, as far as is known."""
        with self._progress:
            last = self.at(self.stop) if self.has(self.stop) else None
            return self.stop if last is None else last.iteration

    def has(self, iteration: int, scores: bool = False) -> bool:
        """Whether there is nothing more to wait for, before showing `iteration` and any scores of it."""
        with self._progress:
            source = self.source
            if source is None or not (source.is_exhausted or source.reached >= min(iteration, self.stop)):
                return False
            last = self._to_judge(iteration) if scores else None
            return last is None or source.judged.get(last.iteration, False)

    def at(self, iteration: int) -> Record | None:
        """The latest record up to `iteration`, or the first. None if the settings have made none."""
        with self._progress:
            source, records = self.source, self.records
            has_failed = source and source.error and source.reached < 0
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
            source, deadline = self.source, time.monotonic() + seconds
            while not self.has(iteration, scores):
                self.demand(iteration, scores)
                if self.source is not source or not self._progress.wait(deadline - time.monotonic()):
                    return False
            return True

    def demand(self, iteration: int, scores: bool = False) -> None:
        with self._progress:
            if (source := self.source) is None:
                return
            if not self.has(iteration):
                if self.has(self._wanted) or self._wanted < 0:
                    self.last_progress = time.monotonic()
                self._wanted = max(self._wanted, iteration)
                self._runner.start(self._run(source))
            elif scores and (last := self._to_judge(iteration)) and last.iteration not in source.judged:
                source.judged = {at: True for at, is_done in source.judged.items() if is_done}
                source.judged[last.iteration] = False
                self._judge.start(self._score(source, last))

    def halt(self) -> None:
        with self._progress:
            self._wanted = -1
            self._progress.notify_all()

    def _to_judge(self, iteration: int) -> Record | None:
        is_finished = self.has(self.stop) and self.error is None
        return self.at(self.stop) if is_finished and iteration >= self.end else None

    # The workers' jobs

    def _run(self, source: Source) -> Iterator[None]:
        while source is self.source and self._wanted >= 0 and not self.has(self._wanted):
            with self._catching(source):
                self._advance(source)
            yield

    def _advance(self, source: Source) -> None:
        item = next(source.frames, None)
        if item is None and source.reached < 0:
            raise ValueError("The generator ended without yielding a frame.")
        record = Record(source.setup, *item, source.change) if item else self.at(source.reached)
        if record is None or source is not self.source:
            return
        stride = max(1, self.stop // source.setup.readings)
        is_due = (
            not item or record.iteration == self.stop or record.iteration // stride > source.reached // stride
        )
        reading = source.setup.measure(record.frames) if is_due else None
        with self._progress:
            if source is not self.source:
                return
            if reading:
                self.readings = [*self.readings, (record.iteration, reading)]
            self._keep(record)
            source.reached, source.is_exhausted = record.iteration, item is None
            self.last_progress = time.monotonic()

    def _keep(self, record: Record) -> None:
        del self.records[bisect_left(self.records, record.iteration, key=_iteration) :]
        size = sum(frame.nbytes for frame in record.frames)
        if len(self.records) >= max(4, min(MAX_FRAMES, MAX_BYTES // max(size, 1))):
            self.records = _thinned(self.records)
        self.records.append(record)

    def _score(self, source: Source, last: Record) -> Iterator[None]:
        with self._catching(source):
            try:
                for scores in source.setup.judge(last.frames):
                    self._attach(last, scores)
                    yield
                    if source is not self.source:
                        return
            except Exception:
                self._attach(last, ({},) * len(last.frames))  # none will come
                raise
            source.judged[last.iteration] = True

    def _attach(self, last: Record, scores: Scores) -> None:
        with self._progress:
            self.records = [replace(r, scores=scores) if r.frames is last.frames else r for r in self.records]

    @contextmanager
    def _catching(self, source: Source) -> Iterator[None]:
        """Keep the error for whoever waits, and wake them either way."""
        try:
            yield
        except GeneratorExit:  # a newer job has taken over
            raise
        except BaseException as error:  # a student's sys.exit() must not end the worker in silence
            source.error = (
                error if isinstance(error, Exception) else RuntimeError(f"The run raised {error!r}.")
            )
            source.is_exhausted = True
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
