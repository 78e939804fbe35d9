"""The one player for every iterative method, a student's own included."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np

from dimwidgets.drawing.scene import Layout, Panel, Scene
from dimwidgets.kernels.jit import is_compiling
from dimwidgets.methods.base.frames import Frame
from dimwidgets.plots.traces import trace_panel
from dimwidgets.widgets.core.export import FORMATS
from dimwidgets.widgets.core.view import View, describe
from dimwidgets.widgets.timeline.tape import Gauges, Tape

STILL_SECONDS = 20.0  # a longer run's still picture shows how far it got
LARGE = 2000  # rows
BRIEF_WAIT = 0.08  # seconds
PATIENCE = 0.3  # seconds without a new frame before the widget says what it is waiting for


class Playback(View):
    """A view with a timeline. A subclass gives `steps` and `panels_at`, and a "max_iter" control."""

    formats = FORMATS
    has_timeline = True
    pace = 120.0
    """Iterations a second at speed 1."""
    loss_name = "loss"

    def __init__(self) -> None:
        super().__init__()
        self.playing = True  # nothing moves until a browser pulls, which it does once the view is in sight
        self.speed = 1.0
        self.seed = 0
        self._tape: Tape | None = None
        self._position = 0.0
        self._drawn: Frame | None = None
        self._awaited: int | None = None  # the first iteration that shows a change of settings

    # What a subclass says

    def steps(self, start: Frame | None, stop: int) -> Iterator[Frame]:
        """The frames under the present settings, from the beginning or on from `start`, up to `stop`."""
        raise NotImplementedError

    def gauges(self) -> Gauges:
        """What to measure during the run. The worker calls these, so they must not refer to the view."""
        name = self.loss_name
        return Gauges(lambda frame: {name: frame.loss})

    def panels_at(self, frame: Frame) -> Layout:
        raise NotImplementedError

    def caption_at(self, frame: Frame) -> str:
        """A large map's loss costs as much as its step, so a passing frame borrows the curve's last value."""
        is_passing = frame is self._drawn and self.playing and self._encoder is not None
        latest = self.tape.reading_at(frame.iteration) if is_passing and len(frame.embedding) > LARGE else {}
        loss = latest.get(self.loss_name) or frame.loss
        return "" if np.isnan(loss) else f"{self.loss_name} {loss:.4g}"

    def trace(self, frame: Frame, *names: str, title: str = "", log: bool = False) -> Panel:
        """The curves of `gauges` with these names (by default, the loss), with each change marked."""
        changes = [(change.iteration, change.text) for change in self.tape.changes]
        names = names or (self.loss_name,)
        return trace_panel(self.tape.readings[:], names, frame.iteration, self.tape.end, changes, title, log)

    # Playing

    @property
    def tape(self) -> Tape:
        with self.lock:
            if self._tape is None:
                self._tape = Tape(self.steps(None, self["max_iter"]), self.gauges(), self["max_iter"])
            return self._tape

    @property
    def frame(self) -> Frame:
        """What is on screen."""
        return self._wait(int(self._position))

    def run(self, iterations: int | None = None) -> Self:
        """Go on for `iterations`, or to the end. Blocks, needs no browser, and raises what the run raises."""
        if self.error is not None:
            raise self.error
        self.playing &= self._encoder is None
        here = self._wait(int(self._position)).iteration
        self._position = self._wait(self.tape.stop if iterations is None else here + iterations).iteration
        self.scene()
        self.refresh()
        return self

    def play(self) -> None:
        """At the end of the run, play it again."""
        self._move(0 if self._position >= self.tape.end else self._position, playing=True)

    def pause(self) -> None:
        self._move(min(self._position, max(self.tape.reached, 0)))

    def seek(self, iteration: int) -> None:
        self._move(iteration)

    def step(self, by: int = 1) -> None:
        shown = self._shown()
        target = (shown.iteration if shown else 0) + by
        self._move(self.tape.after(target) if by > 0 else target)

    def restart(self) -> None:
        """Begin afresh with the present settings."""
        with self.lock:
            if self._tape is not None:
                self._tape.halt()
            self._tape = self._drawn = self.error = None
            self._awaited = 0
            self._move(0, playing=True)

    def reseed(self) -> None:
        self.seed += 1
        self.restart()

    def reform(self, name: str = "", text: str = "", start: Frame | None = None) -> None:
        """Go on from the map on screen (or from `start`, an edit of it) under the present settings.

        `text` marks the change on the curves. The map gets at least half a run to settle.
        """
        with self.lock:
            start = start or self._resumable()
            if start is None:
                return self.restart()
            self._branch(start, max(self["max_iter"], start.iteration + self["max_iter"] // 2))
            if text:
                self.tape.mark(start.iteration, name, text)

    def changed(self, name: str) -> None:
        if name == "max_iter":
            self._position = min(self._position, self["max_iter"])
            if start := self._resumable():
                self._branch(start, self["max_iter"])
            else:
                self.restart()

    def scene(self) -> Scene:
        return self._scene_at(self._wait(int(self._position)))

    def scenes(self, count: int) -> list[Scene]:
        last = self._wait(self.tape.stop).iteration
        moments = dict.fromkeys(self.tape.at(round(at)) for at in np.linspace(0, last, count))
        return [self._scene_at(frame) for frame in moments if frame is not None]

    def _shown(self) -> Frame | None:
        return self._tape.at(int(self._position)) if self._tape else None

    def _resumable(self) -> Frame | None:
        """At iteration 0 there is nothing to keep, and a fresh run is the one that `code` describes."""
        shown = self._shown()
        return shown if shown and shown.iteration > 0 else None

    def _branch(self, start: Frame, stop: int) -> None:
        self.tape.branch(start, self.steps(start, stop), self.gauges(), stop)
        self._awaited = start.iteration + 1 if start.iteration < stop else None
        self._move(start.iteration, playing=True)

    def _move(self, position: float, playing: bool = False) -> None:
        with self.lock:
            self._position, self.playing = float(np.clip(position, 0, max(self.tape.end, 0))), playing
            if not self._adjusting:
                self.refresh()

    def _wait(self, iteration: int, seconds: float | None = None) -> Frame:
        """The lock is not held meanwhile, so the browser is answered and may even restart the run."""
        while True:
            tape = self.tape
            tape.wait(iteration, seconds)
            if (frame := tape.at(min(iteration, tape.stop))) is not None:
                return frame

    def still(self) -> Scene:
        # The frames stay on the tape, so the live view does not compute them again.
        while not self.tape.arrives(1, PATIENCE):
            self.canvas.notice = _waiting_for()
        self._previewed(self.scene())
        return self._scene_at(self._wait(self.tape.stop, STILL_SECONDS))

    def _scene_at(self, frame: Frame) -> Scene:
        with self.lock:
            caption = self.caption_at(frame)
            caption = f"iteration {frame.iteration}{' · ' * bool(caption[:1].strip())}{caption}"
            return replace(self._compose(self.panels_at(frame), caption), moment=frame.iteration)

    # Talking to the browser

    def _obey(self, kind: str, message: dict[str, Any]) -> None:
        with self.adjusting():  # the answer to this message carries the new picture
            match kind:
                case "pull" if self.playing:
                    step = message["seconds"] * self.pace * self.speed
                    self._position = min(self._position, max(self.tape.reached, 0)) + step
                case "play" | "pause" | "restart" | "reseed" | "seek" | "step":
                    getattr(self, kind)(**message)
                case "speed":
                    self.speed = message["speed"]
        super()._obey(kind, message)

    def _new_scene(self) -> Scene | None:
        if self.error is not None and self._tape is None:
            return None
        self._await_change()
        tape, position = self.tape, int(self._position)
        tape.demand(position + (2 + int(self.pace * self.speed / 15) if self.playing else 0))
        frame = tape.at(min(position, tape.stop))
        if tape.has(position + 1) and position >= tape.end:
            self._position, self.playing = max(tape.end, 0), False
            self._stale |= self._drawn is not frame
        if frame is None or (frame is self._drawn and not self._stale):
            return None
        self._drawn, self._stale = frame, False
        return self._scene_at(frame)

    def _await_change(self) -> None:
        """Answer a control with its first new frame if that comes soon: asking again would take longer."""
        awaited, self._awaited = self._awaited, None
        if awaited is not None and self.playing and self.tape.arrives(awaited, BRIEF_WAIT):
            self._position = max(self._position, min(awaited, self.tape.end))

    def _state(self) -> dict[str, Any]:
        state = super()._state() | {"playing": self.playing, "speed": self.speed}
        if (tape := self._tape) is None:
            return state | {"playing": False, "iteration": 0, "end": 0}
        position = int(self._position)
        behind = not tape.has(position) or tape.at(min(position, tape.stop)) is not self._drawn
        if not tape.has(position) and time.monotonic() - tape.last_progress > PATIENCE:
            state["status"] = _waiting_for()
        return state | {
            "live": self.error is None and (self.playing or behind),
            "error": describe(self.error or (tape.error if position >= tape.reached else None)),
            "iteration": self._drawn.iteration if self._drawn else 0,
            "end": max(tape.end, 0),
        }


def _waiting_for() -> str:
    return "compiling… (this happens once)" if is_compiling() else "preparing…"
