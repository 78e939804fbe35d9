"""MDS from ranks."""

from dataclasses import replace

from dimwidgets import datasets
from dimwidgets.demos.lesson05 import plain_mds
from dimwidgets.demos.presets import preset
from dimwidgets.records.subject import Origin
from dimwidgets.widgets import MDSExplorer
from dimwidgets.widgets.teaching.monotone import RisingFit, WarpedGrid


@preset(lesson=6)
def warped_grid() -> WarpedGrid:
    """Cubed distances crumple a metric map, and non-metric MDS recovers the grid from their order."""
    return WarpedGrid()


@preset(lesson=6)
def rising_fit() -> RisingFit:
    """Isotonic regression pools the dots that break the order into flat steps."""
    return RisingFit()


@preset(lesson=6)
def morse_confusions() -> MDSExplorer:
    """Listeners' confusions sort Morse signals by their length and by dots against dashes."""
    morse, legible = datasets.load("morse"), str.maketrans({".": "•", "-": "\N{HAIR SPACE}–\N{HAIR SPACE}"})
    morse = replace(morse, names=tuple(name.translate(legible) for name in morse.names or ()))
    return plain_mds(morse, stress="nonmetric", choices=[], origin=Origin('data = datasets.load("morse")'))


@preset(lesson=6)
def antigenic_drift() -> MDSExplorer:
    """A simulated flu virus drifts across a map made from only 8% of the pairs."""
    return plain_mds("antigenic", choices=["antigenic"], unfold=["init", "n_components"])


@preset(lesson=6)
def mds_digits() -> MDSExplorer:
    """On digits MDS gets the large distances roughly right and loses most neighbours."""
    return plain_mds("digits", show="classes", choices=["digits"])
