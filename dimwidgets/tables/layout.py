"""Find the table among a file's rows: the title above it, its header, and the rows that are not data."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Any

import numpy as np

from dimwidgets.tables.cells import any_number, is_number, is_word
from dimwidgets.tables.columns import typed_columns
from dimwidgets.tables.files import Grid, Rows
from dimwidgets.tables.report import AmbiguousTable, listing
from dimwidgets.tables.table import Table

RULE = re.compile(r"[-–—=_]*")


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
    if rules := [number for number, row in rows.items() if all(RULE.fullmatch(str(cell)) for cell in row)]:
        notes.append(f"Skipped rows of dashes: row {listing(rules, 10)}.")
        rows = _without(rows, rules)
    heading = _take_header(rows, numeric, header, notes)
    _take_non_data(rows, heading, numeric, notes)
    if not rows:
        raise ValueError(f"{title!r} has a header but no rows of data.")
    heading = _aligned(heading, rows, grid.separator, notes)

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
    for number in list(islice(rows, _count_titles(list(islice(rows.values(), 1000)), numeric))):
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


def _count_titles(top: list[list[Any]], numeric: list[int]) -> int:
    """How many rows stand above the header: titles, comments, lines such as "Year, 2024"."""
    usual = np.median([_filled(row) for row in top])
    is_wordy = [
        any(map(is_word, cells)) and not any(map(is_number, cells))
        for cells in (_at(row, numeric) for row in top[:50])
    ]
    is_comment = [str(row[0]).startswith("# ") for row in top]
    # A header may lack its corner cell. Among three columns, though, two cells are more likely a title.
    enough = usual - 1 if usual > 3 else usual
    for count in range(len(is_wordy) - 1):
        gives_way = is_wordy[count + 1] and (is_comment[count] or _filled(top[count]) < enough)
        if is_wordy[count] and _filled(top[count]) >= usual - 1 and not gives_way:
            if all(is_comment[above] or _filled(top[above]) < _filled(top[count]) for above in range(count)):
                return count
            break
    is_title = (_filled(row) == 1 and usual > 2 and any(map(is_word, row)) for row in top[:-1])
    return sum(takewhile(bool, is_title))


def _is_numeric_header(rows: Rows, numeric: list[int]) -> bool:
    """Whether a first row with numbers in it names the columns, as years and wavelengths do."""
    first, *below = islice(rows.values(), 6)
    cells = _at(first, numeric)
    words = sum(map(is_word, cells))
    if words > 1 or (words and all(any_number(cell) % 1 == 0 for cell in cells if is_number(cell))):
        return True
    has_blank_corner = first[0] == "" and all(row[0] != "" for row in below)
    if (
        is_word(first[0])
        and _is_evenly_spaced(cells)
        and not any(_is_evenly_spaced(_at(row, numeric)) for row in below)
    ):
        return True
    if _counts_up(cells, has_blank_corner) and (has_blank_corner or len(rows) != len(numeric)):
        return not all(_counts_up(_at(row, numeric), has_blank_corner) for row in below) or _are_years(cells)
    return False


def _is_evenly_spaced(cells: list[Any]) -> bool:
    steps = np.diff([any_number(cell) for cell in cells])
    return len(steps) >= 2 and bool(steps[0] > 0 and np.allclose(steps, steps[0]))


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
            raise AmbiguousTable(
                f"Row {number}, {_quote(row)}, looks like a row of units or a second header. "
                f"Pass skip_rows=[{number}] to leave it out, or skip_rows={number - 1} if it is the header."
            )


def _aligned(heading: list[Any], rows: Rows, separator: str | None, notes: list[str]) -> list[Any]:
    """The header, with a cell above every value. A row that is too long has values in the wrong columns."""
    width = len(heading) or int(np.median([len(row) for row in rows.values()]))
    too_long = [number for number, row in rows.items() if _filled(row[width:])]
    if not too_long:
        return heading
    first = [row[0] for row in rows.values()]
    # Other numbers before a comma are more likely the whole parts of decimals.
    are_names = (
        separator != "," or not all(map(is_number, first)) or first == [str(i + 1) for i in range(len(first))]
    )
    if are_names and len(set(first)) == len(first) and all(len(row) == width + 1 for row in rows.values()):
        notes.append(
            "The header is one cell short, so the first column was taken as row names, as R writes them."
        )
        return ["", *heading]
    raise AmbiguousTable(
        f"Row {too_long[0]} has {len(rows[too_long[0]])} cells where {width} were expected "
        f"({len(too_long):,} of {len(rows):,} rows are too long). Put quotes round values that hold the "
        f"separator, or pass skip_rows=[{too_long[0]}]. For a column of decimal commas, pass separator=';'."
    )
