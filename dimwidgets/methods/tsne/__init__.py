"""SNE and t-SNE. Begin with `estimator`."""
