"""From a file to its rows of cells or its arrays, within the size limits."""

import csv
import io
import math
import os
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import IO, Any, TypeAlias

import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.tables.cells import is_number
from dimwidgets.tables.report import listing

MAX_FILE_BYTES = 200_000_000  # also after unpacking, for xlsx and npz
MAX_FILE_CELLS, MAX_FILE_ROWS, MAX_FILE_COLUMNS = 20_000_000, 2_000_000, 500_000
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "iso8859-2"]
ENCODINGS += ["koi8-r", "euc-jp", "gb18030", "big5", *map("cp{}".format, (874, 932, 949, *range(1250, 1258)))]
ACCENTED = re.compile(rb"(?<![^\s,;])[^\s,;\x80-\xff]*+[\x80-\xff][^\s,;]*")  # a word beyond ASCII
SEPARATORS = "\t;|, "  # each is likelier than the one before to stand inside a value
PROSE_OR_VECTOR = re.compile(r'"?\[.*|(?=.*[^\W\d] [^\W\d])[^\t;|]*')
DECODED = "Decoded the file as"

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | IO[str]
Rows: TypeAlias = dict[int, list[Any]]  # the rows that are not blank, numbered as a spreadsheet shows them


@dataclass(frozen=True)
class Grid:
    """The cells of a text file or a sheet, before it is known which row is the header."""

    title: str
    rows: Rows
    separator: str | None = None
    notes: tuple[str, ...] = ()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


class _Refusal(ValueError):
    """A message of ours, which `refusing_damage` lets through."""


def existing_file(source: str | os.PathLike[str]) -> Path:
    if not (path := Path(source).expanduser()).is_file():
        absent = f"There is no file {str(path)!r}. Paths start from the notebook's folder."
        raise ValueError(f"{str(path)!r} is a folder. Name one table in it." if path.is_dir() else absent)
    return path


def optional(module: str, kind: str) -> ModuleType:
    """A library that only one kind of file needs."""
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise ImportError(f"Reading {kind} needs {package}. Install it: pip install {package}") from error


def read_bytes(source: Source, filename: str | None) -> tuple[bytes, str]:
    """The content of a path, of bytes or of an open file, and its name."""
    if isinstance(source, str | os.PathLike):
        path = existing_file(source)
        check_size(size=path.stat().st_size)
        return path.read_bytes(), filename or path.name
    content = source.read(MAX_FILE_BYTES + 1) if hasattr(source, "read") else source
    check_size(size=len(content))
    name = filename or Path(str(getattr(source, "name", "data"))).name
    return content.encode() if isinstance(content, str) else bytes(content), name


def check_size(cells: int = 0, rows: int = 0, columns: int = 0, size: int = 0, verb: str = "has") -> None:
    limits: dict[str, float] = {"cells": MAX_FILE_CELLS, "rows": MAX_FILE_ROWS, "columns": MAX_FILE_COLUMNS}
    limits["MB"] = MAX_FILE_BYTES / 1e6
    for (unit, limit), count in zip(limits.items(), (cells, rows, columns, size / 1e6), strict=True):
        if count > limit:
            raise _Refusal(
                f"The file {verb} {math.ceil(count):,} {unit} or more, and the limit is {limit:,.0f} {unit}. "
                "Save fewer rows or columns, or load it yourself and pass the array or DataFrame."
            )


def _archive(content: bytes) -> zipfile.ZipFile:
    """zipfile never yields more than an archive declares, so the declared sizes can be trusted."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_size(size=sum(member.file_size for member in archive.infolist()), verb="unpacks to")
    return archive


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """A damaged file can raise almost anything inside a reader."""
    try:
        yield
    except (_Refusal, MemoryError):
        raise
    except Exception as error:
        raise ValueError(f"The file is damaged, or is not {kind} ({error}). Save it again.") from error


def _collect(rows: Iterable[Iterable[Any]]) -> Rows:
    """Number the rows, trim the cells, and stop as soon as the table would be too large."""
    kept, width = Rows(), 0
    for number, row in enumerate(rows, start=1):
        cells = [cell.strip() if isinstance(cell, str) else "" if cell is None else cell for cell in row]
        if cells.count("") < len(cells):
            kept[number], width = cells, max(width, len(cells))
            if len(kept) * width > MAX_FILE_CELLS:  # short rows count as much as the longest
                check_size(len(kept) * width)
    return kept


def text_grid(content: bytes, title: str, encoding: str | None, separator: str | None) -> Grid:
    """The cells of a CSV or TSV file."""
    from chardet import detect

    if separator is not None and len(separator) != 1:
        raise ValueError(f"separator must be one character, not {separator!r}.")
    if not encoding:  # among a table's numbers, the few words that tell the code page would be drowned
        words = content if b"\0" in content else b" ".join(dict.fromkeys(ACCENTED.findall(content)))
        encoding = detect(words, max_bytes=len(words) + 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise ValueError("The file is not text. Save the table as CSV, TSV, xlsx, Parquet, npy or npz.")
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file is not {encoding} text ({error}). Pass its encoding=.") from error
    text = re.sub("[\ufeff\u200b\0\x1a]", "", text).replace("\r\n", "\n").replace("\r", "\n")

    sample = [line[0] for line in islice(re.finditer(r"(?m)^.{1,1000}", text), 200)]
    separator = separator or max(_candidates(text, sample), key=lambda mark: _digits_read(sample, mark))
    lines = sum(1 for _ in re.finditer(r"(?m)^.", text))
    cells = sum(1 for _ in re.finditer(r"\S+", text)) if separator == " " else text.count(separator) + lines
    check_size(cells, lines, cells // max(lines, 1))
    quote = "'" if '"' not in text and f"{separator}'" in text and f"'{separator}" in text else '"'
    with refusing_damage("CSV with matching quotes"):
        rows = _collect(_split(io.StringIO(text), separator, quote))
    if quote in text:
        _refuse_open_quote(rows, separator, text.count(quote) % 2 == 1)
    note = f"{DECODED} {encoding}; pass encoding= if its letters look wrong."
    return Grid(title, rows, separator, () if re.match(r"(?i)ascii|utf.?8", encoding) else (note,))


def _split(lines: Iterable[str], separator: str, quote: str = '"') -> Iterator[list[str]]:
    lines = (line.replace("\t", " ") for line in lines) if separator == " " else lines
    return csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)


def _candidates(text: str, sample: list[str]) -> Iterable[str]:
    """Digits in prose mislead, so prefer a separator that gives every row as many cells as the header."""
    header = sample[0] if sample else ""
    if re.search(r"\d[.,]\d", header):  # a row of data, whose commas may be decimal
        return SEPARATORS
    widths, opening = dict[str, set[int]](), text[: csv.field_size_limit()]
    for mark in SEPARATORS.removesuffix(" "):
        rows = list(islice(filter(None, _split(io.StringIO(opening), mark)), 200))
        widths[mark] = set(map(len, rows if opening == text else rows[:-1]))  # the last one may be cut short
    is_prose = sum(bool(PROSE_OR_VECTOR.fullmatch(line)) for line in sample) > len(sample) / 2
    if is_prose and widths[","] == {1} and not set(header) & set(SEPARATORS):
        return ","  # a single column
    return [mark for mark, found in widths.items() if len(found) == 1 and found != {1}] or SEPARATORS


def _digits_read(lines: list[str], separator: str) -> float:
    """The right separator leaves the most digits in cells that are numbers. A rarer one counts against it."""
    score, rarer = 0.0, SEPARATORS[: SEPARATORS.index(separator)]
    for line in lines:
        if len(cells := next(_split([line], separator))) > 1:
            digits = sum(sum(map(str.isdigit, cell)) or 1 for cell in cells if is_number(cell.strip()))
            score += digits / (4 if any(other in line for other in rarer) else 1)
    return score


def _refuse_open_quote(rows: Rows, separator: str, is_unpaired: bool) -> None:
    """An unclosed quote turns the following rows into one cell."""
    width = max(map(len, islice(rows.values(), 20)), default=0)
    numeric = {at for row in islice(rows.values(), 20) for at, cell in enumerate(row) if is_number(cell)}
    for number, cells in rows.items():
        for first, *rest in (cell.split("\n") for cell in cells if "\n" in cell):
            inside = [line.split(separator) for line in rest if line.count(separator) >= width - 1]
            # Prose has line breaks and commas too, but no numbers where the table has them.
            fits = any(is_number(row[at].strip()) for row in inside if len(row) == width for at in numeric)
            if (inside and is_unpaired) or (fits and separator in first):
                raise ValueError(f"Row {number} opens a quote that swallows later rows. Close or remove it.")


def sheet_grid(content: bytes, name: str, sheet: str | int | None) -> Grid:
    """The cells of one sheet of a workbook: by default, of the first visible one with a table of numbers."""
    import openpyxl

    with (
        refusing_damage("an xlsx workbook"),
        warnings.catch_warnings(action="ignore"),
    ):  # they are about styles
        archive = _archive(content)
        for xml in (archive.read(part) for part in archive.namelist() if "worksheets/" in part):
            check_size(xml.count(b"</c>") + xml.count(b":c>"))  # the closing tag of each cell with a value
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        titles = [page.title for page in book.worksheets]
        visible = [page.title for page in book.worksheets if page.sheet_state == "visible"]
        by_name = [title for title in titles if title.casefold() == str(sheet).casefold()]
        chosen = titles[sheet : sheet + 1] if isinstance(sheet, int) else []
        if not (candidates := visible if sheet is None else chosen or by_name):
            raise _Refusal(f"There is no sheet {sheet!r}. The sheets are {listing(titles)}.")
        for title in candidates:
            book[title].reset_dimensions()  # the size that a file declares is often wrong
            rows = _collect(map(_sheet_cell, row) for row in book[title].iter_rows(values_only=True))
            if sum(any(map(is_number, row)) for row in islice(rows.values(), 100)) > 1:
                break
    others, width = [other for other in candidates if other != title], max(map(len, rows.values()), default=0)
    notes = (f"Read sheet {title!r}; pass sheet= for {listing(others)}.",) if others else ()
    rows = {number: row + [""] * (width - len(row)) for number, row in rows.items()}
    return Grid(name, rows, None, notes, title, tuple(titles))


def _sheet_cell(value: Any) -> Any:
    """Numbers stay numbers; dates and times become text."""
    return value if isinstance(value, str | int | float | None) else str(value).removesuffix(" 00:00:00")


def stored_arrays(content: bytes) -> dict[str, Array]:
    """The arrays of an npz file, or the one array of an npy file under the name "X"."""
    with refusing_damage("an npy or npz file"):
        members: dict[str, IO[bytes]] = {"X": io.BytesIO(content)}
        if content.startswith(b"PK") and (archive := _archive(content)):
            members = {name: archive.open(name) for name in archive.namelist()}
        check_size(sum(map(_declared_cells, members.values())))
        return {name.removesuffix(".npy"): np.lib.format.read_array(file) for name, file in members.items()}


def _declared_cells(file: IO[bytes]) -> int:
    """numpy allocates what the header declares, so check that first."""
    npy = np.lib.format
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    file.seek(0)
    if dtype.hasobject:
        raise _Refusal("The file holds pickled objects, which can run code. Save text with .astype(str).")
    cells, rows, columns = math.prod(shape), math.prod(shape[:1]), math.prod(shape[1:2])
    check_size(cells, rows, columns, cells * dtype.itemsize)
    return int(cells)
