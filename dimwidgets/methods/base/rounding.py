"""Columns that are constant but for rounding, which scaling would blow up into a feature."""

from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array

DOUBLE, SINGLE = 32 * 2.0**-52, 8 * 2.0**-23  # of a number's size: what a few sums can lose in each precision
FEW_BITS = 12
SMALL = 0.1  # counts and halves have few bits too, and are real beside any other column


def constant_columns(table: Array, X: Any = None) -> Array:
    """Which columns hold one value, but for rounding: shares that add up to 1 do so only to 15 digits.

    `X` is the input that `table` was made from. Its types tell which columns were rounded as float32.
    """
    some = table[:: 1 + len(table) // 16].astype(float)  # a few rows clear most columns
    constant: Array = np.ptp(some, axis=0) <= 2 * SINGLE * np.abs(some).max()
    if not constant.any():
        return constant
    columns = np.flatnonzero(constant)
    values = table[:, columns]
    low, high = values.min(axis=0).astype(float), values.max(axis=0).astype(float)
    rounding = np.broadcast_to(_rounding(table if X is None else X), constant.shape)[columns]
    sizes = np.maximum(-low, high)
    constant[columns] = high - low <= rounding * sizes
    if (small := ~constant[columns] & (sizes <= SMALL)).any():
        for column in columns[small & (sizes <= rounding * max(-table.min(), table.max()))]:
            constant[column] = _is_cancellation(table[:, column])
    return constant


def without_rounding(table: Array, X: Any = None) -> Array:
    """`table`, or a copy of it in which those columns are exactly constant."""
    columns = np.flatnonzero(constant_columns(table, X))
    values = table[:, columns]
    if (values == values[0]).all():
        return table
    table = table.copy()
    table[:, columns] = values.min(axis=0)
    return table


def _rounding(X: Any) -> Array:
    types = X.dtypes if isinstance(X, pd.DataFrame) else [getattr(X, "dtype", None)]
    return np.array([SINGLE if str(kind).lower() == "float32" else DOUBLE for kind in types])


def _is_cancellation(column: Array) -> bool:
    """Where a = b + c, a - b - c keeps only their last few bits. A column in a tiny unit has all its bits."""
    fractions = np.frexp(column[column != 0])[0]
    return bool(np.mean(fractions * 2**FEW_BITS % 1 == 0) > 0.5)
