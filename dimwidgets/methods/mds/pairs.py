"""The dissimilarities that MDS works on, prepared once for any number of runs."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import numpy as np
from scipy.spatial.distance import squareform

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import cached_property
from dimwidgets.kernels.mds.pairs import join_leaders, pack_distances
from dimwidgets.kernels.threads import interruptibly, over_blocks, serial_blas
from dimwidgets.methods.axes import column_means, scatter_matrix
from dimwidgets.methods.base.dissimilarities import as_dissimilarities
from dimwidgets.methods.base.inputs import as_features, check_choice, check_size
from dimwidgets.methods.base.metrics import NAMES, SYNONYMS, Metric, prepare

Result = TypeVar("Result")

TWINS = 1e-6  # of a typical dissimilarity: closer than single precision can hold apart
DROWNED = 1e-3  # of the data's extent


class Pairs:
    """Checked features or dissimilarities, which MDS and its diagnostics accept in place of `X`.

    Whatever a run derives from them (distances, their order, the classical map) is computed when first
    needed and then kept, so that the next run starts at once. `X` must not change meanwhile.
    """

    def __init__(self, X: Any, metric: str = "euclidean", n_jobs: int | None = None) -> None:
        check_choice("metric", metric, NAMES)
        check_size(X, "MDS", None)
        metric = SYNONYMS.get(metric, metric)
        self.precomputed = metric != "euclidean"
        if metric not in ("euclidean", "precomputed"):
            rows = prepare(as_features(X), metric)
            X = Metric(metric, rows).square(rows, n_jobs)
        self.table = as_dissimilarities(X, allow_missing=True) if self.precomputed else as_features(X)
        self.shape = self.table.shape
        self.n = len(self.table)
        self.count = self.n * (self.n - 1) // 2
        self.n_jobs = n_jobs
        self._kept: dict[Hashable, Any] = {}

    def kept(self, key: Hashable, make: Callable[[], Result]) -> Result:
        """The result of `make()`, which is called only the first time for each key."""
        if key not in self._kept:
            self._kept[key] = make()
        return cast(Result, self._kept[key])

    def over_rows(self, function: Callable[..., Result], *args: Any, in_order: bool = False) -> list[Result]:
        """`function(start, stop, *args)` on a few blocks of rows; on one thread if `in_order`."""
        block = max(self.n // 16, 300_000 // self.n)
        return over_blocks(function, self.n, block, *args, n_jobs=1 if in_order else self.n_jobs)

    @cached_property
    def known(self) -> int:
        """The number of pairs that are not missing."""
        if not self.precomputed:
            return self.count
        gaps = self.over_rows(lambda start, stop: int(np.count_nonzero(np.isnan(self.table[start:stop]))))
        return self.count - sum(gaps) // 2

    @cached_property
    def centred(self) -> Array:
        """The features, less their means."""
        rows: Array = self.table - column_means(self.table)
        return rows

    @cached_property
    def scatter(self) -> Array:
        """XᵀX of the centred features, or X Xᵀ if that is smaller; both have the same eigenvalues."""
        long = self.centred if self.n >= self.shape[1] else self.centred.T
        return scatter_matrix(long, None, self.n_jobs)

    @cached_property
    def unit(self) -> float:
        """The data's extent. In this unit, data of any scale rounds to the same single-precision numbers."""
        return float(
            np.fmax.reduce(self.table, None) if self.precomputed else np.ptp(self.table, axis=0).max()
        )

    @cached_property
    def packed(self) -> Array:
        """The dissimilarities over `unit`, for the pairs i < j in single precision: 2 n² bytes.

        Where the rounding of the longest would drown the typical ones, they are in double precision.
        """
        packed = self._pack(np.float32)
        return packed if _typical(packed) > DROWNED else self._pack(np.float64)

    def _pack(self, precision: type) -> Array:
        packed: Array = np.empty(self.count, precision)
        if self.precomputed:
            for i, first in enumerate(self._row_starts):
                np.divide(self.table[i, i + 1 :], self.unit, out=packed[first : first + self.n - i - 1])
            return packed
        rows = self.centred
        squares = np.einsum("ij,ij->i", rows, rows)
        unit = self.unit

        def fill(start: int, stop: int) -> None:
            pack_distances(start, rows[start:stop] @ rows[start:].T, rows, squares, unit, packed)

        with serial_blas():
            over_blocks(fill, self.n, 96, n_jobs=self.n_jobs)
        return packed

    @cached_property
    def typical(self) -> float:
        """About the median of the positive dissimilarities, over `unit`."""
        return _typical(self.packed)

    @cached_property
    def twins(self) -> Array:
        """For each row, the first row with the same dissimilarities to all: usually itself."""
        return self.leaders(TWINS * self.typical, alike=True)

    def leaders(self, within: float, alike: bool = False) -> Array:
        """Group the rows that are `within` reach of one row, and name each group by that row."""
        leader = np.arange(self.n, dtype=np.int32)
        self.over_rows(join_leaders, self.packed, np.float32(within), alike, leader, in_order=True)
        return leader

    def comparable(self) -> Array:
        """The packed dissimilarities for ranking: given ones keep every digit.

        Computed ones do not, since their rounding would break true ties.
        """
        return interruptibly(squareform, self.table, checks=False) if self.precomputed else self.packed

    def rows_at(self, places: Array) -> tuple[Array, Array]:
        """The two rows of the pairs at these places of `packed`."""
        first = np.searchsorted(self._row_starts, places, side="right") - 1
        return first, places - self._row_starts[first] + first + 1

    def rows_of(self, rows: Array) -> Array:
        """A few rows of the square table of dissimilarities, in some unit."""
        if self.precomputed:
            return np.asarray(self.table[rows])
        above = self._row_starts - np.arange(self.n) - 1
        packed, table = self.packed, np.zeros((len(rows), self.n))
        for out, i in zip(table, rows, strict=True):
            out[:i], out[i + 1 :] = packed[above[:i] + i], packed[above[i] + i + 1 : above[i] + self.n]
        return table

    def sample(self, size: int) -> tuple[Array, Array]:
        """The places, rising, and the dissimilarities of a fixed sample of `size` known pairs, or of all."""
        return self.kept(("sample", size), lambda: self._draw(size))

    def _draw(self, size: int) -> tuple[Array, Array]:
        draws = min(self.count, (2 * size + 100) * self.count // self.known)
        places = np.random.default_rng(0).choice(self.count, draws, replace=False)
        if self.precomputed:
            places = np.sort(places[~np.isnan(self.table[self.rows_at(places)])][:size])
            return places, self.table[self.rows_at(places)]
        places = np.sort(places[:size])
        first, second = self.rows_at(places)

        def measure(start: int, stop: int) -> Array:
            gaps = self.centred[first[start:stop]] - self.centred[second[start:stop]]
            return np.asarray(np.linalg.norm(gaps, axis=1) / self.unit, np.float32)  # rounded as `packed` is

        block = 1 + min(1024, 2**19 // self.shape[1])
        parts = over_blocks(measure, len(places), block, n_jobs=self.n_jobs)
        return places, np.concatenate(parts, dtype=float) * self.unit

    @cached_property
    def _row_starts(self) -> Array:
        rows = np.arange(self.n)
        return rows * (2 * self.n - rows - 1) // 2


def _typical(packed: Array) -> float:
    some = packed[:: max(1, len(packed) // 5000)]
    some = some if (some > 0).any() else packed
    return float(np.median(some[some > 0]))
