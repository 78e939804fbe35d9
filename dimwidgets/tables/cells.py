"""What one cell of a table means: a number as people write it, a gap, or text."""

import math
import re
from numbers import Number
from typing import Any

GAPS = {
    "",
    "?",
    "??",
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "..",
    "...",
    "…",
    ":",
    "na",
    "n/a",
    "n.a.",
    "<na>",
    "nan",
}
GAPS |= {"none", "null", "nil", "missing", "unknown", "nd", "n.d.", "k.a.", "\\n", "inf", "-inf", "+inf"}
TRUTH = {"true": 1.0, "false": 0.0}
ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?]|##+)")  # of a spreadsheet
UNIT = re.compile(r"[$€£¥₹%]")
# A statistics office's footnote: 125 b, 125*, 125 (p). Letters that could be a unit, such as g or m, are none.
FLAG = re.compile(r"(?m)(?<=[\d:])(?: +[a-fnpruzEP]{1,3}| *[*†‡]+| *[(\[][a-zA-Z]{1,2}[)\]])$")
_ASCII = {0xFF00 + offset: 0x20 + offset for offset in range(1, 95)} | {0x2212: 45, 0x2013: 45}  # wide; minus
_SPACES = " \u00a0\u202f\u2009'’"


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{thousands}]\d\d)*[{thousands}{_SPACES}]\d{{3}})+"
    return re.compile(rf"[-+]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = {".": str.maketrans("", "", "," + _SPACES), ",": str.maketrans(",", ".", "." + _SPACES)}


def is_gap(cell: Any) -> bool:
    """Whether the cell is one of the ways to write "no value" among numbers."""
    return isinstance(cell, str) and (FLAG.sub("", cell).lower() in GAPS or bool(ERROR.fullmatch(cell)))


def to_number(cell: Any, decimal: str) -> float:
    """The cell's value under this decimal mark, or NaN. 15% is 0.15 and (3) is −3, as in a spreadsheet."""
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, Number) and not isinstance(cell, complex) else math.nan  # type: ignore[arg-type]
    text = UNIT.sub("", FLAG.sub("", cell), count=1).translate(_ASCII).strip().removeprefix("'")
    if text.endswith("-"):  # as accounting programs write it
        text = "-" + text[:-1]
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    if text.startswith(("- ", "+ ")):
        text = text[0] + text[1:].lstrip()
    if not _NUMBER[decimal].fullmatch(text):
        return TRUTH.get(cell.lower(), math.nan)
    return float(text.translate(_PLAIN[decimal])) / (100 if "%" in cell else 1)


def any_number(cell: Any) -> float:
    """The cell's value under whichever decimal mark fits, or NaN."""
    value = to_number(cell, ".")
    return to_number(cell, ",") if math.isnan(value) else value


def is_number(cell: Any) -> bool:
    return not math.isnan(any_number(cell))


def is_word(cell: Any) -> bool:
    """Whether the cell is neither a number nor a gap."""
    return not is_number(cell) and not is_gap(cell)
