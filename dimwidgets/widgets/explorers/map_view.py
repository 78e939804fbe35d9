"""What every explorer does with a click, a lasso and a selection."""

from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.drawing.scene import RowFacts
from dimwidgets.widgets.core.view import Pointer, View
from dimwidgets.widgets.explorers.chooser import DataChooser
from dimwidgets.widgets.explorers.lens import Lens


class MapView(View):
    """A view of the rows that its `chooser` picks, through its `lens`. A subclass makes both."""

    chooser: DataChooser
    lens: Lens

    @property
    def data(self) -> Dataset:
        return self.chooser.data

    @property
    def selected(self) -> Array:
        """The lassoed rows, as positions in the whole data. Assign to it to select from Python."""
        return np.asarray(self.chooser.rows[self.lens.selected])

    @selected.setter
    def selected(self, rows: Any) -> None:
        rows = np.asarray(rows)
        self.lens.selected = np.flatnonzero(
            np.isin(self.chooser.rows, np.flatnonzero(rows) if rows.dtype == bool else rows)
        )
        self.refresh()

    def inspect(self, row: int | None) -> None:
        """Look inside one row of `data`, as a click does; None stops."""
        if row is not None and not 0 <= row < len(self.data.X):
            raise ValueError(f"There is no row {row}: the map has {len(self.data.X):,} rows.")
        self.lens.focus = row
        self.refresh()

    def facts(self) -> RowFacts:
        return self.lens.facts()

    def clicked(self, pointer: Pointer) -> None:
        self.lens.focus = None if pointer.row == self.lens.focus else pointer.row
        if pointer.row is None:
            self.lassoed([])

    def lassoed(self, rows: list[int]) -> None:
        self.lens.selected = np.sort(np.array(rows, dtype=int))
