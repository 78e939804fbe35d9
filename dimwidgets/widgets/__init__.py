"""Live views for Jupyter: an explorer for each method, and the player that they stand on."""

from dimwidgets.widgets.explorers.compare import Compare
from dimwidgets.widgets.explorers.lda_explorer import LDAExplorer
from dimwidgets.widgets.explorers.mds_explorer import MDSExplorer
from dimwidgets.widgets.explorers.nca_explorers import LinearCompare, NCAExplorer
from dimwidgets.widgets.explorers.neighbour_explorers import SNEExplorer, TSNEExplorer, UMAPExplorer
from dimwidgets.widgets.explorers.pca_explorer import PCAExplorer
from dimwidgets.widgets.timeline.player import Player

__all__ = [
    "Compare",
    "LDAExplorer",
    "LinearCompare",
    "MDSExplorer",
    "NCAExplorer",
    "PCAExplorer",
    "Player",
    "SNEExplorer",
    "TSNEExplorer",
    "UMAPExplorer",
]
