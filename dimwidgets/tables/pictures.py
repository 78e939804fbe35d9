"""Pictures as a data set with one row of pixels each: from a folder, or from an array."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from dimwidgets.arrays import Array
from dimwidgets.datasets.dataset import Dataset, to_grey
from dimwidgets.tables.memory import MAX_CELLS, check_cells
from dimwidgets.tables.report import Report, listing

SIDE = 32
MOST_PICTURES = MAX_CELLS // (SIDE * SIDE * 3)
SUFFIXES = (".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")
NO_SUBFOLDER = "(no subfolder)"


def array_pictures(pixels: Any) -> Dataset:
    """From an array of shape (n, height, width), or (n, height, width, 3) for colour."""
    check_cells(pixels)
    pixels = np.asarray(pixels)
    if pixels.shape[3:] not in ((), (3,)) or pixels.dtype.kind not in "biuf" or not pixels.size:
        raise ValueError(
            "Pictures are numbers of shape (n, height, width) or (n, height, width, 3), not "
            f"{pixels.dtype} of shape {pixels.shape}. For other data, pass X.reshape(len(X), -1)."
        )
    X = pixels.reshape(len(pixels), -1).astype(float)
    if (has_gap := ~np.isfinite(X).all(axis=1)).any():
        raise ValueError(f"Picture {has_gap.argmax()} holds NaN or infinity.")
    black = min(X.min(), 0)
    ends = (0, 255) if pixels.dtype == np.uint8 else (black, black + (X.max() - black or 1))
    return Dataset(X, images=to_grey(pixels, ends), black_and_white=ends)


def folder_pictures(folder: Path) -> Dataset:
    """Each picture under `folder`, labelled by its subfolder. Only one is held at full size at a time."""
    found = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    found = [path for path in found if not any(part.startswith(".") for part in path.parts)]
    paths = [path for path in found if path.suffix.lower() in SUFFIXES]
    if len(paths) > MOST_PICTURES:
        raise ValueError(f"{str(folder)!r} has {len(paths):,} pictures, and the limit is {MOST_PICTURES:,}.")
    pictures: dict[Path, Array] = {}
    damaged = []
    for path in paths:
        try:
            pictures[path] = _shrunk(folder / path)
        except Exception:  # a damaged file can raise almost anything inside a decoder
            damaged.append(path.as_posix())
    if not pictures:
        cause = f"These are damaged: {listing(damaged, 5)}." if damaged else "For a table, name its file."
        raise ValueError(f"{str(folder)!r} is a folder without a picture that can be read. {cause}")

    notes = [f"Cropped each picture to its central square, at {SIDE} × {SIDE} pixels in red, green and blue."]
    strays = [path.as_posix() for path in found if path.suffix.lower() not in SUFFIXES]
    for names, why in ((damaged, "damaged or too large"), (strays, "not a picture")):
        notes += [f"Left out {listing(names, 10)}: {why}."] * bool(names)
    table = pd.DataFrame({"file": [path.as_posix() for path in pictures]})
    labels = np.array([path.parent.as_posix() if path.parent.name else NO_SUBFOLDER for path in pictures])
    y = None if (labels == NO_SUBFOLDER).all() else labels
    return replace(
        array_pictures(np.array(list(pictures.values()))),
        y=y,
        names=tuple(table["file"]),
        title=folder.resolve().name,
        report=Report(len(table), ("pixels",), None if y is None else "label", "file", notes=tuple(notes)),
        table=table if y is None else table.assign(label=y),
        table_rows=np.arange(len(table)),
    )


def _shrunk(path: Path) -> Array:
    """Upright, and on white where it is transparent."""
    with Image.open(path) as file:
        file.draft("RGB", (4 * SIDE, 4 * SIDE))  # a JPEG is then decoded at a fraction of its size
        image = ImageOps.exif_transpose(file)
    if image.mode.startswith(("I", "F")):  # deeper than 8 bits, which `convert` would clip to white
        image = Image.fromarray(to_grey(np.asarray(image), (0, 1 if image.mode == "F" else 2**16 - 1)))
    image = ImageOps.fit(image.convert("RGBA"), (SIDE, SIDE))
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB"))
