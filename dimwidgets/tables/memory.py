"""Tables from what is in memory already: DataFrames, arrays, and the arrays of an npz file."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.tables.codes import with_codes
from dimwidgets.tables.columns import typed_columns
from dimwidgets.tables.distances import with_sites
from dimwidgets.tables.report import listing
from dimwidgets.tables.table import Column, Table, distinct_names
from dimwidgets.tables.vectors import vector_column

MAX_CELLS = 70_000_000  # the way to a map makes several copies, which take 5 GB at this size


def check_cells(data: Any) -> None:
    if np.prod(shape := getattr(data, "shape", ()), dtype=float) > MAX_CELLS:
        advice = "Use fewer rows or columns; scikit-learn's TruncatedSVD shrinks a sparse table."
        raise ValueError(f"A table may have {MAX_CELLS:,} cells, and this one has shape {shape}. {advice}")


def _cells(series: "pd.Series[Any]") -> Array:
    """A numeric array if the type is numeric; otherwise numbers and text, with "" for a missing value."""
    if series.dtype.kind in "biuf":
        return series.to_numpy(float, na_value=np.nan) if series.hasnans else np.array(series.to_numpy())
    values = series.astype(object).where(series.notna(), "")
    return np.array([cell if isinstance(cell, Number) else str(cell).strip() for cell in values], object)


def _typed(header: list[str], body: list["pd.Series[Any]"]) -> list[Column]:
    """pandas's categories are never numbers, whatever they look like."""
    named = zip(distinct_names(header), body, strict=True)
    vectors = [vector_column(name, s.to_numpy()) if s.dtype.kind == "O" else None for name, s in named]
    cells = [v.numbers if v else _cells(s) for v, s in zip(vectors, body, strict=True)]
    return [
        vector or (replace(c, kind="category") if c.kind == "number" and hasattr(s, "cat") else c)
        for vector, c, s in zip(vectors, typed_columns(header, cells), body, strict=True)
    ]


def _header(frame: pd.DataFrame) -> list[str]:
    return [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]


def frame_columns(frame: pd.DataFrame) -> list[Column]:
    return _typed(_header(frame), [series for _, series in frame.items()])


def index_column(frame: pd.DataFrame) -> Column:
    """The index as text, under a name that no column has."""
    name = distinct_names([*_header(frame), frame.index.name or "row names"])[-1]
    cells = np.array([str(row) for row in frame.index], object)
    return Column(name, "text", cells, np.full(len(frame), np.nan))


def frame_table(frame: pd.DataFrame, title: str = "data") -> Table:
    """A DataFrame's columns, typed as a file's are. An index of text comes first, to name the rows."""
    check_cells(frame)
    if frame.empty:
        raise ValueError(f"The table is empty: it has {len(frame)} rows and {frame.shape[1]} columns.")
    columns, index = frame_columns(frame), None
    if frame.columns.dtype.kind not in "iu":  # or it is an array, every column of which is a feature
        columns = with_codes(columns, _header(frame))
    if frame.index.dtype.kind not in "iuf":
        columns.insert(0, index_column(frame))
    elif not frame.index.equals(pd.RangeIndex(len(frame))):
        index = replace(index_column(frame), kind="index", numbers=frame.index.to_numpy(float))
    return with_sites(Table(tuple(columns), np.arange(len(frame)), title, index=index, frame=frame.copy()))


def as_matrix(data: Any) -> Array:
    """Anything array-like as a dense array of rows. A flat list is one column."""
    is_array = sparse.issparse(data) or isinstance(data, Sequence) or hasattr(data, "__array__")
    if not is_array or hasattr(data, "obs"):  # numpy would take minutes over a kin of AnnData, row by row
        kinds = "a DataFrame, an array, a sparse matrix, an AnnData or a path"
        raise ValueError(f"The data must be rows and columns ({kinds}), not {type(data).__name__}.")
    check_cells(data)
    data = np.ma.filled(data.astype(float), np.nan) if np.ma.isMaskedArray(data) else data
    try:
        X = np.asarray(data.toarray() if sparse.issparse(data) else data)
    except ValueError as error:
        raise ValueError("The rows have different lengths.") from error
    if X.ndim not in (1, 2) or not X.size:
        hint = " Pass X.reshape(len(X), -1), or pictures as one array." if X.ndim > 2 else ""
        raise ValueError(f"The data must be rows and columns, not an array of shape {X.shape}.{hint}")
    if X.dtype.kind == "c":
        raise ValueError("The data holds complex numbers. Pass their real and imaginary parts as columns.")
    return X.reshape(len(X), -1)


def array_table(data: Any, title: str = "data") -> Table:
    """An array's columns, named by their positions from 0, or by its fields if it has them."""
    X = as_matrix(data)
    return frame_table(pd.DataFrame(X.ravel() if X.dtype.names else X), title)


def column_of(values: Any, rows: int, name: str | None = None) -> Column:
    """A column from one value a row."""
    name = name or str(getattr(values, "name", None) or "label")
    if (shape := np.shape(values)) not in ((rows,), (rows, 1)):
        raise ValueError(f"There are {rows:,} rows, so {name!r} needs {rows:,} values; its shape is {shape}.")
    return _typed([name], [pd.Series(np.asarray(values).ravel() if len(shape) == 2 else values)])[0]


def with_extra(table: Table, values: Any, name: str | None = None, is_label: bool = True) -> Table:
    """The table with one more column, which is not among its features."""
    column = column_of(values, len(table.row_numbers), name)
    name = distinct_names([*table.names(), column.name])[-1]
    column = replace(column, name=name, kind="extra" if column.kind == "number" else column.kind)
    return replace(table, columns=(*table.columns, column), label=name if is_label else table.label)


def archive_table(arrays: dict[str, Array], title: str) -> Table:
    """`X` (or the only 2-D array) with its `feature_names`; any array with one value a row is a column."""
    tables = [key for key, array in arrays.items() if array.ndim > 1 or len(arrays) == 1]
    tables = [key for key in tables if key in ("X", "x", "data")] or tables
    if len(tables) != 1:
        raise ValueError(f"{title!r} holds {listing(list(arrays))}. Name the table X: np.savez(file, X=X).")
    table = array_table(arrays.pop(tables[0]), title)
    rows, own = len(table.row_numbers), table.columns
    for key, array in arrays.items():
        values = array.astype(str) if array.dtype.kind == "S" else array
        if key == "feature_names" and values.shape == (len(own),):
            names = distinct_names([*values.tolist(), *table.names()[len(own) :]])
            columns = (replace(column, name=name) for column, name in zip(table.columns, names, strict=True))
            table = replace(table, columns=tuple(columns))
        elif values.shape in ((rows,), (rows, 1)):
            is_label = table.label is None and key in ("y", "Y", "label", "labels", "target", "arr_1")
            table = with_extra(table, values, key, is_label)
        else:
            table = replace(table, notes=(*table.notes, f"Left out {key!r}, of shape {array.shape}."))
    return table
