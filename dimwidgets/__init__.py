"""Dimensionality reduction that you can watch: estimators, data sets and live widgets."""

from dimwidgets import datasets
from dimwidgets.methods.frames import Frame

__all__ = ["Frame", "datasets"]
