"""A linear map that was learned from some rows and is shown on all of them."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg import orthogonal_procrustes

from dimwidgets.arrays import Array
from dimwidgets.holdout import Errors, Split
from dimwidgets.methods.axes import principal_axes
from dimwidgets.methods.base.frames import Frame


class Projection(Frame):
    """`fitted` is an estimator, or a frame of NCA, that saw the training rows only.

    Above rank 3, `picture` shows the two directions in which the map spreads most. They are turned
    to match the picture `before`, so that a run does not flip.
    """

    def __init__(self, fitted: Any, split: Split, before: Array | None = None) -> None:
        embedding = fitted.transform(split.data.X)
        super().__init__(getattr(fitted, "iteration", 0), embedding, lambda: getattr(fitted, "loss", np.nan))
        self.fitted, self.split, self.picture = fitted, split, self.embedding
        if embedding.shape[1] > 3:
            plane = embedding @ principal_axes(embedding[split.train], 2)[1].T
            like = before if before is not None and before.shape == plane.shape else embedding[:, :2]
            self.picture = plane @ orthogonal_procrustes(plane, like)[0]

    @property
    def components(self) -> Array:
        """The matrix A on the raw columns."""
        fitted = self.fitted
        return np.asarray(fitted.components if hasattr(fitted, "iteration") else fitted.components_)

    @cached_property
    def errors(self) -> Errors:
        return self.split.errors(self.embedding)

    @property
    def nbytes(self) -> int:
        return 2 * super().nbytes + self.components.nbytes  # NCA's own frame holds the training rows again
