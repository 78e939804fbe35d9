"""Dimensionality reduction that you can watch: estimators, data sets and live widgets."""

from dimwidgets import datasets, quality
from dimwidgets.methods.frames import Frame
from dimwidgets.methods.knn import KNN
from dimwidgets.methods.lda import LDA
from dimwidgets.methods.mds import MDS
from dimwidgets.methods.nca import NCA
from dimwidgets.methods.pca import PCA
from dimwidgets.methods.sne import SNE
from dimwidgets.methods.tsne import TSNE
from dimwidgets.methods.umap import UMAP
from dimwidgets.methods.whitening import RCA, Whitening
from dimwidgets.own_data import explore

__all__ = [
    "KNN",
    "LDA",
    "MDS",
    "NCA",
    "PCA",
    "RCA",
    "SNE",
    "TSNE",
    "UMAP",
    "Frame",
    "Whitening",
    "datasets",
    "explore",
    "quality",
]
