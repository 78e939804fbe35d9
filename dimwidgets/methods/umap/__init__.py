"""UMAP. Begin with `estimator`."""

from dimwidgets.methods.umap.estimator import UMAP

__all__ = ["UMAP"]
