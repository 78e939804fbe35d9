"""The one player for every method, a student's own included."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, Self

import pandas as pd

from dimwidgets.drawing.scene import Scene
from dimwidgets.kernels.jit import is_compiling
from dimwidgets.records.record import ENDLESS, Change, Frames, Record, Setup, Shot
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.export import FORMATS
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.timeline.tape import Stream, Tape

STILL_SECONDS = 20.0  # a longer run's still picture shows how far it got
BRIEF_WAIT = 0.06  # seconds for a control's first new frame: asking again would take the browser longer
PATIENCE = 0.3  # seconds without a new frame before the widget says what it is waiting for


class Playback(View):
    """A view of a tape. A subclass gives `setup`, and a control "max_iter" if it `has_timeline`.

    The lock only ever guards the taking of a `Shot`; making frames and drawing them happen outside it.
    """

    formats: tuple[str, ...] = FORMATS
    has_timeline = True

    def __init__(self) -> None:
        super().__init__()
        self.playing = self.has_timeline  # nothing moves until the view is in sight of a browser
        self.speed = 1.0
        self.seed = 0
        self._tape = Tape()
        self._position = 0.0
        self._drawn: Record | None = None
        self._stand_ins: list[Record] = []  # shown for a moment, while a run of another length catches up
        self._stand_until = 0.0
        self._awaited: int | None = None  # the first iteration that shows the last change

    # What a subclass says

    def setup(self) -> Setup:
        """The present data and settings. It must be quick to make, and must not refer to the view."""
        raise NotImplementedError

    def look(self) -> Any:
        """The choices that alter the picture and not the run, as a value that cannot change."""

    # What is on screen

    @property
    def tape(self) -> Tape:
        with self.lock:
            if self._tape.stream is None:
                setup, stop = self.setup(), self._stop
                self._tape.begin(Stream(setup, setup.frames(None, 0, stop)), stop)
            return self._tape

    @property
    def error(self) -> Exception | None:
        return self._failure or self._tape.error

    @property
    def frame(self) -> Any:
        """What is on screen: a `Frame`, with `iteration`, `embedding` and `loss`."""
        return self.shot().record.frames[0]

    def shot(self, iteration: int | None = None, scores: bool = False) -> Shot:
        """The view at `iteration`, or where it stands. Waits for that frame, and raises the run's error."""
        try:
            while True:
                with self.lock:
                    if self._failure is not None:
                        raise self._failure
                    tape, target = self.tape, int(self._position) if iteration is None else iteration
                    if tape.has(target, scores):
                        record = tape.at(target)
                        needs_more = target > tape.end or (scores and target == tape.end)
                        if record is None or (tape.error and needs_more):
                            raise tape.error or ValueError("There is no frame.")
                        return self._shot_of(record)
                tape.wait(target, 0.1, scores)  # a control may change the run meanwhile, so look again
        except KeyboardInterrupt:
            self._tape.halt()
            raise

    def scene(self) -> Scene:
        return self.shot(scores=True).scene()

    def scenes(self, count: int) -> list[Scene]:
        last = self.shot(ENDLESS, scores=True)
        return last.record.setup.film(last, count)

    def table(self) -> pd.DataFrame:
        shot = self.shot()
        return shot.record.setup.table(shot)

    def still(self) -> Scene | None:
        """The frames stay on the tape, so the live view does not compute them again."""
        deadline = time.monotonic() + STILL_SECONDS
        while not self.tape.wait(1, PATIENCE):
            self.canvas.notice = _waiting_for()
            if time.monotonic() > deadline:
                return None
        self._previewed(self.shot().scene())
        if self.tape.wait(ENDLESS, STILL_SECONDS, scores=True):
            return self.shot(ENDLESS, scores=True).scene()
        self._tape.halt()
        return self.shot(self._reached).scene()

    # Playing

    def run(self, iterations: int | None = None) -> Self:
        """Go on for `iterations`, or to the end. Blocks, needs no browser, and raises what the run raises."""
        self.playing &= not self._is_watched
        target = ENDLESS if iterations is None else self.shot().record.iteration + iterations
        shot = self.shot(target, scores=True)
        shot.scene()
        with self.adjusting():
            if shot.record in self._tape.records:  # or another thread has begun another run
                self._position, self._awaited = shot.record.iteration, None
        return self

    def play(self) -> None:
        """At the end of the run, play it again."""
        with self.adjusting():
            self._move(0 if self._position >= self.tape.end else self._position, playing=True)

    def pause(self) -> None:
        with self.adjusting():
            self._move(self._position if self._reached < 0 else min(self._position, self._reached))

    def seek(self, iteration: int) -> None:
        with self.adjusting():
            self._move(iteration)

    def step(self, by: int = 1) -> None:
        with self.adjusting():
            shown = self.tape.at(int(self._position))
            target = min(int(self._position), shown.iteration if shown else 0) + by
            self._move(self.tape.after(target) if by > 0 else target)

    def restart(self) -> None:
        """Begin afresh with the present settings."""
        with self.adjusting():
            self._tape.clear()
            self._position, self.playing = 0, self.has_timeline
            self._failure, self._awaited, self._stand_ins = None, 0, []

    def reseed(self) -> None:
        with self.adjusting():
            self.seed += 1
            self.restart()

    def release(self) -> None:
        with self.lock:
            self._tape.free(int(self._position))
            self._drawn, self._stand_ins = None, []

    def changed(self, name: str) -> None:
        """Any setting but the iteration count re-forms the map."""
        if name != "max_iter" or not self.has_timeline:
            return self.reform(name)
        tape, position = self._tape, min(self._position, self._stop)
        if tape.stream and tape.stream.change and self._stop > tape.stop:
            tape.stop = self._stop
            return self.reform("more iterations")
        # Cutting a re-formed run short could end it on the old setting's map, so that gives a fresh run too.
        if not tape.move_stop(self._stop):
            earlier = self._stand_ins or tape.records
            self.restart()
            self._stand_ins, self._stand_until = earlier, time.monotonic() + PATIENCE
        self._position, self.playing, self._awaited = position, True, None

    def reform(self, name: str, edited: Frames | None = None) -> None:
        """Go on from the maps on screen, or an edit of them, because of the control or gesture `name`."""
        tape, setup, stop = self._tape, self.setup(), self._stop
        if (shown := tape.at(int(self._position))) is None:
            return self.restart()
        settles = edited is not None or setup.must_settle(shown)
        if not edited and (shown.iteration == 0 < tape.end or (settles and stop == 0)):
            return self.restart()  # there is nothing to keep, or no step to take
        # The maps get half a run to settle. The count never passes its slider, so it may have to go back.
        first = min(shown.iteration, stop // 2) if settles else shown.made_at or shown.iteration
        start = replace(shown, frames=edited or shown.frames)
        frames, first_new = setup.frames(start, first, stop), first
        if settles and not edited:
            frames, first_new = _from_second(frames), first + 1
        earlier = (tape.at(max(0, first - 1)) or shown).setup.words
        names = [*(key for key, words in setup.words.items() if key != name and words != earlier[key]), name]
        text = ", ".join(setup.words.get(key, key) for key in names)
        tape.varied |= set(names)
        tape.branch(
            shown, Stream(setup, frames), Change(first, text, tuple(f.embedding for f in start.frames))
        )
        self._position, self.playing, self._awaited = first, self.has_timeline, first_new

    @property
    def _stop(self) -> int:
        return int(self["max_iter"]) if self.has_timeline else 0

    @property
    def _reached(self) -> int:
        return stream.reached if (stream := self._tape.stream) else -1

    def _move(self, position: float, playing: bool = False) -> None:
        self._awaited = None
        self._position, self.playing = min(max(position, 0), self.tape.end), playing and self.has_timeline

    def _shot_of(self, record: Record, is_passing: bool = False) -> Shot:
        tape = self._tape
        readings = [reading for reading in tape.readings if reading[0] <= tape.stop]
        along = tuple(tape.records), readings, tape.changes, tape.varied, tape.end, tape.stop
        return Shot(record, *along, self.look(), self.turn, is_passing)

    # Talking to the browser

    def _obey(self, kind: str, message: dict[str, Any]) -> None:
        match kind:
            case "pull" if self.playing and (stream := self._tape.stream):
                if self._tape.has(int(self._position)):
                    self._position += message["seconds"] * stream.setup.pace * self.speed
            case "play" | "pause" | "restart" | "reseed" | "seek" | "step":
                getattr(self, kind)(**message)
            case "speed":
                self.speed = message["speed"]
        super()._obey(kind, message)

    def _new_scene(self) -> Scene | None:
        with self.lock:
            if self._failure is not None:
                return None
            tape, awaited = self.tape, self._awaited
        if awaited is not None:
            tape.wait(awaited, BRIEF_WAIT)
        with self.lock:
            if awaited is not None and awaited == self._awaited:
                self._awaited = None
                if self.playing:
                    self._position = max(self._position, awaited)
            record = self._catch_up()
            is_new = self._is_stale or record is not self._drawn
            self._drawn, self._is_stale = record, False
            if record is None:  # the old picture may wait for a new one, and may not stand in for a failure
                return Scene([], height=self.height) if self.error else None
            shot = self._shot_of(record, self.playing) if is_new else None
        return shot.scene() if shot else None

    def _catch_up(self) -> Record | None:
        """Ask for what comes next, stop at the end, and give the record to show."""
        tape, position = self.tape, int(self._position)
        setup = tape.stream.setup if tape.stream else Setup
        ahead = ENDLESS if setup.runs_ahead else 2 + int(setup.pace * self.speed / 15)
        tape.demand(position + ahead * self.playing + 1)
        tape.demand(position, scores=True)
        if tape.has(position) or time.monotonic() > self._stand_until:
            self._stand_ins = []
        record = next((r for r in reversed(self._stand_ins) if r.iteration <= position), tape.at(position))
        if tape.has(ENDLESS) and (position >= tape.end or record is None):
            self._is_stale |= self.playing  # a passing frame's figures were only quoted
            self._position, self.playing = tape.end, False
            return tape.at(tape.end)
        return record

    def _state(self) -> dict[str, Any]:
        tape, position, is_sound = self._tape, int(self._position), self._failure is None
        is_late = not tape.has(position) and tape.stream and time.monotonic() - tape.last_progress > PATIENCE
        is_behind = not (tape.has(position + 1) and tape.has(position, scores=True))
        return super()._state() | {
            "live": is_sound and (self.playing or is_behind or tape.at(position) is not self._drawn),
            "status": _waiting_for() if is_sound and is_late else "",
            "playing": is_sound and self.playing,
            "speed": self.speed,
            "iteration": min(self._drawn.iteration, tape.end) if self._drawn else 0,
            "end": tape.end,
        }


def iterations_control(value: int) -> controls.Control:
    return controls.slider("iterations", value, 0, max(2 * value, 500))


def _from_second(frames: Iterator[tuple[int, Frames]]) -> Iterator[tuple[int, Frames]]:
    """A resumed run begins with the old map, which the new settings did not make."""
    if (old := next(frames, None)) is not None:
        yield from chain([next(frames, old)], frames)


def _waiting_for() -> str:
    return "compiling… (this happens once)" if is_compiling() else "preparing…"
