"""What searches in features and in distances share: the unit of distance, and the check of new rows."""

import numpy as np

from dimwidgets.arrays import Array

FARTHEST = 1e14  # units; a row beyond is drawn in, so that no squared distance overflows float32


def scale_of(steps: Array) -> float:
    """About a typical line's length, as a power of two times the finest step: whole numbers stay exact."""
    sizes = np.hypot.reduce(steps, axis=1)
    typical, finest = np.quantile(sizes[sizes > 0], 0.5, method="lower"), steps[steps > 0].min()
    return float(np.ldexp(finest, round(np.log2(typical) - np.log2(finest))))


def check_new_rows(table: Array, n_columns: int) -> None:
    if table.shape[1] != n_columns:
        raise ValueError(f"The new rows have {table.shape[1]:,} columns, not {n_columns:,}.")
    if (bad := np.flatnonzero(~np.isfinite(table).all(axis=1))).size:
        raise ValueError(f"New row {bad[0]} has a missing (NaN) or infinite (inf) value.")
