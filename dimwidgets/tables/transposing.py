"""Turn a table whose samples stand in its columns, as in most tables of genes."""

import numpy as np

from dimwidgets.tables.codes import IDENTIFIER, with_codes
from dimwidgets.tables.columns import typed_columns
from dimwidgets.tables.files import Grid
from dimwidgets.tables.layout import CORNER, TOTAL
from dimwidgets.tables.report import listing
from dimwidgets.tables.table import Column, Table, distinct_names


def transposed(table: Table, decimal: str | None = None, file: Grid | None = None) -> Table:
    """The headings name the new rows, and a first column of names or identifiers heads the new columns."""
    if table.totals is not None:
        raise ValueError("transpose= does not apply to an AnnData. Pass adata.T.")
    first = table.columns[0]
    naming = table.index if _is_sample(first) else first
    if not (samples := list(filter(_is_sample, table.columns))):
        raise ValueError(f"{table.title!r} has no column of numbers to turn into a row.")
    header = naming.text.tolist() if naming else list(map(str, table.positions))
    columns = typed_columns(header, list(np.array([c.cells for c in samples]).T), decimal, file)
    columns = with_codes(columns, header) if naming else columns
    name = distinct_names([*header, "sample"])[-1]
    names = Column(name, "text", np.array([c.name for c in samples], object), np.full(len(samples), np.nan))
    notes = [*table.notes, f"Transposed the table: {len(samples):,} of its columns are now the rows."]
    if others := [column.name for column in table.columns if column is not naming and not _is_sample(column)]:
        notes.append(f"Left out {listing(others)} before that: text, identifiers and totals are no samples.")
    return Table((names, *columns), np.arange(len(samples)), table.title, tuple(notes))


def _is_sample(column: Column) -> bool:
    is_code = column.doubt == IDENTIFIER and (column.kind == "extra" or CORNER.fullmatch(column.name))
    return column.kind in ("number", "extra") and not is_code and not TOTAL.fullmatch(column.name)
