"""NCA against scikit-learn's, at rank 2 and at full rank.

On raw columns scikit-learn's full-rank fit stops within a few iterations, having learned little.
So full rank is raced on the raw digits, and elsewhere on standardised columns, where both learn.
"""

from collections.abc import Iterator

from benchmarks.harness import Race, best_time
from benchmarks.labelled import Split, splits
from dimwidgets import NCA

MOST_FULL_RANK_COLUMNS = 100  # beyond, the race would take too long


def races() -> Iterator[Race]:
    from sklearn.preprocessing import StandardScaler

    for split in splits(2000):
        yield _race(split, 2)
        if split.name.startswith("digits"):
            yield _race(split, None)
        if split.X.shape[1] <= MOST_FULL_RANK_COLUMNS:
            scale = StandardScaler().fit(split.X).transform
            name = f"{split.name}, standardised"
            yield _race(split._replace(name=name, X=scale(split.X), X_test=scale(split.X_test)), None)


def _race(split: Split, rank: int | None) -> Race:
    from sklearn.neighbors import NeighborhoodComponentsAnalysis

    contestants = {"dimwidgets": NCA(rank), "scikit-learn": NeighborhoodComponentsAnalysis(rank)}
    ours, peer = (
        best_time(name, split.fitting(nca), split.X, split.test_error) for name, nca in contestants.items()
    )
    method, target = ("NCA, rank 2", 20) if rank else ("NCA, full rank", 4)
    return Race(method, split.name, "kNN test error, %", target, ours, [peer])
