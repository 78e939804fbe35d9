"""UMAP's two halves: the weights in the data, and what one pair pays in the map."""

import numpy as np
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, INK, MUTED, ORANGE, RED, by_value
from dimwidgets.drawing.marks import Labels, Line, Points, Rule, Segments, pairs
from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.fuzzy import FuzzyGraph, fit_curve
from dimwidgets.plots.maps import all_rows

MAP_DISTANCES = np.linspace(0.01, 4, 400)
FAR = "distance in the map"


def graph_panel(X: Array, graph: FuzzyGraph, row: int) -> Panel:
    """Two columns of data with every edge, and rings round the neighbours that `row` chose."""
    edges = sparse.triu(graph.weights).tocoo()
    order = np.argsort(edges.data)
    strength = by_value(edges.data[order], "joined weight w", 0, 1)
    marks = [
        Segments(X[edges.row[order]], X[edges.col[order]], width=1.6, colour=strength),
        Points(X, size=5, rows=all_rows(len(X)), colour=MUTED),
        Points(X[[row]], size=11, colour=RED, label="the chosen row"),
        Points(X[graph.directed[[row]].indices], size=11, hollow=True, label="its neighbours"),
    ]
    return Panel(marks, "The data and its graph", "column 1", "column 2", is_map=True, width=1.6)


def weights_panel(X: Array, graph: FuzzyGraph, row: int, reach: float) -> Panel:
    """The weight that `row` gives at each distance up to `reach`, before and after joining."""
    distances, rho = np.linalg.norm(X - X[row], axis=1), graph.rhos[row]
    given, joined = graph.directed[[row]], graph.weights[[row]]
    d = np.sort(np.r_[np.linspace(0, reach, 300), rho])
    marks = [
        Rule(x=rho, colour=MUTED),
        Labels(pairs(rho, 0.04), ["ρ"], size=14),
        Line(pairs(d, np.exp(-np.maximum(d - rho, 0) / graph.sigmas[row])), colour=RED),
        Points(pairs(distances[given.indices], given.data), 7, colour=RED, label="its own weight v"),
        Points(pairs(distances[joined.indices], joined.data), 11, True, joined.indices, label="joined w"),
    ]
    return Panel(marks, "The chosen row's weights", "distance in the data", "weight", (0, reach), (0, 1.08))


def pair_costs(weight: float, min_dist: float) -> tuple[Array, Array, Array]:
    """At each of `MAP_DISTANCES`: the similarity q, and the two terms of the cross-entropy."""
    a, b = fit_curve(min_dist)
    q = 1 / (1 + a * MAP_DISTANCES ** (2 * b))
    return q, -weight * np.log(q), -(1 - weight) * np.log1p(-q)


def resting_distance(weight: float, min_dist: float) -> float:
    _, pull, push = pair_costs(weight, min_dist)
    return float(MAP_DISTANCES[(pull + push).argmin()])


def pair_panels(weight: float, min_dist: float) -> list[Panel]:
    """The similarity of two points in the map, and their cost, against their distance."""
    q, pull, push = pair_costs(weight, min_dist)
    d, rest = MAP_DISTANCES, (pull + push).argmin()
    similarity = [
        Rule(x=min_dist, colour=MUTED),
        Labels(pairs(min_dist, 0.04), ["min. distance"], colour=MUTED),
        Rule(y=weight, text="w", colour=MUTED),
        Line(pairs(d, q), colour=INK),
        Points(pairs(d[rest], q[rest]), 10, colour=RED),
    ]
    costs = [
        Line(pairs(d, pull), colour=BLUE, label="attraction: −w log q"),
        Line(pairs(d, push), colour=ORANGE, label="repulsion: −(1 − w) log(1 − q)"),
        Line(pairs(d, pull + push), width=3, label="their sum"),
        Points(pairs(d[rest], (pull + push)[rest]), 10, colour=RED, label="at rest"),
    ]
    return [
        Panel(similarity, "Similarity in the map", FAR, "q", (0, d[-1]), (0, 1.05)),
        Panel(costs, "What the pair costs", FAR, "cost", (0, d[-1]), (0, 4)),
    ]
