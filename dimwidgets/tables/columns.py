"""Read each column as numbers, under the decimal mark that it or the table shows, or as text."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.tables.cells import FLAG, TRUTH, UNIT, is_gap, to_number
from dimwidgets.tables.files import Grid
from dimwidgets.tables.table import Column, distinct_names
from dimwidgets.tables.vectors import vector_column

NOT_THOUSANDS = re.compile(r"[.,](\d\d?\b|\d{4})|\b0[.,]")
Readings = dict[str, Array]


def typed_columns(
    header: list[str], body: list[Array], decimal: str | None = None, file: Grid | None = None
) -> list[Column]:
    """One Column for each array of cells in `body`. A blank in `header` is a column without a name."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.', ',' or None, not {decimal!r}.")
    readings = [_readings(cells, decimal) for cells in body]
    marks = [decimal or _evident_mark(cells, reading) for cells, reading in zip(body, readings, strict=True)]
    shown = set(marks) - {None}
    shared = shown.pop() if len(shown) == 1 else None
    named = zip(distinct_names(header), body, readings, marks, strict=True)
    return [_column(name, cells, reading, mark or shared, file) for name, cells, reading, mark in named]


def _readings(cells: Array, decimal: str | None) -> Readings:
    """The column as numbers under each decimal mark."""
    if cells.dtype != object:
        return dict.fromkeys(".,", _finite(cells))
    with suppress(TypeError, ValueError):  # plain columns need no Python call for each cell
        text = "\n".join(np.where((cells == "") | (cells == "NA"), "nan", cells))
        for mark, other in (".,", ",."):
            is_clear = mark not in text or (decimal != other and NOT_THOUSANDS.search(text))
            if is_clear and re.fullmatch(rf"[-+\deEna\n{mark}]*", text):
                numbers = _finite(np.array(text.replace(mark, ".").split("\n"), object).reshape(len(cells)))
                return {mark: numbers, other: np.full(len(cells), np.nan) if mark in text else numbers}
    codes, distinct = pd.factorize(cells)
    return {mark: _finite(np.array([to_number(cell, mark) for cell in distinct]))[codes] for mark in ".,"}


def _finite(cells: Array) -> Array:
    numbers = cells.astype(float, copy=False)
    return np.where(np.isinf(numbers), np.nan, numbers) if np.isinf(numbers).any() else numbers


def _evident_mark(cells: Array, reading: Readings) -> str | None:
    """The mark under which more cells are numbers. 1,5 and 1,234.5 are evidence; 15 and 1,234 are not."""
    point, comma = (np.count_nonzero(~np.isnan(reading[mark])) for mark in ".,")
    mark = "." if point > comma else ","
    return mark if point != comma and _is_numeric(cells, reading[mark]) else None


def _is_numeric(cells: Array, numbers: Array) -> bool:
    """Numbers must be at least as many as words. The words are then missing cells."""
    unread = cells[np.isnan(numbers)]
    words = sum(not is_gap(cell) for cell in unread) if cells.dtype == object else 0
    return len(cells) - len(unread) >= max(words, 1)


def _column(name: str, cells: Array, reading: Readings, mark: str | None, file: Grid | None) -> Column:
    """The column with an ambiguity if its numbers could mean something else, or a note on their reading."""
    column = Column(name, "number", cells, reading[mark or "."], from_file=file is not None)
    if not _is_numeric(cells, column.numbers):
        is_empty = cells.dtype != object or all(map(is_gap, cells))
        return vector_column(name, cells) or replace(column, kind="empty" if is_empty else "text")
    if cells.dtype != object:
        return column
    two_ways = cells[np.abs(reading["."] - reading[","]) > 0]
    grouped = next((cell for cell in two_ways if ("." if mark == "," else ",") in cell), None)
    if mark is None and len(two_ways) and (grouped or (file and file.separator == ";")):
        cell = grouped or two_ways[0]
        cause = f"is ambiguous: {cell!r} could be {to_number(cell, '.'):g} or {to_number(cell, ','):g}."
        remedies = ("decimal", ".", "for the first"), ("decimal", ",", "for the second")
        return replace(column, ambiguity=cause, remedies=remedies)
    written = [cell for cell in cells[~np.isnan(column.numbers)].tolist() if isinstance(cell, str)]
    text = "\n".join(written)
    units, flags = sorted(set(UNIT.findall(text))), FLAG.findall(text)
    if len(flags) == len(cells) and set("".join(flags)) - set("bep* "):  # 1 a, 1 b, 2 a are names
        return replace(column, kind="text", numbers=np.full(len(cells), np.nan))
    is_mixed = units == ["%"] and any("%" not in cell and to_number(cell, mark or ".") for cell in written)
    if is_mixed or len(units) > 1:
        mix = "percentages and plain numbers" if is_mixed else " and ".join(units)
        return replace(column, ambiguity=f"mixes {mix}, where it needs one unit.")
    flagged = next(filter(FLAG.search, written)) if flags else None
    example = grouped or flagged or next((c for c in written[:1] if units or c.lower() in TRUTH), "")
    note = example and f"In {name!r}, read {example!r} as {to_number(example, mark or '.'):.10g}."
    return replace(column, note=note)
