"""From a file to its rows of cells or its arrays, within the size limits."""

import csv
import io
import math
import os
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.tables.cells import is_number
from dimwidgets.tables.report import listing

MAX_FILE_BYTES = 200_000_000  # also after unpacking, for xlsx and npz
MAX_FILE_CELLS = 20_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str]
Rows: TypeAlias = dict[int, list[Any]]
"""The cells of each row that is not blank, under the number that a spreadsheet would give the row."""


@dataclass(frozen=True)
class Grid:
    """The cells of a text file or a sheet, before it is known which row is the header."""

    rows: Rows
    separator: str | None = None
    notes: tuple[str, ...] = ()


class _Refusal(ValueError):
    """A message of ours, which `_reading` lets through."""


def read_bytes(source: Source, filename: str | None) -> tuple[bytes, str]:
    """The content of a path, of bytes or of an open file, and its name."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if not path.is_file():
            raise ValueError(f"There is no file {str(path)!r}. Paths start from the notebook's folder.")
        _check_bytes(path.stat().st_size)
        return path.read_bytes(), filename or path.name
    content = (
        source if isinstance(source, bytes | bytearray | memoryview) else source.read(MAX_FILE_BYTES + 1)
    )
    _check_bytes(len(content))
    name = filename or Path(str(getattr(source, "name", "data"))).name
    return content.encode() if isinstance(content, str) else bytes(content), name


def _check_bytes(size: int, verb: str = "is") -> None:
    if size > MAX_FILE_BYTES:
        _refuse_size(f"{verb} {math.ceil(size / 1e6):,} MB or more")


def _check_cells(count: int) -> None:
    if count > MAX_FILE_CELLS:
        _refuse_size(f"has {count:,} cells or more")


def _refuse_size(fact: str) -> None:
    raise _Refusal(
        f"The file {fact}, and the limit is {MAX_FILE_BYTES // 10**6} MB and {MAX_FILE_CELLS:,} cells. "
        "Save fewer rows or columns, or load it yourself and pass the array or DataFrame."
    )


def _check_unpacked(content: bytes) -> None:
    """zipfile never yields more than an archive declares, so the declared sizes can be trusted."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_bytes(sum(member.file_size for member in archive.infolist()), "unpacks to")


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    """A damaged file can raise almost anything inside a reader."""
    try:
        yield
    except (_Refusal, MemoryError):
        raise
    except Exception as error:
        raise ValueError(f"The file is damaged, or is not {kind} ({error}). Save it again.") from error


def _collect(rows: Iterable[Iterable[Any]]) -> Rows:
    """Number the rows, trim the cells, and stop as soon as the table would be too large."""
    kept: Rows = {}
    width = 0
    for number, row in enumerate(rows, start=1):
        cells = [cell.strip() if isinstance(cell, str) else "" if cell is None else cell for cell in row]
        if cells.count("") < len(cells):
            kept[number], width = cells, max(width, len(cells))
            _check_cells(len(kept) * width)
    return kept


def text_grid(content: bytes, encoding: str | None, separator: str | None) -> Grid:
    """The cells of a CSV or TSV file. chardet finds the encoding and CleverCSV the dialect."""
    import chardet
    import clevercsv

    encoding = (
        encoding
        or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise ValueError("The file is not text. Save the table as CSV, TSV, xlsx, npy or npz.")
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file is not {encoding} text ({error}). Pass its encoding=.") from error
    text = (
        text.replace("\ufeff", "")
        .replace("\u200b", "")
        .replace("\r\n", "\n")
        .replace("\r", "\n")
        .rstrip("\x1a")
    )
    text = text.replace("\0", "")
    if separator is not None and len(separator) != 1:
        raise ValueError(f"separator must be one character, not {separator!r}.")

    sample = "".join(islice(filter(str.strip, io.StringIO(text[:300_000])), 60))
    dialect = (
        clevercsv.Sniffer().sniff(sample, delimiters=[separator] if separator else list(",;\t| "))
        if sample
        else None
    )
    separator = separator or (dialect and dialect.delimiter) or ","
    _check_cells(max(text.count("\n"), text.count(separator) * (separator != " ")))
    quote = "'" if dialect and dialect.quotechar == "'" else '"'
    with _reading("CSV with matching quotes"):
        rows = _collect(
            csv.reader(io.StringIO(text), delimiter=separator, quotechar=quote, skipinitialspace=True)
        )
    if quote in text:
        _refuse_open_quote(rows, separator, text.count(quote) % 2 == 1)
    return Grid(rows, separator)


def _refuse_open_quote(rows: Rows, separator: str, is_unpaired: bool) -> None:
    """An unclosed quote turns the following rows into one cell."""
    width = max(map(len, islice(rows.values(), 20)), default=0)
    for number, cells in rows.items():
        for first, *rest in (cell.split("\n") for cell in cells if "\n" in cell):
            if (is_unpaired or separator in first) and any(
                line.count(separator) >= width - 1 for line in rest
            ):
                raise ValueError(
                    f"Row {number} opens a quote that swallows the next rows. Close or remove it."
                )


def sheet_grid(content: bytes, sheet: str | int | None) -> Grid:
    """The cells of one sheet of a workbook: by default, of the first visible one with a table of numbers."""
    import openpyxl

    with _reading("an xlsx workbook"), warnings.catch_warnings(action="ignore"):  # they are about styles
        _check_unpacked(content)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        titles = [page.title for page in book.worksheets]
        visible = [page.title for page in book.worksheets if page.sheet_state == "visible"]
        for title in visible if sheet is None else [_find_sheet(titles, sheet)]:
            book[title].reset_dimensions()  # the size that a file declares is often wrong
            rows = _collect(map(_sheet_cell, row) for row in book[title].iter_rows(values_only=True))
            if sheet is not None or sum(any(map(is_number, row)) for row in islice(rows.values(), 100)) > 1:
                break
        else:
            raise _Refusal(f"No sheet holds a table of numbers. The sheets are {listing(titles)}.")
    others = [other for other in visible if other != title and sheet is None]
    width = max(map(len, rows.values()), default=0)
    return Grid(
        {number: row + [""] * (width - len(row)) for number, row in rows.items()},
        notes=(f"Read sheet {title!r}; pass sheet= for {listing(others)}.",) if others else (),
    )


def _sheet_cell(value: Any) -> Any:
    """Numbers stay numbers; dates and times become text."""
    return value if isinstance(value, str | int | float | None) else str(value).removesuffix(" 00:00:00")


def _find_sheet(titles: list[str], sheet: str | int) -> str:
    matches = [title for title in titles if title.casefold() == str(sheet).casefold()]
    if isinstance(sheet, int) and 0 <= sheet < len(titles):
        return titles[sheet]
    if not matches:
        raise _Refusal(f"There is no sheet {sheet!r}. The sheets are {listing(titles)}.")
    return matches[0]


def stored_arrays(content: bytes) -> dict[str, Array]:
    """The arrays of an npz file, or the one array of an npy file under the name "X"."""
    with _reading("an npy or npz file"):
        if not content.startswith(b"PK"):
            return {"X": _read_npy(io.BytesIO(content))}
        _check_unpacked(content)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {name.removesuffix(".npy"): _read_npy(archive.open(name)) for name in archive.namelist()}


def _read_npy(file: IO[bytes]) -> Array:
    """numpy allocates what the header declares, so check that first."""
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise _Refusal(
            "The file holds pickled Python objects, which can run code when loaded. "
            "Save numbers as floats and text with .astype(str)."
        )
    _check_cells(math.prod(shape))
    _check_bytes(math.prod(shape) * dtype.itemsize, "unpacks to")
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)
