"""Neighbourhood components analysis. Begin with `estimator`."""

from dimwidgets.methods.nca.estimator import NCA

__all__ = ["NCA"]
