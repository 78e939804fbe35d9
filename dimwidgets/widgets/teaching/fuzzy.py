"""UMAP's graph, and the forces between one pair of points."""

from typing import Any

import numpy as np

from dimwidgets import datasets
from dimwidgets.drawing.scene import Layout
from dimwidgets.methods.fuzzy import FuzzyGraph, fit_curve
from dimwidgets.plots.fuzzy import graph_panel, pair_panels, resting_distance, weights_panel
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.core.view import Pointer, View

REACH = 10.0


class FuzzyWeights(View):
    """A tight and a wide cluster with their fuzzy graph. Click a row to see its weights."""

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        clusters = datasets.load("unequal_clusters", n=60, ratio=3)
        self.X = clusters.X - np.outer(clusters.y == 1, [20, 0])  # closer together, to fill the panel
        self.row = len(self.X) - 1
        self.add("n_neighbors", controls.slider("neighbours", 6, 3, 15))
        self.open_with(opening)

    @property
    def graph(self) -> FuzzyGraph:
        return FuzzyGraph(self.X, self["n_neighbors"])

    def clicked(self, pointer: Pointer) -> None:
        self.row = self.row if pointer.row is None else pointer.row

    def panels(self) -> Layout:
        graph, X = self.graph, self.X
        return [graph_panel(X, graph, self.row), weights_panel(X, graph, self.row, REACH)]

    def caption(self) -> str:
        graph, row, size = self.graph, self.row, self["n_neighbors"]
        return (
            f"row {row} · ρ = {graph.rhos[row]:.2f} · σ = {graph.sigmas[row]:.2f} · "
            f"its own weights sum to {graph.directed[[row]].sum():.2f} · log₂ {size} = {np.log2(size):.2f}"
        )


class PairCost(View):
    """Two points alone in a UMAP map: the distance at which attraction and repulsion balance."""

    height = 320

    def __init__(self, **opening: Any) -> None:
        super().__init__()
        self.add("weight", controls.slider("weight w", 0.5, 0.1, 1.0, 0.05))
        self.add("min_dist", controls.slider("min. distance", 0.1, 0.0, 1.0, 0.01))
        self.open_with(opening)

    def panels(self) -> Layout:
        return pair_panels(self["weight"], self["min_dist"])

    def caption(self) -> str:
        a, b = fit_curve(self["min_dist"])
        rest = resting_distance(self["weight"], self["min_dist"])
        return f"a = {a:.2f} · b = {b:.2f} · the pair rests at distance {rest:.1f}"
