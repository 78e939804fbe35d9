"""Curves through a run, such as the loss."""

from collections.abc import Mapping, Sequence

import numpy as np

from dimwidgets.drawing.colours import BLUE, CLASS_COLOURS, MUTED
from dimwidgets.drawing.marks import Line, Mark, Points, Rule, pairs
from dimwidgets.drawing.scene import Panel


def trace_panel(
    readings: Sequence[tuple[int, Mapping[str, float]]],
    names: Sequence[str],
    now: int,
    end: int,
    changes: Sequence[tuple[int, str]] = (),
    title: str = "",
    log: bool = False,
) -> Panel:
    """Each curve is solid up to iteration `now` and faint beyond it; a rule marks each change."""
    marks: list[Mark] = [
        Rule(x=iteration, text=text, colour=MUTED, fits=False) for iteration, text in changes
    ]
    iterations = np.array([iteration for iteration, _ in readings])
    past = int(np.searchsorted(iterations, now, side="right"))
    for k, name in enumerate(names):
        colour = CLASS_COLOURS[k] if len(names) > 1 else BLUE
        curve = pairs(iterations, [values.get(name, np.nan) for _, values in readings])
        marks += [
            Line(curve[max(past - 1, 0) :], colour=colour, opacity=0.25),
            Line(curve[:past], colour=colour, label=name if len(names) > 1 else ""),
            Points(curve[max(past - 1, 0) : past], size=7, colour=colour),
        ]
    xlim = 0, 1.02 * max(end, 1)
    return Panel(marks, title=title or names[0], xlabel="iteration", xlim=xlim, whole_x=True, ylog=log)
