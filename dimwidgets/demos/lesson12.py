"""NCA: pictures that use labels."""

from typing import Any

from dimwidgets import datasets
from dimwidgets.demos.presets import preset
from dimwidgets.records.subject import Origin
from dimwidgets.widgets import LinearCompare, NCAExplorer
from dimwidgets.widgets.core.view import View
from dimwidgets.widgets.teaching.two_scores import TwoScores

RINGS: dict[str, Any] = {"data": "rings", "settings": {"n": 1000}, "choices": ["rings"], "init": "wide"}
LOUDEST_NOISE = 30


def offering(view: View, *names: str) -> View:
    view.board.offer_only(*names)
    return view


@preset(lesson=12)
def two_scores() -> TwoScores:
    """As a projection turns, the consistency score jumps in steps while its expectation stays smooth."""
    return TwoScores()


@preset(lesson=12)
def nca_learns() -> NCAExplorer:
    """From a random matrix, NCA sorts the wines, and the held-out ones follow."""
    return NCAExplorer("wine", init="random", choices=["wine"])


@preset(lesson=12)
def hidden_rings() -> View:
    """NCA finds five rings in 2 of 500 columns, where PCA and LDA see only noise."""
    view = LinearCompare(**RINGS, standardize=False)
    view.controls["data_noise"].max = LOUDEST_NOISE
    return offering(view, "data_noise", "held_out")


@preset(lesson=12)
def wine_three_ways() -> LinearCompare:
    """In raw units PCA mixes the wines; with the labels' help, LDA and NCA part them."""
    return LinearCompare("wine", standardize=False, choices=["wine"])


@preset(lesson=12)
def faces_three_ways() -> View:
    """Three images a person make tidy maps of the training faces, and looser ones of new faces."""
    faces = datasets.load("faces").take(slice(180))
    origin = Origin('data = datasets.load("faces").take(slice(180))')
    view = LinearCompare(faces, origin=origin, choices=[], held_out=0.7, unfold=["n_components"])
    return offering(view, "n_components", "held_out", "show", "search")


@preset(lesson=12)
def learning_by_heart() -> View:
    """With as many columns as rows, NCA sorts the training rows almost perfectly and new rows not at all."""
    return offering(NCAExplorer(**RINGS, unfold=["held_out"]), "standardize", "held_out")
