"""Decide what each column is: numbers (and under which decimal mark), an index, text, or empty."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.tables.cells import TRUTH, UNIT, is_gap, to_number
from dimwidgets.tables.table import Column, distinct_names

INDEX_NAME = re.compile(
    r"(?i:|#|n°|no\.?|nr\.?|index|idx|row|row.?(number|names?)|obs|sample|case|unnamed: \d+)|\.\.\.1"
)
ID_NAME = re.compile(r"(?i:(.*[\W_])?id)|.*[a-z](Id|ID)")
DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|fecha|datetime|timestamp)($|[\W_])")
NOT_THOUSANDS = re.compile(r"[.,](\d\d?\b|\d{4})|\b0[.,]")
Readings = dict[str, Array]


def typed_columns(
    header: Sequence[Any],
    body: Sequence[Array],
    decimal: str | None = None,
    *,
    from_file: bool = False,
    point_is_usual: bool = True,
) -> tuple[Column, ...]:
    """One Column for each array of cells in `body`. A blank in `header` is a column without a name."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.', ',' or None, not {decimal!r}.")
    readings = [_readings(cells, decimal) for cells in body]
    marks = [decimal or _evident_mark(cells, reading) for cells, reading in zip(body, readings, strict=True)]
    shown = set(marks) - {None}
    shared = shown.pop() if len(shown) == 1 else None

    columns = []
    for position, name in enumerate(distinct_names(header)):
        cells, reading, mark = body[position], readings[position], marks[position] or shared
        column = _column(name, cells, reading[mark or "."], from_file)
        if column.kind == "number" and cells.dtype == object:
            column = _with_assumptions(column, reading, mark, point_is_usual)
        if column.kind == "number" and _is_index(
            column.numbers, str(header[position]), any(header), position
        ):
            column = replace(column, kind="index")
        if column.kind == "number" and _is_code(cells):
            column = replace(column, kind="index")
        if column.kind == "number" and _is_day_count(column):
            column = replace(column, kind="date")
        columns.append(column)
    return tuple(columns)


def _readings(cells: Array, decimal: str | None) -> Readings:
    """The column as numbers under each decimal mark."""
    if cells.dtype != object:
        return dict.fromkeys(".,", _finite(cells))
    with suppress(TypeError, ValueError):  # plain columns need no Python call for each cell
        text = "\n".join(cells)
        if re.fullmatch(r"[-+\deE\n]*", text):
            return dict.fromkeys(".,", _finite(cells))
        for mark, other in (".,", ",."):
            if decimal != other and re.fullmatch(rf"[-+\deE\n{mark}]*", text) and NOT_THOUSANDS.search(text):
                numbers = _finite(
                    np.array(text.replace(mark, ".").split("\n"), dtype=object).reshape(len(cells))
                )
                return {mark: numbers, other: np.full(len(cells), np.nan)}
    distinct = set(cells)
    values = {mark: {cell: to_number(cell, mark) for cell in distinct} for mark in ".,"}
    return {mark: _finite(np.array([value[cell] for cell in cells])) for mark, value in values.items()}


def _finite(cells: Array) -> Array:
    numbers = cells.astype(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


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


def _column(name: str, cells: Array, numbers: Array, from_file: bool) -> Column:
    if _is_numeric(cells, numbers):
        return Column(name, "number", cells, numbers, from_file=from_file)
    is_empty = cells.dtype != object or all(map(is_gap, cells))
    return Column(name, "empty" if is_empty else "text", cells, numbers, from_file=from_file)


def _with_assumptions(column: Column, reading: Readings, mark: str | None, point_is_usual: bool) -> Column:
    """The column with a doubt if its numbers could mean something else, or a note on how they were read."""
    two_ways = column.cells[np.abs(reading["."] - reading[","]) > 0]
    thousands = "." if mark == "," else ","
    grouped = next((cell for cell in two_ways if thousands in cell), None)
    if mark is None and len(two_ways) and (grouped or not point_is_usual):
        cell = grouped or two_ways[0]
        return replace(
            column,
            doubt=f"Column {column.name!r} is ambiguous: {cell!r} could be {to_number(cell, '.'):g} or "
            f"{to_number(cell, ','):g}. Pass decimal='.' for the first or decimal=',' for the second.",
        )
    written = [cell for cell in column.cells[~np.isnan(column.numbers)].tolist() if isinstance(cell, str)]
    text = "\n".join(written)
    units = sorted(set(UNIT.findall(text)))
    if len(units) > 1 or (
        units == ["%"] and any("%" not in cell and to_number(cell, mark or ".") for cell in written)
    ):
        mix = " and ".join(units) if len(units) > 1 else "percentages and plain numbers"
        return replace(column, doubt=f"Column {column.name!r} mixes {mix}. Use one unit, or exclude= it.")
    if example := grouped or next((cell for cell in written[:1] if units or cell.lower() in TRUTH), None):
        return replace(
            column, note=f"In {column.name!r}, read {example!r} as {to_number(example, mark or '.'):.10g}."
        )
    return column


def _is_code(cells: Array) -> bool:
    """Digits that keep their leading zeros, as postcodes do."""
    is_digits = all(isinstance(cell, str) and len(cell) > 3 and cell.isdigit() for cell in cells)
    return is_digits and any(cell[0] == "0" for cell in cells)


def _is_day_count(column: Column) -> bool:
    """A spreadsheet's dates are days since 1900, which show once their format is lost."""
    return (
        bool(DATE_NAME.search(column.name))
        and 10_000 < np.nanmin(column.numbers) <= np.nanmax(column.numbers) < 80_000
    )


def _is_index(numbers: Array, heading: str, has_header: bool, position: int) -> bool:
    """Whole numbers that count the rows, or that the heading calls an identifier."""
    known = numbers[~np.isnan(numbers)]
    if (known % 1).any():
        return False
    if ID_NAME.fullmatch(heading):
        return True
    if has_header and INDEX_NAME.fullmatch(heading) and (heading or position == 0):
        return len(set(known)) == len(known)
    if position == 0 and known.min() in (0, 1):  # also after the rows were sorted by something else
        return len(known) >= 6 and bool((np.diff(np.sort(known)) == 1).all())
    return len(known) >= 10 and bool((np.diff(known) == 1).all())
