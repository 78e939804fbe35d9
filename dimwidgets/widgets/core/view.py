"""A view: controls, a canvas, and a method that says what to draw."""

import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import ipywidgets as ipw
import pandas as pd

from dimwidgets.drawing.scene import OPENING_TURN, Layout, RowFacts, Scene, as_columns
from dimwidgets.widgets.core import controls, export, notebook
from dimwidgets.widgets.core.board import Board, Shelf
from dimwidgets.widgets.core.controls import Control
from dimwidgets.widgets.core.frontend import Canvas
from dimwidgets.widgets.core.wire import Encoder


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

    The widgets refer to their view weakly, so a view that nobody holds or shows is freed and closed.
    """

    height = 380
    formats: ClassVar[tuple[str, ...]] = ("png", "svg", "html")
    has_timeline: ClassVar[bool] = False

    def __init__(self) -> None:
        self.controls: dict[str, Control] = {}
        self.turn = OPENING_TURN
        self.error: Exception | None = None
        """What the last control or gesture raised. The widget shows it, and `run` raises it."""
        self.lock = threading.RLock()  # JupyterLab may call handlers while a cell runs
        self.canvas = Canvas(height=self.height, formats=list(self.formats), has_timeline=self.has_timeline)
        self._board = Board(self.canvas)
        self.widget = self._board.widget
        self._encoder: Encoder | None = None  # set while a browser is looking
        self._stale = True
        self._adjusting = False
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

    def changed(self, name: str) -> None:
        """The control `name` has a new value. The view is drawn again afterwards, as after each hook."""

    def clicked(self, pointer: Pointer) -> None: ...

    def dragged(self, pointer: Pointer) -> None: ...

    def lassoed(self, rows: list[int]) -> None: ...

    # Controls

    def add(self, name: str, control: Control, shelf: Shelf = "main") -> None:
        """Show a control, in place of any that has this name."""
        self._board.place(control, shelf, instead_of=self.controls.get(name))
        self.controls[name] = control
        react = weakly(self._react)
        if isinstance(control, ipw.Button):
            control.on_click(lambda _: react(name))
        else:
            control.observe(lambda _: react(name), "value")

    def remove(self, name: str) -> None:
        self._board.remove(self.controls.pop(name, None))

    def __getitem__(self, name: str) -> Any:
        return controls.reading(self.controls[name])

    def open_with(self, settings: Mapping[str, Any]) -> None:
        """Apply a constructor's keyword arguments, each the name of a control."""
        for name, value in settings.items():
            if name not in self.controls:
                raise ValueError(f"{type(self).__name__} has no {name!r}; it has {', '.join(self.controls)}.")
            with self.adjusting():
                self.controls[name].value = value
                self.changed(name)

    @contextmanager
    def adjusting(self) -> Iterator[None]:
        """Set controls from code without `changed` being called."""
        with self.lock:
            before, self._adjusting = self._adjusting, True
            try:
                yield
            finally:
                self._adjusting = before

    def refresh(self) -> None:
        """Draw again, after a change that came from neither a control nor a gesture."""
        with self.lock:
            self._stale = True
            if self._encoder is not None:
                self._send("refresh")

    # Taking it away

    def run(self) -> Self:
        """Work out the picture without a browser, and raise what that, or the last control, raised."""
        if self.error is not None:
            raise self.error
        self.scene()
        return self

    def scene(self) -> Scene:
        """What is on screen."""
        with self.lock:
            return self._compose(self.panels(), self.caption())

    def scenes(self, count: int) -> list[Scene]:
        """Up to `count` scenes for a film, ending on the finished picture."""
        return [self.run().scene()]

    def save(self, path: str | PathLike[str]) -> None:
        """Write .png or .svg (the picture), .gif or .html (the whole run) or .csv (the coordinates)."""
        Path(path).write_bytes(export.as_bytes(self, Path(path).suffix.removeprefix(".").lower()))

    def close(self) -> None:
        """Take the view off the page."""
        self._encoder = None
        self._close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell to play with it>"

    def _ipython_display_(self) -> None:
        notebook.show(self, lambda: export.picture(self.still(), "png"))

    def still(self) -> Scene:
        return self._previewed(self.run().scene())

    def _previewed(self, scene: Scene) -> Scene:
        content, buffer = Encoder().encode(replace(scene, facts=None))
        self.canvas.preview, self.canvas.notice = content | {"buffer": buffer}, ""
        return scene

    def _compose(self, layout: Layout, caption: str) -> Scene:
        return Scene(as_columns(layout), caption, self.height, self.facts(), self.turn)

    # Talking to the browser

    def _react(self, name: str) -> None:
        with self.lock:
            if not self._adjusting:
                self.error = None
                with self._reporting(), self.adjusting():
                    self.changed(name)
                self.refresh()

    def _receive(self, message: dict[str, Any]) -> None:
        kind = message.pop("type")
        with self.lock:
            if kind == "goodbye":
                self._encoder = None
                return
            is_new = kind == "hello" or self._encoder is None  # another tab may have said goodbye
            if is_new:
                self._encoder, self._stale = Encoder(), True
            with self._reporting():
                self._obey(kind, message)
            self._send("hello" if is_new else kind)

    def _obey(self, kind: str, message: dict[str, Any]) -> None:
        self._stale |= kind != "pull"
        match kind:
            case "click":
                self.clicked(Pointer(**message))
            case "drag":
                self.dragged(Pointer(**message))
            case "lasso":
                self.lassoed(message["rows"])
            case "turn":
                self.turn = message["yaw"], message["pitch"]
            case "nudge" if (control := self._board.leading_control()) is not None:
                controls.nudge(control, message["by"])
            case "save":  # a film takes seconds, and the view should stay alive meanwhile
                threading.Thread(target=self._download, args=[message["format"]], daemon=True).start()

    def _download(self, suffix: str) -> None:
        contents: list[bytes] = []
        with self._reporting():
            contents.append(export.as_bytes(self, suffix))
        self.canvas.send({"reason": "file", "name": f"{type(self).__name__}.{suffix}"}, contents)
        self.refresh()

    def _send(self, reason: str) -> None:
        """Always answers: the browser waits for that before it asks again."""
        content: dict[str, Any] = {}
        buffer = b""
        with self._reporting():
            if self._encoder is not None and (scene := self._new_scene()) is not None:
                content, buffer = self._encoder.encode(scene)
        self.canvas.send(content | {"reason": reason, "state": self._state()}, [buffer] if buffer else None)

    def _new_scene(self) -> Scene | None:
        stale, self._stale = self._stale, False
        return self.scene() if stale else None

    def _state(self) -> dict[str, Any]:
        return {"live": False, "status": "", "error": describe(self.error)}

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Left alone, an exception in a handler reaches only JupyterLab's closed log console."""
        try:
            yield
        except Exception as error:
            self.error = error


def describe(error: Exception | None) -> str:
    if error is None:
        return ""
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


def weakly(method: Callable[[Any], None]) -> Callable[[Any], None]:
    reference = weakref.WeakMethod(method)

    def call(argument: Any) -> None:
        if (alive := reference()) is not None:
            alive(argument)

    return call
