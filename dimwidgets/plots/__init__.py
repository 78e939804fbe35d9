"""Still figures in matplotlib. Each takes `ax=`, and returns the axes that it drew on."""

from dimwidgets.plots.components import biplot, cumulative_variance, rebuilt_images, scree, validation_curve
from dimwidgets.plots.contests import league_table
from dimwidgets.plots.crowding import room_curves, tail_curves
from dimwidgets.plots.distances import shepard_diagram, stress_against_dimension
from dimwidgets.plots.growth import growth_plot
from dimwidgets.plots.map_rows import map_row
from dimwidgets.plots.maps import scatter_map
from dimwidgets.plots.results import result_bars
from dimwidgets.plots.springs import spring_graph
from dimwidgets.plots.summaries import (
    box_plot,
    density_plot,
    hexagon_plot,
    histogram,
    kde_plot,
    scatter_plot,
    swarm_plot,
    violin_plot,
)

__all__ = [
    "biplot",
    "box_plot",
    "cumulative_variance",
    "density_plot",
    "growth_plot",
    "hexagon_plot",
    "histogram",
    "kde_plot",
    "league_table",
    "map_row",
    "rebuilt_images",
    "result_bars",
    "room_curves",
    "scatter_map",
    "scatter_plot",
    "scree",
    "shepard_diagram",
    "spring_graph",
    "stress_against_dimension",
    "swarm_plot",
    "tail_curves",
    "validation_curve",
    "violin_plot",
]
