"""From SNE to t-SNE."""

from dimwidgets import SNE, TSNE
from dimwidgets.demos.lesson07 import some_digits
from dimwidgets.demos.presets import preset
from dimwidgets.widgets import Compare, TSNEExplorer
from dimwidgets.widgets.teaching.tails import TailExplorer


@preset(lesson=8)
def sne_beside_tsne() -> Compare:
    """From one random start, SNE leaves the digits crowded and t-SNE opens gaps between them."""
    runs = [SNE(init="random"), TSNE(init="random", early_exaggeration=1)]
    return Compare(**some_digits(600), runs=runs)


@preset(lesson=8)
def tail_weight() -> TailExplorer:
    """One slider leads from SNE's crowded map, through t-SNE, to tight islands."""
    return TailExplorer(**some_digits(600), dof=0.5)


@preset(lesson=8)
def perplexity_and_iterations() -> TSNEExplorer:
    """A low perplexity shatters the digits, a high one draws them together, and the detail comes last."""
    return TSNEExplorer("digits", choices=[], show="classes")


@preset(lesson=8)
def early_exaggeration() -> Compare:
    """From a random start a grid freezes in torn patches, unless the attraction is exaggerated at first."""
    runs = {
        title: TSNE(perplexity=15, init="random", early_exaggeration=factor)
        for title, factor in [("plain", 1), ("exaggerated", 12)]
    }
    return Compare("grid", settings={"side": 25}, choices=["grid", "random_walk"], runs=runs)
