"""Live views for Jupyter: an explorer for each method, and the player that they stand on."""

from dimwidgets.widgets.compare import Compare
from dimwidgets.widgets.lda_explorer import LDAExplorer
from dimwidgets.widgets.mds_explorer import MDSExplorer
from dimwidgets.widgets.nca_explorers import LinearCompare, NCAExplorer
from dimwidgets.widgets.neighbour_explorers import SNEExplorer, TSNEExplorer, UMAPExplorer
from dimwidgets.widgets.pca_explorer import PCAExplorer
from dimwidgets.widgets.player import Player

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
