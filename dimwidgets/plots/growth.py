"""How fast a ball fills with rows as it grows, which tells their intrinsic dimension."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.neighbors import NearestNeighbors

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import MUTED, class_palette
from dimwidgets.drawing.marks import Labels, Line, Mark, Segments, pairs
from dimwidgets.drawing.render import draw
from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.base.inputs import as_features

COUNTS = np.arange(10, 81, 10)


def growth_plot(tables: Mapping[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """Rows in a ball against its radius, for each named table. The slope is the intrinsic dimension."""
    slopes = np.array([1, 2, 3])
    ends = pairs(np.minimum(8 ** (1 / slopes), 4), COUNTS[0] * np.minimum(4**slopes, 8))
    marks: list[Mark] = [
        Segments(pairs([1, 1, 1], COUNTS[0]), ends, dashed=True, colour=MUTED),
        Labels(ends * [0.97, 1.12], [f"slope {slope}" for slope in slopes], colour=MUTED, centred=True),
    ]
    for (name, X), colour in zip(tables.items(), class_palette(len(tables)), strict=True):
        marks.append(Line(pairs(_radii(X), COUNTS), colour=colour, label=name, width=2.5))
    panel = Panel(
        marks,
        xlabel="radius ÷ the radius that holds 10 rows",
        ylabel="rows in the ball",
        xlim=(0.95, 5.5),
        ylim=(9.5, 100),
        xticks={k: str(k) for k in (1, 2, 3, 4)},
        yticks={k: str(k) for k in (10, 20, 40, 80)},
        xlog=True,
        ylog=True,
    )
    return draw(panel, ax)


def _radii(X: ArrayLike) -> Array:
    distinct = np.unique(as_features(X), axis=0)  # a row's twin would give a radius of zero
    if len(distinct) <= COUNTS[-1]:
        raise ValueError(f"A growth plot needs more than {COUNTS[-1]} distinct rows, not {len(distinct)}.")
    distances = NearestNeighbors(n_neighbors=COUNTS[-1]).fit(distinct - distinct[0]).kneighbors()[0]
    typical = np.median(distances[:, COUNTS - 1], axis=0)
    return np.asarray(typical / typical[0])
