"""A data set for each linear method, on which it beats the others."""

from typing import Any

from dimwidgets.datasets.contests import CONTESTS, contest
from dimwidgets.drawing.scene import Layout
from dimwidgets.gallery import METHODS, compete
from dimwidgets.plots.contests import by_signal, columns_panel, outcome_panels, score_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View


class Gallery(View):
    """Opens on the data made for the method `data`. The other controls are "setting", "seed" and "method"."""

    def __init__(self, data: str = "PCA", **opening: Any) -> None:
        super().__init__()
        contest(data)  # refuses a wrong name
        self.add("data", controls.buttons("data made for", data, list(CONTESTS)), "data")
        self._add_setting()
        self.add("seed", controls.slider("sample", 0, 0, 20))
        self._compete()
        self._add_methods()
        self.open_with(opening)

    def changed(self, name: str) -> None:
        if name == "data":
            self._add_setting()
        if name != "method":
            self._compete()
        if name == "data":
            self._add_methods()

    def panels(self) -> Layout:
        name, colour = self["method"], by_signal(self._signal)
        return [
            columns_panel(self._X, colour),
            outcome_panels(name, self.results[name], self._signal, colour),
            score_panel(self.results, name),
        ]

    def caption(self) -> str:
        name = self["method"]
        story = contest(self["data"]).story(self["setting"])
        return f"Simulated. {story}\n{name}: chases {METHODS[name].chases}"

    def _add_setting(self) -> None:
        knob = contest(self["data"]).slider
        self.add("setting", controls.slider(knob.label, knob.default, knob.low, knob.high, knob.step))

    def _add_methods(self) -> None:
        self.add("method", controls.buttons("look at", self["data"], list(self.results)))

    def _compete(self) -> None:
        sample = contest(self["data"]).sample(self["seed"], self["setting"])
        self._X, self._signal = sample.X[sample.held_out], sample.signal[sample.held_out]
        self.results = compete(sample)
