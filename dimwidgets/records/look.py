"""The reader's choices that alter the picture and not the run, and what each means for a set of rows."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.drawing.colours import BLUE, Colouring, by_label, by_value, label_text
from dimwidgets.drawing.scene import RowFacts
from dimwidgets.records.subject import Subject

MOST_NAMES_AT_FIRST = 60
SPECIAL = ("label", "none", "faithfulness")


@dataclass(frozen=True, eq=False)
class Look:
    colour: str = "none"
    """One of `SPECIAL`, or a column's name; see `colour_for`."""
    show: str = "dots"
    search: str = ""
    false_neighbours: bool = False
    selected: Array = field(default_factory=lambda: np.empty(0, int))
    pinned: Array = field(default_factory=lambda: np.empty(0, int))
    """The group that the selected rows are contrasted with, in place of all the rest."""
    focus: int | None = None
    """The row that is being inspected."""


def colour_for(subject: Subject, column: str) -> str:
    """The value of `Look.colour` for a column, whose name may happen to be a special one."""
    if subject.data.y is not None and column == subject.data.label_name:
        return "label"
    return f"{column} (column)" if column in SPECIAL else column


def column_of(subject: Subject, colour: str) -> str | None:
    """The inverse of `colour_for`; None if no column gives this colour."""
    columns = subject.kept("colours", lambda: {colour_for(subject, c): c for c in subject.columns.names()})
    return columns.get(colour)


def colouring(subject: Subject, by: str) -> str | Colouring:
    """The same object each time, so that the canvas is sent it only once."""
    if (name := column_of(subject, by)) is None:
        return BLUE
    paint = by_label if name in subject.columns.categories else by_value
    return subject.kept(("colour", by), lambda: paint(subject.columns[name], name))


def row_facts(subject: Subject, look: Look) -> RowFacts:
    data = subject.data

    def texts() -> tuple[Any, Any]:
        numbers = [f"row {row}" for row in subject.rows] if subject.rows[-1] >= subject.n_rows else None
        labels = None if data.y is None else [f"{data.label_name}: {label_text(y)}" for y in data.y]
        return data.names or numbers, labels

    names, labels = subject.kept("facts", texts)
    is_guessing = look.colour == "none"
    return RowFacts(names, None if is_guessing else labels, data.images, selectable=True)


def find(subject: Subject, text: str) -> Array:
    """The rows whose name or class has `text` as a word, or else as part of one. Exact matches come first."""
    data, wanted = subject.data, _plain(text.strip())
    if not wanted:
        return np.empty(0, int)

    def search() -> Array:
        word = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)")

        def grades(texts: Any) -> Array:
            return np.array(
                [(wanted in t) + bool(word.search(t)) + (t == wanted) for t in map(_plain, texts)]
            )

        grade = grades(data.names) if data.names else np.zeros(subject.n_rows, int)
        if isinstance(classes := colouring(subject, "label"), Colouring) and classes.names:
            grade = np.maximum(grade, grades(classes.names)[classes.codes])
        return np.argsort(-grade, kind="stable")[: (grade >= np.clip(grade.max(), 1, 2)).sum()]

    return subject.kept(("found", wanted), search)


def _plain(text: str) -> str:
    """Without case or accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
