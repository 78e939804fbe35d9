"""The controls that pick a view's data: a list of sets, a generator's sliders, and a sample of large data."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from os import PathLike, fspath
from typing import Any

from dimwidgets import datasets
from dimwidgets.datasets import CATALOGUE, Dataset, Entry, Slider
from dimwidgets.records.script import call
from dimwidgets.records.subject import Origin, Subject
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

GIVEN = "given"


class DataChooser:
    """Adds the controls "data", "data_<setting>" for each slider of a generator, and "rows".

    `choices` lists the catalogue's names to offer; by default, all those that `accepts` passes.
    `origin` tells how `data` was made, where the caller knows better than this class.
    """

    def __init__(
        self,
        view: View,
        data: Any,
        y: Any = None,
        *,
        label: str | None = None,
        settings: Mapping[str, Any] | None = None,
        choices: Sequence[str] | None = None,
        accepts: Callable[[Entry], bool] = lambda _: True,
        most_rows: int,
        origin: Origin | None = None,
    ) -> None:
        self._view: View = weakref.proxy(view)
        self._most_rows = most_rows
        self._sliders: Sequence[Slider] = ()
        is_name = isinstance(data, str) and data in CATALOGUE and y is None and label is None
        given = None if is_name else datasets.as_dataset(data, y, label=label)
        positions = given.report.positions if given and given.report and not isinstance(data, Dataset) else ()
        origin = origin or Origin(_origin(data, y, label), positions=positions)
        self._load = lru_cache(1)(partial(_subject, given, origin))
        names = [name for name, entry in CATALOGUE.items() if accepts(entry)] if choices is None else choices
        options = {given.title: GIVEN} if given else {}
        for name in [data, *names] if is_name and data not in names else names:
            options.setdefault(CATALOGUE[name].title, name)
        view.add("data", controls.choice("data", data if is_name else GIVEN, options), "data")
        view.board.offer("data", len(options) > 1)
        if is_name and settings:
            datasets.load(data, **settings)  # refuses a wrong setting by name
        self._add_sliders(settings or {})
        self._offer_rows()

    @property
    def subject(self) -> Subject:
        return self._subject(self._view.__getitem__)

    def owns(self, name: str) -> bool:
        return name in ("data", "rows", *(f"data_{slider.name}" for slider in self._sliders))

    def prepare(self, name: str) -> None:
        """Load the data that a control has just asked for, so that `changed` finds it ready."""
        view = self._view
        if name == "data":
            chosen = view.controls["data"].value
            self._load(
                chosen, self._most_rows, **{slider.name: slider.default for slider in _sliders(chosen)}
            )
        elif not name or self.owns(name):
            self._subject(lambda key: controls.reading(view.controls[key]))

    def changed(self, name: str) -> None:
        if name != "rows":
            self._view.remove("rows")
            if name == "data":
                self._add_sliders({})
            self._offer_rows()

    def release(self) -> None:
        self._load.cache_clear()

    def _subject(self, read: Callable[[str], Any]) -> Subject:
        most_rows = read("rows") if "rows" in self._view.controls else self._most_rows
        settings = {slider.name: read(f"data_{slider.name}") for slider in self._sliders}
        return self._load(read("data"), most_rows, **settings)

    def _add_sliders(self, settings: Mapping[str, float]) -> None:
        for slider in self._sliders:
            self._view.remove(f"data_{slider.name}")
        self._sliders = _sliders(self._view["data"])
        for slider in self._sliders:
            value = settings.get(slider.name, slider.default)
            control = controls.slider(slider.label.lower(), value, slider.low, slider.high, slider.step)
            self._view.add(f"data_{slider.name}", control, "data")

    def _offer_rows(self) -> None:
        if (count := self.subject.n_whole) > self._most_rows:
            options = {f"a sample of {self._most_rows:,}": self._most_rows, f"all {count:,} (slow)": count}
            self._view.add("rows", controls.choice("rows", self._most_rows, options), "data")


def _sliders(name: str) -> Sequence[Slider]:
    return () if name == GIVEN else CATALOGUE[name].sliders


def _subject(given: Dataset | None, origin: Origin, name: str, most_rows: int, **settings: Any) -> Subject:
    if given is not None and name == GIVEN:
        return Subject(given, origin, most_rows)
    code = f"data = {call('datasets.load', name, **settings)}"
    return Subject(datasets.load(name, **settings), Origin(code), most_rows)


def _origin(data: Any, y: Any, label: str | None) -> str:
    if isinstance(data, str | PathLike) and y is None:
        return f"data = {call('datasets.as_dataset', fspath(data), label=label)}"
    arguments = ("X", "y") if y is not None else ("X",) if label is None else ("X", f"label={label!r}")
    return f"data = datasets.as_dataset({', '.join(arguments)})  # the data that you gave the explorer"
