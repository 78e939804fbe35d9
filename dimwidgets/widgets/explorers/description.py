"""What the explorer needs to know about a method. Any estimator, function or finished map can do without."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import isnan
from typing import Any

from dimwidgets.datasets import Entry
from dimwidgets.drawing.scene import Panel
from dimwidgets.plots.neighbourhood import similarity_panel
from dimwidgets.records.lens import Lens
from dimwidgets.records.plan import Plan
from dimwidgets.records.runs import Run
from dimwidgets.widgets.explorers.parameters import PARAMETERS, Parameter


def loss_and_similarities(lens: Lens, loss: str) -> list[Panel]:
    """The loss curve and an inspected row's P against its Q, as far as the method has them."""
    curve = [] if isnan(lens.shot.latest(loss)) else [lens.shot.trace(loss)]
    return curve + ([similarity_panel(lens.explanation)] if lens.explanation else [])


@dataclass(frozen=True)
class Description:
    name: str
    estimator: Any
    """With the values that the controls open at."""
    shown: tuple[str, ...] = ()
    folded: tuple[str, ...] = ()
    """The parameters that get a control: in sight, and under "More settings"."""
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    """Their controls, where `PARAMETERS` has none or another."""
    loss: str = "loss"
    side_panels: Callable[[Lens, str], list[Panel]] = loss_and_similarities
    plan: type[Plan] = Plan
    """For a picture that is more than a map with side panels."""
    switches: Mapping[str, str] = field(default_factory=dict)
    """Further fields of `Look` that the plan draws, each with its label."""
    runs: Callable[[Run], list[Run]] = lambda run: [run]
    """What to play for the run that the controls describe."""
    accepts: Callable[[Entry], bool] = lambda entry: not entry.has_gaps
    """Which data sets to offer."""
    most_rows: int = 20_000
    """Larger data opens as a sample."""
    is_open_ended: bool = False
    """Whether `max_iter` only ends a run, and has no say in its steps."""
    pace: float = 120.0
    height: int = 420

    def parameter(self, name: str) -> Parameter | None:
        return self.parameters.get(name) or PARAMETERS.get(name)
