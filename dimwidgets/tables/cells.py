"""What one cell of a table means: a number as people write it, a gap, or text."""

import math
import re
from decimal import Decimal
from numbers import Real
from typing import Any

ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?]|##+)")  # of a spreadsheet
GAP = re.compile(r"(?i)\?{0,2}|-{1,3}|\.{1,3}|[–—…:]|n/?[ad]|n\.[ad]\.|k\.a\.|<na>|nan|\\n|[-+]?inf")
GAP_WORDS, TRUTH = {"none", "null", "nil", "missing", "unknown"}, {"true": 1.0, "false": 0.0}
UNIT = re.compile(r"[$€£¥₹%]")
# A statistics office's footnote: 125 b, 125*, 125 (p). A letter that could be a unit, as g or m, is none.
FLAG = re.compile(r"(?m)(?<=[\d:])(?: +(?:[a-fnpruzEP]{1,3}|[ioqsvwxy])| *[*†‡]+| *[(\[][a-zA-Z]{1,2}[)\]])$")
_ASCII = {0xFF00 + offset: 0x20 + offset for offset in range(1, 95)} | {0x2212: 45, 0x2013: 45}  # wide; minus
_SPACES = " \u00a0\u202f\u2009'’"
_GROUPED = rf"[1-9]\d{{0,2}}(?:(?:,\d\d)*[,{_SPACES}]\d{{3}})+"
_NUMBER = re.compile(rf"[-+]?(?:(?:{_GROUPED}|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_TO_POINT = {".": _ASCII, ",": _ASCII | str.maketrans(".,．，", ",.,.")}
_PLAIN = str.maketrans("", "", "," + _SPACES)


def is_gap(cell: Any) -> bool:
    """Whether the cell is one of the ways to write "no value" among numbers."""
    text = FLAG.sub("", str(cell))
    return text.lower() in GAP_WORDS or bool(GAP.fullmatch(text) or ERROR.fullmatch(text))


def to_number(cell: Any, decimal: str) -> float:
    """The cell's value under this decimal mark, or NaN. 15% is 0.15, and (3) and 3- are −3."""
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, Real | Decimal) else math.nan
    text = UNIT.sub("", FLAG.sub("", cell), count=1).translate(_TO_POINT[decimal]).strip().removeprefix("'")
    if text.endswith("-") or text.startswith("- ") or (text.startswith("(") and text.endswith(")")):
        text = "-" + text.strip("-() ")
    if not _NUMBER.fullmatch(text := text.removeprefix("+ ")):
        return TRUTH.get(cell.lower(), math.nan)
    return float(text.translate(_PLAIN)) / (100 if "%" in cell else 1)


def any_number(cell: Any) -> float:
    """The cell's value under whichever decimal mark fits, or NaN."""
    return to_number(cell, ",") if math.isnan(value := to_number(cell, ".")) else value


def is_number(cell: Any) -> bool:
    return not math.isnan(any_number(cell))


def is_word(cell: Any) -> bool:
    return not is_number(cell) and not is_gap(cell)
