"""The control for each estimator parameter, the same in every explorer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from dimwidgets.methods.tsne.neighbour_embedding import default_perplexity
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.controls import Control

MOST_NEIGHBOURS = 200
_RATES = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]
_STRESSES = {"Kruskal": "kruskal", "Sammon": "sammon", "classical": "classical", "non-metric": "nonmetric"}


def _iterations(value: int) -> Control:
    return controls.slider("iterations", value, 0, max(2 * value, 500))


def _learning_rate(value: Any) -> Control:
    return controls.stops("learning rate", value, ["auto", *sorted({value, *_RATES} - {"auto"})])


CONTROLS: dict[str, Callable[[Any], Control]] = {
    "affinities": partial(
        controls.choice, "P over", options={"nearest rows": "nearest", "all pairs": "exact"}
    ),
    "dof": partial(controls.log_slider, "tail (dof)", low=0.3, high=100),
    "early_exaggeration": partial(controls.slider, "exaggeration", low=1.0, high=32.0, step=0.5),
    "init": partial(controls.choice, "start", options=["pca", "random"]),
    "learning_rate": _learning_rate,
    "max_iter": _iterations,
    "metric": partial(controls.choice, "distance", options=["euclidean", "cosine"]),
    "min_dist": partial(controls.slider, "min. distance", low=0.0, high=1.0, step=0.01),
    "n_components": partial(controls.buttons, "dimensions", options=[1, 2, 3]),
    "n_neighbors": partial(controls.slider, "neighbours", low=2, high=MOST_NEIGHBOURS),
    "perplexity": partial(controls.log_slider, "perplexity", low=2, high=MOST_NEIGHBOURS),
    "stress": partial(controls.buttons, "stress", options=_STRESSES),
    "symmetric": partial(controls.switch, "symmetric P and Q"),
}

# These shape the beginning of a run, so changing one begins afresh.
RESTARTING = ("init", "early_exaggeration", "n_components")


def opening_value(estimator: Any, name: str, n_rows: int) -> Any:
    value = getattr(estimator, name)
    return default_perplexity(n_rows) if name == "perplexity" and value is None else value


def fit_to_rows(
    name: str, control: Control, n_rows: int, *, keep_value: bool = False, is_new_data: bool = True
) -> None:
    """A row cannot have more neighbours than there are other rows.

    A value that was meant for other data returns to the default once it covers half of them.
    """
    if name not in ("perplexity", "n_neighbors"):
        return
    value = control.value
    fewest = 2 if name == "n_neighbors" else 1  # UMAP counts the row itself
    most = max(fewest, min(n_rows - 1, max(MOST_NEIGHBOURS, value)))
    if keep_value:  # a value that the user typed is refused by the estimator, not quietly lowered
        most = max(most, value)
    elif value > (n_rows - 1) / (2 if is_new_data else 1):
        value = type(value)(max(min(2, most), default_perplexity(n_rows)))
    if name == "perplexity":
        control.min = 0 if min(most, value) <= 2 else np.log10(2)
        control.max = np.log10(most)
    else:
        control.min = min(2, most)
        control.max = most
    control.value = value
