"""Still figures in matplotlib. Each takes `ax=`, and returns the axes that it drew on."""

from dimwidgets.plots.maps import scatter_map

__all__ = ["scatter_map"]
