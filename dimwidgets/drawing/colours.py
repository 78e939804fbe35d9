"""Colours that readers with any common colour blindness can tell apart, on light and dark pages."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from dimwidgets.arrays import Array
from dimwidgets.labels import are_classes

# These four follow the page's theme; the canvas takes its values from canvas/style.css.
INK, MUTED, FAINT, PAPER = "ink", "muted", "faint", "paper"

# Petroff (2021), "Accessible color sequences for data visualization": the ten-colour set.
BLUE, AMBER, RED, SILVER, PURPLE = "#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6"
BROWN, ORANGE, TAN, SLATE, CYAN = "#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd"
CLASS_COLOURS = (BLUE, AMBER, RED, PURPLE, CYAN, BROWN, ORANGE, TAN, SLATE, SILVER)

LEGEND_ROOM = 450  # characters
SHADES = 64
# Viridis without its ends, which vanish on a dark or a white page.
_RAMP = ("#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#e5d419")


@dataclass(frozen=True, eq=False)
class Colouring:
    """Item i has the colour `palette[codes[i]]`. The legend lists `names`, or spans `low` to `high`."""

    codes: Array
    palette: tuple[str, ...]
    title: str = ""
    names: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    def take(self, rows: Any) -> "Colouring":
        """The same colours and legend for some of the items."""
        return Colouring(self.codes[rows], self.palette, self.title, self.names, self.low, self.high)


def by_label(labels: Any, title: str = "") -> Colouring:
    """One colour a class; or shades, if the labels are a continuous quantity."""
    labels = np.asarray(labels)
    if not are_classes(labels):
        return by_value(labels, title)
    codes, classes = pd.factorize(labels, sort=True)
    names = [label_text(name) for name in classes]
    palette = class_palette(len(names))
    if (codes < 0).any():
        codes, names, palette = (
            np.where(codes < 0, len(names), codes),
            [*names, "(missing)"],
            (*palette, FAINT),
        )
    return Colouring(codes, palette, title, tuple(names))


def by_value(values: Any, title: str = "", low: float | None = None, high: float | None = None) -> Colouring:
    """Dark to light from `low` to `high` (by default, the extremes); NaN is grey."""
    values = np.asarray(values, dtype=float)
    low = float(np.nanmin(values)) if low is None else low
    high = float(np.nanmax(values)) if high is None else high
    shade = np.clip((values - low) / ((high - low) or 1), 0, 1) * (SHADES - 1)
    codes = np.nan_to_num(shade.round(), nan=SHADES).astype(np.uint8)
    return Colouring(codes, (*shades(), FAINT), title, low=low, high=high)


def label_text(label: Any) -> str:
    return f"{label:.6g}" if isinstance(label, float | np.floating) else str(label)


def class_palette(count: int) -> tuple[str, ...]:
    """Past ten classes the colours come round again, lighter and then darker."""
    tints = [
        ("#ffffff", 0.0),
        ("#ffffff", 0.45),
        ("#000000", 0.4),
        ("#2ca060", 0.55),
        ("#ff60b0", 0.55),
        ("#2030c0", 0.5),
    ]
    return tuple(_mix(CLASS_COLOURS[k % 10], *tints[k // 10 % len(tints)]) for k in range(count))


@cache
def shades() -> tuple[str, ...]:
    places = np.linspace(0, len(_RAMP) - 1, SHADES)
    return tuple(_mix(_RAMP[int(at)], _RAMP[int(np.ceil(at))], at % 1) for at in places)


def legend_entries(colouring: Colouring, at_least: int = 10) -> list[tuple[str, str]]:
    """(text, colour) for each class, cut short where there are too many to read."""
    entries = list(zip(colouring.names, colouring.palette, strict=False))
    fitting = max(at_least, int((np.cumsum([len(text) + 6 for text, _ in entries]) <= LEGEND_ROOM).sum()))
    if len(entries) <= fitting + 1:
        return entries
    return [*entries[:fitting], (f"and {len(entries) - fitting} more", PAPER)]


def _mix(colour: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in channels).hex()
