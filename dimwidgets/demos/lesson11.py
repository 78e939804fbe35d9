"""UMAP."""

from dimwidgets import TSNE, UMAP
from dimwidgets.demos.presets import preset
from dimwidgets.widgets import Compare, UMAPExplorer
from dimwidgets.widgets.teaching.fuzzy import FuzzyWeights, PairCost


@preset(lesson=11)
def fuzzy_graph() -> FuzzyWeights:
    """Every row hands out the same total weight, in a tight cluster or a wide one."""
    return FuzzyWeights()


@preset(lesson=11)
def umap_pair() -> PairCost:
    """A pair comes to rest where its similarity in the map equals its weight in the graph."""
    return PairCost()


@preset(lesson=11)
def umap_digits() -> UMAPExplorer:
    """The minimum distance sets how tight the clusters look, whatever the data."""
    return UMAPExplorer("digits", choices=["digits", "words", "mouse_brain", "fashion"], show="classes")


@preset(lesson=11)
def umap_beside_tsne() -> Compare:
    """UMAP draws wider gaps than t-SNE, yet keeps fewer neighbours."""
    return Compare("digits", runs=[UMAP(), TSNE()], choices=["digits", "words", "mouse_brain"])


@preset(lesson=11)
def start_decides() -> Compare:
    """UMAP and t-SNE both keep a circle from an informed start, and both tear it from a random one."""
    runs = {
        "UMAP, spectral": UMAP(),
        "t-SNE, PCA": TSNE(),
        "UMAP, random": UMAP(init="random"),
        "t-SNE, random": TSNE(init="random"),
    }
    return Compare("circle", runs=runs, settings={"n": 1000}, choices=["circle"], sliders=())
