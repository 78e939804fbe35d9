"""t-SNE for reading a map, rather than for tuning it."""

from dataclasses import replace

from dimwidgets.widgets.explorers.explorer import Explorer
from dimwidgets.widgets.explorers.methods import METHODS


class Atlas(Explorer):
    """A taller `TSNEExplorer`, with room for names and pictures, and without the optimiser's settings."""

    method = replace(METHODS["t-SNE"], folded=(), height=480)
