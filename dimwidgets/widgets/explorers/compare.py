"""Two to four runs on one timeline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sklearn.base import clone

from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.base.frames import Frame
from dimwidgets.widgets.explorers import parameters
from dimwidgets.widgets.explorers.explorer import Explorer
from dimwidgets.widgets.explorers.runs import Run

LETTERS = "ABCD"
METHOD_NAMES = {"TSNE": "t-SNE"}


class Compare(Explorer):
    """Methods, perplexities or seeds side by side, with linked hover and selection and their quality scores.

    >>> Compare("digits", runs=[SNE(), TSNE()])
    >>> Compare("wine", runs={"local": TSNE(perplexity=3), "global": TSNE(perplexity=100)})

    `sliders` names the parameters that get a control. Runs that agree on a parameter share one control
    under its name; otherwise each has its own: "perplexity_A", "perplexity_B" and so on.
    The other arguments are those of `Explorer`.
    """

    most_rows = 5000

    def __init__(
        self,
        data: Any = "digits",
        y: Any = None,
        *,
        runs: Sequence[Any] | Mapping[str, Any],
        sliders: Sequence[str] = ("perplexity", "n_neighbors", "min_dist"),
        **options: Any,
    ) -> None:
        if not 2 <= len(runs) <= len(LETTERS):
            raise ValueError(f"Compare takes two to four runs, not {len(runs)}.")
        if unknown := [name for name in sliders if name not in parameters.CONTROLS]:
            raise ValueError(
                f"There is no control for {unknown[0]!r}; there are {', '.join(parameters.CONTROLS)}."
            )
        estimators = runs.values() if isinstance(runs, Mapping) else runs
        self._templates = dict(zip(LETTERS, map(clone, estimators), strict=False))
        self._titles = list(runs) if isinstance(runs, Mapping) else _titles(self._templates)
        self._sliders = [name for name in sliders if name != "max_iter"]
        self._random_starts = False
        super().__init__(data, y, **options)

    @property
    def estimator(self) -> Any:
        """The first run's."""
        return self.runs()[0].estimator

    def runs(self) -> list[Run]:
        runs = []
        for title, (letter, template) in zip(self._titles, self._templates.items(), strict=True):
            names = {name: p for name, p in self._driven.items() if name in (p, f"{p}_{letter}")}
            settings = {parameter: self[name] for name, parameter in names.items()}
            settings["random_state"] = self.seed + (getattr(template, "random_state", None) or 0)
            settings |= {"init": "random"} if self._random_starts else {}
            runs.append(Run(title, self._configured(template, settings), self.chooser.subject))
        return runs

    def map_panel(self, frame: Frame, run: Run, **look: Any) -> Panel:
        """The title names the settings in which this run differs from the others."""
        letter = LETTERS[self._titles.index(run.title)]
        own = [self._change_text(name) for name in self._driven if name.endswith(f"_{letter}")]
        title = ", ".join([run.title, *(text.replace(f" {letter} ", " ") for text in own)])
        return replace(super().map_panel(frame, run, **look), title=title)

    def reseed(self) -> None:
        self._random_starts = True
        super().reseed()

    def _add_parameters(self, opening: dict[str, Any], unfold: Sequence[str]) -> None:
        n_rows = len(self.data.X)
        for parameter in self._sliders:
            owners = {letter: run for letter, run in self._templates.items() if parameter in run.get_params()}
            values = {
                letter: parameters.opening_value(run, parameter, n_rows) for letter, run in owners.items()
            }
            if len(set(values.values())) == 1:
                self._drive(parameter, parameter, values.popitem()[1], "main", is_given=True)
                continue
            for letter, value in values.items():
                self._drive(
                    f"{parameter}_{letter}", parameter, value, "main", is_given=True
                ).description += f" {letter}"
        longest = max(getattr(run, "max_iter", 0) for run in self._templates.values())
        self._drive("max_iter", "max_iter", opening.pop("max_iter", longest), "main", is_given=True)


def _titles(estimators: Mapping[str, Any]) -> list[str]:
    names = [METHOD_NAMES.get(type(run).__name__, type(run).__name__) for run in estimators.values()]
    lettered = [f"{name} {letter}" for name, letter in zip(names, estimators, strict=True)]
    return names if len(set(names)) == len(names) else lettered
