"""Find the table among a file's rows: the title above it, its header, and the rows that are not data."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from dimwidgets.datasets.cells import any_number, is_number, is_word
from dimwidgets.datasets.columns import typed_columns
from dimwidgets.datasets.files import Grid, Rows
from dimwidgets.datasets.table import Table

TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|somme|gesamt|mean|average|avg|mittelwert|moyenne):?",
    re.IGNORECASE,
)


def find_table(
    grid: Grid, title: str, skip_rows: int | Sequence[int], header: bool | None, decimal: str | None
) -> Table:
    """The typed columns of a grid, with a note for each row that was passed over."""
    rows = _without(grid.rows, skip_rows)
    numeric = _numeric_positions(rows)
    if not numeric:
        first = f" Its first row is {_quote(next(iter(rows.values())))}." if rows else ""
        raise ValueError(
            f"{title!r} has no column of numbers.{first} "
            "If it should have, check separator=, decimal=, sheet= and skip_rows=."
        )
    notes = list(grid.notes)
    if skipped := len(grid.rows) - len(rows):
        notes.append(f"Skipped {skipped:,} of the rows, as asked.")
    heading = _take_header(rows, numeric, header, notes)
    _take_non_data(rows, heading, numeric, notes)
    if not rows:
        raise ValueError(f"{title!r} has a header but no rows of data.")
    heading = _aligned(heading, rows, notes)

    width = max(len(heading), *map(len, rows.values()))
    cells = np.full((len(rows) + 1, width), "", dtype=object)
    for position, row in enumerate([heading, *rows.values()]):
        cells[position, : len(row)] = row
    cells = cells[:, (cells != "").any(axis=0)]  # margins and trailing separators hold nothing
    columns = typed_columns(
        cells[0].tolist(), list(cells[1:].T), decimal, from_file=True, point_is_usual=grid.separator != ";"
    )
    return Table(columns, np.array(list(rows)), title, tuple(notes))


def _without(rows: Rows, skip_rows: int | Sequence[int]) -> Rows:
    if isinstance(skip_rows, int | np.integer):
        if skip_rows < 0:
            raise ValueError(f"skip_rows is a count of top rows or a list of row numbers, not {skip_rows}.")
        return {number: row for number, row in rows.items() if number > skip_rows}
    unwanted = set(skip_rows)
    if not all(isinstance(number, int | np.integer) and number > 0 for number in unwanted):
        raise ValueError(
            f"skip_rows lists row numbers from 1, as a spreadsheet shows them, not {skip_rows!r}."
        )
    return {number: row for number, row in rows.items() if number not in unwanted}


def _filled(row: list[Any]) -> int:
    return len(row) - row.count("")


def _at(row: list[Any], positions: list[int]) -> list[Any]:
    return [row[position] for position in positions if position < len(row)]


def _quote(row: list[Any]) -> str:
    text = ", ".join(str(cell) for cell in row[:50] if cell != "")
    return repr(text if len(text) <= 60 else text[:60] + "…")


def _numeric_positions(rows: Rows) -> list[int]:
    """The columns that mostly hold numbers, judged by a sample of the rows that hold any."""
    sample = [row[:200] for row in islice(rows.values(), 0, None, len(rows) // 100 + 1)]
    sample = [row for row in sample if any(map(is_number, row))]
    width = max(map(len, sample), default=0)
    votes = [
        sum(is_number(row[at]) - is_word(row[at]) for row in sample if at < len(row)) for at in range(width)
    ]
    return [position for position, vote in enumerate(votes) if vote > 0]


def _take_header(rows: Rows, numeric: list[int], header: bool | None, notes: list[str]) -> list[Any]:
    """Remove the title rows and the header from `rows`, and return the header, which may be empty."""
    usual = float(np.median([_filled(row) for row in islice(rows.values(), 1000)]))
    while len(rows) > 1 and _is_title(*islice(rows.values(), 2), numeric, usual):
        number = next(iter(rows))
        notes.append(f"Skipped row {number}, above the table: {_quote(rows.pop(number))}.")

    number, first = next(iter(rows.items()))
    cells = _at(first, numeric)
    if header is None and any(map(is_number, cells)):
        header = _is_numeric_header(rows, numeric)
        if header:
            notes.append(
                f"Took row {number}, {_quote(first)}, as the header; pass header=False if it is data."
            )
        else:
            notes.append(f"Found no header; pass header=True if row {number}, {_quote(first)}, is one.")
    return [] if header is False else rows.pop(number)


def _is_title(row: list[Any], below: list[Any], numeric: list[int], usual: float) -> bool:
    """A title, a comment or a line such as "Year, 2024" starts with text and is shorter than the table."""
    start = next(cell for cell in row if cell != "")
    if is_number(start):
        return False
    if any(map(is_word, _at(below, numeric))) and not any(map(is_number, _at(below, numeric))):
        is_comment = str(start).startswith("# ")
        return (
            is_comment
            or _filled(row) == 1
            or _filled(row) < min(_filled(below), usual - 1 if usual > 3 else usual)
        )
    return (
        _filled(row) == 1
        and usual > 2
        or (
            _filled(row) <= usual / 2 and _filled(below) <= usual / 2 and any(map(is_word, _at(row, numeric)))
        )
    )


def _is_numeric_header(rows: Rows, numeric: list[int]) -> bool:
    """Whether a first row with numbers in it names the columns, as years and wavelengths do."""
    first, *below = islice(rows.values(), 6)
    cells = _at(first, numeric)
    words = sum(map(is_word, cells))
    if words > 1 or (words and all(any_number(cell) % 1 == 0 for cell in cells if is_number(cell))):
        return True
    has_blank_corner = first[0] == "" and all(row[0] != "" for row in below)
    if _counts_up(cells, has_blank_corner) and (has_blank_corner or len(rows) != len(numeric)):
        return not all(_counts_up(_at(row, numeric), has_blank_corner) for row in below) or _are_years(cells)
    return False


def _are_years(cells: list[Any]) -> bool:
    return all(re.fullmatch(r"(19|20)\d\d", str(cell)) for cell in cells)


def _counts_up(cells: list[Any], lenient: bool) -> bool:
    values = np.array([any_number(cell) for cell in cells if cell != ""])
    steps = np.diff(values)
    if len(values) < 2 or not ((steps > 0).all() or (steps < 0).all()):
        return False
    from_zero = values[0] == 0 and (steps == 1).all()  # pandas names the columns of an array 0, 1, 2, ...
    return bool(len(values) >= 8 or from_zero or _are_years(cells) or (lenient and (steps == 1).all()))


def _take_non_data(rows: Rows, heading: list[Any], numeric: list[int], notes: list[str]) -> None:
    """Remove footnotes and repeated headers from `rows`; refuse a row of units."""
    for number in reversed(list(rows)):
        row = rows[number]
        is_short = _filled(row) == 1 or len(row) < len(heading) - 1
        if not is_short or any(map(is_number, _at(row, numeric))) or not any(map(is_word, row)):
            break
        notes.append(f"Skipped row {number}, below the table: {_quote(rows.pop(number))}.")
    if repeats := [number for number, row in rows.items() if row == heading and any(map(is_word, row))]:
        notes.append(f"Skipped {len(repeats):,} repeats of the header, the first in row {repeats[0]}.")
        for number in repeats:
            del rows[number]
    for number, row in islice(rows.items(), 1):
        cells = _at(row, numeric)
        if sum(map(is_word, cells)) > sum(map(is_number, cells)):
            raise ValueError(
                f"Row {number}, {_quote(row)}, looks like a row of units or a second header. "
                f"Pass skip_rows=[{number}] to leave it out, or skip_rows={number - 1} if it is the header."
            )


def _aligned(heading: list[Any], rows: Rows, notes: list[str]) -> list[Any]:
    """The header with a cell above every value. A row that is too long has its values in the wrong columns."""
    width = len(heading) or int(np.median([len(row) for row in rows.values()]))
    too_long = [number for number, row in rows.items() if _filled(row[width:])]
    if not too_long:
        return heading
    if all(len(row) == width + 1 for row in rows.values()) and len({row[0] for row in rows.values()}) == len(
        rows
    ):
        notes.append(
            "The header is one cell short, so the first column was taken as row names, as R writes them."
        )
        return ["", *heading]
    raise ValueError(
        f"Row {too_long[0]} has {len(rows[too_long[0]])} cells where {width} were expected "
        f"({len(too_long):,} of {len(rows):,} rows are too long). Put quotes round values that hold the separator, "
        f"or pass separator= or skip_rows=[{too_long[0]}]."
    )


def refuse_totals(table: Table) -> None:
    """A row of totals would be the map's one far outlier."""
    count = len(table.row_numbers)
    for row in {0, *range(max(count - 3, 0), count)} if count > 3 else ():
        if _is_called_total(table, row) or _sums_the_rest(table, row):
            number = table.row_numbers[row]
            raise ValueError(
                f"Row {number} looks like totals or averages of the other rows. "
                f"Pass skip_rows=[{number}] to leave it out, or keep_totals=True if it is data."
            )


def _is_called_total(table: Table, row: int) -> bool:
    """A class may be called "average" too, but then it has other members."""
    return any(
        TOTAL.fullmatch(str(column.cells[row])) and (column.cells == column.cells[row]).sum() == 1
        for column in table.columns
    )


def _sums_the_rest(table: Table, row: int) -> bool:
    numbers = [column.numbers for column in table.columns if column.kind == "number"]
    pairs = [(values[row], np.nansum(values) - values[row]) for values in numbers if abs(values[row]) > 0]
    matches = sum(abs(value - rest) <= 1e-3 * abs(value) for value, rest in pairs)
    return bool(matches >= 2 and matches > len(pairs) / 2)
