"""Methods that give one map and no steps: other libraries' estimators, plain functions, finished maps."""

import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import linear_sum_assignment
from sklearn.pipeline import Pipeline

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import reopened_lock
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.base.inputs import as_table

# Where numba has neither OpenMP nor TBB, it aborts the process if two threads enter parallel loops.
_ONE_AT_A_TIME = reopened_lock()
_listener = threading.local()


class Finished:
    """A map that was made elsewhere."""

    name = "your map"

    def __init__(self, embedding: Any) -> None:
        self.embedding = _as_table(embedding).copy()

    def __sklearn_clone__(self) -> Self:
        return self


class Fit(Frame):
    """The one frame of such a method. `turn` is the matrix that was applied to its leading columns."""

    def __init__(self, embedding: Any, has_axes: bool = False, warned: Sequence[str] = ()) -> None:
        super().__init__(0, _as_table(embedding))
        self.has_axes, self._warned = has_axes, warned
        self.turn: Array | None = None
        if (bad := np.flatnonzero(~np.isfinite(self.embedding).all(axis=1))).size:
            raise ValueError(f"The map holds NaN or infinity in {bad.size:,} rows, first in row {bad[0]}.")

    @property
    def warned(self) -> Sequence[str]:
        return self._warned

    def facing(self, before: Array) -> "Fit":
        """This map, turned and mirrored to lie as `before` does; its distances stay as they are.

        Axes with a meaning, such as components or a function's columns, are only swapped and reversed.
        """
        count = min(drawn(self.embedding).shape[1], drawn(before).shape[1])
        ours, theirs = self.embedding[:, :count], before[:, :count] - before[:, :count].mean(axis=0)
        turn = orthogonal_procrustes(ours, theirs)[0]
        if self.has_axes:
            matched = linear_sum_assignment(abs(turn), maximize=True)
            signs, turn = np.sign(turn[matched]), np.zeros_like(turn)
            turn[matched] = signs
        if np.allclose(turn, np.eye(count)):
            return self
        turned = Fit(np.hstack([ours @ turn, self.embedding[:, count:]]), warned=self.warned)
        turned.turn = turn
        return turned


def drawn(embedding: Array) -> Array:
    """The columns that are drawn and scored: three can be turned, and of more the first two are taken."""
    return embedding if embedding.shape[1] <= 3 else embedding[:, :2]


def parameters_of(estimator: Any) -> dict[str, Any]:
    return dict(estimator.get_params()) if hasattr(estimator, "get_params") else {}


def in_order_of(data: Any, method: Any) -> Any:
    """A finished map whose index names the rows of a DataFrame is matched by that index."""
    are_frames = isinstance(data, pd.DataFrame) and isinstance(method, pd.DataFrame)
    if are_frames and method.index.is_unique and set(method.index) == set(data.index):
        return method.loc[data.index]
    return method


def last_step(estimator: Any) -> Any:
    return estimator[-1] if isinstance(estimator, Pipeline) else estimator


def needs_labels(estimator: Any) -> bool:
    """Labels go only to a method that cannot do without: umap-learn would quietly arrange the map by them."""
    tagged = (part for part in _parts(estimator) if hasattr(part, "__sklearn_tags__"))
    return any(part.__sklearn_tags__().target_tags.required for part in tagged)


def fit(estimator: Any, X: Array, y: Array | None) -> Fit:
    """The estimator gets a copy of `X`, as it may write to it."""
    arguments = (X.copy(), y) if needs_labels(estimator) else (X.copy(),)
    uses_numba = any(hasattr(sys.modules.get(type(part).__module__), "numba") for part in _parts(estimator))
    with _ONE_AT_A_TIME if uses_numba else nullcontext(), overheard() as warned:
        if hasattr(estimator, "fit_transform"):
            embedding = estimator.fit_transform(*arguments)
        else:  # openTSNE's `fit` returns the map
            fitted = estimator.fit(*arguments)
            embedding = fitted.transform(X.copy()) if hasattr(estimator, "transform") else fitted
    marks_of_axes = ("components_", "eigenvectors_", "function")
    result = Fit(embedding, any(hasattr(last_step(estimator), name) for name in marks_of_axes), warned[:1])
    if len(result.embedding) != X.shape[0]:
        raise ValueError(f"The map has {len(result.embedding):,} rows, and the data has {X.shape[0]:,}.")
    return result


@contextmanager
def overheard() -> Iterator[list[str]]:
    """This thread's warnings, which would land under some other cell. `catch_warnings` is not thread-safe."""
    if getattr(warnings.showwarning, "func", None) is not _note_or_show:
        warnings.showwarning = partial(_note_or_show, warnings.showwarning)
    _listener.heard = heard = list[str]()
    try:
        yield heard
    finally:
        del _listener.heard


def _note_or_show(show: Callable[..., None], message: Any, *where: Any, **more: Any) -> None:
    if not hasattr(_listener, "heard"):
        show(message, *where, **more)
    elif isinstance(message, UserWarning | RuntimeWarning):  # the others are for the library's authors
        _listener.heard.append(" ".join(str(message).split()))


def _parts(estimator: Any) -> list[Any]:
    """The estimator, and the steps of a pipeline."""
    return [estimator, *(part for part in parameters_of(estimator).values() if hasattr(part, "fit"))]


def _as_table(embedding: Any) -> Array:
    if isinstance(embedding, Iterator):
        raise ValueError(
            "This function returns a generator. Give the generator function itself, or a partial of it."
        )
    if not hasattr(embedding, "shape") and not isinstance(embedding, list | tuple):
        raise ValueError(
            f"A method must give a map, a table with a line for each row, not {type(embedding).__name__}. "
            "It can be an estimator with fit_transform, a function that yields or returns maps, or the map."
        )
    return as_table(np.reshape(embedding, (-1, 1)) if np.ndim(embedding) == 1 else embedding)
