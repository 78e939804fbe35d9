"""A function of the reader's own, dressed as an estimator, and the checks on what it gives."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.base.frames import Frame


class Function:
    """`function(X, **keywords)` returns a map. A keyword without a default is listed as None."""

    def __init__(self, function: Callable[..., Any], takes_data: bool = True, **keywords: Any) -> None:
        self.function, self.takes_data, self.keywords = function, takes_data, keywords
        self.name = getattr(getattr(function, "func", function), "__name__", "your function")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        listed = list(inspect.signature(self.function).parameters.values())
        named = [p for p in (listed[1:] if self.takes_data else listed) if p.kind != p.VAR_KEYWORD]
        defaults = {p.name: None if p.default is p.empty else p.default for p in named}
        return defaults | self.keywords

    def set_params(self, **keywords: Any) -> Self:
        self.keywords = self.keywords | keywords
        return self

    def __sklearn_clone__(self) -> Self:
        return type(self)(self.function, self.takes_data, **self.keywords)

    def fit_transform(self, X: Array | None, **more: Any) -> Any:
        return self.function(*([X] if self.takes_data else []), **self.keywords, **more)


class GeneratorFunction(Function):
    """A function that yields maps. If it has a parameter `start`, it can go on from a frame."""

    def steps(self, X: Array | None, y: Any = None, *, start: Frame | None = None) -> Any:
        return self.fit_transform(X, **({"start": start} if start else {}))


def as_frames(items: Iterable[Any], first: int, n_rows: int | None) -> Iterator[Frame]:
    """Says what is wrong with a frame in a student's terms, rather than failing in the canvas."""
    if not isinstance(items, Iterable) or (isinstance(items, np.ndarray) and items.ndim < 3):
        raise ValueError("The player needs a sequence of maps: use `yield` inside the loop, not `return`.")
    last = -1
    for count, item in enumerate(items, first):
        frame = (
            item if isinstance(item, Frame) else Frame(count, *(item if isinstance(item, tuple) else [item]))
        )
        shape = frame.embedding.shape
        n_rows = n_rows or (shape or (0,))[0]
        if len(shape) != 2 or shape[0] != n_rows or not 1 <= shape[1] <= 3:
            raise ValueError(
                f"Frame {frame.iteration} has shape {shape}; a map has {n_rows} rows and 1 to 3 columns."
            )
        if not (abs(frame.embedding) < 1e30).all():
            raise ValueError(
                f"The map has blown up or holds NaN at iteration {frame.iteration}. Try smaller steps."
            )
        if frame.iteration <= last:
            raise ValueError(f"Iterations must count upwards, and {frame.iteration} came after {last}.")
        last = frame.iteration
        yield frame


def renumbered(frame: Frame, iteration: int) -> Frame:
    """A copy from which a method goes on as from `iteration`, and whose map it may write to."""
    start = copy(frame)
    start.iteration, start.embedding = iteration, frame.embedding.copy()
    return start
