"""Maps that were made with labels: their held-out rows, their errors and the weights of their matrix."""

from dataclasses import replace

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.drawing.colours import BLUE, by_value
from dimwidgets.drawing.marks import Labels, Mark, Picture, Points, Segments, lying_bars, pairs
from dimwidgets.drawing.scene import Panel
from dimwidgets.holdout import Errors, Split

MOST_NAMED_BARS = 20
LONGEST_NAME = 12
HEAVIEST_NAMED = 3


def with_hollow_test_rows(panel: Panel, split: Split) -> Panel:
    """The map with each held-out row as a ring, in every mark that shows rows."""
    marks: list[Mark] = []
    for mark in panel.marks:
        if isinstance(mark, Points) and mark.rows is not None and split.test.size:
            is_test = np.isin(mark.rows, split.test)
            marks += [_some(mark, mark.rows, ~is_test), replace(_some(mark, mark.rows, is_test), hollow=True)]
        else:
            marks.append(mark)
    return replace(panel, marks=marks)


def errors_in_words(errors: Errors) -> str:
    test = "" if np.isnan(errors.test) else f" · test error {errors.test:.1%}"
    return f"training error {errors.training:.1%}{test} · K = {errors.n_neighbors}"


def column_weights(components: Array, deviations: Array) -> Array:
    """How far a point moves in the map when one column changes by its standard deviation."""
    return np.asarray(np.linalg.norm(components, axis=0) * deviations)


def weights_panel(weights: Array, data: Dataset) -> Panel:
    """Named bars for a few columns, a picture for pixels, and otherwise stems with the heaviest named."""
    names = [_short(name) for name in data.feature_names or [f"column {j}" for j in range(len(weights))]]
    places, title, unit = np.arange(1, len(weights) + 1), "weights of A", "move per SD"
    if data.images is not None and data.images[0].size == len(weights):
        height, width = data.images.shape[1:3]
        weights = np.linalg.norm(weights.reshape(height * width, -1), axis=1)  # over a pixel's colours
        shades = by_value(weights / (weights.max() or 1), "weight ÷ largest", 0, 1)
        picture = Picture(shades.codes.reshape(height, width), (0, width, 0, height), colour=shades)
        return Panel([picture], title=f"{title}, by pixel", is_map=True, axes=False)
    if len(weights) <= MOST_NAMED_BARS:
        lying = lying_bars(-places, weights)
        ticks = dict(zip(map(float, -places), names, strict=True))
        return Panel(
            [lying], title=title, xlabel=unit, xlim=(0, 1.05 * weights.max() or 1), yticks=ticks, width=1.25
        )
    tops, heaviest = pairs(places, weights), np.argsort(-weights)[:HEAVIEST_NAMED]
    heaviest = heaviest[weights[heaviest] >= weights.max() / 4]
    marks = [
        Segments(pairs(places, 0), tops, colour=BLUE),
        Points(tops, size=4, tips=names, colour=BLUE),
        Labels(tops[heaviest], [names[j] for j in heaviest], size=11),
    ]
    return Panel(marks, title=title, xlabel="column number", ylabel=unit, xlog=True)


def _some(points: Points, rows: Array, chosen: Array) -> Points:
    colour = points.colour if isinstance(points.colour, str) else points.colour.take(chosen)
    return replace(points, xy=points.xy[chosen], rows=rows[chosen], colour=colour)


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
