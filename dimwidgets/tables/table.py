"""A table of typed columns: what a file or a DataFrame holds, before any column is given a role."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.labels import are_classes
from dimwidgets.tables.cells import ERROR, FLAG, TRUTH, is_gap
from dimwidgets.tables.report import AmbiguousTable, listing


@dataclass(frozen=True, eq=False)
class Column:
    """One column, as written and as numbers. Only the kind "number" is a feature by default."""

    name: str
    kind: Literal["number", "index", "date", "extra", "category", "text", "vector", "empty"]
    cells: Array  # as written, with "" for a blank
    numbers: Array  # NaN for any cell that is not a finite number
    ambiguity: str = ""  # why the numbers cannot be trusted, if so; using them is then refused
    remedies: tuple[tuple[str, Any, str], ...] = ()
    doubt: str = ""  # what else than a measurement the column looks like
    note: str = ""  # what was assumed in reading the numbers
    from_file: bool = False
    vectors: tuple[Array, ...] = ()  # one a row, if that is its kind

    @cached_property
    def text(self) -> Array:
        return np.array([str(cell) for cell in self.cells], object)

    def values(self) -> Array:
        """For a table that the user gets back: a code stays as written, unless a number says it all."""
        is_plain = self.kind not in ("text", "vector", "empty") and not self.ambiguity
        if not is_plain or (self.kind != "number" and not self._is_only_numbers(np.isnan(self.numbers))):
            return self.text
        if self.cells.dtype != object or not (self.note or np.isnan(self.numbers).any()):
            return self.quantities()
        is_lost = [
            FLAG.search(t) or (np.isnan(x) and not is_gap(t))
            for t, x in zip(self.text, self.numbers, strict=True)
        ]
        return (
            np.where(list(map(bool, is_lost)), self.text, self.numbers) if any(is_lost) else self.quantities()
        )

    def quantities(self) -> Array:
        """The numbers, as truth values or whole numbers if that is what they were."""
        if self.cells.dtype == bool:
            return self.cells
        is_whole = not (self.numbers % 1).any() and np.abs(self.numbers).max() < 2**53
        return self.numbers.astype(np.int64) if is_whole else self.numbers

    def labels(self) -> tuple[Array, Array]:
        """The values as labels, and a mask of the missing ones. Among words, `NA` is a word."""
        gaps = np.isnan(self.numbers)
        if self.cells.dtype.kind in "biuf":
            return self.cells, gaps
        is_quantity = self.kind not in ("text", "vector", "empty") and self._is_only_numbers(gaps)
        if is_quantity and (self.kind != "category" or are_classes(self.numbers)):
            if self.remedies:
                raise AmbiguousTable(f"Column {self.name!r} {self.ambiguity}", *self.remedies)
            known = np.where(gaps, 0, self.numbers)
            return (known.astype(np.int64) if (known % 1 == 0).all() else self.numbers), gaps
        is_missing = [not cell or bool(ERROR.fullmatch(cell)) for cell in self.text]
        return self.text.astype(str), np.array(is_missing)

    def _is_only_numbers(self, gaps: Array) -> bool:
        """Whether numbers say all that the cells do, which they do not for 007, TRUE, or 1.1 beside 1.10."""
        known = self.numbers[~gaps]
        written = {cell for cell in self.cells[~gaps] if isinstance(cell, str)}
        if not all(map(is_gap, self.cells[gaps])) or np.abs(known).max() >= 2**53:
            return False
        is_lossy = (len(set(known)) < len(written) and (known % 1).any()) or any(map(FLAG.search, written))
        merges_classes = is_lossy and len(written) <= len(known) / 2
        is_code = any(re.fullmatch(r"0\d+", cell) or cell.lower() in TRUTH for cell in written)
        return not written or (self.from_file and not merges_classes and not is_code)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Typed columns of one length. `to_dataset` gives them their roles."""

    columns: tuple[Column, ...]
    row_numbers: Array  # for messages: as a spreadsheet shows them, or from 0 for an array or DataFrame
    title: str = "data"
    notes: tuple[str, ...] = ()  # what was skipped or assumed on the way
    label: str | None = None  # the column that the source itself marks as the label: `y` of an npz file
    header_row: int | None = None
    index: Column | None = None  # a DataFrame's index, if it holds numbers of its own
    frame: pd.DataFrame | None = None  # the DataFrame that it was read from
    maps: dict[str, Array] = field(default_factory=dict)  # this and `totals`: as for a Dataset
    totals: Array | None = None

    def names(self, *kinds: str) -> list[str]:
        """The names of the columns of these kinds, or of all."""
        return [column.name for column in self.columns if not kinds or column.kind in kinds]

    @property
    def positions(self) -> Array:
        """Where each row stands in the user's table, from 0. Blank and skipped rows count."""
        return np.asarray(self.row_numbers - (self.header_row or self.row_numbers[0] - 1) - 1)

    def as_frame(self) -> pd.DataFrame:
        """Every column, with numbers as numbers and all else as written."""
        if self.frame is not None:
            return self.frame
        return pd.DataFrame(
            {c.name: c.values() for c in self.columns}, pd.Index(self.positions, name="row"), copy=False
        )

    def find(self, keys: Any) -> list[Column]:
        """One column or several, by name in any letter case, or by position from 0."""
        keys, exact = [keys] if np.isscalar(keys) else keys, {column.name: column for column in self.columns}
        return [exact.get(str(key)) or self._find_loosely(key) for key in keys]

    def _find_loosely(self, key: Any) -> Column:
        if isinstance(key, int | np.integer) and -len(self.columns) <= key < len(self.columns):
            return self.columns[key]
        matches = [column for column in self.columns if loosely(column.name) == loosely(str(key))]
        if len(matches) == 1:
            return matches[0]
        close = [column.name for column in matches] or get_close_matches(str(key), self.names(), n=1)
        hint = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
        message = f"There is no column {key!r}.{hint} The columns are {listing(self.names())}."
        raise ValueError(" ".join([message, *self.notes]))

    def __repr__(self) -> str:
        counts = ", ".join(f"{n:,} {kind}" for kind, n in Counter(c.kind for c in self.columns).items())
        return f"Table({self.title!r}: {len(self.row_numbers):,} rows; columns: {counts})"


def loosely(name: str) -> str:
    """The name without its letter case and spacing."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def distinct_names(header: list[Any]) -> list[str]:
    """A name for every column: "column 3" for a blank, and "x (2)" for a second "x"."""
    names: dict[str, int] = {}  # how many columns were given each name
    for position, cell in enumerate(header):
        name = first = " ".join(str(cell).split()) or f"column {position + 1}"
        while name in names:
            names[first] += 1
            name = f"{first} ({names[first]})"
        names[name] = 1
    return list(names)
