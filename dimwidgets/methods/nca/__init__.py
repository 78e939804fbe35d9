"""Neighbourhood components analysis. Begin with `estimator`."""
