"""Watch a generator of your own."""

from collections.abc import Callable, Iterable
from typing import Any

from sklearn.base import clone

from dimwidgets import datasets
from dimwidgets.records.generators import GeneratorFunction
from dimwidgets.records.played import Played
from dimwidgets.records.record import Setup
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.timeline.playback import Playback, iterations_control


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
        self._generator = GeneratorFunction(function, data is not None)
        self._sliders = list(sliders)
        defaults = self._generator.get_params()
        for name, span in sliders.items():
            if name not in defaults:
                raise ValueError(
                    f"A slider {name!r} needs a generator function with a parameter of that name."
                )
            self.add(name, controls.spanning(name, defaults[name], span, widen=True))
        self.add("max_iter", iterations_control(max_iter))

    def setup(self) -> Setup:
        seeded = {"seed": self.seed} if "seed" in self._generator.get_params() else {}
        settings = {name: self[name] for name in self._sliders}
        words = {name: controls.in_words(name, self.controls[name], self[name]) for name in self._sliders}
        generator = clone(self._generator).set_params(**seeded | settings)
        return Played(generator, self.data, self._labels, words, self.pace)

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
