"""The controls under the map: its colours, what stands for a row, and the search."""

from difflib import get_close_matches
from numbers import Integral
from typing import Any

from dimwidgets.records.look import MOST_NAMES_AT_FIRST, colour_for, column_of
from dimwidgets.records.subject import Subject
from dimwidgets.tables.report import listing
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.explorers.chooser import DataChooser

MOST_COLUMNS = 1000  # in the list of colours


def add_controls(view: View, chooser: DataChooser) -> None:
    colour = controls.OpenChoice(options=[("nothing", "none")], description="colour by")
    colour.resolve = lambda wanted: _resolve(colour, chooser.subject, wanted)
    view.add("colour", colour, "look")
    view.add("show", controls.choice("show", "dots", ["dots"]), "look")
    view.add("search", controls.text("find", placeholder="name or label"), "look")


def offer_choices(view: View, subject: Subject) -> None:
    """Set the controls for new data, keeping the choices that still make sense."""
    data = subject.data
    can_show = {
        "dots": True,
        "classes": data.has_classes,
        "names": data.names,
        "images": data.images is not None,
    }
    has_few_names = data.names and len(data.names) <= MOST_NAMES_AT_FIRST
    _offer(view, "colour", _colour_options(subject), "none" if data.y is None else "label")
    _offer(view, "show", {k: k for k, can in can_show.items() if can}, "names" if has_few_names else "dots")
    view.controls["search"].value = ""
    view.board.offer("search", bool(data.names) or data.has_classes)


def _colour_options(subject: Subject) -> dict[str, str]:
    has_label, names = subject.data.y is not None, subject.columns.names()[:MOST_COLUMNS]
    options = {subject.data.label_name: "label"} if has_label else {}
    options["nothing (guess the classes)" if has_label else "nothing"] = "none"
    if subject.is_complete:
        options["faithfulness"] = "faithfulness"
    colours = (colour_for(subject, name) for name in names)
    return options | {colour: colour for colour in colours if colour != "label"}


def _resolve(control: Control, subject: Subject, wanted: Any) -> str:
    """The option for a column's name or a feature's position. A column that the list lacks joins it."""
    names = subject.columns.names()
    positions = subject.columns.positions
    name = (
        positions.get(int(wanted), str(wanted))
        if isinstance(wanted, Integral)
        else " ".join(str(wanted).split())
    )
    if column_of(subject, colour := colour_for(subject, name)) is None:
        hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, names, 1))
        raise ValueError(f"There is no column {wanted!r} to colour by.{hint} There are {listing(names)}.")
    if colour not in dict(control.options).values():
        control.options = (*control.options, (colour, colour))
    return colour


def _offer(view: View, name: str, options: dict[str, Any], default: Any) -> None:
    control, chosen = view.controls[name], view[name]
    is_kept = chosen in ("faithfulness", "classes", "images") and chosen in options.values()
    control.options = tuple(options.items())
    control.value = chosen if is_kept else default
    view.board.offer(name, len(options) > 1)
