"""t-SNE with its tail in sight."""

from typing import Any

from dimwidgets.plots.crowding import tail_panel
from dimwidgets.plots.scene import Panel
from dimwidgets.widgets.neighbour_explorers import TSNEExplorer


class TailExplorer(TSNEExplorer):
    """A `TSNEExplorer` led by the tail weight, which draws the weight curve of the frame on screen."""

    shown = ("dof", "max_iter")
    folded = ("perplexity",)

    def side_panels(self, frame: Any) -> list[Panel]:
        return [tail_panel(frame.objective.dof), super().side_panels(frame)[-1]]
