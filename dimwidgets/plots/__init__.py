"""Still figures in matplotlib. Each takes `ax=`, and returns the axes that it drew on."""

from dimwidgets.plots.components import biplot, cumulative_variance, rebuilt_images, scree, validation_curve
from dimwidgets.plots.distances import shepard_diagram, stress_against_dimension
from dimwidgets.plots.maps import scatter_map

__all__ = [
    "biplot",
    "cumulative_variance",
    "rebuilt_images",
    "scatter_map",
    "scree",
    "shepard_diagram",
    "stress_against_dimension",
    "validation_curve",
]
