"""Still figures in matplotlib. Each takes `ax=`, and returns the axes that it drew on."""

from dimwidgets.plots.components import biplot, cumulative_variance, rebuilt_images, scree, validation_curve
from dimwidgets.plots.crowding import room_curves, tail_curves
from dimwidgets.plots.distances import shepard_diagram, stress_against_dimension
from dimwidgets.plots.maps import scatter_map
from dimwidgets.plots.springs import spring_graph

__all__ = [
    "biplot",
    "cumulative_variance",
    "rebuilt_images",
    "room_curves",
    "scatter_map",
    "scree",
    "shepard_diagram",
    "spring_graph",
    "stress_against_dimension",
    "tail_curves",
    "validation_curve",
]
