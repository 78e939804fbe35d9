"""Ways of looking at a map: colours, names, thumbnails, search, a lasso, and one point inspected."""

import weakref
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets import quality
from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, INK, Colouring, by_label, by_value, label_text
from dimwidgets.drawing.marks import Labels, Mark, Points
from dimwidgets.drawing.scene import Panel, RowFacts
from dimwidgets.methods.base.forces import Explanation
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.plots.maps import class_names, drawable, map_panel
from dimwidgets.plots.neighbourhood import force_marks, neighbour_marks
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.explorers.chooser import DataChooser

NEIGHBOURS = 10
MOST_FEATURES = 1000  # in the list of colours
MOST_NAMES_AT_FIRST = 60
MOST_MATCHES_NAMED = 200
MOST_NUMBERED_GROUPS = 12  # an extra with more values, such as a year, is shown in shades


class Lens:
    """Adds the controls "colour", "show" and "search".

    "colour" is "label", "none", "faithfulness", the name of one of the data's extras, or a column's position.
    "show" is "dots", "classes", "names" or "images".
    """

    def __init__(self, view: View, chooser: DataChooser) -> None:
        self._view: View = weakref.proxy(view)
        self._chooser = chooser
        view.add("colour", controls.choice("colour by", "none", ["none"]), "look")
        view.add("show", controls.choice("show", "dots", ["dots"]), "look")
        view.add("search", controls.text("find", placeholder="name or label"), "look")
        self.follow_data()

    def follow_data(self) -> None:
        """Start afresh on the chooser's data, keeping the choices that still make sense."""
        data = self._chooser.data
        self.selected: Array = np.empty(0, int)
        self.focus: int | None = None
        self._by_label = None if data.y is None else self._label_colouring()
        self._names = data.names or self._sampled_row_names()
        self._labels = None if data.y is None else [f"{data.label_name}: {label_text(y)}" for y in data.y]
        has_classes = self._by_label is not None and bool(self._by_label.names)
        shows = {
            "dots": True,
            "classes": has_classes,
            "names": bool(data.names),
            "images": data.images is not None,
        }
        few_names = data.names and len(data.names) <= MOST_NAMES_AT_FIRST
        with self._view.adjusting():
            self._offer("colour", self._colour_options(), "none" if data.y is None else "label")
            self._offer("show", {k: k for k, can in shows.items() if can}, "names" if few_names else "dots")
            search = self._view.controls["search"]
            search.value, search.layout.display = "", None if data.names or has_classes else "none"
        self.changed("colour")
        self.changed("search")

    def changed(self, name: str) -> bool:
        """Follow a control, and say whether it was one of these."""
        if name == "colour":
            self._colouring = self._fixed_colouring(self._view["colour"])
        elif name == "search":
            self._matches = self._find(self._view["search"].strip())
        return name in ("colour", "show", "search")

    def facts(self) -> RowFacts:
        labels = None if self._view["colour"] == "none" else self._labels  # no peeking in a guessing game
        return RowFacts(self._names, labels, self._chooser.data.images, selectable=True)

    def panel(
        self,
        embedding: Array,
        neighbours: Neighbours | None,
        explanation: Explanation | None = None,
        xy: Array | None = None,
        **look: Any,
    ) -> Panel:
        """The map; `neighbours` knows the truth that it is judged by, and `look` goes to `map_panel`.

        `xy` says where to draw the rows, if not at the embedding's first three columns.
        """
        data, show = self._chooser.data, self._view["show"]
        xy = drawable(embedding) if xy is None else xy
        colour = self._colouring
        if self._view["colour"] == "faithfulness" and neighbours is not None:
            kept = quality.neighbour_recall(neighbours, embedding, self.count, per_point=True)
            colour = by_value(kept, f"share of {self.count} nearest neighbours kept", 0, 1)
        names, images = data.names if show == "names" else None, data.images if show == "images" else None
        panel = map_panel(xy, colour, names=names, images=images, **look)
        marks = list(panel.marks)
        if self.selected.size or self._matches.size or self.focus is not None:
            marks = [replace(mark, opacity=0.35) for mark in marks if not isinstance(mark, Labels)]
            marks += self._highlights(xy, colour)
        if show == "classes" and self._by_label is not None:
            marks.append(class_names(xy, self._by_label))
        if self.focus is not None:
            marks += self._inspection(xy, embedding, self.focus, neighbours, explanation)
        return replace(panel, marks=marks)

    def note(self) -> str:
        notes = [f"{self.selected.size:,} selected"] if self.selected.size else []
        return " · ".join(
            [*notes, f"{self._matches.size:,} found"] if self._view["search"].strip() else notes
        )

    def table(self, maps: dict[str, Array]) -> pd.DataFrame:
        """Each row's position, name, label and coordinates; the keys of `maps` prefix the axes' names."""
        data = self._chooser.data
        columns: dict[str, Any] = {"row": self._chooser.rows, "name": data.names}
        for prefix, embedding in maps.items():
            axes = "xyz" if embedding.shape[1] <= 3 else [f"axis {k + 1}" for k in range(embedding.shape[1])]
            columns |= {f"{prefix}{axis}": values for axis, values in zip(axes, embedding.T, strict=False)}
        columns["label" if data.label_name in columns else data.label_name] = data.y
        return pd.DataFrame({name: values for name, values in columns.items() if values is not None})

    @property
    def count(self) -> int:
        """How many neighbours a row is judged on."""
        return max(1, min(NEIGHBOURS, (self._chooser.subject.n_rows - 1) // 3))

    def _highlights(self, xy: Array, colour: str | Colouring) -> list[Mark]:
        rows = np.union1d(self.selected, self._matches)
        size = Points(xy).size + 2
        marks: list[Mark] = [
            Points(xy[rows], size, colour=colour if isinstance(colour, str) else colour.take(rows))
        ]
        if (names := self._chooser.data.names) and 0 < len(rows) <= MOST_MATCHES_NAMED:
            marks.append(Labels(xy[rows], [names[row] for row in rows], bold=True, fits=False))
        return marks

    def _inspection(
        self,
        xy: Array,
        embedding: Array,
        row: int,
        neighbours: Neighbours | None,
        explanation: Explanation | None,
    ) -> list[Mark]:
        marks, named = [], np.array([row])
        if neighbours is not None:
            true = neighbours.nearest(self.count)[0][row]
            distances = np.square(embedding - embedding[row]).sum(axis=1)
            distances[row] = np.inf
            false = np.setdiff1d(np.argpartition(distances, self.count - 1)[: self.count], true)
            marks += neighbour_marks(xy, row, true, false)
            named = np.concatenate([named, true, false])
        if explanation is not None:
            marks += force_marks(xy, row, explanation)
        marks.append(Points(xy[[row]], size=10, colour=INK, fits=False))
        if names := self._chooser.data.names:
            marks.append(Labels(xy[named], [names[k] for k in named], fits=False))
        return marks

    def _label_colouring(self) -> Colouring:
        data = self._chooser.data
        return (by_label if data.has_classes else by_value)(data.y, data.label_name)

    def _fixed_colouring(self, by: str | int) -> str | Colouring:
        data = self._chooser.data
        if isinstance(by, int):
            return by_value(data.X[:, by], self._view.controls["colour"].label)
        if by == "label" and self._by_label is not None:
            return self._by_label
        if by not in data.extras:
            return BLUE
        values = data.extras[by]
        return by_label(values, by)

    def _colour_options(self) -> dict[str, str | int]:
        data = self._chooser.data
        options: dict[str, str | int] = {} if data.y is None else {data.label_name: "label"}
        options["nothing" if data.y is None else "nothing (guess the classes)"] = "none"
        if self._chooser.subject.is_complete:
            options["faithfulness"] = "faithfulness"
        options |= {
            name: name for name, values in data.extras.items() if values.ndim == 1 and name not in options
        }
        for column in range(0 if data.is_dissimilarity else min(data.X.shape[1], MOST_FEATURES)):
            name = data.feature_names[column] if data.feature_names else f"column {column}"
            options[name if name not in options else f"{name} (column {column})"] = column
        return options

    def _offer(self, name: str, options: dict[str, Any], default: Any) -> None:
        control, chosen = self._view.controls[name], self._view[name]
        if chosen not in ("faithfulness", "classes", "images") or chosen not in options.values():
            chosen = default
        control.options = tuple(options.items())
        control.value, control.layout.display = chosen, None if len(options) > 1 else "none"

    def _sampled_row_names(self) -> list[str] | None:
        rows = self._chooser.rows
        return [f"row {row}" for row in rows] if rows[-1] >= len(rows) else None

    def _find(self, text: str) -> Array:
        data = self._chooser.data
        found = np.zeros(len(data.X), bool)
        if text and data.names:
            found |= [text.casefold() in name.casefold() for name in data.names]
        if text and self._by_label is not None and self._by_label.names:
            found |= np.array([text.casefold() in name.casefold() for name in self._by_label.names])[
                self._by_label.codes
            ]
        return np.flatnonzero(found)
