"""Choosing K by leave-one-out and then predicting, against the fastest way to do so in scikit-learn.

That way is one neighbour search and a running count, not `GridSearchCV`, which refits for every row and K.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Race, best_time
from benchmarks.labelled import Split, splits
from dimwidgets import KNN, LDA
from dimwidgets.arrays import Array

MOST = 50


def races() -> Iterator[Race]:
    for split in splits(10_000):
        yield _race(split)
    project = LDA(2).fit(split.X, split.y).transform
    name = "Fashion pixels after LDA, 10,000 × 2"
    yield _race(split._replace(name=name, X=project(split.X), X_test=project(split.X_test)))


def _race(split: Split) -> Race:
    from sklearn.neighbors import KNeighborsClassifier

    def ours(X: Array) -> Array:
        return KNN(max_neighbors=MOST).fit(X, split.y[: len(X)]).predict(split.X_test)

    def peer(X: Array) -> Array:
        y = split.y[: len(X)]
        knn = KNeighborsClassifier(MOST, n_jobs=-1).fit(X, y)
        votes, errors = np.zeros((len(X), y.max() + 1), int), []
        for labels in y[knn.kneighbors(return_distance=False).T]:
            votes[np.arange(len(X)), labels] += 1
            errors.append(np.mean(votes.argmax(axis=1) != y))
        return knn.set_params(n_neighbors=int(np.argmin(errors)) + 1).predict(split.X_test)

    def error(predicted: Array) -> float:
        return 100 * np.mean(predicted != split.y_test)

    timings = best_time("dimwidgets", ours, split.X, error), best_time("scikit-learn", peer, split.X, error)
    return Race("kNN, K by leave-one-out", split.name, "test error, %", 1, timings[0], [timings[1]])
