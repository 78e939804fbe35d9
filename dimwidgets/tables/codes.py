"""Numbers that are no measurements: identifiers, dates, class codes and years."""

import re
from dataclasses import replace

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.labels import FEW_VALUES
from dimwidgets.tables.table import Column

IDENTIFIER, CLASS_CODE, YEARS = "an identifier", "a class code", "a few repeated years"
INDEX_NAME = re.compile(r"(?i)#|n°|n[or]\.?|index|idx|row.?(number|names?)?|obs|sample|case|unnamed: .*|\.+1")
ID_NAME = re.compile(r"(?i:(.*[\W_])?id([\W_]*(no|nr|num|number|code)\.?)?)|.*[a-z](Id|ID)")
DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|fecha|datetime|timestamp)($|[\W_])")
AMOUNT = re.compile(r"(?i)(^|[\W_])(per|n|no|num|number|count|total)[\W_]+\w|/")  # as in "stems per plot"
TELLING_WORDS = {  # a heading that ends in one of these bears out what the values suggest
    IDENTIFIER: r"(code|key|identifier|record|sample|subject|patient|station|site|plot)(.(no|number))?",
    CLASS_CODE: "code|class|type|kind|label|target|category|cluster|group|species|variety|batch|outcome",
    YEARS: "year|yr|jahr|ann[ée]e|a[ñn]n?o|season|cohort",
}


def with_codes(columns: list[Column], headings: list[str]) -> list[Column]:
    """The columns, with those that plainly count or date the rows marked so, and the doubtful ones named.

    Values alone only raise a doubt. The column is left out if its heading agrees, or if it has none and
    stands first or last, where files without a header keep their codes.
    """
    numbers = {at: c.numbers[~np.isnan(c.numbers)] for at, c in enumerate(columns) if c.kind == "number"}
    looks = {at: _looks_like(values) for at, values in numbers.items() if not (values % 1).any()}
    sizes = {at: len(set(numbers[at])) for at in looks if looks[at] == CLASS_CODE}
    is_survey, usual = len(sizes) > min(3, len(numbers) / 3), np.median([*sizes.values()] or [0])
    columns, has_header = list(columns), any(headings)
    for at, values in numbers.items():
        column, heading, is_last = columns[at], headings[at], at == len(columns) - 1
        if at in looks and _is_index(column, values, heading, at == 0, has_header):
            columns[at] = replace(column, kind="index")
        elif DATE_NAME.search(heading) and 10_000 < values.min() <= values.max() < 80_000:
            columns[at] = replace(column, kind="date")  # a spreadsheet's days since 1900
        elif doubt := looks.get(at):
            rises = (np.diff(values) > 0).mean() > 0.8
            is_serial = at == min(numbers) and (rises or values.min() >= (10**3 if heading else 10**5))
            steps = np.diff(np.unique(values))
            stands_out = not is_survey or (is_last and 2 * (len(steps) + 1) < usual)
            is_code = stands_out and (steps.mean() < 2 or np.ptp(steps) == 0)
            is_named = re.search(rf"(?i)(^|[\W_])({TELLING_WORDS[doubt]})$", heading) and not AMOUNT.search(
                heading
            )
            is_out = len(numbers) > 2 and (is_named or (not heading and (at == 0 or is_last)))
            if is_named or {IDENTIFIER: is_serial, CLASS_CODE: is_code, YEARS: True}[doubt]:
                columns[at] = replace(column, kind="extra" if is_out else "number", doubt=doubt)
    return columns


def _looks_like(whole_numbers: Array) -> str:
    distinct, count = np.unique(whole_numbers), len(whole_numbers)
    if not 2 <= len(distinct) <= count / 4:
        return IDENTIFIER if len(distinct) > max(0.9 * count, 9) else ""
    are_years = 1800 < distinct[0] < distinct[-1] < min(2100, distinct[0] + 100)
    return YEARS if are_years else CLASS_CODE if len(distinct) <= FEW_VALUES else ""


def _is_index(column: Column, values: Array, heading: str, is_first: bool, has_header: bool) -> bool:
    """Whole numbers that count the rows, keep leading zeros, or that the heading calls an identifier."""
    is_digits = all(isinstance(cell, str) and len(cell) > 3 and cell.isdigit() for cell in column.cells)
    if ID_NAME.fullmatch(heading) or (is_digits and any(cell[0] == "0" for cell in column.cells)):
        return True
    if INDEX_NAME.fullmatch(heading) or (is_first and has_header and not heading):
        return len(set(values)) == len(values)
    if is_first and values.min() in (0, 1):  # also after the rows were sorted by something else
        return len(values) >= 6 and bool((np.diff(np.sort(values)) == 1).all())
    return len(values) >= 10 and bool((np.diff(values) == 1).all())
