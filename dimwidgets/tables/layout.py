"""Find the table among a file's rows: the title above it, its header, and the rows that are not data."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.tables import distances
from dimwidgets.tables.cells import any_number, is_number, is_word
from dimwidgets.tables.codes import ID_NAME, INDEX_NAME, with_codes
from dimwidgets.tables.columns import typed_columns
from dimwidgets.tables.files import Grid, Rows
from dimwidgets.tables.report import AmbiguousTable, listing
from dimwidgets.tables.table import Table
from dimwidgets.tables.totals import refuse_totals

RULE = re.compile(r"[-–—=_]*")
CORNER = re.compile(r"(?i)(.*[\W_])?(name|gene|symbol|probe|otu|taxon)|")


def find_table(
    grid: Grid,
    skip_rows: int | Sequence[int] = 0,
    header: bool | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    keep_totals: bool = False,
) -> Table:
    """The typed columns of a grid, with a note for each row that was passed over."""
    skipped, notes = row_list(skip_rows), list(grid.notes)
    if header_row is not None and (header_row not in grid.rows or header_row in skipped):
        raise ValueError(f"header_row={header_row!r} is no row of the file, or one that is blank or skipped.")
    rows = {at: row for at, row in grid.rows.items() if at not in skipped and at >= (header_row or 0)}
    if count := len(grid.rows) - len(rows):
        notes.append(f"Skipped {count:,} of the rows, as asked.")
    if not (numeric := _numeric_positions(rows)):
        first = f" Its first row is {_quote(next(iter(rows.values())))}." if rows else ""
        raise ValueError(f"{grid.title!r} has no column of numbers.{first}")

    if header is not False and (square := distances.unfolded(rows)) and header_row in (None, square[0]):
        _skip(rows, [at for at in rows if at < (square[0] or 0)], "above the table", notes)
        header_row, heading, rows = square
    else:
        _skip(rows, [at for at, row in rows.items() if _is_rule(row)], "a rule", notes)
        is_given, header_row = bool(header_row), header_row or _find_header(rows, numeric, header, notes)
        heading = rows.pop(header_row, []) if header_row else []
        _take_non_data(rows, heading, numeric, notes)
        if not rows:
            raise ValueError(f"{grid.title!r} has a header but no rows of data.")
        _refuse_second_header(rows, heading, numeric, skipped, None if is_given else header_row)
        heading = _aligned(heading, rows, grid.separator, skipped, notes)

    cells = np.full((len(rows) + 1, max(len(heading), *map(len, rows.values()))), "", dtype=object)
    for position, row in enumerate([heading, *rows.values()]):
        cells[position, : len(row)] = row
    heading, *_ = cells = cells[:, (cells != "").any(axis=0)]  # margins and trailing separators hold nothing
    columns = with_codes(
        typed_columns(list(heading), list(cells[1:].T), decimal, grid.separator), list(heading)
    )
    written = tuple(replace(column, from_file=True) for column in columns)
    table = Table(written, np.array(list(rows)), grid.title, tuple(notes), header_row=header_row)
    if not keep_totals:
        refuse_totals(table, skipped)
    return distances.with_sites(table)


def row_list(skip_rows: int | Sequence[int]) -> Collection[int]:
    """The numbers of the rows that `skip_rows` means."""
    if isinstance(skip_rows, int | np.integer):
        if skip_rows >= 0:
            return range(1, skip_rows + 1)
    elif all(isinstance(number, int | np.integer) and number > 0 for number in skip_rows):
        return set(map(int, skip_rows))
    raise ValueError(f"skip_rows is a count of top rows or a list of row numbers from 1, not {skip_rows!r}.")


def _skip(rows: Rows, numbers: list[int], why: str, notes: list[str]) -> None:
    texts = [f"Skipped row {number}, {why}: {_quote(rows.pop(number))}." for number in numbers]
    notes += texts[:3] + [f"Likewise row {listing(numbers[3:], 10)}."] * (len(numbers) > 3)


def _is_rule(row: list[Any]) -> bool:
    return all(RULE.fullmatch(str(cell)) for cell in row)


def _filled(row: list[Any]) -> int:
    return len(row) - row.count("")


def _at(row: list[Any], positions: list[int]) -> list[Any]:
    return [row[position] for position in positions if position < len(row)]


def _values(rows: list[list[Any]], positions: list[int]) -> Array:
    return np.array([[any_number(row[at]) if at < len(row) else np.nan for at in positions] for row in rows])


def _quote(row: list[Any]) -> str:
    text = ", ".join(str(cell) for cell in row[:50] if cell != "")
    return repr(text if len(text) <= 60 else text[:60] + "…")


def _numeric_positions(rows: Rows) -> list[int]:
    """The columns that mostly hold numbers, judged by a sample of the rows that hold any."""
    sample = [row[:200] for row in islice(rows.values(), 0, None, len(rows) // 100 + 1)]
    votes = np.zeros(200)
    for row in (row for row in sample if any(map(is_number, row))):
        votes[: len(row)] += [is_number(cell) - is_word(cell) for cell in row]
    return np.flatnonzero(votes > 0).tolist()


def _find_header(rows: Rows, numeric: list[int], header: bool | None, notes: list[str]) -> int | None:
    """Remove the title rows from `rows`, and return the number of the header's row, if there is one."""
    titles = _count_titles(list(islice(rows.values(), 1000)), numeric)
    _skip(rows, list(islice(rows, titles)), "above the table", notes)
    number, first = next(iter(rows.items()))
    if header is None and any(map(is_number, _at(first, numeric))):
        if header := _is_numeric_header(rows, numeric):
            notes.append(
                f"Took row {number}, {_quote(first)}, as the header; pass header=False if it is data."
            )
        else:
            notes.append(f"Found no header; pass header=True if row {number}, {_quote(first)}, is one.")
    return None if header is False else number


def _count_titles(top: list[list[Any]], numeric: list[int]) -> int:
    """How many rows stand above the header: titles, comments, lines such as "Year, 2024"."""
    usual = np.median([_filled(row) for row in top])
    measured = (_at(row, numeric) for row in top[:100])
    is_wordy = [any(map(is_word, cells)) and not any(map(is_number, cells)) for cells in measured]
    is_comment = [str(row[0]).startswith("# ") or row[0] == "#" != top[-1][0] for row in top]
    # A header may lack its corner cell. Among three columns, though, two cells are more likely a title.
    enough = usual - 1 if usual > 3 else usual
    for count in range(len(is_wordy) - 1):
        gives_way = is_wordy[count + 1] and (is_comment[count] or _filled(top[count]) < enough)
        if is_wordy[count] and _filled(top[count]) >= usual - 1 and not gives_way:
            if all(is_comment[above] or _filled(top[above]) < _filled(top[count]) for above in range(count)):
                return count
            break
    is_short = (_filled(row) == 1 < usual - 1 or (usual > 3 and not _filled(row[2:])) for row in top[:-1])
    return sum(
        takewhile(bool, (short and any(map(is_word, row)) for short, row in zip(is_short, top, strict=False)))
    )


def _is_numeric_header(rows: Rows, numeric: list[int]) -> bool:
    """Whether a first row with numbers in it names the columns, as years and the numbers of samples do."""
    first, *below = islice(rows.values(), 11)
    values, words = _values([first, *below], numeric), sum(map(is_word, _at(first, numeric)))
    top, corner = values[0, ~np.isnan(values[0])], str(first[0])
    is_whole, steps = not (top % 1).any(), np.diff(top)
    if words > 1 or (words and is_whole) or not below:
        return bool(words)
    has_corner = not is_number(corner) or len(first) < len(below[-1])
    if has_corner and distances.heads(first, [row[0] for row in islice(rows.values(), 1, None)]):
        return True
    if is_word(below[0][0]) and any(name.fullmatch(corner) for name in (CORNER, ID_NAME, INDEX_NAME)):
        return True
    if is_whole and len(set(top)) == len(top) and ((values[1:] % 1 > 0).mean(axis=0) > 0.7).sum() >= 3:
        return True
    is_even = [len(top) > 2 and s[0] > 0 and np.allclose(s, s[0]) for s in (steps, *np.diff(values[1:]))]
    if is_word(corner) and is_even[0] and not any(is_even[1:6]):
        return True
    is_ordered = [(s > 0).all() or (s < 0).all() for s in (steps, *np.diff(values[1:]))]
    if len(top) < 2 or not is_ordered[0] or (corner and len(rows) == len(numeric)):
        return False
    counts = (top[0] == 0 or not corner) and (steps == 1).all()  # as pandas names the columns of an array
    are_years = is_whole and top.min() >= 1900 and top.max() < 2100
    return bool(are_years or ((counts or len(top) >= 8) and not all(is_ordered[1:6])))


def _take_non_data(rows: Rows, heading: list[Any], numeric: list[int], notes: list[str]) -> None:
    """Remove footnotes and repeated headers from `rows`."""

    def is_footnote(number: int) -> bool:
        row = rows[number]
        is_short = (_filled(row) == 1 or len(row) < len(heading) - 1) and row[0] not in heading[-1:]
        return is_short and any(map(is_word, row)) and not any(map(is_number, _at(row, numeric)))

    _skip(rows, list(takewhile(is_footnote, reversed(rows)))[::-1], "below the table", notes)
    repeats = [number for number, row in rows.items() if row == heading and any(map(is_word, row))]
    _skip(rows, repeats, "a repeat of the header", notes)


def _refuse_second_header(
    rows: Rows, heading: list[Any], numeric: list[int], skipped: Collection[int], guessed: int | None
) -> None:
    """Rows of words under the header, or of numbers that are no measurements, would be mapped as samples."""
    top, found = list(islice(rows.items(), 30)), list[int]()
    values = _values([row for _, row in top], numeric)
    for at, (number, row) in enumerate(top[:-1]):
        cells = _at(row, numeric)
        is_wordy = sum(map(is_word, cells)) > sum(map(is_number, cells))
        if is_wordy or (found and not any(map(is_number, cells))):
            found.append(number)
        elif guessed and not found and _is_second_header(values[at], values[at + 1 :], _at(heading, numeric)):
            raise AmbiguousTable(
                f"Row {number}, {_quote(row)}, looks like a second header.",
                ("skip_rows", sorted({*skipped, number}), "to leave it out"),
                ("header_row", guessed, "if it is data"),
            )
        else:
            break
    if found:
        raise AmbiguousTable(
            f"Row {found[0]}, {_quote(rows[found[0]])}, looks like a row of units or a second header.",
            ("skip_rows", sorted({*skipped, *found}), "to leave it out"),
            *[("header_row", found[0], "if it is the header")] * (len(found) == 1),
        )


def _is_second_header(top: Array, below: Array, heading: list[Any]) -> bool:
    """An axis, such as wavelengths, or the numbers of replicates under a repeated heading."""
    top, below = top[known := ~np.isnan(top)], below[:, known]
    if len(top) < 3 or len(below) < 3 or len(set(top)) < 2:
        return False
    steps, (low, high) = np.diff(top), (np.fmin.reduce(below), np.fmax.reduce(below))
    is_ordered = [(s > 0).all() or (s < 0).all() for s in (steps, *np.diff(below))]
    is_far = (np.abs(top - (low + high) / 2) > 2 * (high - low)).mean() > 0.5
    is_count = not (top % 1).any() and (below % 1 > 0).mean() > 0.7
    is_even = len(top) > 3 and is_ordered[0] and np.allclose(steps, steps[0])
    if is_count and (is_even or is_far or len(set(heading)) < len(heading)):
        return True
    return bool(is_far and (is_even or (is_ordered[0] and np.mean(is_ordered[1:]) < 0.5)))


def _aligned(
    heading: list[Any], rows: Rows, separator: str | None, skipped: Collection[int], notes: list[str]
) -> list[Any]:
    """The header, with a cell above every value. A row that is too long has values in the wrong columns."""
    width = len(heading) or int(np.median([len(row) for row in rows.values()]))
    if not (too_long := [number for number, row in rows.items() if _filled(row[width:])]):
        return heading
    first = [row[0] for row in rows.values()]
    # Other numbers before a comma are more likely the whole parts of decimals.
    counts = first == [str(i + 1) for i in range(len(first))]
    are_names = (
        separator != "," or not all(map(is_number, first)) or counts or distances.heads(heading, first)
    )
    if are_names and len(set(first)) == len(first) and all(len(row) == width + 1 for row in rows.values()):
        notes.append("The header is one cell short, so the first column was taken as row names, as in R.")
        return ["", *heading]
    remedy: tuple[str, Any, str] = "skip_rows", sorted({*skipped, *too_long}), "to leave those rows out"
    if separator == "\t" and all(_filled(row) == width for row in rows.values()):
        remedy = "separator", " ", "if several tabs in a row count as one"
    elif separator == "," and width == 1:
        remedy = "separator", ";", "for a column of decimal commas"
    elif len(too_long) > len(rows) / 2:
        remedy = "skip_rows", sorted({*skipped, *range(1, too_long[0])}), "if the table starts there"
    raise AmbiguousTable(
        f"Row {too_long[0]} has {len(rows[too_long[0]])} cells where {width} were expected ({len(too_long):,} of "
        f"{len(rows):,} rows are too long). A value that holds the separator needs quotes round it.",
        remedy,
    )
