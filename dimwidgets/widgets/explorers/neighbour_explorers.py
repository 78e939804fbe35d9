"""The explorers of the methods that keep neighbours: SNE, t-SNE and UMAP."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

from dimwidgets.methods.tsne.estimator import TSNE
from dimwidgets.methods.tsne.sne import SNE
from dimwidgets.methods.umap.estimator import UMAP
from dimwidgets.widgets.core import controls
from dimwidgets.widgets.explorers.explorer import Explorer


class TSNEExplorer(Explorer):
    """t-SNE, live. Click a point to see its sigma, its P against its Q, and the forces on it."""

    method = TSNE
    shown = ("perplexity", "max_iter")
    folded: ClassVar[tuple[str, ...]] = (
        "learning_rate",
        "early_exaggeration",
        "dof",
        "init",
        "n_components",
        "metric",
    )
    loss_name = "KL divergence"


class SNEExplorer(Explorer):
    """SNE, live. Click a point to see its sigma, its P against its Q, and the forces on it."""

    method = SNE
    shown = ("perplexity", "max_iter")
    folded = ("symmetric", "learning_rate", "early_exaggeration", "init", "n_components", "metric")
    loss_name = "KL divergence"
    most_rows = 2000


class UMAPExplorer(Explorer):
    """UMAP, live."""

    method = UMAP
    shown = ("n_neighbors", "min_dist", "max_iter")
    folded = ("init", "n_components", "metric")
    own_controls: ClassVar[Mapping[str, Any]] = {
        "init": partial(controls.choice, "start", options=["spectral", "pca", "random"])
    }
    loss_name = "cross-entropy"
    pace = 75.0
