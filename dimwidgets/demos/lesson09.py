"""How t-SNE misleads."""

from typing import Any

from dimwidgets import PCA, TSNE
from dimwidgets.demos.presets import preset
from dimwidgets.widgets import Compare, TSNEExplorer


def beside_the_truth(choices: list[str], *perplexities: float, **opening: Any) -> Compare:
    """PCA only turns two-column data, so its panel is the truth."""
    titles = ["t-SNE"] if len(perplexities) == 1 else ["map B", "map C", "map D"]
    maps = {title: TSNE(perplexity=value) for title, value in zip(titles, perplexities, strict=True)}
    return Compare(choices[0], choices=choices, runs={"the data, by PCA": PCA(2), **maps}, **opening)


@preset(lesson=9)
def cluster_sizes() -> Compare:
    """One cluster is ten times as wide as the other, and t-SNE draws them the same size."""
    return beside_the_truth(["unequal_clusters"], 30)


@preset(lesson=9)
def cluster_distances() -> Compare:
    """One cluster is five times as far as the other, which shows only at a very high perplexity."""
    return beside_the_truth(["three_clusters"], 5, 30, 200)


@preset(lesson=9)
def bent_and_broken() -> Compare:
    """Two straight bars come out broken, bent or straight, as the perplexity rises."""
    return beside_the_truth(["long_clusters", "trefoil", "random_walk"], 5, 30, 100)


@preset(lesson=9)
def clusters_from_noise() -> TSNEExplorer:
    """Uniform noise falls into clumps from every seed, and so do a shuffled copy and a Gaussian cloud."""
    choices = ["uniform_cube", "even_gradient", "digits"]
    return TSNEExplorer(choices[0], choices=choices, perplexity=4, check=True, colour="none")
