"""A table of typed columns: what a file or a DataFrame holds, before any column is given a role."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.tables.cells import SPREADSHEET_ERROR, TRUTH, is_gap
from dimwidgets.tables.report import AmbiguousTable, listing


@dataclass(frozen=True, eq=False)
class Column:
    """One column, as written and as numbers."""

    name: str
    kind: Literal["number", "index", "date", "extra", "text", "empty"]
    """Only a "number" column is a feature by default. An "index" counts or identifies the rows;
    an "extra" holds numbers that came beside the table, as in an npz file."""
    cells: Array
    """The values as written, with "" for a blank."""
    numbers: Array
    """The values as floats, with NaN for any cell that is not a finite number."""
    doubt: str = ""
    """Why the numbers cannot be trusted, if so. Using them is then refused."""
    note: str = ""
    """What was assumed in reading the numbers."""
    from_file: bool = False

    def labels(self) -> tuple[Array, Array]:
        """The values as labels, and a mask of the missing ones. Among words, `NA` is a word."""
        gaps = np.isnan(self.numbers)
        if self.cells.dtype.kind in "biuf":
            return self.cells, gaps
        if self.kind not in ("text", "empty") and self._is_only_numbers(gaps):
            if self.doubt:
                raise AmbiguousTable(self.doubt)
            known = np.where(gaps, 0, self.numbers)
            return (known.astype(np.int64) if (known % 1 == 0).all() else self.numbers), gaps
        text = [str(cell) for cell in self.cells]
        return np.array(text), np.array(
            [not cell or bool(SPREADSHEET_ERROR.fullmatch(cell)) for cell in text]
        )

    def _is_only_numbers(self, gaps: Array) -> bool:
        """Whether numbers say all that the cells do, which they do not for 007, TRUE, or 1.1 beside 1.10."""
        known = self.numbers[~gaps]
        written = {cell for cell in self.cells[~gaps] if isinstance(cell, str)}
        if not all(map(is_gap, self.cells[gaps])) or np.abs(known).max() >= 2**53:
            return False
        merges_classes = len(set(known)) < len(written) <= len(known) / 2 and (known % 1).any()
        is_code = any(re.fullmatch(r"0\d+", cell) or cell.lower() in TRUTH for cell in written)
        return not written or (self.from_file and not merges_classes and not is_code)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Typed columns of one length. `to_dataset` gives them their roles."""

    columns: tuple[Column, ...]
    row_numbers: Array
    """Each row's number for messages: as a spreadsheet shows it, or from 0 for an array or DataFrame."""
    title: str = "data"
    notes: tuple[str, ...] = ()
    """What was skipped or assumed on the way."""
    label: str | None = None
    """The column that the source itself marks as the label: `y` of an npz file."""

    def names(self, *kinds: str) -> list[str]:
        """The names of the columns of these kinds, or of all."""
        return [column.name for column in self.columns if not kinds or column.kind in kinds]

    def find(self, keys: Sequence[Any]) -> list[Column]:
        """Columns by name, in any letter case, or by position from 0."""
        exact = {column.name: column for column in self.columns}
        return [exact.get(str(key)) or self._find_loosely(key) for key in keys]

    def _find_loosely(self, key: Any) -> Column:
        if isinstance(key, int | np.integer) and -len(self.columns) <= key < len(self.columns):
            return self.columns[key]
        matches = [column for column in self.columns if loosely(column.name) == loosely(str(key))]
        if len(matches) == 1:
            return matches[0]
        close = [column.name for column in matches] or get_close_matches(str(key), self.names(), n=1)
        hint = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
        raise ValueError(
            " ".join(
                [f"There is no column {key!r}.{hint} The columns are {listing(self.names())}.", *self.notes]
            )
        )

    def __repr__(self) -> str:
        kinds = Counter(column.kind for column in self.columns)
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
        return f"Table({self.title!r}: {len(self.row_numbers):,} rows; columns: {counts})"


def loosely(name: str) -> str:
    """The name without its letter case and spacing."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def distinct_names(header: Sequence[Any]) -> list[str]:
    """A name for every column: "column 3" for a blank, and "x (2)" for a second "x"."""
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for position, cell in enumerate(header):
        name = first = " ".join(str(cell).split()) or f"column {position + 1}"
        while name in names:
            copies[first] += 1
            name = f"{first} ({copies[first] + 1})"
        names[name] = None
    return list(names)
