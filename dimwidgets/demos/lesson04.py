"""PCA: how many components."""

from dimwidgets.demos.presets import preset
from dimwidgets.widgets import PCAExplorer
from dimwidgets.widgets.teaching.rank_rules import RankRules


@preset(lesson=4)
def arrests_biplot() -> PCAExplorer:
    """Four columns about 50 states come down to crime and urbanisation, once they are standardised."""
    return PCAExplorer("usarrests", standardize=True, choices=["usarrests", "wine"])


@preset(lesson=4)
def rank_slider() -> PCAExplorer:
    """Ten of 64 components rebuild readable digits, and are nearly enough to classify them."""
    return PCAExplorer("digits", n_components=10, choices=["digits", "faces"])


@preset(lesson=4)
def rank_rules() -> RankRules:
    """In noisy data the elbow and cross-validation find the true rank, and the 90% rule counts the noise."""
    return RankRules()


@preset(lesson=4)
def false_neighbours() -> PCAExplorer:
    """A projection that explains 93% of the variance lays the two ends of a coil on each other."""
    return PCAExplorer("coil", false_neighbours=True, choices=["coil", "fishbowl"])
