"""LDA against scikit-learn's, with its default solver and its faster eigenvalue one where that works."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Race, best_time
from benchmarks.labelled import splits
from dimwidgets import LDA


def races() -> Iterator[Race]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    for split in splits(10_000):
        contestants = {"dimwidgets": LDA(), "scikit-learn": LinearDiscriminantAnalysis()}
        if np.ptp(split.X, axis=0).all():  # a constant column makes this solver fail
            contestants["scikit-learn, eigen"] = LinearDiscriminantAnalysis(solver="eigen")
        ours, *peers = (
            best_time(name, split.fitting(lda), split.X, split.test_error, warm=split.X)
            for name, lda in contestants.items()
        )
        yield Race("LDA", split.name, "kNN test error, %", 1, ours, peers)
