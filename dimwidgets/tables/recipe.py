"""From the user's data to the rows of a map: the choices on the way, their defaults, and their account."""

import os
from functools import cached_property
from typing import Any

import numpy as np

from dimwidgets.datasets.dataset import Dataset
from dimwidgets.methods.base.inputs import check_choice
from dimwidgets.tables import files
from dimwidgets.tables.reading import as_dataset, is_file, is_name, table_of
from dimwidgets.tables.roles import to_dataset
from dimwidgets.tables.table import Column, Table, loosely
from dimwidgets.tables.units import has_mixed_units, units_fact

READING = ("sheet", "skip_rows", "header", "decimal", "separator", "encoding", "keep_totals")
ROLES = ("label", "names", "features", "exclude", "missing", "dissimilarity")
SCALINGS = {"standardise": "standardize", "as they are": "none"}
LABEL_NAMES = ("label", "labels", "class", "target", "category", "cluster", "group")
MOST_GUESSED_CLASSES = 60


class Source:
    """What the user gave. A name or a Dataset `is_ready`; anything else has a `table`."""

    def __init__(self, data: Any, y: Any = None, filename: str | None = None) -> None:
        self.data, self.y = data, y
        self.is_ready = is_name(data) or isinstance(data, Dataset)
        self.is_file = not self.is_ready and is_file(data)
        self.path = os.fspath(data) if isinstance(data, str | os.PathLike) else filename
        if self.is_file:  # read once: a stream cannot be read again, and a file may change
            self.data, self._filename = files.read_bytes(data, filename)
            self.path = self.path or self._filename
        self._last: tuple[dict[str, Any], Table] | None = None

    def table(self, reading: dict[str, Any]) -> Table:
        if self._last is None or self._last[0] != reading:
            named = {"filename": self._filename} if self.is_file else {}
            self._last = reading, table_of(self.data, self.y, **named, **reading)
        return self._last[1]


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
        return {name: value for name, value in roles.items() if name != "label" or value is not False}

    @cached_property
    def missing(self) -> str:
        """Dropping invents nothing, so it is the default, unless it would cost more than half of the rows."""
        if "missing" in self.roles or self.table is None:
            return str(self.roles.get("missing", "drop"))
        columns = self.table.find(self._imputed.report.used) if self._imputed.report else []
        incomplete = np.any([np.isnan(column.numbers) for column in columns], axis=0)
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
        return scaling or ("standardize" if has_mixed_units(self.unscaled) else "none")

    @cached_property
    def data(self) -> Dataset:
        return self.unscaled.standardized() if self.scaling == "standardize" else self.unscaled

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
        }
        return [words for words, is_done in done.items() if is_done]

    def account(self) -> list[str]:
        """What was read, a sentence at a time."""
        data, (rows, columns) = self.data, self.data.X.shape
        shape = "by as many dissimilarities" if data.is_dissimilarity else f"and {columns:,} columns"
        first, *rest = str(data.report or f"{rows:,} rows {shape}.").splitlines()
        return [f"{data.title}: {first}", *rest]

    def notice(self) -> str:
        """A word on the columns' units, if they would decide the map."""
        if not (fact := units_fact(self.unscaled)):
            return ""
        if self.scaling == "standardize":
            return f"{fact}. So that units do not dominate the map, the columns are standardised."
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
        """A column that is called a label, or else the first of text, if it has a few classes and no gaps."""
        named = [self.choices.get(role, ()) for role in ("names", "features", "exclude")]
        keys = [key for keys in named if keys is not False for key in np.atleast_1d(np.array(keys, object))]
        taken = table.find(keys)
        free = [column for column in table.columns if column not in taken and not column.doubt]
        called = [column for column in free if loosely(column.name) in LABEL_NAMES]
        candidates = [*called, *(column for column in free if column.kind == "text")]
        return next((column.name for column in candidates if _holds_classes(column)), None)


def _has_gaps(data: Dataset) -> bool:
    """A missing pair of a table of dissimilarities stays as it is, so it needs no choice."""
    report = data.report
    return report is not None and bool(report.dropped if report.is_dissimilarity else report.missing)


def _holds_classes(column: Column) -> bool:
    labels, gaps = column.labels()
    return not gaps.any() and 2 <= len(set(labels.tolist())) <= min(MOST_GUESSED_CLASSES, len(labels) / 2)
