"""Spot rows of totals, each of which would be a far outlier in a map."""

import re
from collections.abc import Collection

import numpy as np

from dimwidgets.tables.report import AmbiguousTable
from dimwidgets.tables.table import Table

TOTAL = re.compile(r"(?i)((grand|sub)[ -]?)?totals?:?")
SUMMARY = re.compile(r"(?i)(totale|totaal|sum|summe|somme|gesamt|mean|average|avg|mittelwert|moyenne):?")


def refuse_totals(table: Table, skipped: Collection[int]) -> None:
    count = len(table.row_numbers)
    ends = {0, count - 3, count - 2, count - 1} if count > 3 else set()
    rows = {row for row in ends if _sums_the_rest(table, row)}
    for column in table.columns:
        for word in set(column.cells[np.isnan(column.numbers)]):
            if TOTAL.fullmatch(word) or SUMMARY.fullmatch(word):
                found = set(np.flatnonzero(column.cells == word).tolist())
                # A class may be called "average" too, but then it has other members.
                rows |= found if TOTAL.fullmatch(word) else found & ends if len(found) == 1 else set()
    if numbers := table.row_numbers[sorted(rows)].tolist():
        raise AmbiguousTable(
            f"Row {numbers[0]} looks like totals or averages of other rows.",
            ("skip_rows", sorted({*skipped, *numbers}), "to leave such rows out"),
            ("keep_totals", True, "if they are data"),
        )


def _sums_the_rest(table: Table, row: int) -> bool:
    numbers = [column.numbers for column in table.columns if column.kind == "number"]
    pairs = [(values[row], np.nansum(values) - values[row]) for values in numbers if abs(values[row]) > 0]
    matches = sum(abs(value - rest) <= 1e-3 * abs(value) for value, rest in pairs)
    return bool(matches >= 2 and matches > len(pairs) / 2)
