"""Tables of distances as people publish them: with numbered sites, as one triangle, in PHYLIP's layout."""

import re
from dataclasses import replace
from itertools import chain, takewhile
from typing import Any

import numpy as np
from scipy import sparse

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


def is_graph(data: Any) -> bool:
    """Whether a sparse matrix holds distances to near rows, so that absent pairs are unknown and not 0."""
    if not sparse.issparse(data) or data.shape != (data.shape[0],) * 2 or data.diagonal().any():
        return False
    graph = sparse.csr_array(data, dtype=float)
    is_symmetric_where_known = (abs(graph - graph.T) * graph * graph.T).max() <= 1e-5 * graph.max() ** 3
    return bool(graph.min() >= 0 and len(np.unique(graph.data)) > 2 and is_symmetric_where_known)


def mirrored(X: Array) -> Array:
    """Fill in a blank diagonal, and a triangle that holds only blanks or zeros, in place."""
    if X.shape[0] != X.shape[1]:
        raise ValueError(f"A table of dissimilarities is square, not {len(X):,} × {X.shape[1]:,}.")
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
    numbers = [column for column in table.columns if column.kind not in ("text", "category")]
    count, first = len(table.row_numbers), table.columns[0]
    sites: Column | None
    # An empty column may end a triangle or be no part of the table, and then one column too many is no name.
    filled = [column for column in numbers if column.kind != "empty"]
    for block in (filled, numbers) if first.kind == "text" else (numbers, filled):
        if len(block) == count + 1 and block[0].kind != "empty":
            sites, block = block[0], block[1:]
        else:
            sites = first if first.kind == "text" else table.index
        square = in_row_order(block, sites) or block
        if len(block) == count and looks_like_distances(np.column_stack([c.numbers for c in square])):
            break
    else:
        return table
    changed = {column: replace(column, kind="number", doubt="") for column in block}
    if sites:
        changed[sites] = replace(sites, kind="text", doubt="")
    columns = [*table.columns, *([sites] if sites and sites is table.index else [])]
    return replace(table, columns=tuple(changed.get(column, column) for column in columns), index=None)


def heads(top: list[Any], rows: list[list[Any]]) -> bool:
    """Whether `top` repeats the names down the first column. A triangle may leave one site out of each."""
    names = {str(cell) for cell in top if cell != "" and not any_number(cell) % 1 > 0}
    return len(names & {str(row[0]) for row in rows}) >= max(len(rows) - 1, 2)


def phylip(rows: Rows) -> tuple[list[Any], Rows] | None:
    """The square under a first line that counts the sites. Lines may be wrapped, and names hold spaces."""
    (_, (count, *words)), *rest = rows.items()
    if any(map(is_number, words)) or not 3 <= any_number(count) <= len(rest):
        return None
    body: Rows = {}
    for number, row in rest:
        glued = re.fullmatch(r"([^\W\d].{9})(\d+\.\d+)", str(row[0]))  # a name of the full ten letters
        cells = [*(glued.groups() if glued else row[:1]), *row[1:]]
        if (name := list(takewhile(is_word, cells))) or not is_word(rest[0][1][0]):
            body[number] = [" ".join(name), *cells[len(name) :]] if name else cells
        else:
            body[next(reversed(body))] += cells
    lengths = np.array([len(row) - row.count("") for row in body.values()])
    if len(body) != any_number(count) or lengths.max() - len(body) not in (0, 1):
        return None
    if (odd := np.diff(lengths) != np.median(np.diff(lengths))).any():
        raise ValueError(f"Row {list(body)[odd.argmax() + 1]} has too few or too many distances. Mend it.")
    names = ["", *(row[0] for row in body.values())] if lengths.max() > len(body) else []
    return unfolded([], body, has_count=True) or (names, body)


def unfolded(heading: list[Any], rows: Rows, has_count: bool = False) -> tuple[list[Any], Rows] | None:
    """The header and the rows of the square that a triangle stands for; None for any other table."""
    steps = set(np.diff([len(row) - row.count("") for row in rows.values()]))
    if len(rows) < 3 or steps not in ({1}, {-1}):
        return None
    top, *lines = ([cell for cell in row if cell != ""] for row in (heading, *rows.values()))
    names, is_upper = [line[0] for line in lines], steps == {-1}
    has_diagonal = len({any_number(line[0 if is_upper else -1]) for line in lines}) == 1
    is_named = heads(top, lines) or all(map(is_word, names))
    sites, rest = (np.array(list(map(any_number, each))) for each in (names, chain(*(v[1:] for v in lines))))
    are_numbered = len(set(sites)) == len(sites) and not (sites % 1).any()
    is_named |= are_numbered and bool(np.mean(rest % 1 > 0) > 0.7)
    is_named |= has_count and (min(map(len, lines)) > 1 or not has_diagonal)
    values = [[cell for cell in line[is_named:] if cell not in ("x", "X")] for line in lines]  # a diagonal
    site = top[-1 if is_upper else -len(names)] if len(top) >= len(names) else ""  # one without a line?
    if site not in names and all(values) and len({any_number(v[0 if is_upper else -1]) for v in values}) > 1:
        names, values = ([*names, site], [*values, []]) if is_upper else ([site, *names], [[], *values])
    fits = heads(top, lines) or not top or (not is_named and len(top) == len(names))
    if not fits or min(map(len, lines)) > 1 + is_named or any(map(is_word, values[0] + values[-1])):
        return None
    if not all(values):  # no diagonal
        values = [["0", *line] if is_upper else [*line, "0"] for line in values]
    numbers = rows if len(rows) == len(names) else range(min(rows), min(rows) + len(names))
    square = {
        number: [name if is_named else "", *[""] * (len(names) - len(line)) * is_upper, *line]
        for number, name, line in zip(numbers, names, values, strict=True)
    }
    return ["", *(names if is_named else top or [""] * len(names))], square
