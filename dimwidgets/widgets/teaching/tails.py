"""t-SNE with its tail in sight."""

from typing import Any

from dimwidgets.drawing.scene import Panel
from dimwidgets.methods.tsne.estimator import TSNE
from dimwidgets.plots.crowding import tail_panel
from dimwidgets.widgets.explorers.explorer import Explorer


class TailExplorer(Explorer):
    """t-SNE led by its tail weight, with the weight curve of the frame on screen."""

    method = TSNE
    loss_name = "KL divergence"
    shown = ("dof", "max_iter")
    folded = ("perplexity",)

    def side_panels(self, frame: Any) -> list[Panel]:
        return [tail_panel(frame.objective.dof), super().side_panels(frame)[-1]]
