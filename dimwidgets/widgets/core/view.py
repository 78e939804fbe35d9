"""A view: controls, a canvas, and a method that says what to draw."""

import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import ipywidgets as ipw
import pandas as pd

from dimwidgets.drawing.scene import OPENING_TURN, Layout, RowFacts, Scene, as_columns
from dimwidgets.widgets.core import controls, export, notebook
from dimwidgets.widgets.core.board import Board, Shelf
from dimwidgets.widgets.core.controls import Control
from dimwidgets.widgets.core.frontend import Canvas
from dimwidgets.widgets.core.wire import Encoder
from dimwidgets.widgets.core.worker import Worker, as_error

# A handler waits this long for its picture. Otherwise each move of a slider would cancel the one before.
ANSWER_SECONDS = 0.08


@dataclass
class Pointer:
    """A click or a drag, in the coordinates of the panel named `panel`."""

    panel: str
    x: float
    y: float
    row: int | None = None
    """The data row under the pointer, if any."""
    mark: str = ""
    """For a drag: the `drag` name of the Points, and which of them is held."""
    index: int = 0
    released: bool = False


class View:
    """Subclass it: `add` controls in `__init__`, and return what they show from `panels`.

    The hooks run under `lock`, so they must be quick; a view with slow work is a `Playback`.
    The widgets refer to their view weakly, so a view that nobody holds or shows is freed and closed.
    """

    height = 380
    formats: tuple[str, ...] = ("png", "svg", "html")
    has_timeline = False

    def __init__(self) -> None:
        self.controls: dict[str, Control] = {}
        self.turn = OPENING_TURN
        self.lock = threading.RLock()  # JupyterLab may call handlers while a cell runs
        self.canvas = Canvas(height=self.height, formats=list(self.formats), has_timeline=self.has_timeline)
        self.board = Board(self.canvas)
        self.widget = self.board.widget
        self._values: dict[str, Any] = {}
        self._failure: Exception | None = None
        self._failed_save = ""
        self._is_watched = self._is_adjusting = False
        self._is_stale = True
        self._painter, self._encoder = Worker(), Encoder()
        self._owed: deque[str] = deque()  # the kinds of request that still await their answer
        receive = weakly(self._receive)
        self.canvas.on_msg(lambda _canvas, message, _buffers: receive(message))
        self._close = weakref.finalize(self, controls.close, self.widget)
        self._close.atexit = False

    # What a subclass says

    def panels(self) -> Layout:
        raise NotImplementedError

    def caption(self) -> str:
        """A line of readings under the panels."""
        return ""

    def facts(self) -> RowFacts | None:
        return None

    def table(self) -> pd.DataFrame:
        """The coordinates on screen, one line a row."""
        raise ValueError(f"{type(self).__name__} has no coordinates to save.")

    def file_stem(self) -> str:
        """What a download is called."""
        return type(self).__name__

    def prepare(self, name: str) -> None:
        """Load, without the lock, what `changed` is about to need, or the first picture if `name` is ""."""

    def changed(self, name: str) -> None:
        """The control `name` has a new value. The view is drawn again afterwards, as after each hook."""

    def clicked(self, pointer: Pointer) -> None: ...

    def dragged(self, pointer: Pointer) -> None: ...

    def lassoed(self, rows: list[int]) -> None: ...

    def release(self) -> None:
        """Nobody looks any more: free whatever can be made again."""

    # Controls

    def add(self, name: str, control: Control, shelf: Shelf = "main") -> None:
        """Show a control, in place of any that has this name."""
        self.board.place(name, control, shelf)
        self.controls[name] = control
        self._read(name)
        react = weakly(self._react)
        if isinstance(control, ipw.Button):
            control.on_click(lambda _: react(name))
        else:
            control.observe(lambda _: react(name), "value")

    def remove(self, name: str) -> None:
        self.board.remove(name)
        self.controls.pop(name, None)

    def __getitem__(self, name: str) -> Any:
        """A control's value as the view last took it in; another thread may be moving the control itself."""
        return self._values[name]

    def open_with(self, settings: Mapping[str, Any]) -> None:
        """Apply a constructor's keyword arguments, each the name of a control."""
        for name, value in settings.items():
            if name not in self.controls:
                raise ValueError(f"{type(self).__name__} has no {name!r}; it has {', '.join(self.controls)}.")
            with self.adjusting():
                self.controls[name].value = controls.listed(self.controls[name], name, value)
                self.changed(name)

    @contextmanager
    def adjusting(self, reason: str = "refresh") -> Iterator[None]:
        """Change the view in one step, and draw it afterwards. Controls set here do not call `changed`."""
        with self.lock:
            is_nested, self._is_adjusting = self._is_adjusting, True
            try:
                yield
            finally:
                self._is_adjusting = is_nested
                self._is_stale |= reason not in ("pull", "ping")
            if is_nested or not self._is_watched:
                return
            self._owed.append(reason)
            self._painter.start(self._answers())
        if reason != "pull":
            self._painter.join(ANSWER_SECONDS)

    # Taking it away

    @property
    def error(self) -> Exception | None:
        """Why there is no picture. The widget shows it, and `run` raises it."""
        return self._failure

    def run(self) -> Self:
        """Work out the picture without a browser, and raise what that, or the last control, raised."""
        self.scene()
        return self

    def scene(self) -> Scene:
        """What is on screen."""
        with self.lock:
            if self._failure is not None:
                raise self._failure
            return Scene(as_columns(self.panels()), self.caption(), self.height, self.facts(), self.turn)

    def scenes(self, count: int) -> list[Scene]:
        """Up to `count` scenes for a film."""
        return [self.scene()]

    def save(self, path: str | PathLike[str]) -> None:
        """Write .png or .svg (the picture), .gif or .html (the run), .csv or .xlsx (the coordinates)."""
        Path(path).write_bytes(export.as_bytes(self, Path(path).suffix.removeprefix(".").lower()))

    def close(self) -> None:
        """Take the view off the page, and free its frames."""
        self._is_watched = False
        self.release()
        self._close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell to play with it>"

    def _ipython_display_(self) -> None:
        notebook.show(self)

    def still(self) -> Scene | None:
        """The picture for readers without a kernel, if there is one."""
        return self._previewed(self.scene())

    def _previewed(self, scene: Scene) -> Scene:
        content, buffer = Encoder().encode(replace(scene, facts=None))
        self.canvas.preview, self.canvas.notice = content | {"buffer": buffer}, ""
        return scene

    # Hearing the browser

    def _read(self, name: str) -> None:
        if not isinstance(control := self.controls[name], ipw.Button):
            self._values[name] = controls.reading(control)

    def _react(self, name: str) -> None:
        with self.lock:
            if self._is_adjusting:
                return self._read(name)
        with suppress(Exception):  # `changed` will meet the same error, and report it
            self.prepare(name)
        with self.adjusting(), self._reporting():
            if name in self.controls:  # another thread may have removed it
                self._read(name)
                self._failure, self._failed_save = None, ""
                self.changed(name)

    def _receive(self, message: dict[str, Any]) -> None:
        kind = message.pop("type")
        if kind in ("goodbye", "removed"):
            self._is_watched = False
            if kind == "removed":
                self._encoder = Encoder()  # the old one holds the last scene's arrays
                self.release()
            return
        if not self._is_watched:
            with suppress(Exception):
                self.prepare("")
        if kind == "nudge":
            with self.lock:
                control = self.controls.get(self.board.leading() or "")
            if control is not None:
                controls.nudge(control, message["by"])
        # Another tab may have said goodbye, so any request can be a hello.
        with self.adjusting(kind if self._is_watched else "hello"), self._reporting():
            self._is_watched = True
            self._obey(kind, message)

    def _obey(self, kind: str, message: dict[str, Any]) -> None:
        match kind:
            case "click":
                self.clicked(Pointer(**message))
            case "drag":
                self.dragged(Pointer(**message))
            case "lasso":
                self.lassoed(message["rows"])
            case "turn":
                self.turn = message["yaw"], message["pitch"]
            case "save":  # a film takes seconds, and the view should stay alive meanwhile
                Worker().start(self._download(message["format"]))

    # Answering it

    def _download(self, suffix: str) -> Iterator[None]:
        contents, failure = [], ""
        try:
            contents.append(export.as_bytes(self, suffix))
        except Exception as error:
            failure = describe(error)
        self.canvas.send({"reason": "file", "name": f"{self.file_stem()}.{suffix}"}, contents)
        with self.adjusting():
            self._failed_save = failure
        yield

    def _answers(self) -> Iterator[None]:
        """Each request gets one answer, as the browser waits for that before it asks again."""
        while self._owed:
            reason, buffer = self._owed.popleft(), b""
            content: dict[str, Any] = {}
            if reason == "hello":
                self._encoder, self._is_stale = Encoder(), True
            with self._reporting():
                if (scene := self._new_scene()) is not None:
                    content, buffer = self._encoder.encode(scene)
            with self.lock:
                if self._failure is not None:  # the old picture would pass for that of the new settings
                    content, buffer = self._encoder.encode(Scene([], height=self.height))
                content |= {"reason": reason, "state": self._state()}
            self.canvas.send(content, [buffer] if buffer else None)
            yield

    def _new_scene(self) -> Scene | None:
        with self.lock:
            is_stale, self._is_stale = self._is_stale, False
            return self.scene() if is_stale else None

    def _state(self) -> dict[str, Any]:
        error = describe(self.error) or self._failed_save
        return {"live": False, "status": "", "error": error, "has_slider": self.board.leading() is not None}

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Left alone, an exception in a handler reaches only JupyterLab's closed log console."""
        try:
            yield
        except (Exception, SystemExit) as raised:
            self._failure = as_error(raised)


def describe(error: Exception | None) -> str:
    if error is None:
        return ""
    text = str(error) if isinstance(error, ValueError) and str(error) else f"{type(error).__name__}: {error}"
    return "\n".join([text, *getattr(error, "__notes__", ())])


def weakly(method: Callable[[Any], None]) -> Callable[[Any], None]:
    reference = weakref.WeakMethod(method)

    def call(argument: Any) -> None:
        if (alive := reference()) is not None:
            alive(argument)

    return call
