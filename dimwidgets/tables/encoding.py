"""The features that a column gives: one for numbers, and several for categories, vectors or text."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.labels import FEW_VALUES
from dimwidgets.tables import vectors
from dimwidgets.tables.memory import MAX_CELLS
from dimwidgets.tables.report import listing
from dimwidgets.tables.table import Column

CATEGORICAL = ("text", "category")
MOST_LEVELS, MOST_WORDS = 1000, 2000
NO_LEVEL, NO_WORDS = "(missing)", "(no words)"
SIGNS = "\u3040-\u30ff\u3400-\u9fff"  # Japanese and Chinese have no spaces, so each sign counts as a word
ACCENTS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # which \w takes for breaks
WORD = rf"[{SIGNS}]|(?:[^\W{SIGNS}]|[{ACCENTS}]){{2,}}"


class Block(NamedTuple):
    names: list[str]
    values: Array
    note: str = ""


def gaps_of(column: Column) -> Array:
    """A mask of the rows in which a feature has no value."""
    if column.kind == "vector":
        return np.asarray(np.isnan(vectors.stacked(column)).any(axis=1))
    return column.text == "" if column.kind in CATEGORICAL else np.isnan(column.numbers)


def is_category(cells: Array) -> bool:
    """Whether the values repeat enough to be one-hot encoded, unlike names and identifiers."""
    rows = len(cells)
    return len(set(cells)) <= min(max(rows // 2, FEW_VALUES), rows - 1, MOST_LEVELS, MAX_CELLS // rows)


def block_of(column: Column, rows: Array, is_text: bool) -> Block:
    """The features of the `rows`, a mask."""
    if is_text:
        return _tf_idf(column.name, column.text[rows])
    if column.kind in CATEGORICAL:
        return _one_hot(column.name, column.text[rows])
    if column.kind == "vector":
        values = vectors.stacked(column)[rows]
        names = [f"{column.name}[{k}]" for k in range(values.shape[1])]
        return Block(names, values, f"Read {column.name!r} as vectors of {len(names):,} numbers.")
    return Block([column.name], column.numbers[rows, None])


def _one_hot(name: str, cells: Array) -> Block:
    """A gap that stays is a level of its own, as a category has no median to fill in."""
    codes, levels = pd.factorize(np.where(cells == "", NO_LEVEL, cells), sort=True)
    if not is_category(cells):
        raise ValueError(
            f"Column {name!r} cannot be a feature: with {len(levels):,} different values in {len(cells):,} "
            f"rows, it is no category. Pass names={name!r} if it names the rows, or text={name!r} for prose."
        )
    values = (codes[:, None] == np.arange(len(levels))).astype(float)
    note = f"One-hot encoded {name!r}, as a column of 0 and 1 for each of {listing(levels.tolist(), 8)}."
    return Block([f"{name} = {level}" for level in levels], values, note)


def _tf_idf(name: str, texts: Array) -> Block:
    from sklearn.feature_extraction.text import TfidfVectorizer

    most = min(MOST_WORDS, MAX_CELLS // len(texts))
    tf_idf = TfidfVectorizer(token_pattern=WORD, stop_words="english", max_features=most, sublinear_tf=True)
    try:
        values = tf_idf.fit_transform(texts).toarray()
    except ValueError as error:
        raise ValueError(f"Column {name!r} has no words, other than English stop words.") from error
    words = tf_idf.get_feature_names_out().tolist()
    which = f"{len(words):,}{' most frequent' * (len(words) == most)} words"
    note = f"Turned {name!r} into TF-IDF weights of its {which}, without English stop words."
    if (is_wordless := ~values.any(axis=1)).any():  # a row of zeros would be every text's nearest neighbour
        words, values = [*words, NO_WORDS], np.column_stack([values, is_wordless])
        note += f" The column {NO_WORDS!r} marks {is_wordless.sum():,} with none of them."
    return Block(words, values, note)
