"""Numbers that are no measurements: identifiers, dates, class codes and years."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.labels import FEW_VALUES
from dimwidgets.tables.table import Column

IDENTIFIER, CLASS_CODE, YEARS = "an identifier", "a class code", "a few repeated years"
INDEX_NAME = re.compile(
    r"(?i)#|n°|no\.?|nr\.?|index|idx|row.?(number|names?)?|obs|sample|case|unnamed: \d+|\.\.\.1"
)
ID_NAME = re.compile(r"(?i:(.*[\W_])?id([\W_]*(no|nr|num|number|code)\.?)?)|.*[a-z](Id|ID)")
DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|fecha|datetime|timestamp)($|[\W_])")
TELLING_WORDS = {  # a heading that ends in one of these bears out what the values suggest
    IDENTIFIER: "code|key|no|nr|identifier|accession|record|serial|subject|patient|station|site|plot|specimen",
    CLASS_CODE: "code|class|type|kind|label|target|category|cluster|group|species|variety|batch|site|region",
    YEARS: "year|yr|jahr|année|annee|año|ano|anno|season|cohort",
}


def with_codes(columns: list[Column], header: Sequence[object]) -> list[Column]:
    """The columns, with those that plainly count or date the rows marked so, and the doubtful ones named.

    Values alone only raise a doubt. The column is left out if its heading agrees, or if it has none and stands
    first or last, where files without a header keep their codes.
    """
    columns, headings = list(columns), [str(cell) for cell in header]
    numbers = {at: column.numbers for at, column in enumerate(columns) if column.kind == "number"}
    whole = {at: values[~np.isnan(values)] for at, values in numbers.items() if not (values % 1 > 0).any()}
    few = {at for at, values in whole.items() if 2 <= len(set(values)) <= min(FEW_VALUES, len(values) / 4)}
    stand_out = few if len(few) <= min(3, len(numbers) / 3) else set()  # unlike the answers of a survey
    for at, values in numbers.items():
        column, heading = columns[at], headings[at]
        if at in whole and (_is_index(whole[at], heading, at, any(headings)) or _has_leading_zeros(column)):
            columns[at] = replace(column, kind="index")
        elif DATE_NAME.search(heading) and 10_000 < np.nanmin(values) <= np.nanmax(values) < 80_000:
            columns[at] = replace(column, kind="date")  # a spreadsheet's days since 1900
        elif at in whole and (doubt := _looks_like(whole[at], at in few)):
            is_at_edge = at == 0 or (at == len(columns) - 1 and doubt != IDENTIFIER)
            is_odd = {
                YEARS: True,
                CLASS_CODE: at in stand_out,
                IDENTIFIER: is_at_edge and _is_serial(whole[at]),
            }
            is_named = re.search(rf"(?i)(^|[\W_])({TELLING_WORDS[doubt]})\.?$", heading)
            is_out = len(numbers) > 2 and (is_named or (is_odd[doubt] and is_at_edge and not heading))
            if is_named or is_odd[doubt]:
                columns[at] = replace(column, kind="extra" if is_out else "number", doubt=doubt)
    return columns


def _looks_like(values: Array, are_few: bool) -> str:
    if are_few:
        return YEARS if 1800 < values.min() < values.max() < min(2100, values.min() + 100) else CLASS_CODE
    return IDENTIFIER if len(set(values)) > max(0.9 * len(values), 9) else ""


def _is_serial(values: Array) -> bool:
    """Serial numbers mostly rise, or are all long."""
    return bool((np.diff(values) > 0).mean() > 0.8 or values.min() >= 1000)


def _has_leading_zeros(column: Column) -> bool:
    is_digits = all(isinstance(cell, str) and len(cell) > 3 and cell.isdigit() for cell in column.cells)
    return is_digits and any(cell[0] == "0" for cell in column.cells)


def _is_index(values: Array, heading: str, position: int, has_header: bool) -> bool:
    """Whole numbers that count the rows, or that the heading calls an identifier."""
    if ID_NAME.fullmatch(heading):
        return True
    if INDEX_NAME.fullmatch(heading) or (has_header and not heading and position == 0):
        return len(set(values)) == len(values)
    if position == 0 and values.min() in (0, 1):  # also after the rows were sorted by something else
        return len(values) >= 6 and bool((np.diff(np.sort(values)) == 1).all())
    return len(values) >= 10 and bool((np.diff(values) == 1).all())
