"""Fit one Gaussian to two bumps, by the KL divergence in either direction."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.optimize import minimize

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, INK, MUTED, ORANGE
from dimwidgets.drawing.marks import Line, Points, Polygons, pairs
from dimwidgets.drawing.scene import Layout, Panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import Pointer, View

STEP = 0.05
LINE = np.arange(-30, 30, STEP)  # holds the widest Q that the sliders allow
SHOWN = abs(LINE) <= 8
SPAN = (-8.0, 8.0)
LEFT_SHARE, BUMP_WIDTH = 0.6, 0.7
ROOT_TWO_PI = np.sqrt(2 * np.pi)


def log_gaussian(mean: float, width: float) -> Array:
    return np.asarray(-(((LINE - mean) / width) ** 2) / 2 - np.log(width * ROOT_TWO_PI))


def log_bumps(gap: float) -> Array:
    left, right = log_gaussian(-gap / 2, BUMP_WIDTH), log_gaussian(gap / 2, BUMP_WIDTH)
    return np.asarray(np.logaddexp(left + np.log(LEFT_SHARE), right + np.log(1 - LEFT_SHARE)))


def costs(log_a: Array, log_b: Array) -> Array:
    """a log(a / b) along the line: the area under it is KL(A‖B)."""
    return np.asarray(np.exp(log_a) * (log_a - log_b))


@lru_cache(maxsize=128)
def best_fits(gap: float) -> tuple[Array, Array]:
    """The mean and width that minimise KL(P‖Q), and those that minimise KL(Q‖P)."""
    log_p = log_bumps(gap)
    mean = np.average(LINE, weights=np.exp(log_p))
    forward = np.array([mean, np.sqrt(np.average((LINE - mean) ** 2, weights=np.exp(log_p)))])

    def reverse(q: Array) -> float:
        return float(STEP * costs(log_gaussian(*q), log_p).sum())

    # It has a minimum on each bump and one astride them. The smaller bump's is never the best.
    found = [minimize(reverse, q, bounds=[SPAN, (0.3, 5)]) for q in (forward, (-gap / 2, BUMP_WIDTH))]
    return forward, min(found, key=lambda result: result.fun).x


class KLFit(View):
    """Drag the peak of a Gaussian Q over a two-bump P, and see where each direction of KL charges for it."""

    height = 400

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        self.add("mean", controls.slider("mean of Q", 1.5, -5.0, 5.0, 0.05))
        self.add("width", controls.slider("width of Q", 1.2, 0.55, 4.0, 0.05))
        self.add("gap", controls.slider("gap in P", 6.0, 0.0, 8.0, 0.1))
        self.open_with(opening)

    def dragged(self, pointer: Pointer) -> None:
        with self.adjusting():  # the sliders clip what is out of range
            self.controls["mean"].value = round(pointer.x, 2)
            self.controls["width"].value = round(1 / (ROOT_TWO_PI * max(pointer.y, 0.01)), 2)

    def divergences(self, mean: float, width: float) -> tuple[float, float]:
        """KL(P‖Q) and KL(Q‖P), in nats."""
        log_p, log_q = log_bumps(self["gap"]), log_gaussian(mean, width)
        return STEP * costs(log_p, log_q).sum(), STEP * costs(log_q, log_p).sum()

    def panels(self) -> Layout:
        log_p, log_q = log_bumps(self["gap"]), log_gaussian(self["mean"], self["width"])
        forward, reverse = (np.exp(log_gaussian(*fit)) for fit in best_fits(self["gap"]))
        marks = [
            Polygons(_area(np.exp(log_p)), colour=MUTED, opacity=0.35, label="P"),
            Line(_curve(forward), dashed=True, colour=BLUE, label="best by forward KL"),
            Line(_curve(reverse), dashed=True, colour=ORANGE, label="best by reverse KL"),
            Line(_curve(np.exp(log_q)), colour=INK, label="your Q (drag its peak)"),
            Points(pairs(self["mean"], 1 / (ROOT_TWO_PI * self["width"])), size=12, drag="peak"),
        ]
        charges = [
            _cost_panel(costs(log_p, log_q), "where forward KL charges", "p log(p/q)", BLUE),
            _cost_panel(costs(log_q, log_p), "where reverse KL charges", "q log(q/p)", ORANGE),
        ]
        return [Panel(marks, xlabel="x", ylabel="density", xlim=SPAN, ylim=(0, 0.8), width=1.6), charges]

    def caption(self) -> str:
        yours = self.divergences(self["mean"], self["width"])
        best = [self.divergences(*fit)[k] for k, fit in enumerate(best_fits(self["gap"]))]
        return " · ".join(
            f"{name} = {abs(yours[k]):.2f} (best {abs(best[k]):.2f})"  # rounding can give -0.00
            for k, name in enumerate(["forward KL(P‖Q)", "reverse KL(Q‖P)"])
        )


def _curve(values: Array) -> Array:
    return pairs(LINE[SHOWN], values[SHOWN])


def _area(values: Array) -> Array:
    return np.vstack([(SPAN[0], 0), _curve(values), (SPAN[1], 0)])[None]


def _cost_panel(values: Array, title: str, ylabel: str, colour: str) -> Panel:
    ylim = (-0.3, max(1.0, 1.05 * values.max()))
    return Panel([Polygons(_area(values), colour=colour, opacity=0.7)], title, "x", ylabel, SPAN, ylim)
