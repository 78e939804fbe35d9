"""The one type that shipped sets, generators and the user's own tables share."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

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
    """One grey uint8 picture a row, as it should look: 0 is black, 255 white."""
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

    def __post_init__(self) -> None:
        if self.images is not None and np.ndim(self.images) != 3:
            raise ValueError(
                f"images must be one grey picture a row, not of shape {np.shape(self.images)}. "
                "Colour images cannot be shown: pass images.mean(axis=-1)."
            )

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
        """A copy whose columns have mean 0 and standard deviation 1; a constant column becomes 0."""
        if self.is_dissimilarity or self.images is not None:
            raise ValueError(f"The columns of {self.title!r} share one unit, so they are not standardised.")
        X = self.X - self.X[0].astype(float)
        X[:, constant_columns(self.X)] = 0
        scales = np.where(X.any(axis=0), X.std(axis=0, ddof=1), 1)
        X -= X.mean(axis=0)
        X /= scales
        return replace(self, X=X)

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
    """Pixel values as grey levels from 0 to 255, clipped where a rebuilt picture overshoots."""
    black, white = black_and_white
    grey = (pixels.astype(np.float32) - black) * (255 / (white - black))
    return np.asarray(grey.clip(0, 255).round(), dtype=np.uint8)
