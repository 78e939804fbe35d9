"""An iterative method is a generator of frames."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from dimwidgets.arrays import Array
from dimwidgets.methods.base.doubts import warn, warn_of_distances
from dimwidgets.methods.base.inputs import remember_columns
from dimwidgets.methods.base.progress import progress


class Frame:
    """One moment of a run: the map after `iteration` steps, and its loss.

    `loss` may be a number, or a function of no arguments that is called when the loss is first read.
    """

    def __init__(
        self, iteration: int, embedding: ArrayLike, loss: float | Callable[[], float] = np.nan
    ) -> None:
        self.iteration = iteration
        self.embedding: Array = np.array(embedding, order="C")  # a copy, as the method moves its own on
        self._loss = loss

    @property
    def loss(self) -> float:
        loss = self._loss
        self._loss = value = float(loss() if callable(loss) else loss)
        return value

    @property
    def warned(self) -> Sequence[str]:
        """Why this map may mislead. `fit` warns of it, and a widget shows it."""
        return ()

    @property
    def nbytes(self) -> int:
        """The memory that this frame holds and shares with no other."""
        return self.embedding.nbytes

    def __repr__(self) -> str:
        return f"Frame(iteration={self.iteration}, embedding of shape {self.embedding.shape})"


class Iterative(BaseEstimator):
    """An estimator whose `fit` runs its `steps` to the end."""

    max_iter: Any

    def steps(self, X: Any, y: Any = None, *, start: Frame | None = None) -> Iterator[Frame]:
        """Validate at once, then return a generator of frames: the start, and one for each iteration.

        The run ends at iteration `max_iter`, or sooner if it converges. With `start`, a frame of an
        earlier run on the same rows, it goes on from that map and that iteration under the present
        parameters. The estimator is left as it was.
        """
        raise NotImplementedError

    def _keep(self, last: Any) -> None:
        """Set the fitted attributes from the last frame."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        """Run to the end. After Ctrl-C the estimator is as it was before the call."""
        frames = self.steps(X, y)
        warn_of_distances(self, X)
        with progress(self, self.max_iter) as bar:
            for last in frames:
                bar.update(last.iteration - bar.n)
        warn(last.warned)
        self._keep(last)
        self.n_iter_ = last.iteration
        remember_columns(self, X)
        return self
