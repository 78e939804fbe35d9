"""UMAP. Begin with `estimator`."""
