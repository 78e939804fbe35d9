"""The neighbour search that t-SNE, SNE, UMAP, kNN and the quality measures share."""

from functools import partial
from typing import Any, Self

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import reopened_lock
from dimwidgets.kernels.neighbours import Rows, products_to_squared
from dimwidgets.kernels.threads import over_blocks, serial_blas
from dimwidgets.methods.axes import column_means, fix_signs, principal_axes, project
from dimwidgets.methods.base.dissimilarities import as_dissimilarities
from dimwidgets.methods.base.inputs import as_features, as_table, check_choice, check_number, check_size
from dimwidgets.methods.base.scaling import landmark_scaling
from dimwidgets.methods.neighbours.spatial import Cells, Tree, as_keys, split_keys, take

METRICS = ("euclidean", "cosine", "precomputed")
TREE_COLUMNS = 4  # up to here a KD-tree beats matrix products
BLOCK_CELLS = 2**17
FARTHEST = 1e14  # units; a row beyond is drawn in, so that no squared distance overflows float32
SAMPLE_ROWS = 4000  # enough to find the leading principal axes
LANDMARKS = 1000


class Neighbours:
    """Rows made ready for exact neighbour searches, which it remembers.

    t-SNE, SNE, UMAP and the quality measures accept one in place of `X`, and then share its searches.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_columns), or (n_rows, n_rows) if precomputed
    metric : {"euclidean", "cosine", "precomputed"}
        Under "cosine" each row is scaled to length 1, so a squared distance is 2 (1 - cos).
    n_jobs : int, optional
        Threads; by default every core. The answers do not depend on it.
    tree : bool, optional
        Whether to search a KD-tree; by default, only with up to four columns. Nor do they depend on this.
    brute : bool, optional
        Compare every pair, with no index at all, to see what an index saves.

    Attributes
    ----------
    n_rows : int
    shape : tuple
        The shape of `X`.
    points : float32 ndarray, or None if precomputed
        The rows, centred and divided by `scale`. Never write to it.
    scale : float
        The data's units per unit of `points`; a typical row lies about one unit from the centre.
    """

    def __init__(
        self,
        X: Any,
        metric: str = "euclidean",
        n_jobs: int | None = None,
        *,
        tree: bool | None = None,
        brute: bool = False,
    ) -> None:
        check_choice("metric", metric, METRICS)
        check_size(X, "The neighbour search", None)
        self.metric, self.n_jobs = metric, n_jobs
        self._lock = reopened_lock()
        self._index: Cells | Tree | None = None
        self._keys = np.empty((0, 0), np.int64)
        self.points: Array | None = None
        if metric == "precomputed":
            table = self._matrix = as_dissimilarities(X, allow_missing=False)
            self.scale = _scale_of(table[: 1 + BLOCK_CELLS // len(table)], table, 0.0)
        else:
            table = as_features(_widened(X), keep_float32=True)
            table = as_features(_directions(table)) if metric == "cosine" else table
            # Medians: one far outlier would drag a mean, and with it the precision, away from all the rest.
            sample = table[:: 1 + len(table) // 128].astype(np.float64)
            self._centre = np.sort(sample, axis=0)[len(sample) // 2]
            self.scale = _scale_of(sample, table, self._centre)
            self._rows = self._in_units(table)
            self.points = self._rows.points
        self.shape: tuple[int, ...] = table.shape
        self.n_rows = len(table)
        tree = not brute and (table.shape[1] <= TREE_COLUMNS if tree is None else tree)
        self._kind = Tree if tree else partial(Cells, single=brute)

    @classmethod
    def of(cls, X: Any, metric: str = "euclidean", n_jobs: int | None = None) -> Self:
        """`X` itself if it already is a search, and otherwise a new search over it."""
        return X if isinstance(X, cls) else cls(X, metric, n_jobs)

    @property
    def distance_unit(self) -> float:
        """The data's distance for 1 of ours; under "cosine", the 1 - cos for a squared distance of 1."""
        return self.scale**2 / 2 if self.metric == "cosine" else self.scale

    def nearest(self, k: int) -> tuple[Array, Array]:
        """Each row's `k` nearest other rows (int32) and their squared distances in units (float32).

        Both have shape (n_rows, k), nearest first; of equally near rows, the earlier comes first.
        """
        check_number("The number of neighbours", k, 1, self.n_rows - 1, whole=True)
        if (
            self._keys.shape[1] < k
        ):  # `_keys` is only ever replaced by a wider array, so reading needs no lock
            self._search(int(k))
        return split_keys(self._keys[:, :k])

    def query(self, X_new: Any, k: int) -> tuple[Array, Array]:
        """As `nearest`, for new rows; if precomputed, each is a row of distances to the fitted rows."""
        check_number("The number of neighbours", k, 1, self.n_rows, whole=True)
        table = as_table(_widened(X_new), keep_float32=True)
        if table.shape[1] != self.shape[1]:
            raise ValueError(f"The new rows have {table.shape[1]:,} columns, not {self.shape[1]:,}.")
        if (bad := np.flatnonzero(~np.isfinite(table).all(axis=1))).size:
            raise ValueError(f"New row {bad[0]} has a missing (NaN) or infinite (inf) value.")
        nobody = np.full(len(table), -1)
        if self.points is None:
            if (bad := np.flatnonzero(table.min(axis=1) < -1e-5 * self.scale)).size:
                raise ValueError(f"Negative values in data cannot be distances: see new row {bad[0]}.")
            return split_keys(self._search_matrix(table, nobody, int(k)))
        queries = self._in_units(_directions(table) if self.metric == "cosine" else table)
        return split_keys(self._indexed().search(queries, nobody, int(k)))

    def squared_distances(self, rows: Array, others: Array | None = None) -> Array:
        """From each of a few `rows` to each of `others` (by default all), in units, to about four digits."""
        if self.points is None:
            return self._squared(self._matrix[rows] if others is None else self._matrix[np.ix_(rows, others)])
        some, rest = take(self._rows, rows), self._rows if others is None else take(self._rows, others)
        with serial_blas():
            squared: Array = some.points @ rest.points.T
        products_to_squared(some, rest, squared)
        return squared

    def principal_scores(self, d: int) -> Array:
        """The rows on their first `d` principal axes, in units: a start for a map. Surplus columns are 0.

        The axes come from a fixed sample of a large table, and from the sketches of a wide one;
        if precomputed, from classical scaling.
        """
        if self.points is None:
            return self._landmark_scores(d)
        index = self._indexed()
        basis = index.axes if isinstance(index, Cells) else None
        rows = index.sketches[:, :-1] if isinstance(index, Cells) and basis is not None else self.points
        axes = principal_axes(rows[sample_rows(self.n_rows, SAMPLE_ROWS)], d, n_jobs=self.n_jobs)[1]
        if basis is not None:  # the signs are those of the loadings on the table's own columns
            with serial_blas():
                axes = fix_signs(axes @ basis.T) @ basis
        return project(rows, column_means(rows), np.pad(axes, ((0, d - len(axes)), (0, 0))), self.n_jobs)

    def _landmark_scores(self, d: int) -> Array:
        landmarks = sample_rows(self.n_rows, LANDMARKS)
        squares = self.squared_distances(landmarks).T.astype(np.float64)
        with serial_blas():
            scores = landmark_scaling(squares, landmarks, d, rounding=1e-6)  # the squares were float32
        scores = fix_signs((scores - scores[landmarks].mean(axis=0)).T).T
        return np.pad(scores, ((0, 0), (0, d - scores.shape[1])))

    def _search(self, k: int) -> None:
        with self._lock:
            if self._keys.shape[1] >= k:  # another thread found them while this one waited
                return
            selves = np.arange(self.n_rows)
            if self.points is None:
                self._keys = self._search_matrix(self._matrix, selves, k)
            else:
                self._keys = self._indexed().search(self._rows, selves, k)

    def _indexed(self) -> Cells | Tree:
        if self._index is None:
            with self._lock:
                self._index = self._index or self._kind(self._rows, self.n_jobs)
        return self._index

    def _in_units(self, table: Array) -> Rows:
        rows = Rows(np.empty(table.shape, "f"), np.zeros(table.shape, "f"), np.empty(len(table), "f"))

        def convert(start: int, stop: int) -> None:
            exact = ((table[start:stop] - self._centre) / self.scale).clip(-FARTHEST, FARTHEST)
            rows.points[start:stop] = exact
            rows.lengths[start:stop] = (rows.points[start:stop] ** 2).sum(axis=1)
            exact -= rows.points[start:stop]
            if exact.any():  # untouched zeros take no memory
                rows.remainders[start:stop] = exact

        over_blocks(convert, len(table), 1 + BLOCK_CELLS // table.shape[1], n_jobs=self.n_jobs)
        return rows

    def _squared(self, distances: Array) -> Array:
        return np.square(np.minimum(distances / np.float64(self.scale), FARTHEST)).astype(np.float32)

    def _search_matrix(self, distances: Array, selves: Array, k: int) -> Array:
        columns = np.arange(self.n_rows)

        def select(start: int, stop: int) -> Array:
            squared = self._squared(distances[start:stop])
            squared[selves[start:stop, None] == columns] = np.inf
            return np.sort(np.partition(as_keys(squared), k - 1)[:, :k])

        block = 1 + BLOCK_CELLS // self.n_rows
        return np.concatenate(over_blocks(select, len(distances), block, n_jobs=self.n_jobs))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=reopened_lock())


def sample_rows(n_rows: int, most: int) -> Array:
    """All row numbers, or always the same `most` of them, rising."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))


def _widened(X: Any) -> Any:
    """Bytes and short integers fit float32 exactly, which halves the memory that raw pixels need."""
    small = type(X) is np.ndarray and X.dtype.kind in "biu" and X.itemsize <= 2
    return X.astype(np.float32) if small else X


def _directions(table: Array) -> Array:
    largest = np.abs(table).max(axis=1, keepdims=True).astype(np.float64)
    if (empty := np.flatnonzero(largest == 0)).size:
        raise ValueError(
            f"The cosine metric compares directions, and {empty.size:,} rows are all zero and have none, "
            f'first row {empty[0]}. Drop those rows, or use metric="euclidean".'
        )
    scaled: Array = table / largest  # so that no square overflows
    scaled /= np.sqrt(np.square(scaled).sum(axis=1, keepdims=True))
    return scaled


def _scale_of(sample: Array, table: Array, centre: Array | float) -> float:
    """About a typical row's size, as a power of two times the finest step: whole numbers stay exact."""
    steps = np.abs(sample - centre)
    if not steps.any():  # nearly all rows are equal
        steps = np.abs([table.min(axis=0) - centre, table.max(axis=0) - centre], dtype=np.float64)
    sizes = np.hypot.reduce(steps, axis=1) if np.ndim(centre) else steps
    typical, finest = np.quantile(sizes[sizes > 0], 0.5, method="lower"), steps[steps > 0].min()
    return float(np.ldexp(finest, round(np.log2(typical) - np.log2(finest))))
