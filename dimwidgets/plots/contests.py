"""Linear methods in competition: what each makes of a data set, and who wins."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import AMBER, BLUE, MUTED, SILVER, Colouring, by_value
from dimwidgets.drawing.marks import Labels, Mark, Points, Polygons, bars, pairs
from dimwidgets.drawing.render import draw
from dimwidgets.drawing.scene import Panel
from dimwidgets.gallery import METHODS, Result
from dimwidgets.plots.maps import all_rows

SIGNAL = "hidden signal"


def by_signal(signal: Array) -> Colouring:
    return by_value(signal, SIGNAL, -2, 2)


def columns_panel(X: Array, colour: Colouring) -> Panel:
    """The first two columns, on one scale."""
    dots = Points(X[:, :2], 4.5, rows=all_rows(len(X)), colour=colour)
    title = f"The data: 2 of {X.shape[1]} columns"
    return Panel([dots], title=title, xlabel="column 1", ylabel="column 2", is_map=True)


def outcome_panels(name: str, result: Result, signal: Array, colour: Colouring) -> list[Panel]:
    """The signal against a method's one coordinate, over its weights; or the two sharpest of many."""
    Z, rows = result.embedding, all_rows(len(signal))
    if Z.shape[1] > 1:
        shown = np.sort(np.argsort(-abs(np.corrcoef(signal, Z.T)[0, 1:]))[:2])
        xlabel, ylabel = (f"coordinate {axis + 1}" for axis in shown)
        dots = Points(Z[:, shown], 4.5, rows=rows, colour=colour)
        title = f"{name}: best 2 of {Z.shape[1]}"
        return [Panel([dots], title=title, xlabel=xlabel, ylabel=ylabel, is_map=True)]
    dots = Points(pairs(Z[:, 0], signal), 4, rows=rows, colour=colour)
    weights = result.weights[0] / abs(result.weights).max()
    columns = bars(np.arange(1, len(weights) + 1), weights)
    return [
        Panel([dots], title=f"What {name} finds", xlabel="z", ylabel=SIGNAL, height=1.6),
        Panel([columns], xlabel="column", ylabel="weight", ylim=(-1.1, 1.1), whole_x=True),
    ]


def score_panel(results: Mapping[str, Result], chosen: str) -> Panel:
    """A bar for each method, or what it lacks in order to enter. A score below zero has no bar."""
    marks: list[Mark] = []
    for place, (name, method) in enumerate(METHODS.items()):
        if name not in results:
            marks.append(Labels(pairs(0, -place), [f"needs {method.needs}"], size=11, colour=MUTED))
            continue
        length = max(results[name].score, 0)
        upright = bars(-place, length, 0.7).corners
        marks.append(Polygons(upright[..., ::-1], colour=BLUE if name == chosen else SILVER))
        marks.append(Labels(pairs(length, -place), [f"{results[name].score:.2f}"], bold=name == chosen))
    return Panel(
        marks,
        title="Who finds the signal?",
        xlabel="score (R² on held-out rows)",
        xlim=(0, 1.35),
        ylim=(0.4 - len(METHODS), 0.6),
        xticks={0: "0", 0.5: "0.5", 1: "1"},
        yticks={-place: name for place, name in enumerate(METHODS)},
        width=1.25,
    )


def league_table(tables: Mapping[str, pd.DataFrame], *, ax: Axes | None = None) -> Axes:
    """The mean of `gallery.scores` for each data set, with each one's winner marked."""
    means = pd.DataFrame([table.mean() for table in tables.values()], columns=list(METHODS)).to_numpy()
    row, column = np.nonzero(~np.isnan(means))
    centres, values = pairs(column, -row), means[row, column]
    squares = centres[:, None] + 0.46 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    wins = values == np.nanmax(means, axis=1)[row]
    texts = np.array([f"{value:.2f}" for value in values])
    marks = [
        Polygons(squares, colour=SILVER, opacity=0.2),
        Polygons(squares[wins], colour=AMBER),
        Labels(centres[~wins], texts[~wins].tolist(), centred=True),
        Labels(centres[wins], texts[wins].tolist(), centred=True, bold=True),
    ]
    panel = Panel(
        marks,
        title="Mean score on held-out rows (blank: the method cannot enter)",
        xlabel="method",
        ylabel="data made for",
        xlim=(-0.5, len(METHODS) - 0.5),
        ylim=(0.5 - len(tables), 0.5),
        xticks={place: name.replace(" ", "\n") for place, name in enumerate(METHODS)},
        yticks={-place: name for place, name in enumerate(tables)},
    )
    return draw(panel, ax)
