"""Frames of a projection that learns from some rows and is shown on all of them."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import orthogonal_procrustes

from dimwidgets.arrays import Array
from dimwidgets.holdout import Errors, Split
from dimwidgets.methods.axes import principal_axes
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.nca.estimator import NCAFrame


class Projection:
    """A map of all the rows. Above rank 3, its `picture` shows the two directions in which it spreads most.

    Those are turned to match the picture `before`, so that a run does not flip.
    """

    def __init__(self, embedding: Array, split: Split, before: Array | None = None) -> None:
        self.embedding = self.picture = embedding
        self.split = split
        if embedding.shape[1] > 3:
            plane = embedding @ principal_axes(embedding[split.train], 2)[1].T
            like = before if before is not None and before.shape == plane.shape else embedding[:, :2]
            self.picture = plane @ orthogonal_procrustes(plane, like)[0]

    @cached_property
    def errors(self) -> Errors:
        return self.split.errors(self.embedding)


class SplitFrame(Frame):
    """`embedding` holds every row, and `fitted` is NCA's own frame of the training rows.

    `rivals` are other methods' finished maps of the same split.
    """

    def __init__(self, fitted: NCAFrame, own: Projection, rivals: Mapping[str, Projection]) -> None:
        super().__init__(fitted.iteration, np.empty(0), lambda: fitted.loss)
        self.fitted, self.own, self.rivals = fitted, own, rivals
        self.embedding = own.embedding

    @property
    def components(self) -> Array:
        """The matrix A on the raw columns."""
        return self.fitted.components

    @property
    def errors(self) -> Errors:
        return self.own.errors

    @property
    def nbytes(self) -> int:
        return super().nbytes + self.fitted.nbytes + self.components.nbytes


def split_frames(
    frames: Iterator[NCAFrame], split: Split, rivals: Mapping[str, Any], start: SplitFrame | None
) -> Iterator[SplitFrame]:
    """NCA's frames with the held-out rows put in. `rivals` are estimators, fitted once in a run."""
    if start is None:
        before, maps = None, {name: Projection(split.project(rival), split) for name, rival in rivals.items()}
    else:
        before, maps = start.own.picture, dict(start.rivals)
    for frame in frames:
        own = Projection(frame.transform(split.data.X), split, before)
        before = own.picture
        yield SplitFrame(frame, own, maps)
