"""NCA against scikit-learn's, on every input at rank 2 and at full rank.

On raw columns scikit-learn's full-rank fit often stops within two iterations, and so stays Euclidean.
Full rank is therefore raced on standardised columns as well, where both learn.
"""

from collections.abc import Iterator
from statistics import fmean

from benchmarks.harness import Race, Timing, best_time
from benchmarks.labelled import Split, digit_split, larger_splits
from dimwidgets import NCA

DIGIT_SPLITS = 5  # one split has too few test rows to tell a point of error


def races() -> Iterator[Race]:
    digits = [digit_split(seed) for seed in range(DIGIT_SPLITS)]
    inputs = {f"{digits[0].name}, mean of {DIGIT_SPLITS} splits": digits}
    for name, splits in (inputs | {split.name: [split] for split in larger_splits(2000)}).items():
        yield _race(name, splits, 2)
        yield _race(name, splits, None)
        yield _race(f"{name}, standardised", [_standardised(split) for split in splits], None)


def _standardised(split: Split) -> Split:
    from sklearn.preprocessing import StandardScaler

    scale = StandardScaler().fit(split.X).transform
    return split._replace(X=scale(split.X), X_test=scale(split.X_test))


def _race(data: str, splits: list[Split], rank: int | None) -> Race:
    from sklearn.neighbors import NeighborhoodComponentsAnalysis

    def mean_time(name: str, nca: object) -> Timing:
        runs = [best_time(name, split.fitting(nca), split.X, split.test_error) for split in splits]
        return Timing(name, fmean(run.seconds for run in runs), fmean(run.quality for run in runs))

    ours, peer = (
        mean_time("dimwidgets", NCA(rank)),
        mean_time("scikit-learn", NeighborhoodComponentsAnalysis(rank)),
    )
    method, target = ("NCA, rank 2", 20) if rank else ("NCA, full rank", 4)
    return Race(method, data, "kNN test error, %", target, ours, [peer])
