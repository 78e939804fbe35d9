"""Shipped data sets, generators, and the user's own table."""

from dimwidgets.datasets.catalogue import CATALOGUE, load
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.datasets.entry import Entry, Slider
from dimwidgets.datasets.files import MAX_FILE_BYTES, MAX_FILE_CELLS
from dimwidgets.datasets.memory import array_table, frame_table
from dimwidgets.datasets.reading import TableWarning, as_dataset, read_columns, read_table
from dimwidgets.datasets.report import AmbiguousTable, Report
from dimwidgets.datasets.roles import to_dataset
from dimwidgets.datasets.table import Column, Table
from dimwidgets.datasets.units import dominant_column, has_mixed_units, units_warning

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
