"""Pictures of how well a map keeps distances."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from dimwidgets.drawing.colours import BLUE, CLASS_COLOURS, INK, MUTED, ORANGE
from dimwidgets.drawing.marks import Line, Mark, Points, pairs
from dimwidgets.drawing.render import draw
from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.mds.shepard import Shepard, shepard

MOST_NAMED_PAIRS = 700


def shepard_panel(
    diagram: Shepard,
    monotone: bool,
    *,
    names: Sequence[str] | None = None,
    row: int | None = None,
    title: str = "Shepard diagram",
) -> Panel:
    """One dot a pair, with the line that the dots should lie on; the pairs of `row` are picked out."""
    xy, reach = pairs(diagram.dissimilarities, diagram.distances), float(diagram.dissimilarities[-1]) or 1.0
    is_few = len(xy) <= MOST_NAMED_PAIRS
    tips = [f"{names[i]} – {names[j]}" for i, j in diagram.rows] if names and is_few else None
    marks: list[Mark] = [Points(xy, 4 if is_few else 2.2, tips=tips, colour=BLUE, opacity=0.6)]
    if row is not None:
        marks.append(Points(xy[(diagram.rows == row).any(axis=1)], 6, colour=INK))
    if monotone:
        stairs = pairs(np.repeat(diagram.dissimilarities, 2)[1:], np.repeat(diagram.targets, 2)[:-1])
        marks.append(Line(stairs, colour=ORANGE, label="rising fit"))
    else:
        marks.append(Line(pairs([0, reach], [0, reach]), 1.5, dashed=True, colour=MUTED, label="equal"))
    top = max(1.15 * reach, 1.03 * float(diagram.distances.max()))
    return Panel(marks, title, "dissimilarity", "map distance", (0, 1.05 * reach), (0, top), name="shepard")


def shepard_diagram(
    X: Any,
    embedding: ArrayLike,
    stress: str = "kruskal",
    *,
    metric: str = "euclidean",
    title: str = "Shepard diagram",
    ax: Axes | None = None,
) -> Axes:
    """Map distance against dissimilarity for up to 3,000 pairs; "nonmetric" adds the fitted steps."""
    diagram = shepard(X, embedding, stress, metric=metric)
    return draw(shepard_panel(diagram, stress == "nonmetric", title=title), ax)


def stress_against_dimension(
    stresses: ArrayLike | Mapping[str, ArrayLike], *, ax: Axes | None = None
) -> Axes:
    """The stress in 1, 2, … dimensions, as `stress_by_dimension` gives it; a mapping names several curves."""
    curves = stresses if isinstance(stresses, Mapping) else {"": stresses}
    marks: list[Mark] = []
    for k, (name, values) in enumerate(curves.items()):
        xy, colour = pairs(np.arange(1, np.size(values) + 1), values), CLASS_COLOURS[k % len(CLASS_COLOURS)]
        marks += [Line(xy, colour=colour, label=name), Points(xy, 7, colour=colour)]
    top = 1.08 * max(float(np.max(values)) for values in curves.values()) or 1
    return draw(Panel(marks, "", "dimensions of the map", "stress", ylim=(0, top), whole_x=True), ax)
