"""The one type that shipped sets, generators and the user's own tables share."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.labels import are_classes
from dimwidgets.methods.base.inputs import constant_columns

if TYPE_CHECKING:
    from dimwidgets.tables.report import Report


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows of numbers, and what is known about them."""

    X: Array
    """One row an item; or, if `is_dissimilarity`, a square table with NaN for a missing pair."""
    y: Array | None = None
    """Labels as written: text, whole numbers or a continuous value."""
    feature_names: tuple[str, ...] | None = None
    names: tuple[str, ...] | None = None
    """One name a row."""
    images: Array | None = None
    """One uint8 picture a row, 0 for black and 255 for white: (n, h, w) in grey, or (n, h, w, 3) in RGB."""
    credit: str = ""
    title: str = "data"
    label_name: str = "label"
    is_dissimilarity: bool = False
    extras: dict[str, Array] = field(default_factory=dict)
    """Further facts with one entry a row, such as a subtype or a generator's true coordinates."""
    black_and_white: tuple[float, float] = (0, 255)
    """The values in `X` of a black pixel and of a white one."""
    report: "Report | None" = None
    """What was read and what was left out, for the user's own table."""
    table: pd.DataFrame | None = None
    """The user's own table with all its columns and rows. Never write to it."""
    table_rows: Array | None = None
    """The line of `table` that each row comes from."""
    encoded: frozenset[str] = frozenset()
    """The features that stand for a category's levels or a text's words. No scaling changes them."""
    has_one_unit: bool = False
    """Whether the features are known to share a unit, as genes and the entries of a vector do."""
    totals: Array | None = None
    """Each row's sum over all the genes of an AnnData, of which `X` may hold only some."""
    maps: dict[str, Array] = field(default_factory=dict)
    """Finished maps that came with the data."""
    gaps: dict[str, Array] = field(default_factory=dict)
    """For each feature in which cells were filled in, a mask of those."""
    is_graph: bool = False
    """Whether the pairs that are known are those of near rows, as a sparse matrix gave them."""

    def __post_init__(self) -> None:
        if self.images is not None and (np.ndim(self.images) < 3 or self.images.shape[3:] not in ((), (3,))):
            raise ValueError(
                f"images must be of shape (n, h, w) or (n, h, w, 3), not {np.shape(self.images)}."
            )

    @property
    def graph(self) -> Any:
        """The known dissimilarities as a sparse matrix, which is how estimators take a neighbour graph."""
        known = np.nonzero(~np.isnan(self.X))
        return sparse.csr_array((self.X[known], known), self.X.shape)

    @property
    def can_be_scaled(self) -> bool:
        return not self.is_dissimilarity and self.images is None and len(self.encoded) < self.X.shape[1]

    @property
    def has_classes(self) -> bool:
        """Whether `y` names groups, as against being absent or a continuous value."""
        return self.y is not None and are_classes(self.y)

    def as_images(self, rows: ArrayLike) -> Array:
        """Pictures like `images` from one or more rows like those of `X`, rebuilt ones for instance."""
        if self.images is None:
            raise ValueError(f"The rows of {self.title!r} are not pictures.")
        pixels = np.asarray(rows, dtype=np.float32)
        if pixels.shape[-1:] != self.X.shape[1:]:
            raise ValueError(f"A picture needs a row of {self.X.shape[1]} values; got shape {pixels.shape}.")
        return to_grey(pixels, self.black_and_white).reshape(*pixels.shape[:-1], *self.images.shape[1:])

    def standardized(self) -> "Dataset":
        """A copy whose columns have mean 0 and standard deviation 1; a constant column becomes 0.

        `encoded` columns stay as they are, or a rare level would make its rows outliers. Two rows of
        different levels are then √2 apart, as two rows typically are in a standardised column.
        """
        is_measured = self._measured("standardised")
        X = self.X - self.X[0].astype(float)
        X[:, constant_columns(self.X)] = 0
        scales = np.where(X.any(axis=0), X.std(axis=0, ddof=1), 1)
        X -= X.mean(axis=0)
        X /= scales
        X[:, ~is_measured] = self.X[:, ~is_measured]
        return replace(self, X=X, totals=None)

    def logged(self) -> "Dataset":
        """A copy with the natural logarithm of every value: of 1 + x throughout, if any is 0."""
        is_measured, X = self._amounts("logged"), self.X.astype(float)
        amounts = X[:, is_measured]
        X[:, is_measured] = np.log(amounts) if amounts.all() else np.log1p(amounts)
        return replace(self, X=X, totals=None)

    def log_normalized(self) -> "Dataset":
        """A copy with log(1 + count / size factor). A size factor is a row's total over the median."""
        is_measured, X = self._amounts("normalised as counts"), self.X.astype(float)
        totals = X[:, is_measured].sum(axis=1) if self.totals is None else self.totals
        if (empty := np.flatnonzero(~(totals > 0))).size:
            raise ValueError(
                f"{empty.size:,} of the rows are empty, first {self._row(empty[0])}, and such a row "
                'has no size factor. Drop them, or use scaling="log".'
            )
        X[:, is_measured] = np.log1p(X[:, is_measured] * (np.median(totals) / totals)[:, None])
        return replace(self, X=X, totals=None)

    def _measured(self, scaled: str) -> Array:
        """A mask of the columns that a scaling changes."""
        if not self.can_be_scaled:
            raise ValueError(f"The columns of {self.title!r} share one unit, so they are not {scaled}.")
        return np.array([name not in self.encoded for name in self.feature_names or range(self.X.shape[1])])

    def _amounts(self, scaled: str) -> Array:
        """The same mask, for a scaling that takes a logarithm."""
        is_measured = self._measured(scaled)
        row, column = map(int, np.unravel_index(self.X.argmin(), self.X.shape))
        if self.X[row, column] < 0:
            name = self.feature_names[column] if self.feature_names else column
            raise ValueError(
                f"Negative values cannot be {scaled}, and column {name!r} has {self.X[row, column]:.3g} in "
                f"{self._row(row)}. The table may have been scaled already."
            )
        return is_measured

    def _row(self, row: int) -> str:
        """For a message: by its name, or by its position in the user's table."""
        position = row if self.table_rows is None else self.table_rows[row]
        return f"row {str(self.names[row])!r}" if self.names else f"row {position}"

    def take(self, rows: ArrayLike | slice) -> "Dataset":
        """A copy with only these rows, given as positions, a mask or a slice."""
        index = np.arange(len(self.X))[rows if isinstance(rows, slice) else np.atleast_1d(rows).tolist()]
        X = self.X[index]
        return replace(
            self,
            X=X[:, index] if self.is_dissimilarity else X,
            y=None if self.y is None else self.y[index],
            names=None if self.names is None else tuple(self.names[row] for row in index),
            images=None if self.images is None else self.images[index],
            table_rows=None if self.table_rows is None else self.table_rows[index],
            extras={key: values[index] for key, values in self.extras.items()},
            totals=None if self.totals is None else self.totals[index],
            gaps={key: mask[index] for key, mask in self.gaps.items()},
            maps={key: embedding[index] for key, embedding in self.maps.items()},
        )

    def sample(self, n: int, seed: int = 0) -> "Dataset":
        """At most `n` random rows, in their order, with each class keeping its share."""
        return self.take(self.sample_rows(n, seed))

    def sample_rows(self, n: int, seed: int = 0) -> Array:
        """The positions of the rows of `sample`. Every class appears if `n` allows."""
        if not isinstance(n, int | np.integer) or n < 1:
            raise ValueError(f"A sample needs a whole number of rows, at least 1, not {n!r}.")
        order = np.random.default_rng(seed).permutation(len(self.X))
        if self.y is not None and self.has_classes:
            codes = pd.factorize(self.y[order], use_na_sentinel=False)[0]
            # The k-th of a class's m rows is due at time k / m, so all classes fill up at one pace.
            due = pd.Series(codes).groupby(codes).cumcount().to_numpy() / np.bincount(codes)[codes]
            order = order[np.argsort(due, kind="stable")]
        return np.sort(order[:n])

    def __repr__(self) -> str:
        rows, columns = self.X.shape
        shape = (
            f"{rows} × {rows} dissimilarities" if self.is_dissimilarity else f"{rows} rows, {columns} columns"
        )
        return f"Dataset({self.title!r}: {shape})"


def to_grey(pixels: Array, black_and_white: tuple[float, float]) -> Array:
    """Pixel values as levels from 0 to 255, clipped where a rebuilt picture overshoots."""
    black, white = black_and_white
    grey = (pixels.astype(np.float32) - black) * (255 / (white - black))
    return np.asarray(grey.clip(0, 255).round(), dtype=np.uint8)
