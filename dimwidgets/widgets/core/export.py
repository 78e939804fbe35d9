"""A view as a file."""

import html
import json
import re
from base64 import b64encode
from io import BytesIO
from string import Template
from typing import Any, Protocol

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from dimwidgets.drawing.render import figure
from dimwidgets.drawing.scene import Scene
from dimwidgets.widgets.core import frontend
from dimwidgets.widgets.core.wire import Encoder

FORMATS = ("png", "svg", "gif", "html", "xlsx", "csv")
GIF_SCENES, GIF_SECONDS, GIF_LAST_SECONDS = 48, 5.0, 2.0
PAGE_SCENES, PAGE_BYTES = 240, 12_000_000
PRINT_DPI = 200
# After +, - or @ a spreadsheet runs what it can parse. It cannot parse signs alone (+/+) or a genotype (-/Y).
FORMULA = re.compile(r"\s*(=|(?![-+]\d+\.?\d*\Z|[-+]/\w+\Z)[-+@][-+@/\s]*[^-+@/\s])")


class Exportable(Protocol):
    def scene(self) -> Scene: ...
    def scenes(self, count: int) -> list[Scene]: ...
    def table(self) -> pd.DataFrame: ...


def as_bytes(view: Exportable, suffix: str) -> bytes:
    match suffix:
        case "png" | "svg":
            return picture(view.scene(), suffix)
        case "gif":
            scenes = view.scenes(GIF_SCENES)
            return film(scenes[: 1 + next((k for k, s in enumerate(scenes) if s.rests), len(scenes))])
        case "html":
            return page(view.scenes(PAGE_SCENES), type(view).__name__).encode()
        case "csv":
            return spreadsheet(view.table())
        case "xlsx":
            return workbook(view.table())
    raise ValueError(f"Cannot save as {suffix!r}: end the file's name in .{', .'.join(FORMATS)}.")


def picture(scene: Scene, suffix: str) -> bytes:
    file = BytesIO()
    figure(scene).savefig(file, format=suffix, dpi=PRINT_DPI, facecolor="white")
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

    book, file = Workbook(write_only=True), BytesIO()
    sheet = book.create_sheet("map")

    def stored(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        cell.data_type = "s"  # openpyxl would store "=1+1" as a formula
        return cell

    for row in [tuple(table.columns), *table.itertuples(index=False, name=None)]:
        sheet.append([stored(value) for value in row])
    book.save(file)
    return file.getvalue()


def _messages(scenes: list[Scene]) -> str:
    encoder = Encoder()
    encoded = (encoder.encode(scene) for scene in scenes)
    return json.dumps([content | {"buffer": b64encode(buffer).decode()} for content, buffer in encoded])


def _as_text(cell: Any) -> Any:
    return "'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell
