"""Watch a generator of your own."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from dimwidgets import datasets
from dimwidgets.drawing.colours import BLUE, Colouring, by_label, label_text
from dimwidgets.drawing.scene import Layout, RowFacts
from dimwidgets.plots.maps import drawable, map_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.timeline.generators import Generator, as_frames, renumbered
from dimwidgets.widgets.timeline.playback import Playback, iterations_control
from dimwidgets.widgets.timeline.record import Frames, Record, Setup, Shot

MOST_NAMES = 60


class Player(Playback):
    """Plays frames, with or without data. `Explorer(data, method=function)` adds inspection and scores.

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
        self._labels = y if self.data is None else self.data.y
        self._is_under_way = not callable(frames)
        function = frames if callable(frames) else lambda *_: frames
        self._generator = Generator(function, data is not None)
        self._sliders = list(sliders)
        defaults = self._generator.get_params()
        for name, span in sliders.items():
            if name not in defaults:
                raise ValueError(
                    f"A slider {name!r} needs a generator function with a parameter of that name."
                )
            self.add(name, controls.spanning(name, defaults[name], _holding(span, defaults[name])))
        self.add("max_iter", iterations_control(max_iter))

    def setup(self) -> Setup:
        seeded = {"seed": self.seed} if "seed" in self._generator.get_params() else {}
        settings = {name: self[name] for name in self._sliders}
        words = {name: controls.in_words(name, self.controls[name], self[name]) for name in self._sliders}
        generator = clone(self._generator).set_params(**seeded | settings)
        return _Played(generator, self.data, self._labels, words, self.pace)

    def changed(self, name: str) -> None:
        if name == "max_iter" or "start" in self._generator.get_params():
            super().changed(name)
        else:
            self.restart()

    def restart(self) -> None:
        """Frames that were already under way cannot be made again, only played again."""
        if self._is_under_way:
            with self.adjusting():
                self.tape.stop = self._stop
                self._move(0, playing=True)
        else:
            super().restart()

    def release(self) -> None:
        if not self._is_under_way:
            super().release()


@dataclass(eq=False)
class _Played(Setup):
    generator: Generator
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
        names = self._facts.names if len(frame.embedding) <= MOST_NAMES else None
        panel = map_panel(drawable(frame.embedding), self._colour, names=names, title=title, axes=True)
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


def _holding(span: Any, default: Any) -> Any:
    """The span, widened so that the control can open at the function's default."""
    if isinstance(span, list):
        return span if default is None or default in span else [default, *span]
    return (min(span[0], default), max(span[1], default)) if isinstance(default, Real) else span
