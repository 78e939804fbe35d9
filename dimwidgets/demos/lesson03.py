"""PCA: the best line."""

from dimwidgets.demos.presets import preset
from dimwidgets.widgets.teaching.best_line import BestLine
from dimwidgets.widgets.teaching.best_plane import BestPlane


@preset(lesson=3)
def best_line() -> BestLine:
    """The line that keeps the most variance is also the line closest to the points."""
    return BestLine()


@preset(lesson=3)
def uncorrelated_scores() -> BestLine:
    """Along and across the best line, the two coordinates are uncorrelated."""
    return BestLine(follow=True, beside="new coordinates")


@preset(lesson=3)
def best_plane() -> BestPlane:
    """The first two principal components span the plane closest to a 3-D cloud."""
    return BestPlane()
