"""t-SNE for reading a map, rather than for tuning it."""

from dimwidgets.widgets.explorers.neighbour_explorers import TSNEExplorer


class Atlas(TSNEExplorer):
    """A taller `TSNEExplorer`, with room for names and pictures, and without the optimiser's settings."""

    folded = ()
    height = 480
