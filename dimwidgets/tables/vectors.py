"""Columns whose cells are vectors: arrays, lists, or text such as "[0.1, 0.2]"."""

from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.tables.cells import is_gap
from dimwidgets.tables.table import Column


def vector_column(name: str, cells: Array) -> Column | None:
    """None unless every cell is a vector or a gap, and some are vectors."""
    if cells.dtype != object:
        return None
    try:
        vectors = tuple(map(_vector, cells))
    except (TypeError, ValueError):
        return None
    if not any(map(len, vectors)):
        return None
    shown = [c if isinstance(c, str) else _opening(v) for c, v in zip(cells, vectors, strict=True)]
    return Column(name, "vector", np.array(shown, object), np.full(len(cells), np.nan), vectors=vectors)


def lengths(column: Column) -> list[int]:
    """The different lengths of a column's vectors, the longest last."""
    return sorted({len(vector) for vector in column.vectors} - {0})


def stacked(column: Column) -> Array:
    """One row a vector, with NaN for whatever is missing."""
    *shorter, width = lengths(column)
    if shorter:
        raise ValueError(
            f"The vectors in column {column.name!r} have different lengths, from {shorter[0]} to {width}."
        )
    block = np.array([vector if len(vector) else np.full(width, np.nan) for vector in column.vectors])
    return np.where(np.isinf(block), np.nan, block)


def _vector(cell: Any) -> Array:
    """A gap is a vector of no numbers."""
    if isinstance(cell, str) and cell.startswith("[") and cell.endswith("]"):
        return np.array(cell[1:-1].replace(",", " ").split(), float)
    if isinstance(cell, np.ndarray | list | tuple) and np.ndim(cell) == 1:
        return np.asarray(cell, float)
    if pd.isna(cell) is True or is_gap(cell):
        return np.empty(0)
    raise ValueError("The cell is no vector.")


def _opening(vector: Array) -> str:
    numbers = ", ".join(f"{number:g}" for number in vector[:4])
    return numbers and f"[{numbers}{', …' * (len(vector) > 4)}]"
