"""The register of demonstrations."""

from collections.abc import Callable
from dataclasses import dataclass

from dimwidgets.widgets.core.view import View


@dataclass(frozen=True)
class Preset:
    name: str
    lesson: int
    point: str
    """What it shows, in one line."""
    make: Callable[[], View]


PRESETS: dict[str, Preset] = {}


def preset(lesson: int) -> Callable[[Callable[[], View]], Callable[[], View]]:
    """Register a function that opens a view. Its name, with dashes, names the demonstration."""

    def register(make: Callable[[], View]) -> Callable[[], View]:
        name = make.__name__.replace("_", "-")
        PRESETS[name] = Preset(name, lesson, make.__doc__ or "", make)
        return make

    return register


def find(name: str) -> Preset:
    if name not in PRESETS:
        raise ValueError(f"There is no demonstration called {name!r}. The names are {', '.join(PRESETS)}.")
    return PRESETS[name]


def demo(name: str) -> View:
    """A lesson's widget as it opens; `dimwidgets demo NAME` shows the same one on a page of its own."""
    return find(name).make()
