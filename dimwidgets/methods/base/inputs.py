"""The one input stage: every estimator's table and labels pass through here."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from dimwidgets.arrays import Array
from dimwidgets.kernels.forks import importing
from dimwidgets.methods.axes import FEW_AXES, column_means
from dimwidgets.methods.base.rounding import SINGLE
from dimwidgets.methods.base.rounding import constant_columns as constant_columns

# Each limit keeps a fit within an 8 GB laptop; `python -m benchmarks memory` measures their corners.
MAX_CELLS = 100_000_000  # 0.8 GB as float64, of which a method holds several copies
MAX_COLUMNS = 1_000_000
MAX_AXES_CELLS = 25_000_000  # finding all the principal axes takes some ten arrays of their size


def check_size(
    X: Any, method: str, max_rows: int | None, advice: str = "", *, max_cells: int = MAX_CELLS
) -> None:
    """Refuse an oversized input from its shape alone, before anything is copied."""
    n, p = _shape(X)
    if max_rows is not None and n > max_rows:
        raise ValueError(
            f"{method} takes at most {max_rows:,} rows, and this input has {n:,}. "
            f"Use a random sample of the rows{advice and ', or ' + advice}."
        )
    if n * p > max_cells or p > MAX_COLUMNS:
        raise ValueError(
            f"{method} takes at most {max_cells:,} cells and {MAX_COLUMNS:,} columns, and this input has "
            f"{n:,} × {p:,}. Use fewer rows or columns; scikit-learn's TruncatedSVD shrinks a sparse table."
        )


def check_axes(X: Any, method: str, rank: int | None = None) -> None:
    """Refuse a table whose principal axes would fill the memory. A low `rank` is found without the rest."""
    n, p = _shape(X)
    count, few = min(n, p), (min(n, p) - 1) // FEW_AXES
    if count * p > MAX_AXES_CELLS and not (rank and rank <= few):
        raise ValueError(
            f"{method} would find {count:,} axes of {p:,} columns, and they may have at most "
            f"{MAX_AXES_CELLS:,} entries. Use fewer rows or columns, or reduce them with PCA({few}) or less."
        )


def as_table(X: Any, *, min_rows: int = 1, keep_float32: bool = False) -> Array:
    """Any table of numbers as a C-ordered float array, which may be `X` itself: never write to it."""
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and len(X) >= min_rows and X.size:
        return np.ascontiguousarray(X)  # on a small table, the checks below take longer than PCA
    if isinstance(X, pd.DataFrame):
        _refuse_text(X)
        X = X.to_numpy(object, na_value=np.nan) if any(dtype.kind == "O" for dtype in X.dtypes) else X
    elif isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(float), np.nan)
    elif not sparse.issparse(X):
        X = _as_cells(X)
    dtype = [np.float64, np.float32] if keep_float32 else np.float64
    try:
        with importing:
            table = check_array(
                X, accept_sparse=True, dtype=dtype, ensure_all_finite=False, ensure_min_samples=min_rows
            )
    except ValueError:
        if isinstance(X, np.ndarray) and X.ndim == 2:
            _refuse_text(pd.DataFrame(X))
        raise
    return np.ascontiguousarray(table.toarray() if sparse.issparse(table) else table)


def as_features(X: Any, *, min_rows: int = 2, keep_float32: bool = False, allow_equal: bool = False) -> Array:
    """Rows to fit: finite, and not all the same."""
    table = as_table(X, min_rows=min_rows, keep_float32=keep_float32)
    _refuse_gaps(table, X)
    if allow_equal or len(table) == 1:
        return table
    are_ends_alike = np.abs(table[0] - table[-1]).max() <= 2 * SINGLE * np.abs(table[0]).max()
    if are_ends_alike and constant_columns(table, X).all():
        raise ValueError(f"All {len(table):,} rows are equal, so there is no structure to find.")
    return table


def as_new_rows(estimator: Any, X: Any, *, keep_float32: bool = False) -> Array:
    """Rows for `transform` or `predict`: finite, with the columns that were fitted."""
    check_is_fitted(estimator)
    check_size(X, type(estimator).__name__, None)
    table = as_table(X, keep_float32=keep_float32)
    with importing:
        validate_data(estimator, _with_text_header(X, table), reset=False, skip_check_array=True)
    _refuse_gaps(table, X)
    return table


def remember_columns(estimator: Any, X: Any) -> None:
    """Set `n_features_in_` and `feature_names_in_`; call it last, so that a failed fit changes nothing."""
    table = X if hasattr(X, "shape") else np.asarray(X)
    with importing:
        validate_data(estimator, _with_text_header(X, table), skip_check_array=True)


def as_classes(y: Any, n_rows: int, method: str) -> tuple[Array, Array]:
    """The distinct labels as written, and each row's position among them."""
    if y is None:
        raise ValueError(
            f"{method} requires y to be passed, but the target y is None: give each row a label."
        )
    with importing:
        labels = column_or_1d(y, warn=True)
    check_label_count(labels, n_rows)
    written = (
        np.array(y, object).ravel() if isinstance(y, list | tuple) else labels
    )  # or NaN turns into "nan"
    masked = y.mask.ravel() if isinstance(y, np.ma.MaskedArray) else False
    if (missing := np.flatnonzero(pd.isna(written) | masked)).size:
        raise ValueError(
            f"{missing.size:,} labels are missing (NaN), the first in row {missing[0]}. Drop those rows."
        )
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise ValueError(
            f"Unknown label type: {method} needs classes, and these labels are continuous. "
            "If each value does name a class, give the labels as text."
        )
    codes, classes = pd.factorize(labels, sort=True)
    if len(classes) == 1:
        raise ValueError(f"{method} needs two classes or more, and the labels hold one class: {classes[0]}.")
    if len(classes) == n_rows > 2:
        raise ValueError(f"Each of the {n_rows:,} rows has its own label: that is an ID, not a class.")
    return np.asarray(classes, dtype=labels.dtype), codes


def check_label_count(labels: Any, n_rows: int) -> None:
    """Refuse labels that are not one a row."""
    if len(labels) != n_rows:
        raise ValueError(f"There are {n_rows:,} rows but {len(labels):,} labels.")


def check_number(name: str, value: Any, low: float, high: float = np.inf, *, whole: bool = False) -> None:
    """Refuse a parameter that is not a number from `low` to `high`."""
    kind: Any = (int, np.integer) if whole else Real
    if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high or value == np.inf:
        span = f"of at least {low:g}" if high == np.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be a {'whole ' * whole}number {span}, not {value!r}.")


def check_number_or_auto(name: str, value: Any, low: float, high: float = np.inf) -> None:
    """Refuse a parameter that is neither "auto" nor a number from `low` to `high`."""
    if not (isinstance(value, str) and value == "auto"):
        check_number(f"{name}, unless 'auto',", value, low, high)


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    """Refuse a parameter that is not one of `choices`."""
    if isinstance(value, np.ndarray) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def column_scales(table: Array) -> Array:
    """Each column's standard deviation (divisor n - 1), or 1 for 0. Apply `without_rounding` first."""
    deviations = table.std(0, ddof=1, dtype=np.float64, mean=column_means(table)[None])
    return np.where(deviations > 0, deviations, 1.0)


def _shape(X: Any) -> tuple[int, int]:
    """Rows and columns, of lists too; 0 for what cannot be told."""
    if isinstance(X, list | tuple):
        return len(X), np.size(X[0]) if X else 0
    n, p = (*tuple(getattr(X, "shape", ())), 0, 0)[:2]
    return n, p


def _with_text_header(X: Any, table: Any) -> Any:
    """scikit-learn refuses a header that mixes numbers and text."""
    if not isinstance(X, pd.DataFrame):
        return table
    return X.rename(columns=str) if any(isinstance(name, str) for name in X.columns) else table


def _as_cells(X: Any) -> Array:
    """An array, with NaN for each of the ways to say that a cell is missing."""
    cells = np.asarray(X)
    if not cells.ndim:
        hint = " A data set has its table in .X; datasets.load and datasets.read_table give one."
        raise ValueError(f"X must be a table of numbers, not {type(X).__name__}.{hint}")
    return np.where(pd.isna(cells), np.nan, cells) if cells.dtype.kind == "O" else cells


def _refuse_text(frame: pd.DataFrame) -> None:
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind in "biufc":
            continue
        cells = frame.iloc[:, position].astype(object)
        text = np.flatnonzero(cells.notna() & pd.to_numeric(cells, errors="coerce").isna())
        if text.size:
            raise ValueError(
                f"Column {frame.columns[position]!r} holds text in {text.size:,} of {len(frame):,} rows, "
                f"first {cells.iloc[text[0]]!r} in row {text[0]}. Leave it out, or code it as numbers."
            )


def _refuse_gaps(table: Array, X: Any) -> None:
    if np.isfinite(table).all():
        return
    gaps = ~np.isfinite(table)
    column = int(gaps.any(axis=0).argmax())
    rows = np.flatnonzero(gaps[:, column])
    name = X.columns[column] if isinstance(X, pd.DataFrame) else column
    raise ValueError(
        f"Column {name!r} is missing (NaN) or infinite (inf) in {rows.size:,} of {len(table):,} rows, first "
        f"in row {rows[0]}; the table has {gaps.sum():,} such cells in all. Drop those rows or fill them in."
    )
