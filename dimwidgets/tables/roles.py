"""Give a table's columns their roles (features, label, names) and account for all the others."""

import re
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.tables.memory import frame_table
from dimwidgets.tables.report import AmbiguousTable, Report, listing
from dimwidgets.tables.table import Column, Table, loosely

Key: TypeAlias = str | int
Missing: TypeAlias = Literal["refuse", "drop", "impute"]
REASONS = {
    "empty": "it has no values",
    "index": "it numbers or identifies the rows",
    "date": "it holds dates",
    "extra": "it is not in X",
}


def to_dataset(
    table: Table | pd.DataFrame,
    label: Key | None = None,
    *,
    names: Key | Literal[False] | None = None,
    features: Sequence[Key] | None = None,
    exclude: Sequence[Key] = (),
    missing: Missing = "refuse",
    dissimilarity: bool | None = None,
) -> Dataset:
    """The Dataset that these choices make of a table. Its `report` accounts for every column and row.

    `names` defaults to the first text column without repeats (False: none), and `features` to all other
    columns of numbers. `dissimilarity` says whether the table is one of distances; None goes by its looks.
    """
    if missing not in ("refuse", "drop", "impute"):
        raise ValueError(f"missing must be 'refuse', 'drop' or 'impute', not {missing!r}.")
    table = table if isinstance(table, Table) else frame_table(table)
    label = table.label if label is None else label
    labelled = None if label is None else table.find([label])[0]
    unwanted = {*table.find(_keys(exclude)), labelled}
    free = [column for column in table.columns if column not in unwanted]
    named = _name_column(table, free, names)
    free = [column for column in free if column is not named]
    used = _feature_columns(table, free, features, labelled)
    left_out = _reasons(table, {*used, labelled, named}, set(free) if features is None else set())
    if not used:
        raise ValueError(f"No column of numbers is left to use. The columns are {listing(table.names())}.")

    X = np.column_stack([column.numbers for column in used])
    row_names = None if named is None else [str(cell) for cell in named.cells]
    headings = tuple(column.name for column in used)
    if dissimilarity is None:
        dissimilarity = row_names == list(headings) or looks_like_distances(X)
    y, unlabelled = (None, np.zeros(len(X), bool)) if labelled is None else labelled.labels()
    gaps = {column: np.isnan(column.numbers) for column in used}
    notes = [*table.notes, *(column.note for column in used if column.note)]

    if y is not None and y.dtype.kind == "U":
        notes += _lookalikes(y)
    if dissimilarity:
        X, row_names = _square(X), row_names or _own_names(headings)
    to_settle = ({} if dissimilarity else gaps) | ({labelled: unlabelled} if labelled else {})
    keep = _rows_to_keep(table, to_settle, labelled, missing, notes)
    X = X[keep][:, keep] if dissimilarity else _filled_in(X[keep], headings, notes)
    counts = {column.name: int(mask.sum()) for column, mask in (gaps | to_settle).items() if mask.any()}
    return Dataset(
        np.ascontiguousarray(X),
        None if y is None else y[keep],
        None if dissimilarity else headings,
        None if row_names is None else tuple(row_names[row] for row in np.flatnonzero(keep)),
        title=table.title,
        label_name=labelled.name if labelled else "label",
        is_dissimilarity=dissimilarity,
        report=Report(
            len(X),
            headings,
            labelled.name if labelled else None,
            named.name if named else None,
            left_out,
            counts,
            tuple(notes),
            dissimilarity,
            tuple(np.flatnonzero(~keep).tolist()),
        ),
    )


def _keys(keys: Any) -> list[Key]:
    return [keys] if isinstance(keys, str | int) else list(keys)


def _name_column(table: Table, free: list[Column], names: Key | Literal[False] | None) -> Column | None:
    if names is not None:
        return None if names is False else table.find([names])[0]
    text = (column for column in free if column.kind == "text" and not _is_measurement(column))
    return next((column for column in text if len(set(column.cells) - {""}) > 0.9 * len(column.cells)), None)


def _is_measurement(column: Column) -> bool:
    """Text such as "12 kg" or a date is no name, and the user should hear that it was left out."""
    return all(re.match(r"\W*\d|$", str(cell)) for cell in column.cells) and column.name != "row names"


def _feature_columns(
    table: Table, free: list[Column], features: Sequence[Key] | None, labelled: Column | None
) -> list[Column]:
    if features is None:
        used = [column for column in free if column.kind == "number"]
    else:
        used = [column for column in dict.fromkeys(table.find(_keys(features))) if column is not labelled]
    for column in used:
        if column.kind in ("text", "empty"):
            raise ValueError(f"Column {column.name!r} cannot be a feature: {_why_not(column)}.")
        if column.doubt:
            raise AmbiguousTable(column.doubt)
    return used


def _why_not(column: Column) -> str:
    if column.kind != "text":
        return REASONS[column.kind]
    example = next(str(cell) for cell in column.cells[np.isnan(column.numbers)] if cell != "")
    return f"it holds text, such as {example[:40]!r}"


def _reasons(table: Table, taken: set[Column | None], unusable: set[Column]) -> dict[str, str]:
    others = (column for column in table.columns if column not in taken)
    return {column.name: _why_not(column) if column in unusable else "not chosen" for column in others}


def _lookalikes(labels: Array) -> list[str]:
    """A note on labels that differ only in case, spacing or a full stop. They stay as written."""
    spellings: dict[str, list[str]] = {}
    for label in dict.fromkeys(labels.tolist()):
        spellings.setdefault(loosely(label).rstrip("."), []).append(label)
    alike = [group for group in spellings.values() if len(group) > 1]
    return [
        f"The labels {listing(group)} look alike, and were kept as separate classes." for group in alike[:5]
    ]


def looks_like_distances(X: Array) -> bool:
    """A square table that is symmetric or has an empty diagonal. The method says whether it is valid."""
    if X.shape[0] != X.shape[1] or len(X) < 3:
        return False
    upper = np.triu(np.ones(X.shape, bool), 1)
    is_symmetric = np.allclose(X, X.T, atol=0, equal_nan=True)
    if np.nan_to_num(X.diagonal()).any():  # similarities, which would pass for features unnoticed
        return is_symmetric and len(np.unique(X[upper])) > 2
    return is_symmetric or bool(max((X[upper] > 0).mean(), (X.T[upper] > 0).mean()) > 0.9)


def _square(X: Array) -> Array:
    if X.shape[0] != X.shape[1]:
        raise ValueError(
            f"A table of dissimilarities is square, and this one is {len(X):,} × {X.shape[1]:,}."
        )
    np.fill_diagonal(X, np.nan_to_num(X.diagonal()))
    return X


def _own_names(headings: tuple[str, ...]) -> list[str] | None:
    """The headings of a square table name its rows too, unless they were made up."""
    return None if re.fullmatch(r"column \d+", headings[0]) else list(headings)


def _rows_to_keep(
    table: Table, gaps: dict[Column, Array], labelled: Column | None, missing: Missing, notes: list[str]
) -> Array:
    """A mask of the rows that stay. A label is never imputed, so a row without one goes."""
    gaps = {column: mask for column, mask in gaps.items() if mask.any()}
    if gaps and missing == "refuse":
        raise ValueError(_describe_gaps(table, gaps))
    drop = np.zeros(len(table.row_numbers), bool)
    for column, mask in gaps.items():
        drop |= mask & (missing == "drop" or column is labelled)
    if drop.all():
        raise ValueError(
            "Every row has a missing cell. Pass missing='impute', or exclude= some of "
            f"{listing([column.name for column in gaps])}."
        )
    if drop.any():
        what = "a missing cell" if missing == "drop" else "no label"
        rows = listing(table.row_numbers[drop].tolist(), 10)
        notes.append(f"Dropped {drop.sum():,} of {len(drop):,} rows for having {what}: row {rows}.")
    return ~drop


def _describe_gaps(table: Table, gaps: dict[Column, Array]) -> str:
    column, mask = next(iter(gaps.items()))
    row = int(mask.argmax())
    cell = str(column.cells[row])
    total = sum(mask.sum() for mask in gaps.values())
    return (
        f"Column {column.name!r} has a missing value in {mask.sum():,} of {len(mask):,} rows, first in row "
        f"{table.row_numbers[row]} ({repr(cell) if cell else 'blank'}). Missing cells in all: {total:,}, in "
        f"{listing([column.name for column in gaps], 5)}. Pass missing='drop' to leave those rows out, "
        "missing='impute' to fill in each column's median, or exclude= to leave a column out."
    )


def _filled_in(X: Array, headings: tuple[str, ...], notes: list[str]) -> Array:
    gaps = np.isnan(X)
    if not gaps.any():
        return X
    if (empty := gaps.all(axis=0)).any():
        raise ValueError(
            f"Column {headings[empty.argmax()]!r} has no value in any labelled row; exclude= it."
        )
    notes.append(f"Filled in {gaps.sum():,} missing cells with the median of their column.")
    return np.where(gaps, np.nanmedian(X, axis=0), X)
