"""Seeing data."""

from dimwidgets.demos.presets import preset
from dimwidgets.widgets.teaching.bins_and_bumps import BinsAndBumps
from dimwidgets.widgets.teaching.shadow import Shadow


@preset(lesson=1)
def bins_and_bumps() -> BinsAndBumps:
    """The same 178 wines show one peak, two or a dozen, as the bin width and the bandwidth change."""
    return BinsAndBumps()


@preset(lesson=1)
def shadows() -> Shadow:
    """A flat picture of 3-D data is a shadow, and what it shows depends on how the cloud is turned."""
    return Shadow("swiss_roll")
