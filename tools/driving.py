"""Work a view's controls from Python, with or without a stand-in for the browser."""

import hashlib
import json
from dataclasses import replace
from typing import Any

import ipywidgets as ipw

from dimwidgets.drawing.scene import Scene
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.core.wire import Encoder
from dimwidgets.widgets.timeline.playback import Playback


def fingerprint(view: View) -> str:
    """Differs whenever the canvas would be sent something else. Raises what the view raises."""
    return _digest(view.scene())


def drawing(view: View) -> str:
    """Differs only if the marks or the axes do: captions, titles and hover texts do not count."""
    scene = view.scene()
    columns = [[replace(panel, title="") for panel in column] for column in scene.columns]
    return _digest(replace(scene, columns=columns, caption="", facts=None))


def _digest(scene: Scene) -> str:
    content, buffer = Encoder().encode(scene)
    return hashlib.sha256(json.dumps(content, allow_nan=False).encode() + buffer).hexdigest()


def advance(view: View, iterations: int = 25) -> View:
    return view.run(iterations) if isinstance(view, Playback) else view.run()


def other_values(control: Any, most: int = 4) -> list[Any]:
    """Both ends of a slider, a few options of a list, the other state of a switch."""
    if hasattr(control, "options"):
        values = [option[1] if isinstance(option, tuple) else option for option in control.options]
        values = [*values[: most - 1], *values[most - 1 :][-1:]]
    elif isinstance(control, ipw.FloatLogSlider):
        values = [control.base**control.min, control.base**control.max]
    elif hasattr(control, "min"):
        values = [control.min, control.max]
    else:
        values = ["a", "1"] if isinstance(control.value, str) else [not control.value]
    return [value for value in values if value != control.value]


def is_offered(control: Any) -> bool:
    return control.layout.display != "none" and not control.disabled


class FakeBrowser:
    """Sends a view the canvas's requests, and keeps what it answers."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.messages: list[dict[str, Any]] = []
        view.canvas.send = lambda content, buffers=None: self.messages.append(content | {"buffers": buffers})
        self.send("hello")

    def send(self, kind: str, **request: Any) -> dict[str, Any]:
        self.view.canvas._handle_custom_msg({"type": kind, **request}, [])
        self.view._painter.join()
        return self.messages[-1]

    @property
    def state(self) -> dict[str, Any]:
        self.view._painter.join()
        return next(message["state"] for message in reversed(self.messages) if "state" in message)

    def watch(self) -> None:
        """Pull for as long as the view asks to be pulled."""
        while self.state["live"]:
            self.send("pull", seconds=0.1)
