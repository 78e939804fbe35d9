"""LDA, judged on held-out rows."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from dimwidgets.drawing.scene import Layout
from dimwidgets.holdout import Split
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.lda import LDA
from dimwidgets.plots.maps import drawable
from dimwidgets.plots.supervised import column_weights, errors_in_words, weights_panel, with_hollow_test_rows
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.explorers.chooser import DataChooser, take_options
from dimwidgets.widgets.explorers.lens import Lens
from dimwidgets.widgets.explorers.map_view import MapView
from dimwidgets.widgets.explorers.nca_explorers import NCAExplorer, marked, split_code, split_in_words


class LDAExplorer(MapView):
    """LDA's first two directions and their weights. The arguments are those of `NCAExplorer`."""

    height = 420
    formats = ("png", "svg", "html", "csv")
    most_rows = 20_000

    def __init__(self, data: Any = "wine", y: Any = None, *, held_out: float = 0.5, **opening: Any) -> None:
        super().__init__()
        self.chooser = DataChooser(
            self, data, y, accepts=NCAExplorer.accepts, most_rows=self.most_rows, **take_options(opening)
        )
        self.add("held_out", controls.slider("held out", float(held_out), 0.0, 0.9, 0.05))
        self.controls["held_out"].readout_format = ".0%"
        self.lens = Lens(self, self.chooser)
        self._fit()
        self.open_with(opening)

    @property
    def estimator(self) -> LDA:
        """A new estimator. The means of two classes span one direction only."""
        return LDA(min(2, self.data.X.shape[1], len(pd.unique(self.split.y)) - 1))

    def run(self, iterations: int | None = None) -> Self:
        """As in the other explorers; LDA has no iterations, so the count is ignored."""
        return super().run()

    def code(self) -> str:
        """Python for a fresh fit to the same split. It leaves the map in `embedding`."""
        return split_code(self.chooser.code(), self.split, {"embedding": self.estimator})

    def table(self) -> pd.DataFrame:
        return marked(self.lens.table({"": self.frame.embedding}), self.split)

    def changed(self, name: str) -> None:
        if self.chooser.changed(name):
            self.lens.follow_data()
        if not self.lens.changed(name):
            self._fit()

    def panels(self) -> Layout:
        embedding, truth = self.frame.embedding, self.chooser.subject.neighbours()
        panel = with_hollow_test_rows(self.lens.panel(embedding, truth, xy=drawable(embedding)), self.split)
        return [replace(panel, width=2), weights_panel(self._weights, self.data)]

    def caption(self) -> str:
        strip = "one direction: heights only spread the dots" * (self.frame.embedding.shape[1] == 1)
        notes = [split_in_words(self.split), strip, self.chooser.note(), self.lens.note()]
        return f"kNN {errors_in_words(self.errors)}\n{' · '.join(filter(None, notes))}"

    def _fit(self) -> None:
        self.split = Split(self.data, self["held_out"])
        X, y = self.split.training
        lda = self.estimator.fit(X, y)
        self.frame = Frame(0, lda.transform(self.data.X))
        self.errors = self.split.errors(self.frame.embedding)
        self._weights = column_weights(lda.components_, np.std(X, axis=0))
