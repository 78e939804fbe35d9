"""One run's frame as the reader looks at it: coloured, named, searched, lassoed, and with a row inspected."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets import quality
from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import INK, MUTED, Colouring, by_value
from dimwidgets.drawing.marks import Labels, Mark, Points, Thumbnails
from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.base.forces import Explanation
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.plots.maps import class_names, drawable, map_panel
from dimwidgets.plots.neighbourhood import force_marks, neighbour_marks
from dimwidgets.plots.stacks import with_stacks
from dimwidgets.plots.supervised import with_hollow_test_rows
from dimwidgets.records.fits import Fit, drawn
from dimwidgets.records.look import Look, colouring, find
from dimwidgets.records.record import Shot
from dimwidgets.records.runs import Run

MOST_NAMED, FEW_NAMED = (
    200,
    8,
)  # selected rows: with names on show, and otherwise, as they would cover the group


@dataclass(eq=False)
class Lens:
    shot: Shot
    run: Run
    frame: Any
    named: Collection[str]
    """The controls whose settings the title gives."""

    @property
    def look(self) -> Look:
        look: Look = self.shot.look
        return look

    @property
    def title(self) -> str:
        return ", ".join(
            [self.run.name, *(words for name, words in self.run.words.items() if name in self.named)]
        )

    @cached_property
    def explanation(self) -> Explanation | None:
        can_explain = self.look.focus is not None and hasattr(self.frame, "explain")
        return self.frame.explain(self.look.focus) if can_explain else None

    def map(self, xy: Array | None = None, truth: Neighbours | None = None, **style: Any) -> Panel:
        """The map. By default `xy` is the frame's leading columns, and `truth` is the run's."""
        subject, look, embedding, title = self.run.subject, self.look, self.frame.embedding, self.title
        if xy is None:
            width, embedding = embedding.shape[1], drawn(embedding)
            xy, title = (
                drawable(embedding),
                title if width <= 3 else f"{title}: the first 2 of {width} columns",
            )
        if look.colour == "faithfulness" or look.focus is not None:
            truth = truth or self.run.truth
        colour = colouring(subject, look.colour)
        if look.colour == "faithfulness" and truth is not None:
            kept = quality.neighbour_recall(truth, embedding, subject.n_neighbors, per_point=True)
            colour = by_value(kept, f"share of {subject.n_neighbors} nearest neighbours kept", 0, 1)
        found = find(subject, look.search)
        is_plain = not (found.size or look.selected.size or look.pinned.size) and look.focus is None
        names = subject.data.names if look.show == "names" and is_plain else None
        images = subject.data.images if look.show == "images" and is_plain else None
        panel = map_panel(xy, colour, names=names, images=images, title=style.pop("title", title), **style)
        marks = list(panel.marks)
        if not is_plain:
            near = (
                None
                if truth is None or look.focus is None
                else self._neighbours(look.focus, embedding, truth)
            )
            pinned = Points(xy[look.pinned], Points(xy).size + 3, colour=MUTED, label="pinned")
            marks = [
                *([pinned] if look.pinned.size else []),
                *(replace(mark, opacity=0.35) for mark in marks),
                *self._highlights(xy, colour, found, near),
            ]
        if (
            look.show == "classes"
            and isinstance(classes := colouring(subject, "label"), Colouring)
            and classes.names
        ):
            marks.append(class_names(xy, classes))
        panel = replace(panel, marks=marks, glides=isinstance(self.frame, Fit))
        return with_stacks(
            with_hollow_test_rows(panel, split) if (split := self.run.split) else panel, len(xy)
        )

    def _highlights(
        self, xy: Array, colour: str | Colouring, found: Array, near: tuple[Array, Array] | None
    ) -> list[Mark]:
        look, data = self.look, self.run.subject.data
        rows = np.union1d(found, look.selected)
        marks: list[Mark] = [Points(xy[rows], Points(xy).size + 2, rows=rows, colour=_of(colour, rows))]
        if look.show == "images" and data.images is not None and look.focus is None:
            every = data.images  # the same array in each frame, so that the canvas is sent it only once
            images = self.run.subject.kept(("images", rows.tobytes()), lambda: every[rows])
            marks.append(Thumbnails(xy[rows], images, colour=_of(colour, rows), fits=False))
        inspected = np.empty(0, int)
        if (row := look.focus) is not None:
            true, false = near or (inspected, inspected)
            inspected = np.r_[row, true, false]
            marks += neighbour_marks(xy, row, true, false) if near else []
            marks += force_marks(xy, row, self.explanation) if self.explanation else []
            marks.append(Points(xy[[row]], size=10, rows=inspected[:1], colour=INK, fits=False))
            if look.show == "images" and data.images is not None:
                style: dict[str, Any] = {
                    "colour": _of(colour, inspected),
                    "required": len(inspected),
                    "fits": False,
                }
                marks.append(Thumbnails(xy[inspected], data.images[inspected], **style))
        selected = (
            look.selected
            if look.selected.size <= (MOST_NAMED if look.show == "names" else FEW_NAMED)
            else inspected
        )
        if data.names and (named := pd.unique(np.r_[inspected, found[:MOST_NAMED], selected])).size:
            texts = [data.names[row] for row in named]
            marks.append(Labels(xy[named], texts, bold=look.focus is None, required=1, fits=False))
        return marks

    def _neighbours(self, row: int, embedding: Array, truth: Neighbours) -> tuple[Array, Array]:
        """The row's nearest rows in the data, and those that only the map puts among the nearest."""
        count = self.run.subject.n_neighbors
        distances = np.square(embedding - embedding[row]).sum(axis=1)
        distances[row] = np.inf
        order = truth.copies.by_lot()
        near = order[distances[order].argsort(kind="stable")[:count]]
        return truth.nearest(count)[0][row], near[~truth.are_near(np.array([row]), near[None])[0]]


def _of(colour: str | Colouring, rows: Array) -> str | Colouring:
    return colour if isinstance(colour, str) else colour.take(rows)
