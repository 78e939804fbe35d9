"""Tables of results as bars, with the numbers written on."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dimwidgets.drawing.colours import AMBER, BLUE, PURPLE
from dimwidgets.drawing.marks import Labels, Mark, Segments, lying_bars, pairs
from dimwidgets.drawing.render import draw
from dimwidgets.drawing.scene import Panel

SERIES_COLOURS = (BLUE, AMBER, PURPLE)
INCHES_A_BAR = 0.22


def result_bars(
    series: Mapping[str, Any], xlabel: str = "kNN test error, %", *, title: str = "", ax: Axes | None = None
) -> Axes:
    """A group of bars for each method, and a colour for each of up to three series.

    A series maps methods to one number or to repeats, as the columns of a DataFrame do. Repeats are shown
    as their mean ± one standard deviation.
    """
    if not 1 <= len(series) <= len(SERIES_COLOURS):
        raise ValueError(f"result_bars takes one to three series, not {len(series)}.")
    methods = list(dict.fromkeys(method for results in series.values() for method in results))
    thickness, longest = 0.8 / len(series), 0.0
    marks: list[Mark] = []
    for k, (name, results) in enumerate(series.items()):
        repeats = [pd.Series(results[method], dtype=float) for method in results]
        means, spreads = np.array([(values.mean(), values.std()) for values in repeats]).T
        places = 0.4 - (k + 0.5) * thickness - np.array([methods.index(method) for method in results])
        ends = means + np.nan_to_num(spreads)
        texts = [
            f"{m:.3g}" if np.isnan(s) else f"{m:.1f} ± {s:.1f}" for m, s in zip(means, spreads, strict=True)
        ]
        marks += [
            lying_bars(places, means, thickness, colour=SERIES_COLOURS[k], label=name),
            Segments(pairs(2 * means - ends, places), pairs(ends, places)),
            Labels(pairs(ends, places), texts, size=11),
        ]
        longest = max(longest, ends.max())
    ticks = {-float(k): str(method) for k, method in enumerate(methods)}
    panel = Panel(
        marks, title, xlabel, xlim=(0, 1.65 * longest or 1), ylim=(0.5 - len(ticks), 0.5), yticks=ticks
    )
    drawn = draw(panel, ax)
    if ax is None and isinstance(drawn.figure, Figure):
        drawn.figure.set_figheight(0.9 + INCHES_A_BAR * len(series) * len(ticks))
    return drawn
