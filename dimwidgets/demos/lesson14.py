"""What each projection chases."""

from dimwidgets.demos.presets import preset
from dimwidgets.widgets.teaching.gallery import Gallery


@preset(lesson=14)
def chasing_correlation() -> Gallery:
    """Factor analysis finds what the sensors share, while PCA follows a loud faulty one."""
    return Gallery("factor analysis")


@preset(lesson=14)
def chasing_tails() -> Gallery:
    """ICA finds the one direction whose histogram is not a bell."""
    return Gallery("ICA")


@preset(lesson=14)
def chasing_a_second_table() -> Gallery:
    """CCA cancels a loud nuisance to match a second table, where PLS cannot."""
    return Gallery("CCA")


@preset(lesson=14)
def chasing_classes() -> Gallery:
    """LDA looks across long, thin classes, while PCA looks along them."""
    return Gallery("LDA")
