"""Where a view's controls stand round its canvas, and which of them are in sight."""

from collections.abc import Collection
from typing import Literal

import ipywidgets as ipw

from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control

Shelf = Literal["data", "main", "look", "more"]
"""Above the canvas: what to map, then the method's settings. Below: how to show it, then folded settings."""


class Board:
    def __init__(self, canvas: Control) -> None:
        self._placed: dict[str, tuple[Control, Shelf]] = {}
        self._idle: set[str] = set()
        self._only: Collection[str] | None = None
        shelves = self._shelves = {
            name: ipw.Box().add_class("dw-shelf") for name in ("data", "main", "look", "more")
        }
        above = ipw.Box([shelves["data"], shelves["main"]]).add_class("dw-shelf")
        self._fold = ipw.Accordion([shelves["more"]], titles=["More settings"], layout={"display": "none"})
        self.widget = ipw.VBox([above, canvas, shelves["look"], self._fold]).add_class("dw-view")

    def place(self, name: str, control: Control, shelf: Shelf) -> None:
        old, self._placed[name] = self._placed.get(name), (control, shelf)
        self._arrange(old)

    def remove(self, name: str) -> None:
        self._arrange(self._placed.pop(name, None))

    def offer(self, name: str, is_useful: bool) -> None:
        """Hide a control for as long as it has nothing to do."""
        (self._idle.discard if is_useful else self._idle.add)(name)
        self._arrange()

    def offer_only(self, *names: str) -> None:
        """Hide all other controls for good, also those that come later."""
        self._only = names
        self._arrange()

    def leading(self) -> str | None:
        """The control in sight that the arrow keys move."""
        movable = (
            name
            for wanted in ("main", "data")
            for name, (control, shelf) in self._placed.items()
            if shelf == wanted and self._is_offered(name) and controls.can_nudge(control)
        )
        return next(movable, None)

    def _is_offered(self, name: str) -> bool:
        return name not in self._idle and (self._only is None or name in self._only)

    def _arrange(self, gone: tuple[Control, Shelf] | None = None) -> None:
        for name, (control, _) in self._placed.items():
            control.layout.display = None if self._is_offered(name) else "none"
        for name, box in self._shelves.items():
            box.children = [control for control, shelf in self._placed.values() if shelf == name]
        has_more = any(control.layout.display is None for control in self._shelves["more"].children)
        self._fold.layout.display = None if has_more else "none"
        if gone is not None:
            controls.close(gone[0])
