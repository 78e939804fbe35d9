"""Give a table's columns their roles (features, label, names) and account for all the others."""

import re
from dataclasses import replace
from itertools import compress
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.methods.base.inputs import check_choice
from dimwidgets.tables import distances, vectors
from dimwidgets.tables.codes import ID_NAME, IDENTIFIER
from dimwidgets.tables.encoding import CATEGORICAL, block_of, gaps_of
from dimwidgets.tables.memory import frame_table
from dimwidgets.tables.report import AmbiguousTable, Report, listing
from dimwidgets.tables.table import Column, Table, distinct_names, loosely

Key: TypeAlias = str | int
MEASUREMENT = re.compile(r"\W*([\d.,]+\s+\D+|\d+[-/.:]\d+[-/.:]\d.*)|")  # "12 kg" or a date is no name
REASONS = {"index": "it numbers or identifies the rows", "empty": "it has no values"}
REASONS |= {"date": "it holds dates", "category": "it holds categories", "extra": "it is not in X"}
REASONS |= {"vector": "it holds vectors", "number": "it is not added to text or vectors unless included"}
LONGEST_NAME = 80  # characters of a text


def to_dataset(
    table: Table | pd.DataFrame,
    label: Key | None = None,
    *,
    missing: Literal["refuse", "drop", "impute"] = "refuse",
    dissimilarity: bool | None = None,
    **columns: Any,
) -> Dataset:
    """The Dataset that these choices make of a table. Its `report` accounts for every column and row.

    `columns` go to `cast_roles`. If `dissimilarity` is None, the table's looks decide.
    """
    check_choice("missing", missing, ("refuse", "drop", "impute"))
    table = table if isinstance(table, Table) else frame_table(table)
    labelled, named, used, unasked = cast_roles(table, label, **columns)
    text = _one(table, columns.get("text"))
    _refuse_unfit(table, used, table.find(columns.get("exclude", ())), text)
    if expanded := [column for column in used if column.kind in (*CATEGORICAL, "vector")]:
        if dissimilarity:
            raise ValueError(f"Column {expanded[0].name!r} holds no dissimilarities.")
        dissimilarity = False
    square = distances.in_row_order(used, named) if dissimilarity is not False else None
    X = np.column_stack([column.numbers for column in square or used])
    if dissimilarity is None:
        dissimilarity = bool(square) or distances.looks_like_distances(X)
    headings = tuple(column.name for column in square or used)
    y, unlabelled = labelled.labels() if labelled else (None, np.zeros(len(X), bool))
    notes = [*table.notes, *[column.note for column in used if column.note][:5], *_lookalikes(y)]

    X = distances.mirrored(X) if dissimilarity else X
    gaps = dict(zip(square or used, np.isnan(X).T, strict=True)) | {c: gaps_of(c) for c in expanded}
    to_settle = ({} if dissimilarity else gaps) | ({labelled: unlabelled} if labelled else {})
    keep = _rows_to_keep(table, to_settle, labelled, missing, notes)
    X, features, encoded = _expanded(used, keep, text, notes) if expanded else (X[keep], headings, ())
    X = X.compress(keep, axis=1) if dissimilarity else _filled_in(X, features, notes)
    has_own_names = dissimilarity and not re.fullmatch(r"column \d+", headings[0])
    names = named.text if named else np.array(headings, object) if has_own_names else None
    names = np.array(list(map(_opening, text.text)), object) if text and not named else names

    taken = {*used, labelled, named}
    others = [column for column in table.columns if column not in taken]
    originals = [column for column in expanded if column.kind in CATEGORICAL]
    extras = [column for column in (*others, *originals, table.index) if column and column.kind != "empty"]
    report = Report(
        len(X),
        headings,
        labelled.name if labelled else None,
        named.name if named else None,
        left_out={column.name: _why_not(column) if column in unasked else "not chosen" for column in others},
        missing={column.name: int(mask.sum()) for column, mask in (gaps | to_settle).items() if mask.any()},
        notes=tuple(notes),
        is_dissimilarity=dissimilarity,
        dropped=tuple(np.flatnonzero(~keep).tolist()),
        positions=table.positions.tolist(),
        doubts={column.name: column.doubt for column in table.columns if column.doubt and column in unasked},
        identifiers=tuple(column.name for column in extras if column not in taken and _identifies(column)),
    )
    values = {c.name: (c.quantities() if c.kind in ("number", "extra") else c.text)[keep] for c in extras}
    y, own_names = None if y is None else y[keep], None if names is None else tuple(names[keep])
    data = Dataset(X, y, None if dissimilarity else features, own_names, title=table.title, report=report)
    data = replace(data, table=table.as_frame(), table_rows=np.flatnonzero(keep))
    data = replace(data, encoded=frozenset(encoded), maps={key: Z[keep] for key, Z in table.maps.items()})
    filled = {c.name: mask[keep] for c, mask in gaps.items() if c not in expanded and mask[keep].any()}
    data = replace(data, gaps={} if dissimilarity else filled)
    if table.totals is not None and all(column.kind == "number" for column in used):
        data = replace(data, totals=table.totals[keep], has_one_unit=True)
    elif [column.kind for column in used] == ["vector"]:
        data = replace(data, has_one_unit=True)
    return replace(data, label_name=report.label or "label", is_dissimilarity=dissimilarity, extras=values)


def cast_roles(
    table: Table,
    label: Any,
    names: Any = None,
    features: Any = None,
    include: Any = (),
    exclude: Any = (),
    text: Any = None,
) -> tuple[Column | None, Column | None, list[Column], set[Column]]:
    """The label, the column of names, the features, and the columns that were left to the defaults.

    `names` defaults to the first text column without repeats (False: none), and `features` to all other
    columns of numbers, to which `include` adds. `text` takes the place of both defaults.
    """
    label = table.label if label is None else label
    labelled, named, prose = (_one(table, key) for key in (label, names, text))
    asked = (
        table.find(() if features is None else features) + table.find(include) + ([prose] if prose else [])
    )
    unwanted = {labelled, *table.find(exclude)}
    free = set(table.columns) - {named, *unwanted, *asked}
    if names is None and not prose:
        named = next((c for c in table.columns if c in free and _could_name(c)), None)
        free -= {named}
    if features is None:
        wanted = {*asked, *([] if prose else _usual_features([c for c in table.columns if c in free]))}
        asked = [column for column in table.columns if column in wanted]
    used = [column for column in dict.fromkeys(asked) if column not in unwanted]
    return labelled, named, used, free if features is None else set()


def _one(table: Table, key: Any) -> Column | None:
    return None if key is None or key is False else table.find(key)[0]


def _usual_features(free: list[Column]) -> list[Column]:
    """The columns of numbers; or the longest vectors alone, if they hold more numbers than those."""
    numbers = [column for column in free if column.kind == "number"]
    lengths = {column: vectors.lengths(column) for column in free if column.kind == "vector"}
    widths = {column: found[-1] for column, found in lengths.items() if len(found) == 1 or not numbers}
    widest = max(widths, key=widths.__getitem__, default=None)
    return [widest] if widest and widths[widest] > len(numbers) else numbers


def _expanded(
    used: list[Column], keep: Array, text: Column | None, notes: list[str]
) -> tuple[Array, tuple[str, ...], tuple[str, ...]]:
    """The features, their names, and the names of those that encode categories or text."""
    blocks = [block_of(column, keep, column is text) for column in used]
    notes += [block.note for block in blocks if block.note]
    names = distinct_names([name for block in blocks for name in block.names])
    is_encoded = np.repeat([c.kind in CATEGORICAL for c in used], [len(block.names) for block in blocks])
    return np.hstack([block.values for block in blocks]), tuple(names), tuple(compress(names, is_encoded))


def _opening(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_NAME else line[: LONGEST_NAME - 1] + "…"


def _could_name(column: Column) -> bool:
    is_text = column.kind == "text" and not all(map(MEASUREMENT.fullmatch, column.text))
    return (is_text or column.name == "row names") and len(set(column.text) - {""}) > 0.9 * len(column.cells)


def _identifies(column: Column) -> bool:
    """A mere count of the rows says no more than their positions do."""
    is_count = column.numbers[0] in (0, 1) and (np.diff(column.numbers) == 1).all()
    is_code = (column.kind == "index" and not is_count) or column.doubt == IDENTIFIER
    return is_code or bool(ID_NAME.fullmatch(column.name)) or _could_name(column)


def _refuse_unfit(table: Table, used: list[Column], excluded: list[Column], text: Column | None) -> None:
    if not used:
        advice = " Name categories with features=, or prose with text=." * bool(table.names(*CATEGORICAL))
        raise ValueError(f"There is no column of numbers left to use among {listing(table.names())}.{advice}")
    if text and (text.kind not in CATEGORICAL or text not in used):
        raise ValueError(f"text= needs a column of text that has no other role, and {text.name!r} is none.")
    for column in used:
        if column.kind == "empty":
            raise ValueError(f"Column {column.name!r} cannot be a feature: {_why_not(column)}.")
        if column.ambiguity:
            mixed = [other.name for other in (*excluded, *used) if other in excluded or other.ambiguity]
            remedies = column.remedies or [("exclude", mixed, "to do without")]
            raise AmbiguousTable(f"Column {column.name!r} {column.ambiguity}", *remedies)


def _why_not(column: Column) -> str:
    if column.kind != "text":
        return f"it looks like {column.doubt}" if column.doubt else REASONS[column.kind]
    words = [*column.text[np.isnan(column.numbers)], *column.text]
    return f"it holds text, such as {next(filter(None, words))[:40]!r}"


def _lookalikes(labels: Array | None) -> list[str]:
    """A note on labels that differ only in case, spacing or a full stop. They stay as written."""
    spellings: dict[str, list[str]] = {}
    for label in dict.fromkeys(labels.tolist()) if labels is not None and labels.dtype.kind == "U" else ():
        spellings.setdefault(loosely(label).rstrip("."), []).append(label)
    alike = [listing(group) for group in spellings.values() if len(group) > 1]
    return [f"The labels {group} look alike, and were kept as separate classes." for group in alike[:5]]


def _rows_to_keep(
    table: Table, gaps: dict[Column, Array], labelled: Column | None, missing: str, notes: list[str]
) -> Array:
    """A mask of the rows that stay. A label is never imputed, so a row without one goes."""
    gaps = {column: mask for column, mask in gaps.items() if mask.any()}
    drop = np.zeros(len(table.row_numbers), bool)
    for column, mask in gaps.items():
        drop |= mask & (missing != "impute" or column is labelled)
    if gaps and (missing == "refuse" or drop.all()):
        column, mask = next(iter(gaps.items()))
        row, total, names = mask.argmax(), sum(map(np.sum, gaps.values())), [other.name for other in gaps]
        can_drop = "Every row has one. Pass" if drop.all() else "Pass missing='drop' to leave those rows out,"
        raise ValueError(
            f"Column {column.name!r} is missing in {mask.sum():,} of {len(mask):,} rows, first in row "
            f"{table.row_numbers[row]} ({column.text[row]!r}). Missing cells in all: {total:,}, in "
            f"{listing(names, 5)}. {can_drop} missing='impute' to fill in medians, or exclude= a column."
        )
    if drop.any():
        what = "a missing cell" if missing == "drop" else "no label"
        rows = listing(table.row_numbers[drop].tolist(), 10)
        notes.append(f"Dropped {drop.sum():,} of {len(drop):,} rows for having {what}: row {rows}.")
    return ~drop


def _filled_in(X: Array, headings: tuple[str, ...], notes: list[str]) -> Array:
    if (empty := (gaps := np.isnan(X)).all(axis=0)).any():
        raise ValueError(f"Column {headings[empty.argmax()]!r} has no value in a labelled row; exclude= it.")
    notes += [f"Filled in {gaps.sum():,} missing cells with the median of their column."] * bool(gaps.any())
    return np.where(gaps, np.nanmedian(X, axis=0), X) if gaps.any() else X
