"""Every column of a data set by name, whether the map saw it or not."""

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.labels import are_classes
from dimwidgets.tables.table import distinct_names


class Columns:
    """`features` gives each one's position in X; the others are `quantities` or `categories`."""

    def __init__(self, data: Dataset, units: tuple[Array, Array] | None) -> None:
        self.data, self._units = data, units
        others = {} if data.y is None else {data.label_name: data.y}
        others |= {name: v for name, v in data.extras.items() if v.ndim == 1 and name not in others}
        self.categories = {name: _with_gaps(v) for name, v in others.items() if are_classes(v)}
        self.quantities = {name: values for name, values in others.items() if name not in self.categories}
        count = 0 if data.is_dissimilarity else data.X.shape[1]
        headings = data.feature_names or [f"column {k}" for k in range(count)]
        names = distinct_names([*others, *headings[:count]])[len(others) :]
        one_hot = tuple(f"{name} = " for name in self.categories)  # the category itself stands for these
        self.features = {name: k for k, name in enumerate(names) if not name.startswith(one_hot)}

    def names(self) -> list[str]:
        return [*self.categories, *self.quantities, *self.features]

    def __getitem__(self, name: str) -> Array:
        if (k := self.features.get(name)) is None:
            return (self.categories | self.quantities)[name]
        return self.in_own_units(self.data.X[:, k], k)

    def in_own_units(self, values: Array, column: int | slice = np.s_[:]) -> Array:
        """Values of X as they were before any standardising."""
        if self._units is None:
            return values
        means, scales = self._units
        return np.asarray(values * scales[column] + means[column])


def _with_gaps(levels: Array) -> Array:
    """A blank is no level, but a missing one."""
    is_blank = levels == "" if levels.dtype.kind in "OU" else np.False_
    return np.where(is_blank, np.array(None), levels) if is_blank.any() else levels
