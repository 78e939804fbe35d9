"""Live views for Jupyter: one explorer for any method, and a player for frames of your own."""

from dimwidgets.widgets.explorers.explorer import Explorer
from dimwidgets.widgets.explorers.named import (
    Compare,
    LDAExplorer,
    LinearCompare,
    MDSExplorer,
    NCAExplorer,
    PCAExplorer,
    SNEExplorer,
    TSNEExplorer,
    UMAPExplorer,
)
from dimwidgets.widgets.timeline.player import Player

__all__ = [
    "Compare",
    "Explorer",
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
