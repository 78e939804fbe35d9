"""The one check of a square table of dissimilarities."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.methods.base.inputs import as_table

ROUNDING = 1e-5  # of the largest entry: single precision, or six printed digits, passes
TILE = 256  # a tile and its mirror image fit in the cache together


def as_dissimilarities(D: Any, allow_missing: bool = False, allow_graph: bool = False) -> Array:
    """A symmetric float64 matrix with a zero diagonal, which may be `D` itself: never write to it.

    With `allow_missing`, NaN marks a pair that was not measured, and the known pairs must link all rows.
    So do the absent pairs of a sparse `D`, which `allow_graph` admits on their own, linked or not.
    """
    table, is_graph = as_table(D, min_rows=2), sparse.issparse(D)
    if is_graph and table.shape[0] == table.shape[1]:
        table = with_unknown_pairs(D)
        np.copyto(table, table.T, where=np.isnan(table))  # a row's neighbour need not list it in return
        np.fill_diagonal(table, np.nan_to_num(table.diagonal()))
    allow_graph &= is_graph
    lowest, highest = table.min(), table.max()
    gaps = bool(np.isnan(lowest))
    if gaps:
        lowest, highest = np.fmin.reduce(table, None), np.fmax.reduce(table, None)
    if np.isinf(lowest) or np.isinf(highest):
        raise ValueError(
            f"Dissimilarities cannot be infinite (inf), but {_worst(np.isinf(table), table, D)}."
        )
    if gaps and not (allow_missing or allow_graph):
        _refuse_missing(table, D)
    if table.shape[0] != table.shape[1]:
        raise ValueError(
            f"Dissimilarities must be a square table, not {table.shape[0]:,} × {table.shape[1]:,}. "
            'If the columns are features, use metric="euclidean". If they are other items, '
            "give every item a row and a column, with NaN for the pairs that were not measured."
        )
    if lowest < -ROUNDING * max(highest, 0):
        hint = " The diagonal is not zero either: turn similarities such as correlations R into 1 - R."
        raise ValueError(
            f"Negative values in data cannot be dissimilarities: {_worst(-table, table, D)}."
            + hint * bool(table.diagonal().min() > ROUNDING * highest > 0)
        )
    if not highest > 0:
        raise ValueError("No dissimilarity is above zero, so there is no structure to find.")
    _refuse_similarities(table, D, highest)
    asymmetry = _asymmetry(table, gaps)
    if asymmetry > ROUNDING * highest:
        _refuse_asymmetry(table, D)
    if asymmetry or lowest < 0 or table.diagonal().any():
        table = _without_rounding(table)
    if gaps and not allow_graph:
        _refuse_islands(table, D)
    return table


def with_unknown_pairs(graph: Any) -> Array:
    """A sparse matrix of distances as a dense one, with NaN where it is absent. A stored 0 is a distance."""
    entries, table = graph.tocsr().tocoo(), np.full(graph.shape, np.nan)
    table[entries.row, entries.col] = entries.data
    return table


def _name(D: Any, row: int) -> str:
    if isinstance(D, pd.DataFrame):
        for names in (D.index, D.columns):
            if row < len(names) and isinstance(names[row], str):
                return repr(names[row])
    return f"row {row}"


def _entry(table: Array, D: Any, i: int, j: int) -> str:
    return f"{_name(D, i)} to {_name(D, j)} is {table[i, j]:.7g}"


def _worst(fault: Array, table: Array, D: Any) -> str:
    return _entry(table, D, *divmod(int(np.nanargmax(fault)), table.shape[1]))


def _difference(a: Array, b: Array) -> Array:
    """|a - b|; infinite where only one is missing, and 0 where both are."""
    return np.where(np.isnan(a) != np.isnan(b), np.inf, np.fmax(np.abs(a - b), 0))


def _tiles(n: int) -> list[tuple[slice, slice]]:
    return [(slice(i, i + TILE), slice(j, j + TILE)) for i in range(0, n, TILE) for j in range(i, n, TILE)]


def _asymmetry(table: Array, gaps: bool) -> float:
    mirrored = ((table[i, j], table[j, i].T) for i, j in _tiles(len(table)))
    unequal = ((a, b) for a, b in mirrored if not np.array_equal(a, b, equal_nan=gaps))
    return max((float(_difference(a, b).max()) for a, b in unequal), default=0.0)


def _without_rounding(table: Array) -> Array:
    mended = table + table.T
    mended /= 2
    np.maximum(mended, 0, out=mended)
    np.fill_diagonal(mended, 0)
    return mended


def _refuse_missing(table: Array, D: Any) -> None:
    missing = np.isnan(table)
    raise ValueError(
        f"{missing.sum():,} dissimilarities are missing (NaN) or absent from a sparse matrix; "
        f"first, {_worst(missing, table, D)}. "
        'This method needs every pair; MDS with stress="kruskal", "sammon" or "nonmetric" does not.'
    )


def _refuse_similarities(table: Array, D: Any, highest: float) -> None:
    row = int(np.fmax(table.diagonal(), 0).argmax())
    if table[row, row] > ROUNDING * highest:
        raise ValueError(
            f"The diagonal of dissimilarities must be zero, but {_entry(table, D, row, row)}. "
            "If these are similarities S, convert them first, for example to S.max() - S."
        )


def _refuse_asymmetry(table: Array, D: Any) -> None:
    i, j = divmod(int(_difference(table, table.T).argmax()), len(table))
    filled = table > 0
    one_triangle = not (np.triu(filled, 1).any() and np.tril(filled, -1).any())
    advice = (
        "Only one triangle is filled in: mirror it with np.fmax(D, D.T)."
        if one_triangle
        else "If both are measurements, average them with (D + D.T) / 2."
    )
    raise ValueError(
        f"Dissimilarities must be symmetric, but {_entry(table, D, i, j)} and {_entry(table, D, j, i)}. "
        + advice
    )


def _refuse_islands(table: Array, D: Any) -> None:
    count, island = sparse.csgraph.connected_components(sparse.csr_array(~np.isnan(table)), directed=False)
    if count > 1:
        raise ValueError(
            f"The known pairs leave the rows in {count:,} disconnected groups: no chain of them links "
            f"{_name(D, 0)} to {_name(D, int((island != island[0]).argmax()))}. Map each group by itself."
            + " In a sparse matrix an absent pair is unknown."
            * sparse.issparse(D)
        )
