"""Start here."""

from dimwidgets.demos.presets import preset
from dimwidgets.widgets import TSNEExplorer


@preset(lesson=0)
def digits_unfold() -> TSNEExplorer:
    """1,797 handwritten digits sort themselves under t-SNE, without seeing a label."""
    return TSNEExplorer("digits", init="random", show="classes")
