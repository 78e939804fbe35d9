"""Multidimensional scaling. Begin with `estimator`."""

from dimwidgets.methods.mds.estimator import MDS, stress_by_dimension

__all__ = ["MDS", "stress_by_dimension"]
