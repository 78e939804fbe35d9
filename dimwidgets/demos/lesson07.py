"""SNE."""

from typing import Any

from dimwidgets import datasets
from dimwidgets.demos.presets import preset
from dimwidgets.records.subject import Origin
from dimwidgets.widgets import SNEExplorer
from dimwidgets.widgets.teaching.kl_fit import KLFit
from dimwidgets.widgets.teaching.sigma import SigmaPicker


def some_digits(count: int) -> dict[str, Any]:
    """An explorer's arguments for a sample of the digits, on which SNE's sums over all pairs stay brisk."""
    return {
        "data": datasets.load("digits").sample(count),
        "origin": Origin(f'data = datasets.load("digits").sample({count})'),
        "choices": [],
    }


@preset(lesson=7)
def perplexity_sets_sigma() -> SigmaPicker:
    """To have as many neighbours as a row in the crowd, a row on the outskirts needs a far wider Gaussian."""
    return SigmaPicker()


@preset(lesson=7)
def forward_and_reverse_kl() -> KLFit:
    """Forward KL makes a Gaussian cover both bumps; reverse KL makes it pick one."""
    return KLFit()


@preset(lesson=7)
def sne_forces() -> SNEExplorer:
    """A digit's neighbours in the data pull it and those in the map push it, until they balance."""
    return SNEExplorer(**some_digits(200), perplexity=15, max_iter=400, init="random", point=3)
