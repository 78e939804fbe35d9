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


@dataclass(frozen=True, eq=False)
class Look:
    colour: str | int = "none"
    """"label", "none", "faithfulness", the name of one of the data's extras, or a column's position."""
    show: str = "dots"
    search: str = ""
    false_neighbours: bool = False
    selected: Array = field(default_factory=lambda: np.empty(0, int))
    focus: int | None = None
    """The row that is being inspected."""


def colouring(subject: Subject, by: str | int) -> str | Colouring:
    """The same object each time, so that the canvas is sent it only once."""
    data = subject.data

    def make() -> str | Colouring:
        if isinstance(by, int) and by < data.X.shape[1]:
            return by_value(data.X[:, by], column_name(subject, by))
        if by == "label" and data.y is not None:
            return by_label(data.y, data.label_name)
        return by_label(data.extras[by], by) if isinstance(by, str) and by in data.extras else BLUE

    return subject.kept(("colour", by), make)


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


def column_name(subject: Subject, column: int) -> str:
    return names[column] if (names := subject.data.feature_names) else f"column {column}"
