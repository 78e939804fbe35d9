"""The curse of dimensionality."""

from dimwidgets.demos.presets import preset
from dimwidgets.widgets.teaching.curse import DistanceHistogram, EmptyCells
from dimwidgets.widgets.teaching.unroll import Unroll


@preset(lesson=2)
def empty_cells() -> EmptyCells:
    """Each new column takes ten times the rows to fill the space as well as before."""
    return EmptyCells()


@preset(lesson=2)
def distances_concentrate() -> DistanceHistogram:
    """With many independent columns, every row is about equally far from every other."""
    return DistanceHistogram()


@preset(lesson=2)
def unroll() -> Unroll:
    """The Swiss roll has three columns but two dimensions: it is a flat sheet, bent."""
    return Unroll()
