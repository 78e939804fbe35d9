"""Curves through a run, such as the loss."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np

from dimwidgets.drawing.colours import BLUE, CLASS_COLOURS, INK, MUTED
from dimwidgets.drawing.marks import Labels, Line, Mark, Points, Rule, pairs
from dimwidgets.drawing.scene import Panel, Span

MOST_RULES = 6
LINE_CHARACTERS = 30  # what fits across a side panel


def trace_panel(
    readings: Sequence[tuple[int, Mapping[str, float]]],
    names: Sequence[str],
    now: int,
    end: int,
    changes: Sequence[tuple[int, str]] = (),
    title: str = "",
    span: Span | None = None,
) -> Panel:
    """Each curve is solid up to iteration `now` and faint beyond it. `changes` are in order of iteration."""
    marks: list[Mark] = []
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
    xlim, ylim = (0, 1.02 * max(end, 1)), span
    if changes:
        low, high = span or Panel(marks).bounds()[2]
        shares = np.array([-0.06, 1.08, 1.2])  # room for the dots below the curves, and the texts above
        bottom, level, top = (low + (high - low) * shares).tolist()
        ylim = bottom, top
        marks += _change_marks(changes, xlim[1], (bottom, level))
    return Panel(marks, title or names[0], "iteration", xlim=xlim, ylim=ylim, whole_x=True)


def _change_marks(changes: Sequence[tuple[int, str]], width: float, heights: Span) -> list[Mark]:
    """Every change is a dot on the axis, named on hover. Those far enough apart get a rule, latest first."""
    ruled = [changes[-1]]
    for change in reversed(changes):
        if ruled[-1][0] - change[0] >= width / MOST_RULES:
            ruled.append(change)
    (latest, text), *earlier = ruled
    iterations, texts = zip(*changes, strict=True)
    return [
        *(Rule(x=iteration, colour=MUTED, opacity=0.5) for iteration, _ in earlier),
        Rule(x=latest, text=textwrap.fill(text, LINE_CHARACTERS), colour=INK),
        Labels(pairs([at for at, _ in earlier], heights[1]), [name for _, name in earlier], colour=MUTED),
        Points(pairs(iterations, heights[0]), size=7, tips=texts, colour=MUTED),
    ]
