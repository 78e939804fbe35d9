"""The rules for labels: which are classes, and which row each belongs to."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array

FEW_VALUES, MOST_CLASSES = 12, 100
YEARS = (1500, 2100)


def are_classes(labels: Array) -> bool:
    """Text names classes. So do whole numbers, if there are few different ones or each comes up often.

    Prices hardly repeat, and many different years are a time scale: both are quantities.
    """
    if labels.dtype.kind not in "iuf":
        return True
    values = np.unique(labels[np.isfinite(labels)])
    if (values != values.round()).any():
        return False
    if len(values) <= FEW_VALUES:
        return True
    are_years = YEARS[0] <= values[0] and values[-1] <= YEARS[1]
    return len(values) <= min(MOST_CLASSES, len(labels) // 4) and not are_years


def matched(y: Any, X: Any) -> Any:
    """A Series of labels in the order of a DataFrame's rows, matched by index as pandas would.

    Other labels go by position. So does a Series that cannot be matched, if either index only counts rows.
    """
    if not isinstance(y, pd.Series | pd.DataFrame) or not isinstance(X, pd.DataFrame | pd.Series):
        return y
    if y.index.equals(X.index):
        return y
    absent = X.index[~X.index.isin(y.index)]
    y_counts, X_counts = (index.equals(pd.RangeIndex(len(index))) for index in (y.index, X.index))
    # A count names no row of a table that was joined from several, and picks none from a longer Series.
    is_accidental = (y_counts and not X.index.is_unique) or (X_counts and len(y) != len(X))
    if y.index.is_unique and absent.empty and not is_accidental:
        if y_counts or X_counts:  # as after pd.DataFrame(array), which drops the index of shuffled rows
            warnings.warn(
                "The labels' index is in another order than the rows', and they were matched by it. "
                "If they are in the order of the rows already, give y.to_numpy().",
                stacklevel=3,
            )
        return y.loc[X.index]
    if y_counts or X_counts:
        return y
    cause = f"it has no label for the row {absent[0]!r}" if len(absent) else "names repeat in another order"
    raise ValueError(
        f"A Series of labels is matched to the rows by its index, but {cause}. "
        "If the labels are in the order of the rows, give y.to_numpy()."
    )
