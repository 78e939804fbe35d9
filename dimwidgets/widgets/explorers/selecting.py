"""The part of an explorer that selects rows, and answers for them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.records.look import Look, colour_for, colouring
from dimwidgets.records.selection import contrast_of, rest_of
from dimwidgets.widgets.explorers.chooser import DataChooser
from dimwidgets.widgets.timeline.playback import Playback


class Selecting(Playback):
    """Rows are given as positions from 0 in the user's table, or as a mask over it."""

    chooser: DataChooser
    _look: Look

    @property
    def selected(self) -> Array:
        """The lassoed rows. Assign to it to select from Python."""
        with self.lock:
            return np.asarray(self.chooser.subject.rows[self._look.selected])

    @selected.setter
    def selected(self, rows: Any) -> None:
        with self.adjusting():
            self._look = replace(self._look, selected=self.chooser.subject.among(rows))

    @property
    def pinned(self) -> Array:
        """The rows that a selection is contrasted with; if none, all the rest."""
        with self.lock:
            return np.asarray(self.chooser.subject.rows[self._look.pinned])

    @pinned.setter
    def pinned(self, rows: Any) -> None:
        with self.adjusting():
            self._look = replace(self._look, pinned=self.chooser.subject.among(rows))

    def selection(self) -> pd.DataFrame:
        """The selected rows, with every column of the user's table."""
        with self.lock:
            subject, selected = self.chooser.subject, self._look.selected
        table, lines = subject.table()
        return table.iloc[lines[selected]].copy()

    def contrast(self, a: Any = None, b: Any = None) -> pd.DataFrame:
        """The columns that tell the rows `a` from the rows `b`, the most telling first.

        `a` is by default the selection, and `b` the pinned rows or else all the rest. Each column has its
        `effect` (the difference of the means, in standard deviations) and the means `group` and `rest`.
        For a category or a text, those are the shares of the rows that have its most telling `level`.
        """
        with self.lock:
            subject, look = self.chooser.subject, self._look
        group = look.selected if a is None else subject.among(a)
        rest = rest_of(subject, group, look.pinned) if b is None else subject.among(b)
        if not group.size:
            raise ValueError("No row of the map is selected. Draw a lasso, set view.selected, or give rows.")
        if not rest.size:
            raise ValueError("No row of the map is left to contrast the group with.")
        return contrast_of(subject).between(group, rest)

    def look_as(self, other: "Selecting") -> None:
        """Take over the groups of another view of the same table, and its colours if that column is here."""
        with self.adjusting():
            self.selected, self.pinned = other.selected, other.pinned
            if (colour := other["colour"]) in dict(
                self.controls["colour"].options
            ).values() and colour != "none":
                self.open_with({"colour": colour})

    def lassoed(self, rows: list[int]) -> None:
        """The browser may still have been showing other data, with more rows."""
        known = np.arange(self.chooser.subject.n_rows)
        self._look = replace(self._look, selected=known[np.isin(known, rows)])

    def _obey(self, kind: str, message: dict[str, Any]) -> None:
        look, nobody = self._look, np.empty(0, int)
        match kind:
            case "pin":
                self._look = replace(look, pinned=look.selected, selected=nobody)
            case "unpin":
                self._look = replace(look, pinned=nobody)
            case "colour" if message["name"] in self.chooser.subject.columns.names():
                self.controls["colour"].value = colour_for(self.chooser.subject, message["name"])
                self.changed("colour")
            case "class":
                classes = colouring(self.chooser.subject, look.colour)
                if not isinstance(classes, str) and message["name"] in classes.names:
                    rows = np.flatnonzero(classes.codes == classes.names.index(message["name"]))
                    self._look = replace(
                        look, selected=nobody if np.array_equal(rows, look.selected) else rows
                    )
        super()._obey(kind, message)
