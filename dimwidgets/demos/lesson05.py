"""MDS: keeping distances."""

from typing import Any

from dimwidgets.demos.presets import preset
from dimwidgets.widgets import MDSExplorer

NORTH_UP = 137  # a random start that happens to end the way an atlas would draw it


def plain_mds(data: Any, **options: Any) -> MDSExplorer:
    """Without the test for real clusters, which the course explains later."""
    view = MDSExplorer(data, **options)
    view.remove("check")
    return view


@preset(lesson=5)
def cities_from_roads() -> MDSExplorer:
    """Europe takes shape from nothing but a table of road distances."""
    return plain_mds("eurodist", init="random", random_state=NORTH_UP, choices=["eurodist", "uscities"])


@preset(lesson=5)
def sammon_coil() -> MDSExplorer:
    """Sammon's stress pulls apart the ends of the coil that PCA laid on each other."""
    return plain_mds("coil", stress="sammon", choices=["coil", "fishbowl", "eurodist"])


@preset(lesson=5)
def drag_a_city() -> MDSExplorer:
    """A dragged city springs back, but Athens, dropped in the far north-west, sticks in a local minimum."""
    return plain_mds("eurodist", choices=["eurodist"], unfold=["init"])
