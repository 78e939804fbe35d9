"""Watch a generator of your own."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets import datasets
from dimwidgets.drawing.colours import BLUE, Colouring, by_label, label_text
from dimwidgets.drawing.scene import Layout, RowFacts
from dimwidgets.methods.base.frames import Frame
from dimwidgets.plots.maps import drawable, map_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.explorers import parameters
from dimwidgets.widgets.explorers.lens import MOST_NAMES_AT_FIRST
from dimwidgets.widgets.timeline.playback import Playback


class Player(Playback):
    """Plays frames in the same widget as the explorers.

    >>> def my_method(X, rate=0.1):
    ...     Z = X[:, :2].copy()
    ...     for step in range(100):
    ...         Z -= rate * gradient(Z)
    ...         yield Frame(step, Z, loss(Z))      # or (Z, loss), or just Z
    >>> Player(my_method, "usarrests", rate=(0.01, 1.0))

    Parameters
    ----------
    frames
        A generator function, called with the data's `X` if there is data; or a generator under way.
        If the function has a parameter `seed`, "New seed" changes it. If it has `start`, a slider passes it
        the frame on screen to go on from; otherwise a slider begins the run afresh.
    data, y
        Anything that an explorer takes. It gives the points their colours, names and pictures.
    max_iter, pace
        Where to stop, and the iterations a second at speed 1.
    **sliders
        For a parameter of the function: (low, high), or a list of options. It opens at its default.
    """

    def __init__(
        self,
        frames: Callable[..., Iterable[Any]] | Iterable[Any],
        data: Any = None,
        y: Any = None,
        *,
        max_iter: int = 1000,
        pace: float = 40.0,
        **sliders: tuple[float, float] | list[Any],
    ) -> None:
        super().__init__()
        self.pace = pace
        self.data = None if data is None else datasets.as_dataset(data, y)
        self._source = frames
        self._parameters = inspect.signature(frames).parameters if callable(frames) else {}
        self._sliders = list(sliders)
        for name, span in sliders.items():
            self.add(name, self._control(name, span))
        self.add("max_iter", parameters.CONTROLS["max_iter"](max_iter))
        labels = y if self.data is None else self.data.y
        self._colour: str | Colouring = BLUE if labels is None else by_label(labels)
        self._facts = RowFacts(labels=None if labels is None else [label_text(label) for label in labels])
        if self.data is not None:
            self._facts = replace(self._facts, names=self.data.names, images=self.data.images)

    def steps(self, start: Frame | None, stop: int) -> Iterator[Frame]:
        n_rows = len(self.data.X) if self.data else len(self._facts.labels or ()) or None
        if not callable(self._source):
            return _as_frames(self._source, 0, n_rows)
        keywords = {name: self[name] for name in self._sliders}
        keywords |= {"seed": self.seed} if "seed" in self._parameters and "seed" not in keywords else {}
        keywords |= {"start": start} if start else {}
        arguments = [] if self.data is None else [self.data.X.copy()]  # the function may write to it
        return _as_frames(self._source(*arguments, **keywords), start.iteration if start else 0, n_rows)

    def panels_at(self, frame: Frame) -> Layout:
        names = self._facts.names if len(frame.embedding) <= MOST_NAMES_AT_FIRST else None
        panel = replace(map_panel(drawable(frame.embedding), self._colour, names=names, axes=True), width=1.9)
        return [panel] if np.isnan(frame.loss) else [panel, self.trace(frame)]

    def facts(self) -> RowFacts:
        return self._facts

    def table(self) -> pd.DataFrame:
        embedding, names = self.frame.embedding, self._facts.names
        columns: dict[str, Any] = {"name": names} if names else {"row": range(len(embedding))}
        return pd.DataFrame(columns | dict(zip("xyz", embedding.T, strict=False)))

    def changed(self, name: str) -> None:
        if name == "max_iter":
            self.tape.stop = self["max_iter"]  # the generator knows no limit, so it need not start again
            self._move(self._position, playing=True)
        elif "start" in self._parameters:
            self.reform(name, f"{name} {label_text(self[name])}")
        else:
            self.restart()

    def restart(self) -> None:
        """Frames that were already under way cannot be made again, only played again."""
        if callable(self._source):
            super().restart()
        else:
            self._move(0, playing=True)

    def _control(self, name: str, span: tuple[float, float] | list[Any]) -> controls.Control:
        if name not in self._parameters:
            raise ValueError(f"A slider {name!r} needs a generator function with a parameter of that name.")
        default = self._parameters[name].default
        value = span[0] if default is inspect.Parameter.empty else default
        if isinstance(span, list):
            return controls.choice(name, value, span if value in span else [value, *span])
        low, high = span
        is_wide = isinstance(low, float) and 0 < 100 * low <= high and value > 0
        return (controls.log_slider if is_wide else controls.slider)(name, value, low, high)


def _as_frames(items: Iterable[Any], first: int, n_rows: int | None) -> Iterator[Frame]:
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
