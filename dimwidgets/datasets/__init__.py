"""Shipped data sets, generators, and the user's own table."""

from dimwidgets.datasets.catalogue import CATALOGUE, load
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.datasets.entry import Entry, Slider
from dimwidgets.tables.files import MAX_FILE_BYTES, MAX_FILE_CELLS
from dimwidgets.tables.memory import array_table, frame_table
from dimwidgets.tables.reading import TableWarning, as_dataset, read_columns, read_table
from dimwidgets.tables.report import AmbiguousTable, Report
from dimwidgets.tables.roles import to_dataset
from dimwidgets.tables.table import Column, Table
from dimwidgets.tables.units import dominant_column, has_mixed_units, units_warning

__all__ = [
    "CATALOGUE",
    "MAX_FILE_BYTES",
    "MAX_FILE_CELLS",
    "AmbiguousTable",
    "Column",
    "Dataset",
    "Entry",
    "Report",
    "Slider",
    "Table",
    "TableWarning",
    "array_table",
    "as_dataset",
    "dominant_column",
    "frame_table",
    "has_mixed_units",
    "load",
    "read_columns",
    "read_table",
    "to_dataset",
    "units_warning",
]
