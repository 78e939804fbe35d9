"""Tables of distances as people publish them: with numbered sites, as one triangle, in PHYLIP's layout."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.tables.cells import any_number, is_number, is_word
from dimwidgets.tables.files import Rows
from dimwidgets.tables.table import Column, Table


def looks_like_distances(X: Array) -> bool:
    """A square table that is symmetric or has an empty diagonal. The method says whether it is valid."""
    if X.shape[0] != X.shape[1] or len(X) < 3:
        return False
    upper = np.triu(np.ones(X.shape, bool), 1)
    is_symmetric = np.allclose(X, X.T, atol=0, equal_nan=True)
    if np.nan_to_num(X.diagonal()).any():  # similarities, which would pass for features unnoticed
        return is_symmetric and len(np.unique(X[upper])) > 2
    return is_symmetric or bool(max((X[upper] > 0).mean(), (X.T[upper] > 0).mean()) > 0.9)


def mirrored(X: Array) -> Array:
    """Fill in a blank diagonal, and a triangle that holds only blanks or zeros, in place."""
    if X.shape[0] != X.shape[1]:
        raise ValueError(
            f"A table of dissimilarities is square, and this one is {len(X):,} × {X.shape[1]:,}."
        )
    np.fill_diagonal(X, np.nan_to_num(X.diagonal()))
    upper = np.triu(np.ones(X.shape, bool), 1)
    for side in (X, X.T):
        if not np.nan_to_num(side[upper]).any():
            side[upper] = side.T[upper]
    return X


def in_row_order(columns: list[Column], sites: Column | None) -> list[Column] | None:
    """The columns in the order of the rows, if both have the same names. R writes "12 a" as "X12.a"."""
    if sites is None or len(columns) != len(sites.cells):
        return None
    names = [column.name for column in columns] + sites.text.tolist()
    keys = [re.sub(r"\W", ".", re.sub(r"^X(?=\d)|\.0$", "", name)) for name in names]
    across, down = dict(zip(keys, columns, strict=False)), keys[len(columns) :]
    return [across[key] for key in down] if sorted(across) == sorted(down) else None


def with_sites(table: Table) -> Table:
    """In a table of distances, the first column names the sites even by number, and no other is a code."""
    block = [column for column in table.columns if column.kind not in ("text", "category")]
    count, first = len(table.row_numbers), table.columns[0]
    sites = block.pop(0) if len(block) == count + 1 else first if first.kind == "text" else table.index
    square = in_row_order(block, sites) or block
    if len(block) != count or not looks_like_distances(np.column_stack([c.numbers for c in square])):
        return table
    changed = {column: replace(column, kind="number", doubt="") for column in block}
    if sites:
        changed[sites] = replace(sites, kind="text", doubt="")
    columns = [*table.columns, *([sites] if sites and sites is table.index else [])]
    return replace(table, columns=tuple(changed.get(column, column) for column in columns), index=None)


def heads(top: Sequence[Any], names: Sequence[Any]) -> bool:
    """Whether a row repeats the names down the first column. A triangle may leave one site out of each."""
    shared = {str(cell) for cell in top if not any_number(cell) % 1 > 0} & set(map(str, names)) - {""}
    return len(shared) >= max(len(names) - 1, 2)


def unfolded(rows: Rows) -> tuple[int | None, list[Any], Rows] | None:
    """A triangle, or PHYLIP's layout, as a square: the number of the row above it, its header and its rows."""
    if len(rows) > max(map(len, rows.values()), default=0) ** 2 + 8 or len(rows) < 3:
        return None
    (number, top), *rest = lines = [(at, [cell for cell in row if cell != ""]) for at, row in rows.items()]
    if not any(map(is_number, top[1:])) and len(body := _unwrapped(rest)) == any_number(top[0]):
        return _square(number, [], body, has_count=True)
    for start in range(min(8, len(lines) - 2)):
        above, top = lines[start - 1] if start else (None, [])
        if square := _square(above, top, dict(lines[start:])):
            return square
        if any(map(is_number, top)) and len(top) > 2:  # only titles may stand above the header
            break
    return None


def _unwrapped(lines: list[tuple[int, list[Any]]]) -> Rows:
    """PHYLIP breaks long lines, and a name may hold spaces."""
    rows: Rows = {}
    for number, cells in lines:
        if (name := list(takewhile(is_word, cells))) or not is_word(lines[0][1][0]):
            rows[number] = [" ".join(name), *cells[len(name) :]] if name else cells
        else:
            rows[next(reversed(rows))] += cells
    return rows


def _square(
    above: int | None, top: list[Any], body: Rows, has_count: bool = False
) -> tuple[int | None, list[Any], Rows] | None:
    lines, names = list(body.values()), [line[0] for line in body.values()]
    steps = set(np.diff([len(line) for line in lines]))
    is_full, is_upper = has_count and steps == {0}, steps == {-1}
    if not (is_full or is_upper or steps == {1}):
        return None
    has_header = heads(top, names)
    is_named = has_header or all(map(is_word, names)) or (has_count and any_number(names[0]) != 0)
    values = [line[is_named:] for line in lines]
    shortest, edge = min(map(len, values)), {any_number(v[0 if is_upper else -1]) for v in values if v}
    if shortest == 1 and len(edge) > 1:  # no diagonal, and no line for the site that has no values
        site = top[-1 if is_upper else -len(names)] if has_header and len(top) >= len(names) else ""
        names, values = ([*names, site], [*values, []]) if is_upper else ([site, *names], [[], *values])
    sites = names if is_named else top if len(top) == len(names) else [""] * len(names)
    fits = shortest == len(names) if is_full else shortest == 1 or (shortest == 0 and edge != {0})
    if (
        not fits
        or (len(top) > 2 and not has_header and sites is not top)
        or is_word(max(values, key=len)[-1])
    ):
        return None
    numbers = list(body) if len(body) == len(names) else range(min(body), min(body) + len(names))
    blanks = [[""] * (len(names) - len(line)) for line in values]
    cells = [gap + line if is_upper else line + gap for line, gap in zip(values, blanks, strict=True)]
    names = names if is_named else [""] * len(names)
    square = {at: [name, *line] for at, name, line in zip(numbers, names, cells, strict=True)}
    return above, ["", *sites], square
