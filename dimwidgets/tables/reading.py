"""The ways in for the user's own data: `read_table`, its first stage `read_columns`, and `as_dataset`."""

import os
import re
import warnings
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.datasets.catalogue import CATALOGUE, load
from dimwidgets.datasets.dataset import Dataset
from dimwidgets.labels import matched
from dimwidgets.methods.base.dissimilarities import as_dissimilarities
from dimwidgets.tables import annotated, files, layout, memory, pictures
from dimwidgets.tables.distances import is_graph, looks_like_distances, mirrored
from dimwidgets.tables.parquet import parquet_table
from dimwidgets.tables.report import listing
from dimwidgets.tables.roles import Key, to_dataset
from dimwidgets.tables.table import Table
from dimwidgets.tables.transposing import transposed

OTHER_FORMATS = r"\.(xls|xlsb|ods|numbers|json|pdf|pkl|mat|zip|gz)"
OPENING = ("sheet", "separator", "encoding")
READING = (*OPENING, "skip_rows", "header", "header_row", "decimal", "keep_totals", "transpose")


class TableWarning(UserWarning):
    """Part of a table was left out, filled in, or read under an assumption."""


def read_columns(source: files.Source, *, filename: str | None = None, **reading: Any) -> Table:
    """The typed columns of a CSV, TSV, xlsx, Parquet, npy or npz file, under the options in `READING`.

    `source` is a path, an open file, or bytes, whose `filename` then gives the format. `skip_rows` is a count
    of top rows, or a list of row numbers; these and `header_row` count from 1, as a spreadsheet does.
    """
    return laid_out(open_file(*files.read_bytes(source, filename), reading), reading)


def open_file(content: bytes, title: str, reading: dict[str, Any]) -> files.Grid | Table:
    """A file's cells; or its table, if it stores arrays."""
    suffix = Path(title).suffix.lower()
    if not content:
        raise ValueError(f"{title!r} is empty.")
    if re.fullmatch(OTHER_FORMATS, suffix):
        advice = "Save the table as CSV, TSV, xlsx, Parquet, npy or npz."
        raise ValueError(f"{suffix} files cannot be read. {advice}")
    if suffix == ".h5ad":
        raise ValueError("An .h5ad file is read by its path: pass that to explore or read_table.")
    if suffix in (".parquet", ".pq"):
        return parquet_table(content, title)
    if suffix in (".npy", ".npz"):
        return memory.archive_table(files.stored_arrays(content), title)
    if suffix in (".xlsx", ".xlsm"):
        return files.sheet_grid(content, title, reading.get("sheet"))
    return files.text_grid(content, title, reading.get("encoding"), reading.get("separator"))


def laid_out(opened: files.Grid | Table, reading: dict[str, Any]) -> Table:
    options = {name: value for name, value in reading.items() if name not in OPENING}
    if isinstance(opened, Table):
        return transposed(opened) if reading.get("transpose") else opened
    table = layout.find_table(opened, **options)
    return transposed(table, reading.get("decimal"), opened) if reading.get("transpose") else table


def read_table(source: files.Source, label: Key | None = None, **options: Any) -> Dataset:
    """A file as a Dataset: `read_columns`, then `to_dataset`, with the `options` of both.

    Unless `quiet=True`, a `TableWarning` tells of anything left out. The `report` has the whole account.
    """
    return as_dataset(Path(source) if isinstance(source, str) else source, label=label, **options)


def is_name(data: Any) -> bool:
    """Whether `data` is meant as a name in the catalogue, as against a path or a table."""
    return isinstance(data, str) and (data in CATALOGUE or not (Path(data).suffix or os.path.exists(data)))


def is_file(data: Any) -> bool:
    return isinstance(data, str | os.PathLike | bytes | bytearray | memoryview) or hasattr(data, "read")


def loaded(data: Any, options: dict[str, Any]) -> Any:
    """Pictures or a graph as a Dataset, an AnnData or its file as a Table, and anything else as it is."""
    if options.get("dissimilarity") is not False and is_graph(data):
        memory.check_cells(data)
        options.pop("dissimilarity", None)
        return Dataset(as_dissimilarities(data, allow_graph=True), is_dissimilarity=True, is_graph=True)
    if isinstance(data, str | os.PathLike) and not is_name(data):
        if (path := Path(data).expanduser()).is_dir():
            return pictures.folder_pictures(path)
        return annotated.h5ad_table(files.existing_file(path)) if path.suffix.lower() == ".h5ad" else data
    if annotated.is_anndata(data):
        return annotated.anndata_table(data)
    is_stack = hasattr(data, "__array__") and getattr(data, "ndim", 0) > 2
    return pictures.array_pictures(data) if is_stack else data


def table_of(data: Any, y: Any = None, **reading: Any) -> Table:
    """The typed columns of a file, a DataFrame or an array, with `y` as one more."""
    if is_file(data):
        table = read_columns(data, **reading)
    elif of_files := [name for name in reading if name != "transpose"]:
        raise ValueError(f"{of_files[0]}= applies to a file only: CSV, TSV or xlsx.")
    elif isinstance(data, pd.DataFrame | dict):
        table = laid_out(memory.frame_table(pd.DataFrame(data)), reading)
    else:
        table = laid_out(data if isinstance(data, Table) else memory.array_table(data), reading)
    if reading.get("transpose") and isinstance(data, pd.DataFrame):
        data = pd.DataFrame(index=table.columns[0].cells)  # labels are matched to the samples' names
    return table if y is None else memory.with_extra(table, matched(y, data))


def as_dataset(
    data: Any, y: Any = None, label: Key | None = None, *, quiet: bool = False, **options: Any
) -> Dataset:
    """A Dataset from a catalogue name, a file or folder, a Dataset, Table, DataFrame, AnnData or array.

    The labels are `y`, one a row, or the column `label`. `options` are those of `load` or `read_table`.
    """
    y, label = (None, y) if isinstance(y, str) and label is None else (y, label)
    if y is not None and label is not None:
        raise ValueError("Give the labels as y or name their column with label, but not both.")
    if is_name(data):
        data, options = load(data, **options), {}
    given, data = data, loaded(data, options)
    if isinstance(data, Dataset):
        if options:
            raise ValueError(f"{next(iter(options))}= applies to a file or a table, not to {data!r}.")
        if data is not given and not quiet:
            _warn_of_changes(data)
        return _relabelled(data, y, label)
    if not (is_file(data) or isinstance(data, Table | pd.DataFrame | dict)):
        y, data = matched(y, data), memory.as_matrix(data)
        if data.dtype.kind in "biuf" and label is None and not options and np.isfinite(data).all():
            X = np.array(data, dtype=float, order="C")
            is_square = looks_like_distances(X)
            return _relabelled(Dataset(mirrored(X) if is_square else X, is_dissimilarity=is_square), y, None)
    reading = {name: options.pop(name) for name in ("filename", *READING) if name in options}
    read = to_dataset(table_of(data, y, **reading), label, **options)
    if not quiet:
        _warn_of_changes(read)
    return read


def _warn_of_changes(read: Dataset) -> None:
    if read.report and (changes := read.report.changes):
        # Without a registry or a caller's path, it shows on every call and reads the same on every machine.
        warnings.warn_explicit("\n".join([f"in {read.title!r}", *changes]), TableWarning, "dimwidgets", 0)


def _relabelled(data: Dataset, y: Any, label: Key | None) -> Dataset:
    """The data set under the labels `y`, or under the one of its extras or features that `label` names."""
    if label is not None and label != data.label_name:
        choices = dict(zip(data.feature_names or (), data.X.T, strict=False)) | data.extras
        if label not in choices:
            known = listing([data.label_name, *choices])
            raise ValueError(f"{data.title!r} has no {label!r} to label by; it has {known}.")
        y = pd.Series(np.squeeze(choices[str(label)]), name=label)
        levels = {name for name in data.encoded if name.startswith(f"{label} = ")}
        own = levels if label in data.extras else {label}
        # Among the features, a label would give itself away in every map.
        if not all(kept := [name not in own for name in data.feature_names or ()]):
            if not (names := tuple(compress(data.feature_names or (), kept))):
                raise ValueError(f"{label!r} is the only column of {data.title!r}, so it is no label.")
            report = data.report and replace(data.report, used=names, label=str(label))
            data = replace(data, X=data.X.compress(kept, axis=1), feature_names=names, report=report)
            data = replace(data, encoded=data.encoded - own)
    if y is None:
        return data
    labels, gaps = (column := memory.column_of(y, len(data.X))).labels()
    if gaps.any():
        raise ValueError(f"{gaps.sum():,} labels are missing, the first in row {gaps.argmax()}. Drop them.")
    return replace(data, y=labels, label_name=column.name)
