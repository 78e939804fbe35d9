"""Every column of a data set by name, whether the map saw it or not."""

import re

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.labels import FEW_VALUES, are_classes
from dimwidgets.tables.table import distinct_names

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Columns:
    """`features` gives each one's position in X; the others are `quantities` or `categories`."""

    def __init__(self, data: Dataset, units: tuple[Array, Array] | None) -> None:
        self.data, self._units = data, units
        others = {} if data.y is None else {data.label_name: data.y}
        others |= {name: v for name, v in data.extras.items() if v.ndim == 1 and name not in others}
        if data.names and data.report and data.report.names:
            others.setdefault(data.report.names, np.array(data.names, object))
        self.written = others
        self.categories = {name: _as_levels(values) for name, values in others.items() if are_classes(values)}
        self.quantities = {name: values for name, values in others.items() if name not in self.categories}
        count = 0 if data.is_dissimilarity else data.X.shape[1]
        headings = data.feature_names or [f"column {k}" for k in range(count)]
        names = distinct_names([*others, *headings[:count]])[len(others) :]
        one_hot = tuple(f"{name} = " for name in self.categories)  # the category itself stands for these
        self.features = {name: k for k, name in enumerate(names) if not name.startswith(one_hot)}
        for name, k in [(name, k) for name, k in self.features.items() if name in data.gaps]:
            # What was filled in for the map is not the user's data.
            self.quantities[name] = np.where(data.gaps[name], np.nan, self.in_own_units(data.X[:, k], k))
            del self.features[name]
        self.positions = dict(enumerate(names))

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


def _as_levels(values: Array) -> Array:
    """A blank is no level, but a missing one. Many different dates are gathered into a few periods."""
    if values.dtype.kind not in "OU":
        return values
    levels = pd.Series(values, dtype=object).replace("", None)
    if ISO_DATE.match(str(levels.dropna().head(1).sum())) and levels.nunique() > FEW_VALUES:
        dates = pd.to_datetime(levels.str[:10], errors="coerce", format="%Y-%m-%d")
        periods = (dates.dt.to_period(unit) for unit in "DMQY")
        period = next((each for each in periods if each.nunique() <= FEW_VALUES), dates.dt.to_period("Y"))
        levels = period.astype(str).where(dates.notna(), None)
    return levels.to_numpy(object)
