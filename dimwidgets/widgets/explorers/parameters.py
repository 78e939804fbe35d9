"""The control for each parameter that several methods have, and the limits that the data sets to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from dimwidgets.methods.base.metrics import OF_AMOUNTS, OF_PRESENCE
from dimwidgets.methods.tsne.neighbour_embedding import default_perplexity
from dimwidgets.records.subject import Subject
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control
from dimwidgets.widgets.timeline.playback import iterations_control

MOST_NEIGHBOURS = 200
USUAL_METRICS = ("euclidean", "cosine", "correlation", "manhattan", "braycurtis", "jaccard")
RATES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


class Limit(NamedTuple):
    """The value that a control takes on this data, and its range."""

    value: Any
    span: tuple[float, float] | None = None
    why: str = ""
    """For the caption, if this is not the value that the reader wanted."""
    is_locked: bool = False


@dataclass(frozen=True)
class Parameter:
    label: str
    control: Callable[[str, Any], Control]
    """Makes the control from its label and its opening value."""
    restarts: bool = False
    """Whether it shapes the beginning of a run, so that a change begins afresh."""
    limit: Callable[[Any, Subject, Mapping[str, Any]], Limit] = lambda wanted, _subject, _others: Limit(
        wanted
    )
    """Takes the value that the reader wants, the data, and the estimator's parameters."""


def start(*options: str) -> Parameter:
    return Parameter("start", partial(controls.choice, options=options), restarts=True)


def auto_or(*numbers: float) -> Callable[[str, Any], Control]:
    return lambda label, value: controls.stops(label, value, ["auto", *sorted({value, *numbers} - {"auto"})])


def _perplexity(wanted: float | None, subject: Subject, opening: Mapping[str, Any]) -> Limit:
    """A row cannot have more neighbours than there are other rows."""
    default, first = default_perplexity(subject.most_neighbours + 1), opening["perplexity"] or 2
    least = 1 if min(default, first) < 2 else 2
    most = max(least, min(subject.most_neighbours, max(MOST_NEIGHBOURS, first)))
    if wanted is None or wanted > 1.05 * most:  # the slider rounds to two digits, so allow a little over
        return Limit(default, (least, most), f"perplexity {wanted:g} needs more rows" if wanted else "")
    return Limit(min(max(wanted, least), most), (least, most))


def _n_neighbors(wanted: int, subject: Subject, opening: Mapping[str, Any]) -> Limit:
    most = max(2, min(subject.most_neighbours, max(MOST_NEIGHBOURS, opening["n_neighbors"])))
    why = f"{wanted} neighbours need more rows" if wanted > most else ""
    return Limit(min(wanted, most), (min(2, wanted), most), why)


def _metric(wanted: str, subject: Subject, _: Mapping[str, Any]) -> Limit:
    X = subject.data.X
    if wanted in (*OF_AMOUNTS, *OF_PRESENCE) and not subject.data.is_dissimilarity:
        lowest = subject.kept("lowest", X.min)
        if lowest < 0 or (lowest > 0 and wanted in OF_PRESENCE):
            flaw = "has negative values" if lowest < 0 else "has no zeros"
            return Limit("euclidean", why=f"{wanted} compares counts, and this table {flaw}")
    return Limit(wanted)


def _share(label: str, value: float) -> Control:
    control = controls.slider(label, float(value), 0.0, 0.9, 0.05)
    control.readout_format = ".0%"
    return control


PARAMETERS = {
    "affinities": Parameter(
        "P over", partial(controls.choice, options={"nearest rows": "nearest", "all pairs": "exact"})
    ),
    "dof": Parameter("tail (dof)", partial(controls.log_slider, low=0.3, high=100)),
    "early_exaggeration": Parameter(
        "exaggeration", partial(controls.slider, low=1.0, high=32.0, step=0.5), True
    ),
    "held_out": Parameter("held out", _share, restarts=True),
    "init": start("pca", "random"),
    "learning_rate": Parameter("learning rate", auto_or(*RATES)),
    "max_iter": Parameter("iterations", lambda _, value: iterations_control(value)),
    "metric": Parameter("distance", partial(controls.choice, options=USUAL_METRICS), limit=_metric),
    "min_dist": Parameter("min. distance", partial(controls.slider, low=0.0, high=1.0, step=0.01)),
    "n_components": Parameter("dimensions", partial(controls.buttons, options=[1, 2, 3]), restarts=True),
    "n_neighbors": Parameter(
        "neighbours", partial(controls.slider, low=2, high=MOST_NEIGHBOURS), limit=_n_neighbors
    ),
    "perplexity": Parameter(
        "perplexity", partial(controls.log_slider, low=2, high=MOST_NEIGHBOURS), limit=_perplexity
    ),
    "symmetric": Parameter("symmetric P and Q", controls.switch),
}
