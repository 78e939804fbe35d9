"""One column as a histogram and as a kernel density estimate."""

from typing import Any

import numpy as np
from scipy.signal import find_peaks
from scipy.stats import norm

from dimwidgets import datasets
from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import AMBER
from dimwidgets.drawing.marks import Line, Segments, pairs
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.plots.smoothing import bin_edges
from dimwidgets.plots.summaries import density_bars, density_curve, filled_curve
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import View

COLUMNS = ("flavanoids", "alcohol", "malic_acid")  # of like spread, so that one pair of sliders suits all
TOP = 0.7


class BinsAndBumps(View):
    """A column of the wines, under a bin width and a bandwidth of the reader's choice."""

    height = 320

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        wine = datasets.load("wine")
        self._columns = dict(zip(wine.feature_names or (), wine.X.T, strict=True))
        self.add("column", controls.choice("column", COLUMNS[0], COLUMNS), "data")
        self.add("bin_width", controls.slider("bin width", 0.4, 0.05, 2.5, 0.05))
        self.add("shift", controls.slider("shift the bins", 0.0, 0.0, 0.95, 0.05))
        self.add("bandwidth", controls.log_slider("bandwidth", 0.25, 0.02, 1.5))
        self.open_with(settings)

    @property
    def values(self) -> Array:
        return np.asarray(self._columns[self["column"]])

    def panels(self) -> Layout:
        values, width = self.values, self["bandwidth"]
        rug = Segments(pairs(values, 0), pairs(values, TOP / 35), opacity=0.5, label="one wine")
        places = np.median(values) + width * np.linspace(-3.5, 3.5, 61)
        bump = pairs(places, 10 / len(values) * norm.pdf(places, places[30], width))
        frame: dict[str, Any] = {
            "xlabel": self["column"],
            "ylabel": "density",
            "xlim": (values.min() - 1, values.max() + 1),
        }
        histogram = density_bars(values, self._edges())
        curve = density_curve(values, width)
        frame["ylim"] = 0, max(TOP, 1.03 * histogram.corners[..., 1].max(), 1.03 * curve[:, 1].max())
        smooth = [*filled_curve(curve), Line(bump, colour=AMBER, label="one bump, ×10")]
        return [
            Panel([histogram, rug], "histogram", **frame),
            Panel([*smooth, Segments(rug.start, rug.end, opacity=0.5)], "density estimate", **frame),
        ]

    def peaks(self) -> tuple[int, int]:
        """In the histogram and in the smooth curve."""
        counts = np.histogram(self.values, self._edges())[0]
        return _count_peaks(counts), _count_peaks(density_curve(self.values, self["bandwidth"])[:, 1])

    def caption(self) -> str:
        return "peaks in the histogram: {} · peaks in the density estimate: {}".format(*self.peaks())

    def _edges(self) -> Array:
        return bin_edges(self.values, self["bin_width"], self["shift"] * self["bin_width"])


def _count_peaks(heights: Array) -> int:
    """A peak must stand out by a twentieth of the tallest, or every stray row would count."""
    return len(find_peaks(np.pad(heights, 1), prominence=heights.max() / 20)[0])
