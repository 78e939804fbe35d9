"""The rows that a view shows, where they came from, and the slow work on them that runs can share."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.datasets import Dataset
from dimwidgets.methods.neighbours import Neighbours
from dimwidgets.records.columns import Columns
from dimwidgets.records.nulls import NULLS
from dimwidgets.tables.table import distinct_names

NEIGHBOURS = 10
MOST_KEPT = 32

Result = TypeVar("Result")


class Origin(NamedTuple):
    """How a data set was made."""

    code: str = ""
    """Python that sets `data`."""
    note: str = ""
    """What was done to the user's table, for the caption."""
    dropped: tuple[int, ...] = ()
    """The rows that were read and that the data set lacks."""
    positions: Sequence[int] = ()
    """Where each row that was read stands in the user's table, if blank or skipped rows may lie between."""
    units: tuple[Array, Array] | None = None
    """If the columns were standardised, the means and the standard deviations that they had."""


class Subject:
    """`whole`, or a sample of it if it has more than `most_rows`."""

    def __init__(self, whole: Dataset, origin: Origin = Origin(), most_rows: int | None = None) -> None:  # noqa: B008
        self.n_whole = len(whole.X)
        self.n_rows = min(self.n_whole, most_rows or self.n_whole)
        is_sample = self.n_rows < self.n_whole
        self._picked = whole.sample_rows(self.n_rows) if is_sample else np.arange(self.n_rows)
        self._n_table = self.n_whole + len(origin.dropped)
        self.data = whole.take(self._picked) if is_sample else whole
        self._read = np.delete(np.arange(self._n_table), list(origin.dropped))[self._picked]
        self.rows: Array = np.asarray(origin.positions)[self._read] if origin.positions else self._read
        """Where each row stands in the user's table."""
        self.columns = Columns(self.data, origin.units)
        self.code, self.notes = origin.code, [origin.note]
        if is_sample:
            self.code += f"\ndata = data.sample({self.n_rows})"
            self.notes.append(f"a random sample of {self.n_rows:,} of the {self.n_whole:,} rows")
        self.n_neighbors = max(1, min(NEIGHBOURS, (self.n_rows - 1) // 3))
        """How many neighbours a row is judged on."""
        self._slot: Callable[[Hashable], list[Any]] = lru_cache(MOST_KEPT)(lambda _key: [])

    def kept(self, key: Hashable, make: Callable[[], Result]) -> Result:
        """What `make` gives, remembered under `key`. Two threads may both make it, and neither waits."""
        if not (slot := self._slot(key)):
            slot.append(make())
        result: Result = slot[0]
        return result

    def pick(self, embedding: Array) -> Array:
        """These rows of a map that has a line for each row of the data set, or of the user's table."""
        if len(embedding) not in (self.n_whole, self._n_table):
            raise ValueError(f"The map has {len(embedding):,} rows, and the data has {self.n_whole:,}.")
        return np.asarray(embedding[self._picked if len(embedding) == self.n_whole else self._read])

    def among(self, rows: Any) -> Array:
        """Which of these rows are meant by positions in the user's table, or by a mask over it."""
        rows = pd.Series(rows if isinstance(rows, pd.Series) else list(rows) if np.iterable(rows) else [rows])
        if rows.dtype.kind == "b":
            places = {self._n_table: self._read, self.n_whole: self._picked, self.n_rows: np.s_[:]}
            if len(rows) not in places:
                raise ValueError(f"A mask needs {self._n_table:,} values, one a row, not {len(rows):,}.")
            return np.flatnonzero(rows.to_numpy(bool, na_value=False)[places[len(rows)]])
        numbers = pd.to_numeric(rows, errors="coerce")
        if (wrong := rows[~(numbers % 1 == 0) | (numbers < 0)]).size:
            raise ValueError(
                f"Give rows as positions from 0, or as a mask, and not as {wrong.tolist()[0]!r}."
            )
        return np.flatnonzero(np.isin(self.rows, numbers))

    def table(self) -> tuple[pd.DataFrame, Array]:
        """The user's table with all its columns, and the line of it that each row comes from."""
        data, columns = self.data, self.columns
        if data.table is None or data.table_rows is None:
            names = {"name": data.names} if data.names and "name" not in columns.names() else {}
            table = pd.DataFrame(names | {name: columns[name] for name in columns.names()})
            table.index = pd.Index(self.rows, name="row")
            return table, np.arange(self.n_rows)
        if data.y is None or data.label_name in distinct_names(list(data.table.columns)):
            return data.table, data.table_rows
        return with_columns(data.table, data.table_rows, {data.label_name: data.y}), data.table_rows

    @cached_property
    def is_complete(self) -> bool:
        """Without every distance, a row's true neighbours are unknown."""
        return not (self.data.is_dissimilarity and np.isnan(self.data.X).any())

    @cached_property
    def classes(self) -> Array | None:
        """Each row's class as a number, if the labels are classes that a neighbour could predict."""
        if self.data.y is None or not self.data.has_classes:
            return None
        codes, names = pd.factorize(self.data.y)
        return codes if 1 < len(names) < self.n_rows and codes.min() >= 0 else None

    @property
    def given(self) -> Any:
        """The rows as an estimator gets them."""
        return self.data.graph if self.data.is_graph else self.data.X

    @cached_property
    def most_neighbours(self) -> int:
        return int((self.data.X >= 0).sum(axis=1).min() if self.data.is_graph else self.n_rows) - 1

    def neighbours(self, metric: str = "euclidean") -> Neighbours:
        metric = "precomputed" if self.data.is_dissimilarity else metric
        return self.kept(("neighbours", metric), lambda: Neighbours(self.given, metric))

    def null(self, name: str, metric: str) -> "Subject":
        """As many rows without clusters; see `NULLS`."""

        def make() -> Subject:
            X = NULLS[name](self.data, metric, np.random.default_rng(0))
            return Subject(Dataset(X, self.data.y, is_dissimilarity=self.data.is_dissimilarity))

        return self.kept(("null", name, metric), make)


def with_columns(table: pd.DataFrame, lines: Array, columns: Mapping[str, Any]) -> pd.DataFrame:
    """The table with more columns, which have values on some `lines` only. None of its own is replaced."""
    names = distinct_names([*table.columns, *columns])[table.shape[1] :]
    added = pd.DataFrame(dict(zip(names, columns.values(), strict=True)), lines).reindex(range(len(table)))
    return pd.concat([table.reset_index(drop=True), added], axis=1).set_axis(table.index)
