"""The controls under the map: its colours, what stands for a row, and the search."""

from typing import Any

from dimwidgets.records.look import MOST_NAMES_AT_FIRST, column_name
from dimwidgets.records.subject import Subject
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

MOST_FEATURES = 1000  # in the list of colours


def add_controls(view: View) -> None:
    view.add("colour", controls.choice("colour by", "none", ["none"]), "look")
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


def _colour_options(subject: Subject) -> dict[str, str | int]:
    data = subject.data
    options: dict[str, str | int] = {} if data.y is None else {data.label_name: "label"}
    options["nothing" if data.y is None else "nothing (guess the classes)"] = "none"
    if subject.is_complete:
        options["faithfulness"] = "faithfulness"
    options |= {
        name: name for name, values in data.extras.items() if values.ndim == 1 and name not in options
    }
    for column in range(0 if data.is_dissimilarity else min(data.X.shape[1], MOST_FEATURES)):
        name = column_name(subject, column)
        options[name if name not in options else f"{name} (column {column})"] = column
    return options


def _offer(view: View, name: str, options: dict[str, Any], default: Any) -> None:
    control, chosen = view.controls[name], view[name]
    is_kept = chosen in ("faithfulness", "classes", "images") and chosen in options.values()
    control.options = tuple(options.items())
    control.value = chosen if is_kept else default
    view.board.offer(name, len(options) > 1)
