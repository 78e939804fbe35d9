"""Where a run of a neighbour embedding begins, when the caller says where."""

from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.methods.base.frames import Frame
from dimwidgets.methods.base.inputs import check_choice


def given_start(
    start: Frame | None, init: Any, names: tuple[str, ...], shape: tuple[int, int], random: Any
) -> Frame | None:
    """An earlier frame or an array `init`, checked, as a frame of `shape`; None if `init` is in `names`."""
    n_rows, dims = shape
    if start is not None:
        kept = _checked("The start", start.embedding, n_rows)[:, :dims]
        # A new axis begins as faint noise, free to grow.
        new = random.normal(0, 0.01 * kept.std(axis=0).max(), (n_rows, dims - kept.shape[1]))
        return Frame(start.iteration, np.hstack([kept, new]))
    if isinstance(init, str):
        check_choice("init", init, names)
        return None
    points = _checked("init", init, n_rows)
    if points.shape[1] != dims:
        raise ValueError(f"init has {points.shape[1]} columns, and n_components is {dims}.")
    return Frame(0, points)


def _checked(name: str, embedding: Any, n_rows: int) -> Array:
    points = np.asarray(embedding, dtype=float)
    if points.ndim != 2 or len(points) != n_rows or not points.size:
        raise ValueError(f"{name} needs a row for each of {n_rows:,} rows, and its shape is {points.shape}.")
    if not np.abs(points).max() < 1e15:  # float32 must hold the squares
        raise ValueError(f"{name} holds NaN, infinity or a number beyond 1e15.")
    if not np.ptp(points, axis=0).any():
        raise ValueError("All points of the starting map coincide, so no force would move them.")
    return points
