"""From the user's data to the rows of a map: the choices on the way, their defaults, and their account."""

import os
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from dimwidgets.datasets.dataset import Dataset
from dimwidgets.methods.base.inputs import check_choice
from dimwidgets.methods.base.metrics import OF_AMOUNTS, OF_PRESENCE
from dimwidgets.tables import files, layout
from dimwidgets.tables.codes import CLASS_CODE
from dimwidgets.tables.encoding import gaps_of
from dimwidgets.tables.reading import (
    OPENING,
    READING,
    as_dataset,
    is_file,
    is_name,
    laid_out,
    loaded,
    open_file,
    table_of,
)
from dimwidgets.tables.roles import cast_roles, to_dataset
from dimwidgets.tables.table import Column, Table, loosely
from dimwidgets.tables.units import are_counts, has_mixed_units, units_fact

COLUMNS = ("label", "names", "features", "include", "exclude", "text")
ROLES = (*COLUMNS, "missing", "dissimilarity")
SCALINGS = {"standardise": "standardize", "as they are": "none", "logarithm": "log", "counts": "counts"}
SCALERS = {"standardize": Dataset.standardized, "log": Dataset.logged, "counts": Dataset.log_normalized}
# These need the values as they were measured, or weigh the columns themselves.
UNSCALED_METRICS = (*OF_AMOUNTS, *OF_PRESENCE, "canberra", "hamming", "mahalanobis", "seuclidean")
LABEL_NAMES = ("label", "labels", "class", "target", "category", "cluster", "group")
MOST_GUESSED_CLASSES = 60


class Source:
    """What the user gave. A name, a Dataset or pictures are ready; anything else has a `table`."""

    def __init__(self, data: Any, y: Any, choices: dict[str, Any], filename: str | None = None) -> None:
        self.data, self.y = loaded(data, choices), y
        self.is_ready = is_name(data) or isinstance(self.data, Dataset)
        self.is_file = not self.is_ready and is_file(self.data)
        self.maps = self.data.maps if isinstance(self.data, Table | Dataset) else {}
        self.path = os.fspath(data) if isinstance(data, str | os.PathLike) else None
        self.filename = filename
        if self.is_file:  # read once: a stream cannot be read again, and a file may change
            self.data, name = files.read_bytes(data, filename)
            if isinstance(path := getattr(data, "name", None), str) and hasattr(data, "read"):
                self.path = path if os.path.isfile(path) else None
            self.filename = filename if self.path else name
            self._title = name
        self.last_table: Table | None = None
        """The table of the latest reading; None if that was refused."""
        self._opened: files.Grid | Table | None = None
        self._reading: dict[str, Any] = {}

    @property
    def last_grid(self) -> files.Grid | None:
        return self._opened if isinstance(self._opened, files.Grid) else None

    def table(self, reading: dict[str, Any]) -> Table:
        if self.last_table is None or self._reading != reading:
            self.last_table = None
            self.last_table = self._read(reading)
        return self.last_table

    def _read(self, reading: dict[str, Any]) -> Table:
        """The file is split into cells again only if its sheet, separator or encoding changes."""
        before, self._reading = self._reading, reading
        if not self.is_file:
            return table_of(self.data, self.y, **reading)
        if self._opened is None or any(reading.get(name) != before.get(name) for name in OPENING):
            self._opened = None
            self._opened = open_file(self.data, self._title, reading)
        return table_of(laid_out(self._opened, reading), self.y)


class Recipe:
    """One way to prepare a source. `choices` holds what the user chose, and the rest is worked out."""

    def __init__(self, source: Source, choices: dict[str, Any]) -> None:
        self.source = source
        self.choices = {name: value for name, value in choices.items() if value is not None}
        self.reading = {name: self.choices[name] for name in READING if name in self.choices}

    @cached_property
    def table(self) -> Table | None:
        return None if self.source.is_ready else self.source.table(self.reading)

    @cached_property
    def roles(self) -> dict[str, Any]:
        """The arguments for `to_dataset`, but for the default of `missing`."""
        roles = {name: self.choices[name] for name in ROLES if name in self.choices}
        if self.table is not None and self.source.y is None and "label" not in roles:
            roles["label"] = self.table.label or self._likely_label(self.table)
        if roles.get("text") is False:
            del roles["text"]
        if roles.get("label") is False and not (self.table and self.table.label):
            del roles["label"]
        return roles

    @cached_property
    def skipped(self) -> Collection[int]:
        """The rows that the user asked to skip."""
        return layout.row_list(self.choices.get("skip_rows", 0))

    def column_roles(self) -> dict[Column, str]:
        """The role of each of the user's columns. All are extras while a choice names an unknown column."""
        table = self.source.table(self.reading)
        roles = dict.fromkeys(table.columns[: None if self.source.y is None else -1], "extra")
        with suppress(ValueError):
            chosen = {name: self.roles[name] for name in COLUMNS[1:] if name in self.roles}
            labelled, named, used, _ = cast_roles(table, self.roles.get("label"), **chosen)
            cast = {named: "name"} | dict.fromkeys(used, "feature") | {labelled: "label"}
            cast |= dict.fromkeys(table.find(chosen["text"]) if "text" in chosen else (), "text")
            roles = {column: cast.get(column, "extra") for column in roles}
        return roles

    @cached_property
    def missing(self) -> str:
        """Dropping invents nothing, so it is the default, unless it would cost more than half of the rows."""
        if "missing" in self.roles or self.table is None:
            return str(self.roles.get("missing", "drop"))
        columns = self.table.find(self._imputed.report.used) if self._imputed.report else []
        incomplete = np.any(list(map(gaps_of, columns)), axis=0)
        return "impute" if incomplete.mean() > 0.5 else "drop"

    @cached_property
    def unscaled(self) -> Dataset:
        if self.table is None:
            return as_dataset(self.source.data, self.source.y, **self._ready_options())
        if "missing" not in self.roles and (self.missing == "impute" or not _has_gaps(self._imputed)):
            return self._imputed
        return self._with_missing(self.missing)

    @cached_property
    def scaling(self) -> str:
        scaling = self.choices.get("scaling")
        check_choice("scaling", scaling, (None, *SCALINGS.values()))
        if scaling or self.choices.get("metric") in UNSCALED_METRICS:
            return scaling or "none"
        if (data := self.unscaled).totals is not None and are_counts(data.X):  # an AnnData's raw counts
            return "counts" if data.totals.all() else "log"
        return "standardize" if has_mixed_units(data) else "none"

    @cached_property
    def data(self) -> Dataset:
        return SCALERS[self.scaling](self.unscaled) if self.scaling in SCALERS else self.unscaled

    @property
    def arguments(self) -> dict[str, Any]:
        """With these, `as_dataset` gives `unscaled`."""
        if self.table is None:
            return self.roles
        return self.reading | self.roles | ({"missing": self.missing} if _has_gaps(self.data) else {})

    @property
    def dropped(self) -> tuple[int, ...]:
        return tuple(self.data.report.dropped) if self.table is not None and self.data.report else ()

    def alterations(self) -> list[str]:
        """What was done to the table, in a few words each."""
        done = {
            f"{len(self.dropped):,} incomplete rows dropped": self.dropped,
            "missing cells filled in": self.missing == "impute" and _has_gaps(self.data),
            "columns standardised": self.scaling == "standardize",
            "logarithms": self.scaling == "log",
            "size factors and logarithms": self.scaling == "counts",
        }
        return [words for words, is_done in done.items() if is_done]

    def account(self) -> list[str]:
        """What was read, a sentence at a time."""
        data, (rows, columns) = self.data, self.data.X.shape
        shape = "by as many dissimilarities" if data.is_dissimilarity else f"and {columns:,} columns"
        first, *rest = str(data.report or f"{rows:,} rows {shape}.").splitlines()
        return [f"{data.title}: {first}", *rest]

    def notice(self) -> str:
        """A word on the columns' units, if they would decide the map, or on what a logarithm did."""
        if self.scaling == "counts":
            return "The values are taken as counts: each row is scaled to the median total, then log(1 + x)."
        if self.scaling == "log":
            return "The map is of logarithms: log(1 + x) if the table has zeros, and otherwise log(x)."
        is_idle = self.scaling == "none" and self.choices.get("metric") in UNSCALED_METRICS
        if is_idle or not (fact := units_fact(self.unscaled)):
            return ""
        if self.scaling == "standardize":
            which = "measurements" if self.data.encoded else "columns"
            return f"{fact}. So that units do not dominate the map, the {which} are standardised."
        return f"{fact}, and will dominate any map of the columns as they are."

    @cached_property
    def _imputed(self) -> Dataset:
        return self._with_missing("impute")

    def _with_missing(self, missing: Any) -> Dataset:
        return to_dataset(self.source.table(self.reading), **{**self.roles, "missing": missing})

    def _ready_options(self) -> dict[str, Any]:
        if unknown := [name for name in (*self.reading, *self.roles) if name not in ("label", "missing")]:
            raise ValueError(f"{unknown[0]}= applies to a file or a table, not to a data set that is ready.")
        self.roles.pop("missing", None)
        return self.roles

    def _likely_label(self, table: Table) -> str | None:
        """A column called a label, or else the first of text or codes, with a few classes and no gaps."""
        named = [self.choices.get(role, ()) for role in COLUMNS]
        taken = {column for keys in named if keys is not False for column in table.find(keys)}
        free = [column for column in table.columns if column not in taken and not column.ambiguity]
        called = [column for column in free if loosely(column.name) in LABEL_NAMES]
        coded = [column for column in free if column.doubt == CLASS_CODE and column.kind == "extra"]
        candidates = [*called, *(column for column in free if column.kind in ("text", "category")), *coded]
        return next((column.name for column in candidates if _holds_classes(column)), None)


def _has_gaps(data: Dataset) -> bool:
    """A missing pair of a table of dissimilarities stays as it is, so it needs no choice."""
    report = data.report
    return report is not None and bool(report.dropped if report.is_dissimilarity else report.missing)


def _holds_classes(column: Column) -> bool:
    labels, gaps = column.labels()
    return not gaps.any() and 2 <= len(set(labels.tolist())) <= min(MOST_GUESSED_CLASSES, len(labels) / 2)
