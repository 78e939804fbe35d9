"""Dimensionality reduction that you can watch: estimators, data sets and live widgets."""

from dimwidgets import datasets
from dimwidgets.methods.frames import Frame
from dimwidgets.methods.sne import SNE
from dimwidgets.methods.tsne import TSNE

__all__ = ["SNE", "TSNE", "Frame", "datasets"]
