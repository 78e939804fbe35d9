"""The controls that pick a view's data: a list of sets, a generator's sliders, and a sample of large data."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from os import PathLike, fspath
from typing import Any, NamedTuple

import numpy as np

from dimwidgets import datasets
from dimwidgets.arrays import Array
from dimwidgets.datasets import CATALOGUE, Dataset, Entry
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.explorers.script import call
from dimwidgets.widgets.explorers.subject import Subject

GIVEN = "given"


class Origin(NamedTuple):
    code: str
    """Python that sets `data`."""
    note: str = ""
    """What was done to the user's table, for the caption."""
    rows: Array | None = None
    """Where each row stands in the user's table, if some were dropped."""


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
        self._slider_names: list[str] = []
        is_name = isinstance(data, str) and data in CATALOGUE and y is None and label is None
        self._given = None if is_name else datasets.as_dataset(data, y, label=label)
        self._origin = origin or Origin(_origin(data, y, label))
        names = [name for name, entry in CATALOGUE.items() if accepts(entry)] if choices is None else choices
        options = {self._given.title: GIVEN} if self._given else {}
        for name in [data, *names] if is_name and data not in names else names:
            options.setdefault(CATALOGUE[name].title, name)
        view.add("data", controls.choice("data", data if is_name else GIVEN, options), "data")
        if len(options) == 1:
            view.controls["data"].layout.display = "none"
        if is_name and settings:
            datasets.load(data, **settings)  # refuses a wrong setting by name
        self._add_sliders(settings or {})
        self._load()

    @property
    def data(self) -> Dataset:
        return self.subject.data

    def changed(self, name: str) -> bool:
        """Follow a control, and say whether it was one of these."""
        if name == "data":
            self._add_sliders({})
        if name == "rows":
            self._take_rows()
        elif name == "data" or name in self._slider_names:
            self._load()
        else:
            return False
        return True

    def note(self) -> str:
        """Says so if the map is of a sample, or of a table that was altered."""
        shown, whole = self.subject.n_rows, len(self.whole.X)
        sample = f"a random sample of {shown:,} of the {whole:,} rows" if shown < whole else ""
        return " · ".join(filter(None, [self._origin.note, sample]))

    def code(self) -> str:
        """Python that sets `data` to the rows on screen."""
        name = self._view["data"]
        loaded = f"data = {call('datasets.load', name, **self._settings())}"
        made, shown = self._origin.code if name == GIVEN else loaded, self.subject.n_rows
        return f"{made}\ndata = data.sample({shown})" if shown < len(self.whole.X) else made

    def _add_sliders(self, settings: Mapping[str, float]) -> None:
        for name in self._slider_names:
            self._view.remove(name)
        sliders = () if self._view["data"] == GIVEN else CATALOGUE[self._view["data"]].sliders
        self._slider_names = [f"data_{slider.name}" for slider in sliders]
        for name, slider in zip(self._slider_names, sliders, strict=True):
            value = settings.get(slider.name, slider.default)
            self._view.add(
                name,
                controls.slider(slider.label.lower(), value, slider.low, slider.high, slider.step),
                "data",
            )

    def _settings(self) -> dict[str, Any]:
        return {name.removeprefix("data_"): self._view[name] for name in self._slider_names}

    def _load(self) -> None:
        name = self._view["data"]
        self.whole = self._given if self._given and name == GIVEN else datasets.load(name, **self._settings())
        count = len(self.whole.X)
        self._view.remove("rows")
        if count > self._most_rows:
            options = {f"a sample of {self._most_rows:,}": self._most_rows, f"all {count:,} (slow)": count}
            self._view.add("rows", controls.choice("rows", self._most_rows, options), "data")
        self._take_rows()

    def _take_rows(self) -> None:
        whole = self.whole
        is_sample = "rows" in self._view.controls and self._view["rows"] < len(whole.X)
        rows = whole.sample_rows(self._view["rows"]) if is_sample else np.arange(len(whole.X))
        self.rows = rows if self._origin.rows is None else self._origin.rows[rows]
        """Where the rows on screen stand in the whole data."""
        self.subject = Subject(whole.take(rows) if is_sample else whole)


def take_options(keywords: dict[str, Any]) -> dict[str, Any]:
    """Move the chooser's own arguments out of a view's keyword arguments."""
    return {
        name: keywords.pop(name) for name in ("label", "settings", "choices", "origin") if name in keywords
    }


def _origin(data: Any, y: Any, label: str | None) -> str:
    if isinstance(data, str | PathLike) and y is None:
        return f"data = {call('datasets.as_dataset', fspath(data), label=label)}"
    arguments = ("X", "y") if y is not None else ("X",) if label is None else ("X", f"label={label!r}")
    return f"data = datasets.as_dataset({', '.join(arguments)})  # the data that you gave the explorer"
