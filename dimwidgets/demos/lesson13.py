"""Nearest neighbours and learned metrics."""

from dimwidgets.demos.lesson12 import offering
from dimwidgets.demos.presets import preset
from dimwidgets.plots.supervised import MOST_NAMED_BARS
from dimwidgets.widgets import NCAExplorer
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.teaching.decision_surface import DecisionSurface
from dimwidgets.widgets.teaching.rank_errors import RankErrors


@preset(lesson=13)
def decision_surface() -> DecisionSurface:
    """Fifteen neighbours trace a winding border; one follows the noise, and 75 blur it away."""
    return DecisionSurface()


@preset(lesson=13)
def rank_against_error() -> RankErrors:
    """Eight learned directions classify the digits nearly as well as all 64 pixels."""
    return RankErrors()


@preset(lesson=13)
def diagonal_metric() -> View:
    """A diagonal A picks the two ring columns out of twelve."""
    settings = {"n": 600, "dimensions": 12}
    view = NCAExplorer(
        "rings", settings=settings, choices=["rings"], n_components=None, diagonal=True, unfold=["diagonal"]
    )
    view.controls["data_dimensions"].max = MOST_NAMED_BARS
    return offering(view, "diagonal", "data_dimensions", "n_components", "penalty")
