"""A view as a file."""

import html
import json
import re
from base64 import b64encode
from dataclasses import replace
from datetime import date
from io import BytesIO
from numbers import Integral, Real
from string import Template
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from dimwidgets.arrays import Array
from dimwidgets.drawing.render import figure, map_figure
from dimwidgets.drawing.scene import Scene
from dimwidgets.methods.base.inputs import check_number
from dimwidgets.widgets.core import frontend
from dimwidgets.widgets.core.wire import Encoder

FORMATS = ("png", "svg", "pdf", "gif", "html", "xlsx", "csv")
PICTURES = ("png", "svg", "pdf")
GIF_SCENES, GIF_SECONDS, GIF_LAST_SECONDS = 48, 5.0, 2.0
PAGE_SCENES, PAGE_BYTES = 240, 12_000_000
PRINT_DPI = 200
# After +, - or @ a spreadsheet runs what it can parse. It cannot parse signs alone (+/+) or a genotype (-/Y).
FORMULA = re.compile(r"\s*(=|(?![-+]\d+\.?\d*\Z|[-+]/\w+\Z)[-+@][-+@/\s]*[^-+@/\s])")


def as_bytes(view: Any, suffix: str, **layout: Any) -> bytes:
    """`layout` holds the arguments of `picture`."""
    if layout and suffix not in PICTURES:
        raise ValueError(f"{next(iter(layout))}= applies to a picture: .{', .'.join(PICTURES)}.")
    match suffix:
        case "png" | "svg" | "pdf":
            return picture(view.scene(), suffix, **layout)
        case "gif":
            scenes = view.scenes(GIF_SCENES)
            return film(scenes[: 1 + next((k for k, s in enumerate(scenes) if s.rests), len(scenes))])
        case "html":
            return page(view.scenes(PAGE_SCENES), type(view).__name__).encode()
        case "csv":
            return spreadsheet(view.table())
        case "xlsx":
            return workbook(view.whole_table())
        case "map.pdf":
            return picture(view.scene(), "pdf", map_only=True)
        case "selection.csv":
            return spreadsheet(_with_rows(view.selection(), view.selected))
    raise ValueError(f"Cannot save as {suffix!r}: end the file's name in .{', .'.join(FORMATS)}.")


def picture(
    scene: Scene,
    suffix: str,
    size: tuple[float, float] | None = None,
    dpi: float = PRINT_DPI,
    map_only: bool = False,
) -> bytes:
    """See `View.save`."""
    check_number("dpi", dpi, 10, 2400)
    if size is not None and np.shape(size) != (2,):
        raise ValueError(f"size must be (width, height) in inches, not {size!r}.")
    for inches in () if size is None else size:
        check_number("Each side of size, in inches,", inches, 1, 50)
    file = BytesIO()
    with rc_context({"pdf.fonttype": 42}):  # publishers refuse the default, Type 3
        drawing = map_figure(scene, size) if map_only else figure(scene, size)
        drawing.savefig(file, format=suffix, dpi=dpi, facecolor="white")
    return file.getvalue()


def film(scenes: list[Scene]) -> bytes:
    stills, places = [], None
    for scene in reversed(scenes):
        drawing = figure(scene)
        if places is not None and len(places) == len(
            drawing.axes
        ):  # the last scene's layout, so nothing jitters
            drawing.set_layout_engine("none")
            for ax, place in zip(drawing.axes, places, strict=True):
                ax.set_position(place)
        surface = FigureCanvasAgg(drawing)
        surface.draw()  # type: ignore[no-untyped-call]
        places = places or [ax.get_position() for ax in drawing.axes]
        stills.append(Image.fromarray(np.asarray(surface.buffer_rgba())).convert("RGB"))  # type: ignore[no-untyped-call]
    palette = stills[0].quantize(255)
    first, *rest = [still.quantize(palette=palette, dither=Image.Dither.NONE) for still in reversed(stills)]
    durations = [1000 * GIF_SECONDS / GIF_SCENES] * len(rest) + [1000 * GIF_LAST_SECONDS]
    file = BytesIO()
    first.save(file, format="gif", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def page(scenes: list[Scene], title: str) -> str:
    """One file that replays the scenes offline, with the live widget's canvas code."""
    messages = _messages(scenes)
    if len(messages) > PAGE_BYTES:
        kept = np.linspace(0, len(scenes) - 1, max(2, len(scenes) * PAGE_BYTES // len(messages)))
        messages = _messages([scene for k, scene in enumerate(scenes) if scene.rests or k in kept.round()])
    return Template(frontend.read("page.html")).substitute(
        title=html.escape(title),
        style=frontend.read("style.css"),
        messages=messages.replace("<", r"\u003c"),  # a label cannot close the script element
        script=frontend.script("replay.js"),
    )


def spreadsheet(table: pd.DataFrame) -> bytes:
    """CSV that a spreadsheet opens with its accents intact and runs none of."""
    return table.map(_as_text).rename(columns=_as_text).to_csv(index=False).encode("utf-8-sig")


def workbook(table: pd.DataFrame) -> bytes:
    """xlsx, where a cell says that it is text, so that none needs a guard."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    table = (
        table if table.index.equals(pd.RangeIndex(len(table))) else table.reset_index(allow_duplicates=True)
    )
    if len(table) >= 2**20 or table.shape[1] > 2**14:
        raise ValueError(
            f"A sheet holds {2**20:,} rows and {2**14:,} columns, and this table has more. Save as CSV."
        )
    book, file = Workbook(write_only=True), BytesIO()
    sheet = book.create_sheet("map")

    def stored(value: Any) -> Any:
        if pd.isna(value) is True:
            return None
        is_date = isinstance(value, date) and getattr(value, "tzinfo", None) is None
        limit = 1e15 if isinstance(value, Integral) else np.inf  # a spreadsheet would round a longer ID
        if is_date or (isinstance(value, Real) and abs(float(value)) < limit):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", str(value)))
        cell.data_type = "s"  # openpyxl would store "=1+1" as a formula
        return cell

    for row in [tuple(table.columns), *table.itertuples(index=False, name=None)]:
        sheet.append([stored(value) for value in row])
    book.save(file)
    return file.getvalue()


def _with_rows(table: pd.DataFrame, positions: Array) -> pd.DataFrame:
    """With `row` first, as in the table of coordinates, and then the index if it says anything else."""
    if not table.index.equals(pd.Index(positions)):
        table = table.reset_index(allow_duplicates=True)
    return table.set_axis(pd.Index(positions, name="row")).reset_index(allow_duplicates=True)


def _messages(scenes: list[Scene]) -> str:
    """Without the selection's table: a page gets shared, and that may hold columns that the map does not."""
    encoder = Encoder()
    encoded = (encoder.encode(replace(scene, selection=None)) for scene in scenes)
    return json.dumps([content | {"buffer": b64encode(buffer).decode()} for content, buffer in encoded])


def _as_text(cell: Any) -> Any:
    return "'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell
