"""Find the table among a file's rows: the title above it, its header, and the rows that are not data."""

import re
from collections.abc import Collection, Sequence
from itertools import islice, takewhile
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.tables import distances
from dimwidgets.tables.cells import FLAG, any_number, is_number, is_word
from dimwidgets.tables.codes import ID_NAME, with_codes
from dimwidgets.tables.columns import typed_columns
from dimwidgets.tables.files import Grid, Rows
from dimwidgets.tables.report import AmbiguousTable, listing
from dimwidgets.tables.table import Table

RULE = re.compile(r"[-–—=_]*")
TOTAL = re.compile(r"(?i)((grand|sub)[ -]?)?totals?:?")
SUMMARY = re.compile(r"(?i)(totale|totaal|sum|summe|somme|gesamt|mean|average|avg|mittelwert|moyenne):?")
CORNER = re.compile(r"(?i)(.*[\W_])?(name|symbol)|gene|probe|otu|taxon|species|site|country|sample|")


def find_table(
    grid: Grid,
    skip_rows: int | Sequence[int] = 0,
    header: bool | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    keep_totals: bool = False,
    transpose: bool = False,
) -> Table:
    """The typed columns of a grid, with a note for each row that was passed over.

    In a table that is going to be transposed, a row of words under the header is a column of labels.
    """
    skipped, notes = row_list(skip_rows), list(grid.notes)
    rows = {at: row for at, row in grid.rows.items() if at not in skipped and at >= (header_row or 0)}
    if header_row is not None and header_row not in rows:
        raise ValueError(f"header_row={header_row!r} is no row of the file, or one that is blank or skipped.")
    if count := len(grid.rows) - len(rows):
        notes.append(f"Skipped {count:,} of the rows, as asked.")
    if not (numeric := _numeric_positions(rows)) and len(rows) < 2:
        first = f" Its first row is {_quote(next(iter(rows.values())))}." if rows else ""
        raise ValueError(f"{grid.title!r} has no column of numbers.{first}")

    if numeric and header is not False and (square := distances.phylip(rows)):
        header_row = min(rows)
    elif header or header_row or not (square := distances.unfolded([], rows)):
        _skip(rows, [at for at in rows if all(map(RULE.fullmatch, map(str, rows[at])))], "a rule", notes)
        is_given, header_row = bool(header_row), header_row or _find_header(rows, numeric, header, notes)
        heading = rows.pop(header_row, []) if header_row else []
        if not (square := distances.unfolded(heading, rows)):
            if numeric:  # without numbers, nothing tells a footnote or a row of units from data
                _take_non_data(rows, heading, numeric, notes)
            if numeric and not transpose:
                _refuse_second_header(rows, heading, numeric, skipped, None if is_given else header_row)
            heading = _aligned(heading, rows, grid.separator, skipped, notes)
    heading, rows = square or (heading, rows)

    cells = np.full((len(rows) + 1, max(len(heading), *map(len, rows.values()))), "", dtype=object)
    for position, row in enumerate([heading, *rows.values()]):
        cells[position, : len(row)] = row
    cells = cells[:, (cells != "").any(axis=0)]  # margins and trailing separators hold nothing
    heading = [str(cell) for cell in cells[0]]
    columns = with_codes(typed_columns(heading, list(cells[1:].T), decimal, grid), heading)
    table = Table(tuple(columns), np.array(list(rows)), grid.title, tuple(notes), header_row=header_row)
    if not (keep_totals or square):
        _refuse_totals(table, skipped)
    return distances.with_sites(table)


def row_list(skip_rows: int | Sequence[int]) -> Collection[int]:
    """The numbers of the rows that `skip_rows` means."""
    if isinstance(skip_rows, int | np.integer) and skip_rows >= 0:
        return range(1, skip_rows + 1)
    if np.iterable(skip_rows) and all(isinstance(row, int | np.integer) and row > 0 for row in skip_rows):
        return set(map(int, skip_rows))
    raise ValueError(f"skip_rows is a count of top rows or a list of row numbers from 1, not {skip_rows!r}.")


def _skip(rows: Rows, numbers: list[int], why: str, notes: list[str]) -> None:
    texts = [f"Skipped row {number}, {why}: {_quote(rows.pop(number))}." for number in numbers]
    notes += texts[:3] + [f"Likewise row {listing(numbers[3:], 10)}."] * (len(numbers) > 3)


def _filled(row: list[Any]) -> int:
    return len(row) - row.count("")


def _at(row: list[Any], positions: list[int]) -> list[Any]:
    return [row[position] for position in positions if position < len(row)]


def _quote(row: list[Any]) -> str:
    text = ", ".join(str(cell) for cell in row[:50] if cell != "")
    return repr(text if len(text) <= 60 else text[:60] + "…")


def _numeric_positions(rows: Rows) -> list[int]:
    """The columns that mostly hold numbers, judged by a sample of the rows that hold any."""
    sample, votes = [row[:200] for row in islice(rows.values(), 0, None, len(rows) // 100 + 1)], np.zeros(200)
    for row in (row for row in sample if any(map(is_number, row))):
        votes[: len(row)] += [is_number(cell) - is_word(cell) for cell in row]
    return np.flatnonzero(votes > 0).tolist()


def _find_header(rows: Rows, numeric: list[int], header: bool | None, notes: list[str]) -> int | None:
    """Remove the title rows from `rows`, and return the number of the header's row, if there is one."""
    titles = _count_titles(list(islice(rows.values(), 1000)), numeric)
    _skip(rows, list(islice(rows, titles)), "above the table", notes)
    number, first = next(iter(rows.items()))
    if header is None and any(map(is_number, _at(first, numeric))):
        header, row = _is_numeric_header(list(rows.values()), numeric), f"row {number}, {_quote(first)},"
        guess = f"Took {row} as the header; pass header=False if it is data."
        notes.append(guess if header else f"Found no header; pass header=True if {row} is one.")
    return None if header is False else number


def _count_titles(top: list[list[Any]], numeric: list[int]) -> int:
    """How many rows stand above the header: titles, comments, lines such as "Year, 2024"."""
    usual = np.median([_filled(row) for row in top])
    measured = (_at(row, numeric) for row in top[:100])
    is_wordy = [any(map(is_word, cells)) and not any(map(is_number, cells)) for cells in measured]
    is_comment = [str(row[0]).startswith("# ") for row in top]
    # A header may lack its corner cell. Among three columns, though, two cells are more likely a title.
    enough = usual - 1 if usual > 3 else usual
    for count in range(len(is_wordy) - 1):
        gives_way = is_wordy[count + 1] and (is_comment[count] or _filled(top[count]) < enough)
        if is_wordy[count] and _filled(top[count]) >= usual - 1 and not gives_way:
            if all(is_comment[above] or _filled(top[above]) < _filled(top[count]) for above in range(count)):
                return count
            break
    short = takewhile(lambda row: _filled(row) == 1 < usual - 1 or (usual > 3 and not _filled(row[2:])), top)
    return len(list(takewhile(lambda row: any(map(is_word, row)) and row is not top[-1], short)))


def _trends(rows: list[list[Any]], numeric: list[int]) -> tuple[Array, Array, Array]:
    """The rows' values where the first has any; which rows only rise or fall, and which in equal steps."""
    values = np.array([[any_number(row[at]) if at < len(row) else np.nan for at in numeric] for row in rows])
    steps = np.diff(values := values[:, ~np.isnan(values[0])])
    is_ordered = np.array((steps > 0).all(axis=1) | (steps < 0).all(axis=1))
    return values, is_ordered, is_ordered & np.isclose(steps, steps[:, :1]).all(axis=1)


def _is_numeric_header(rows: list[list[Any]], numeric: list[int]) -> bool:
    """Whether a first row with numbers in it names the columns, as years and the numbers of samples do."""
    values, is_ordered, is_even = _trends(rows[:7], numeric)
    top, corner, is_whole = values[0], str(rows[0][0]), not (values[0] % 1).any()
    words = sum(is_word(cell) or bool(FLAG.search(str(cell))) for cell in _at(rows[0], numeric))  # as "7 d"
    if words > 1 or (words and is_whole) or len(rows) == 1:
        return bool(words)
    has_corner = not is_number(corner) or len(rows[0]) < max(map(len, rows))
    is_corner = bool(CORNER.fullmatch(corner) or ID_NAME.fullmatch(corner)) and is_word(rows[1][0])
    over_decimals = is_whole and len(set(top)) == len(top) and ((values[1:] % 1 > 0).mean(0) > 0.7).sum() > 2
    is_scale = is_word(corner) and len(top) > 2 and top[0] < top[1] and is_even[0] and not is_even[1:].any()
    if (has_corner and distances.heads(rows[0], rows[1:])) or is_corner or over_decimals or is_scale:
        return True
    if len(top) < 2 or not is_ordered[0] or (corner and len(rows) == len(numeric)):
        return False
    by_ones = (np.diff(values) == 1).all(axis=1)  # as pandas names the columns of an array
    counts = (top[0] == 0 or not corner) and by_ones[0] and not by_ones[1:].all()
    are_years = is_whole and top.min() >= 1900 and top.max() < 2100
    return bool(are_years or counts or (len(top) >= 8 and not is_ordered[1:].all()))


def _take_non_data(rows: Rows, heading: list[Any], numeric: list[int], notes: list[str]) -> None:
    """Remove footnotes and repeated headers from `rows`."""
    for number, row in list(islice(reversed(rows.items()), 100)):
        is_short = (_filled(row) == 1 or len(row) < len(heading) - 1) and row[0] not in heading[-1:]
        if not is_short or not any(map(is_word, row)) or any(map(is_number, _at(row, numeric))):
            break
        _skip(rows, [number], "below the table", notes)
    repeats = [number for number, row in rows.items() if row == heading and any(map(is_word, row))]
    _skip(rows, repeats, "a repeat of the header", notes)
    if not rows:
        raise ValueError("The file has a header but no rows of data.")


def _refuse_second_header(
    rows: Rows, heading: list[Any], numeric: list[int], skipped: Collection[int], guessed: int | None
) -> None:
    """Rows of words under the header, or of numbers that are no measurements, would be mapped as samples."""
    numbers, top = list(islice(rows, 30)), list(islice(rows.values(), 30))
    votes = [sum(is_word(cell) - is_number(cell) for cell in _at(row, numeric)) for row in top[:-1]]
    found = numbers[: 1 + len(list(takewhile(lambda vote: vote >= 0, votes[1:])))]
    if votes and votes[0] > 0:
        other = [("header_row", found[0], "if it is the header")] * (len(found) == 1)
    elif guessed and len(top) > 3 and _is_axis(*_trends(top, numeric), _at(heading, numeric)):
        other = [("header_row", guessed, "if it is data")]
    else:
        return
    cause = f"Row {found[0]}, {_quote(top[0])}, looks like a row of units or a second header."
    raise AmbiguousTable(cause, ("skip_rows", sorted({*skipped, *found}), "to leave it out"), *other)


def _is_axis(values: Array, is_ordered: Array, is_even: Array, heading: list[Any]) -> bool:
    """Whether the first row is a scale, such as wavelengths, or counts replicates under repeated headings."""
    top, low, high = values[0], np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    is_far = (np.abs(top - (low + high) / 2) > 2 * (high - low)).sum() > len(top) / 2
    is_apart = ((top < low) | (top > high)).all() or (not (top % 1).any() and (values % 1 > 0).mean() > 0.6)
    is_scale = (is_even[0] and len(top) > 3) or (is_ordered[0] and is_ordered.mean() < 0.5)
    has_repeats, is_long = len(set(heading)) < len(heading), len(top) > 4 or is_even[0]
    is_long |= len(top) > 3 and 0 < top.max() < 10 * top.min()  # unlike a large first row in several units
    is_design = is_far and len(set(top)) <= len(top) / 2  # such as the doses 0, 100, 0, 100
    is_odd = ((is_far or is_apart) and is_scale and is_long) or (is_apart and (has_repeats or is_design))
    return bool(is_odd and len(top) > 2 and len(set(top)) > 1)


def _refuse_totals(table: Table, skipped: Collection[int]) -> None:
    """A row of totals would be a far outlier in a map."""
    count, rows = len(table.row_numbers), set[int]()
    ends = {0, count - 3, count - 2, count - 1} if count > 3 else set()
    numbers = [column.numbers for column in table.columns if column.kind == "number"]
    sums = np.array([np.nansum(values) for values in numbers])
    for row in ends:
        own = np.nan_to_num([values[row] for values in numbers])
        if np.isclose(sums - own, own, rtol=1e-3, atol=0)[own != 0].sum() > max(1, (own != 0).sum() / 2):
            rows.add(row)
    for column in table.columns:
        for word in map(str, set(column.cells[np.isnan(column.numbers)])):
            if (is_total := TOTAL.fullmatch(word)) or SUMMARY.fullmatch(word):
                found = set(np.flatnonzero(column.cells == word).tolist())
                is_alone = len(found) == 1 and found <= ends  # a class called "average" has other members
                rows |= found if is_total or is_alone else set()
    if totals := table.row_numbers[sorted(rows)].tolist():
        skip = "skip_rows", sorted({*skipped, *totals}), "to leave such rows out"
        cause = f"Row {totals[0]} looks like totals or averages of other rows."
        raise AmbiguousTable(cause, skip, ("keep_totals", True, "if they are data"))


def _aligned(
    heading: list[Any], rows: Rows, separator: str | None, skipped: Collection[int], notes: list[str]
) -> list[Any]:
    """The header, with a cell above every value. A row that is too long has values in the wrong columns."""
    width = len(heading) or int(np.median([len(row) for row in rows.values()]))
    if not (too_long := [number for number, row in rows.items() if _filled(row[width:])]):
        return heading
    first = [str(row[0]) for row in rows.values()]
    # Other numbers before a comma are more likely the whole parts of decimals, unless a point shows.
    counts, has_point = first == [str(k + 1) for k in range(len(first))], "." in str(rows[too_long[0]][1:])
    are_names = separator != "," or counts or not all(map(is_number, first)) or has_point
    are_names &= not any(any_number(name) % 1 > 0 for name in first)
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
    cause = f"Row {too_long[0]} has {len(rows[too_long[0]])} cells where {width} were expected"
    share = f"{len(too_long):,} of {len(rows):,} rows are too long"
    raise AmbiguousTable(f"{cause} ({share}). A value that holds the separator needs quotes.", remedy)
