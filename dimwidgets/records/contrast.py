"""Which columns tell one group of rows from another.

    effect = (mean_a - mean_b) / √((variance_a + variance_b) / 2)

This is Cohen's d with equal weight on both groups, so one odd row cannot speak for a small group.
A category counts as a column of 0 and 1 for each of its levels, and free text as one for each word.
There is no p-value: a group that was chosen by looking at the data differs in it by construction.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import by_label
from dimwidgets.kernels.threads import over_blocks
from dimwidgets.records.columns import Columns

LARGEST = 100.0  # the effect of a column that is constant in each group, where the formula has no limit
FEWEST_KNOWN = 5  # cells of a column with gaps, to speak for a group
BLOCK_CELLS = 2**16


class Levels(NamedTuple):
    """Which rows have each level of a category, or each word of a text."""

    names: Sequence[str]
    rows: Any

    def shares(self, group: Array) -> Array:
        return np.asarray(np.bincount(self.rows[group].indices, minlength=len(self.names)) / len(group))


class Contrast:
    """What can be prepared once for a data set."""

    def __init__(self, columns: Columns) -> None:
        self.columns, report = columns, columns.data.report
        identifiers, mapped = (report.identifiers, report.used) if report else ((), ())
        self.levels = {name: _levels(values, name in mapped) for name, values in columns.categories.items()}
        self._others = {
            name: values for name, values in columns.quantities.items() if name not in identifiers
        }

    def between(self, a: Array, b: Array) -> pd.DataFrame:
        """A line for each column, the largest effect first; see `Explorer.contrast`."""
        columns, found = self.columns, []
        if columns.features:
            effects, means_a, means_b = _compare(columns.data.X, a, b)
            which = list(columns.features.values())
            lines = np.c_[effects, columns.in_own_units(means_a), columns.in_own_units(means_b)][which]
            found.append(pd.DataFrame(lines, list(columns.features)))
        if self._others:
            table = np.column_stack(list(self._others.values()))
            found.append(pd.DataFrame(np.column_stack(_compare(table, a, b)), list(self._others)))
        telling = {name: _telling_level(levels, a, b) for name, levels in self.levels.items() if levels.names}
        found.append(pd.DataFrame(list(telling.values()), list(telling), range(4)))
        ranking = (
            pd.concat(found).set_axis(["effect", "group", "rest", "level"], axis=1).rename_axis("column")
        )
        ranking = ranking.astype(dict.fromkeys(["effect", "group", "rest"], float)).dropna(subset="effect")
        return ranking.iloc[np.lexsort((-ranking["effect"], -ranking["effect"].abs().round(9)))]


def _effect(mean_a: Array, variance_a: Array, mean_b: Array, variance_b: Array) -> Array:
    difference = mean_a - mean_b
    spread = np.maximum(np.sqrt((variance_a + variance_b) / 2), np.abs(difference) / LARGEST)
    return np.asarray(difference / np.where(spread == 0, 1, spread))


def _compare(table: Array, a: Array, b: Array) -> tuple[Array, Array, Array]:
    """Each column's effect, and its two means."""
    first, second = _moments(table, a), _moments(table, b)
    return _effect(*first, *second), first[0], second[0]


def _moments(table: Array, group: Array) -> tuple[Array, Array]:
    """Each column's mean and variance over the cells that are not missing."""
    origin = np.nan_to_num(table[group[0]].astype(float))  # about which no digits are lost to an offset

    def sums(start: int, stop: int) -> Array:
        cells = table[group[start:stop]] - origin
        known = np.full(len(origin), len(cells))
        if np.isnan(total := cells.sum(axis=0)).any():
            known, total = (~np.isnan(cells)).sum(axis=0), np.nan_to_num(cells, copy=False).sum(axis=0)
        return np.array([known, total, np.einsum("ij,ij->j", cells, cells)])

    known, total, squares = np.sum(over_blocks(sums, len(group), max(64, BLOCK_CELLS // len(origin))), axis=0)
    known = np.where(known >= min(FEWEST_KNOWN, len(group) / 2), known, np.nan)
    return origin + total / known, np.maximum(squares / known - (total / known) ** 2, 0)


def _levels(values: Array, is_mapped: bool) -> Levels:
    """A level that only one row has is a name. The words of a mapped text are features already."""
    classes = by_label(values)
    names, n = np.array(classes.names, object), len(values)
    rows = sparse.csr_array((np.ones(n), classes.codes, np.arange(n + 1)), (n, len(names)))
    is_prose = len(names) > n / 2 and np.mean([bool(re.search(r"\w\w+\s+\w", name)) for name in names]) > 0.5
    if is_prose and not is_mapped:
        words = CountVectorizer(binary=True)
        rows, names = words.fit_transform(names)[classes.codes], words.get_feature_names_out()
    is_wanted = np.bincount(rows.indices, minlength=len(names)) > 1
    return Levels(names[is_wanted].tolist(), rows[:, is_wanted])


def _telling_level(levels: Levels, a: Array, b: Array) -> tuple[float, float, float, str]:
    """The level with the largest effect; of two as large, the one that `a` has more of."""
    p, q = levels.shares(a), levels.shares(b)
    effects = _effect(p, p * (1 - p), q, q * (1 - q))
    best = int(np.argmax(np.abs(effects) + 1e-9 * effects))
    return effects[best], p[best], q[best], levels.names[best]
