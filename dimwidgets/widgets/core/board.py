"""Where a view's controls stand round its canvas."""

from typing import Literal

import ipywidgets as ipw

from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control

Shelf = Literal["data", "main", "look", "more"]
"""Above the canvas: what to map, then the method's settings. Below: how to show it, then folded settings."""


class Board:
    def __init__(self, canvas: Control) -> None:
        self.shelves = {name: ipw.Box().add_class("dw-shelf") for name in ("data", "main", "look", "more")}
        self._above = ipw.Box([self.shelves["data"], self.shelves["main"]]).add_class("dw-shelf")
        self._fold = ipw.Accordion(
            [self.shelves["more"]], titles=["More settings"], layout={"display": "none"}
        )
        self.widget = ipw.VBox([self._above, canvas, self.shelves["look"], self._fold]).add_class("dw-view")

    def place(self, control: Control, shelf: Shelf, instead_of: Control = None) -> None:
        children = list(self.shelves[shelf].children)
        if instead_of in children:
            children[children.index(instead_of)] = control
        else:
            children.append(control)
        self.shelves[shelf].children = children
        self.remove(instead_of)

    def remove(self, control: Control) -> None:
        for shelf in self.shelves.values():
            shelf.children = [child for child in shelf.children if child is not control]
        if control is not None:
            controls.close(control)
        self._fold.layout.display = None if self.shelves["more"].children else "none"

    def leading_control(self) -> Control:
        """The one that the arrow keys move, or None."""
        in_order = [*self.shelves["main"].children, *self.shelves["data"].children]
        return next(filter(controls.can_nudge, in_order), None)
