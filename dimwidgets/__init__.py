"""Dimensionality reduction that you can watch: estimators, data sets and live widgets."""

from dimwidgets import datasets, quality
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.knn import KNN
from dimwidgets.methods.lda import LDA
from dimwidgets.methods.mds.estimator import MDS
from dimwidgets.methods.nca.estimator import NCA
from dimwidgets.methods.pca import PCA
from dimwidgets.methods.tsne.estimator import TSNE
from dimwidgets.methods.tsne.sne import SNE
from dimwidgets.methods.umap.estimator import UMAP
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
