"""The setup of `Player`: a generator's frames, with or without the data behind them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets import datasets
from dimwidgets.drawing.colours import BLUE, Colouring, by_label, label_text
from dimwidgets.drawing.scene import Layout, RowFacts
from dimwidgets.plots.maps import drawable, map_panel
from dimwidgets.plots.stacks import with_stacks
from dimwidgets.records.generators import GeneratorFunction, as_frames, renumbered
from dimwidgets.records.look import MOST_NAMES_AT_FIRST
from dimwidgets.records.record import Frames, Record, Setup, Shot


@dataclass(eq=False)
class Played(Setup):
    generator: GeneratorFunction
    data: datasets.Dataset | None
    labels: Any
    words: Mapping[str, str]
    pace: float
    is_open_ended = True

    def frames(self, start: Record | None, first: int, stop: int) -> Iterator[tuple[int, Frames]]:
        X = None if self.data is None else self.data.X.copy()  # the function may write to it
        n_rows = len(X) if X is not None else None if self.labels is None else len(self.labels)
        items = self.generator.steps(X, start=renumbered(start.frames[0], first) if start else None)
        for frame in as_frames(items, first, n_rows):
            yield frame.iteration, (frame,)

    def panels(self, shot: Shot) -> Layout:
        (frame,), title = shot.record.frames, ", ".join(self.words.values())
        names = self._facts.names if len(frame.embedding) <= MOST_NAMES_AT_FIRST else None
        panel = map_panel(drawable(frame.embedding), self._colour, names=names, title=title, axes=True)
        panel = with_stacks(panel, len(frame.embedding))
        return [panel] if np.isnan(frame.loss) else [replace(panel, width=1.9), shot.trace("loss")]

    def facts(self, shot: Shot) -> RowFacts:
        return self._facts

    def table(self, shot: Shot) -> pd.DataFrame:
        embedding, names = shot.record.frames[0].embedding, self._facts.names
        columns: dict[str, Any] = {"name": names} if names else {"row": range(len(embedding))}
        return pd.DataFrame(columns | dict(zip("xyz", embedding.T, strict=False)))

    @cached_property
    def _colour(self) -> str | Colouring:
        return BLUE if self.labels is None else by_label(self.labels)

    @cached_property
    def _facts(self) -> RowFacts:
        labels = None if self.labels is None else [label_text(label) for label in self.labels]
        return RowFacts(self.data.names, labels, self.data.images) if self.data else RowFacts(labels=labels)
