"""Spot rows of totals, each of which would be a far outlier in a map."""

import re

import numpy as np

from dimwidgets.tables.report import AmbiguousTable
from dimwidgets.tables.table import Table

TOTAL = re.compile(r"(?i)((grand|sub)[ -]?)?totals?:?")
SUMMARY = re.compile(r"(?i)(totale|totaal|sum|summe|somme|gesamt|mean|average|avg|mittelwert|moyenne):?")


def refuse_totals(table: Table) -> None:
    count = len(table.row_numbers)
    ends = {0, count - 3, count - 2, count - 1} if count > 3 else set()
    rows = _called_total(table) | {
        row for row in ends if _is_called_summary(table, row) or _sums_the_rest(table, row)
    }
    if rows:
        numbers = table.row_numbers[sorted(rows)].tolist()
        raise AmbiguousTable(
            f"Row {numbers[0]} looks like totals or averages of other rows. "
            f"Pass skip_rows={numbers[:50]} to leave such rows out, or keep_totals=True if they are data."
        )


def _called_total(table: Table) -> set[int]:
    rows: set[int] = set()
    for column in table.columns:
        for word in set(column.cells[np.isnan(column.numbers)]):
            if TOTAL.fullmatch(str(word)):
                rows.update(np.flatnonzero(column.cells == word).tolist())
    return rows


def _is_called_summary(table: Table, row: int) -> bool:
    """A class may be called "average" too, but then it has other members."""
    return any(
        SUMMARY.fullmatch(str(column.cells[row])) and (column.cells == column.cells[row]).sum() == 1
        for column in table.columns
    )


def _sums_the_rest(table: Table, row: int) -> bool:
    numbers = [column.numbers for column in table.columns if column.kind == "number"]
    pairs = [(values[row], np.nansum(values) - values[row]) for values in numbers if abs(values[row]) > 0]
    matches = sum(abs(value - rest) <= 1e-3 * abs(value) for value, rest in pairs)
    return bool(matches >= 2 and matches > len(pairs) / 2)
