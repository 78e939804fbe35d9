"""scipy's distances between rows, by name."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from dimwidgets.arrays import Array
from dimwidgets.kernels.threads import over_blocks, serial_blas
from dimwidgets.methods.base.inputs import column_scales
from dimwidgets.methods.base.rounding import without_rounding

OF_PRESENCE = ("dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule")
OF_AMOUNTS = ("braycurtis", "jensenshannon")
OF_DIRECTIONS = ("cosine", "correlation", "jensenshannon")
OF_ANY_NUMBERS = ("canberra", "chebyshev", "correlation", "cosine", "hamming", "mahalanobis", "manhattan")
SYNONYMS = {"cityblock": "manhattan", "minkowski": "euclidean"}
METRICS = ("euclidean", *sorted([*OF_PRESENCE, *OF_AMOUNTS, *OF_ANY_NUMBERS, "seuclidean", "sqeuclidean"]))
NAMES = (*METRICS, *SYNONYMS, "precomputed")
BLOCK_CELLS = 2**24  # of a row × another × a column, between two chances for Ctrl-C


class Metric:
    """A metric on the rows of `table`, which has been through `prepare`, and on new rows like them."""

    def __init__(self, name: str, table: Array) -> None:
        self.name = name
        table = without_rounding(table)
        # scipy would estimate these two anew from each block of rows that it is given.
        self._options: dict[str, Any] = {"V": column_scales(table) ** 2} if name == "seuclidean" else {}
        if name == "mahalanobis":
            scales = column_scales(table)  # or the pseudo-inverse would drop columns in small units
            with serial_blas():
                inverse = np.linalg.pinv(np.atleast_2d(np.cov((table / scales).T)), 1e-10, hermitian=True)
            self._options = {"VI": inverse / scales / scales[:, None]}

    def between(self, rows: Array, others: Array) -> Array:
        distances = cdist(rows, others, self.name.replace("manhattan", "cityblock"), **self._options)
        return np.asarray(np.fmax(distances, 0))  # two rows of zeros give 0 / 0, and are the same

    def square(self, table: Array, n_jobs: int | None) -> Array:
        """The distances between all the rows."""
        distances = np.empty((len(table), len(table)))

        def fill(start: int, stop: int) -> None:
            part = self.between(table[start:stop], table[start:])
            distances[start:stop, start:], distances[start:, start:stop] = part, part.T

        over_blocks(fill, len(table), min(256, 1 + BLOCK_CELLS // table.size), n_jobs=n_jobs)
        np.fill_diagonal(distances, 0)
        return distances


def prepare(table: Array, metric: str) -> Array:
    """The rows as this metric reads them; refuses those for which it has no meaning."""
    if metric in (*OF_PRESENCE, *OF_AMOUNTS) and table.min() < 0:
        row, column = np.unravel_index(table.argmin(), table.shape)
        raise ValueError(
            f"The {metric} metric compares counts or amounts, and row {row} has {table.min():.3g} in column "
            f"{column}. Negative values come from standardising, for one: give the table as it was measured."
        )
    if metric in OF_DIRECTIONS:
        is_blank = ~np.ptp(table, axis=1).astype(bool) if metric == "correlation" else ~table.any(axis=1)
        if (blank := np.flatnonzero(is_blank)).size:
            raise ValueError(
                f"The {metric} metric compares directions, and {blank.size:,} rows are "
                f"{'constant' if metric == 'correlation' else 'all zero'} and have none, "
                f'first row {blank[0]}. Drop those rows, or use metric="euclidean".'
            )
    return table != 0 if metric in OF_PRESENCE else table
