"""An estimator's run, with a data chooser, its parameters as controls, and a lens on the map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import clone

from dimwidgets.datasets import Entry
from dimwidgets.drawing.colours import label_text
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.methods.base.frames import Frame
from dimwidgets.plots.neighbourhood import similarity_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control
from dimwidgets.widgets.explorers import abreast, parameters, scores
from dimwidgets.widgets.explorers.chooser import DataChooser, take_options
from dimwidgets.widgets.explorers.lens import Lens
from dimwidgets.widgets.explorers.map_view import MapView
from dimwidgets.widgets.explorers.runs import Run, in_step, parts
from dimwidgets.widgets.explorers.script import constructor, script
from dimwidgets.widgets.timeline.playback import Playback
from dimwidgets.widgets.timeline.tape import Gauges


class Explorer(MapView, Playback):
    """A subclass names its `method`, and which parameters are `shown` and which `folded` away.

    Parameters
    ----------
    data, y, label
        A data set's name, a path, a Dataset, a DataFrame with the name of its `label` column, or X with `y`.
    settings
        The opening values of a generated data set's sliders.
    choices
        The names of the data sets to offer; by default, all that suit the method.
    unfold
        Folded parameters to show from the start.
    point
        A row to inspect from the start, as if it had been clicked.
    **opening
        The estimator's parameters, and the opening values of other controls, such as `colour` and `show`.
    """

    method: ClassVar[Any]
    shown: ClassVar[tuple[str, ...]] = ("max_iter",)
    folded: ClassVar[tuple[str, ...]] = ()
    own_controls: ClassVar[Mapping[str, Any]] = {}
    """Makers of controls, where this method's differ from those of `parameters.CONTROLS`."""
    height = 420
    most_rows: ClassVar[int] = 20_000
    """Larger data opens as a sample."""
    has_axes: ClassVar[bool] = False

    def __init__(
        self,
        data: Any = "digits",
        y: Any = None,
        *,
        unfold: Sequence[str] = (),
        point: int | None = None,
        **opening: Any,
    ) -> None:
        super().__init__()
        self.chooser = DataChooser(
            self, data, y, accepts=self.accepts, most_rows=self.most_rows, **take_options(opening)
        )
        self.seed = opening.pop("random_state", 0)
        self._driven: dict[str, str] = {}  # the parameter that each control sets
        self._add_parameters(opening, unfold)
        self.lens = Lens(self, self.chooser)
        self.open_with(opening)
        self.inspect(point)
        self.restart()
        self.tape.halt()  # making the tape checks the parameters, so that a wrong argument raises here

    # What a subclass may change

    @staticmethod
    def accepts(entry: Entry) -> bool:
        return not entry.has_gaps

    def runs(self) -> list[Run]:
        run = Run("this run", self.estimator, self.chooser.subject)
        if "check" not in self.controls or not self["check"]:
            return [run]
        others = [clone(run.estimator).set_params(init="random", random_state=self.seed + k) for k in (1, 2)]
        seeds = [Run(f"seed {other.random_state}", other, run.subject) for other in others]
        return [run, *seeds, Run("shuffled columns", run.estimator, run.subject.shuffled)]

    def map_panel(self, frame: Frame, run: Run, **look: Any) -> Panel:
        return self.lens.panel(
            frame.embedding, run.neighbours, self._explain(frame), axes=self.has_axes, **look
        )

    def side_panels(self, frame: Frame) -> list[Panel]:
        explanation = self._explain(frame)
        return [self.trace(frame), *([similarity_panel(explanation)] if explanation else [])]

    # From Python

    @property
    def estimator(self) -> Any:
        """A new estimator with the present settings."""
        return self._configured(
            self._template, {parameter: self[name] for name, parameter in self._driven.items()}
        )

    def code(self) -> str:
        """Python for a fresh run with the present settings. It leaves the map in `embedding`."""
        runs = [run for run in self.runs() if run.subject is self.chooser.subject]
        lines = []
        for k, run in enumerate(runs):
            arguments = (
                "data.X, data.y" if run.estimator.__sklearn_tags__().target_tags.required else "data.X"
            )
            name = f"embedding_{k + 1}" if k else "embedding"
            lines.append(f"{name} = {constructor(run.estimator)}.fit_transform({arguments})")
        return script(self.chooser.code(), [run.estimator for run in runs], lines)

    def table(self) -> pd.DataFrame:
        frames = parts(self.frame)
        prefixes = [f"{run.title} " for run in self._runs] if len(frames) > 1 else [""]
        return self.lens.table(
            {prefix: frame.embedding for prefix, frame in zip(prefixes, frames, strict=True)}
        )

    # The player's hooks

    def steps(self, start: Frame | None, stop: int) -> Iterator[Frame]:
        runs = self.runs()
        frames = in_step(runs, start, stop)
        self._runs = runs
        return frames

    def gauges(self) -> Gauges:
        if len(self._runs) > 1:
            return abreast.gauges(self._runs, self.lens.count)
        run, count = self._runs[0], self.lens.count
        return Gauges(super().gauges().during, lambda frame: scores.all_scores(run, frame.embedding, count))

    def panels_at(self, frame: Frame) -> Layout:
        self.height = type(self).height if len(self._runs) <= 2 else abreast.TWO_ROWS_HEIGHT
        if len(self._runs) == 1:
            return [replace(self.map_panel(frame, self._runs[0]), width=1.7), self.side_panels(frame)]
        maps = [
            self.map_panel(f, run, title=run.title) for run, f in zip(self._runs, parts(frame), strict=True)
        ]
        return abreast.layout(
            maps, self.trace(frame, *(run.title for run in self._runs), title="neighbours kept")
        )

    def caption_at(self, frame: Frame) -> str:
        reading = self.tape.reading_at(frame.iteration)
        notes = [self.chooser.note(), self.lens.note()]
        if len(self._runs) == 1:
            return " · ".join(filter(None, [super().caption_at(frame), scores.in_words(reading), *notes]))
        return "\n".join([" · ".join(filter(None, notes)), *abreast.captions(self._runs, reading)])

    def changed(self, name: str) -> None:
        if self.chooser.changed(name):
            self.lens.follow_data()
            for control, parameter in self._driven.items():
                parameters.fit_to_rows(
                    parameter, self.controls[control], len(self.data.X), is_new_data=name == "data"
                )
            self.restart()
        elif name == "check" or self._driven.get(name) in parameters.RESTARTING:
            self.restart()
        elif name in self._driven and name != "max_iter":
            self.reform(name, self._change_text(name))
        elif not self.lens.changed(name):
            super().changed(name)

    def reseed(self) -> None:
        """Most starts ignore the seed, so this also switches to a random one."""
        if "init" in self.controls and self["init"] != "wide":
            with self.adjusting():
                self.controls["init"].value = "random"
        super().reseed()

    def _add_parameters(self, opening: dict[str, Any], unfold: Sequence[str]) -> None:
        """Takes the estimator's parameters out of `opening`."""
        given = {name: opening.pop(name) for name in self.method().get_params() if name in opening}
        self._template = self.method(**given)
        for name in (*self.shown, *self.folded):
            value = parameters.opening_value(self._template, name, len(self.data.X))
            if isinstance(value, str) or np.ndim(value) == 0:  # an array as `init` has no control
                self._drive(
                    name, name, value, "main" if name in (*self.shown, *unfold) else "more", name in given
                )
        if "init" in self.controls:
            self.add("check", controls.switch("Is this cluster real?"), "look")

    def _drive(self, name: str, parameter: str, value: Any, shelf: Any, is_given: bool) -> Control:
        control = {**parameters.CONTROLS, **self.own_controls}[parameter](value)
        parameters.fit_to_rows(parameter, control, len(self.data.X), keep_value=is_given)
        self.add(name, control, shelf)
        self._driven[name] = parameter
        return control

    def _configured(self, template: Any, settings: dict[str, Any]) -> Any:
        settings = {"random_state": self.seed} | settings
        if self.data.is_dissimilarity:
            settings["metric"] = "precomputed"
        known = template.get_params()
        return clone(template).set_params(
            **{name: value for name, value in settings.items() if name in known}
        )

    def _change_text(self, name: str) -> str:
        control, value = self.controls[name], self[name]
        text = label_text(value) if isinstance(value, float) else getattr(control, "label", value)
        return f"{control.description} {text}"

    def _explain(self, frame: Any) -> Any:
        row = self.lens.focus
        return frame.explain(row) if row is not None and hasattr(frame, "explain") else None
