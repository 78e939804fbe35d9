"""SNE and t-SNE. Begin with `estimator`."""

from dimwidgets.methods.tsne.estimator import TSNE
from dimwidgets.methods.tsne.sne import SNE

__all__ = ["SNE", "TSNE"]
