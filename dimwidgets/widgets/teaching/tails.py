"""t-SNE with its tail in sight."""

from dataclasses import replace

from dimwidgets.drawing.scene import Panel
from dimwidgets.plots.crowding import tail_panel
from dimwidgets.records.lens import Lens
from dimwidgets.widgets.explorers.description import loss_and_similarities
from dimwidgets.widgets.explorers.explorer import Explorer
from dimwidgets.widgets.explorers.methods import METHODS


def _tail_and_loss(lens: Lens, loss: str) -> list[Panel]:
    return [tail_panel(lens.frame.objective.dof), loss_and_similarities(lens, loss)[-1]]


class TailExplorer(Explorer):
    """t-SNE led by its tail weight, with the weight curve of the frame on screen."""

    method = replace(
        METHODS["t-SNE"], shown=("dof", "max_iter"), folded=("perplexity",), side_panels=_tail_and_loss
    )
