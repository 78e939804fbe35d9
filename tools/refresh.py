"""Execute lessons and store their outputs, ready to commit: `python -m tools.refresh [LESSON...]`."""

import argparse
import os
import sys
import time
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient
from PIL import Image
from sklearn.cluster import KMeans

from dimwidgets.widgets.core.notebook import REWORDING, WIDGET_MIME

LESSONS = Path(__file__).parent.parent / "lessons"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> None:
    """The file is rewritten only if every cell ran."""
    notebook = nbformat.read(path, as_version=4)
    options = {"store_widget_state": False, "record_timing": False, "coalesce_streams": True}
    NotebookClient(
        notebook, kernel_name="python3", resources={"metadata": {"path": path.parent}}, **options
    ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":  # the widgets are gone with the kernel; their text and picture remain
            cell.outputs = [out for out in cell.outputs if out.get("data", {}).get("text/html") != REWORDING]
    for data in (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])):
        data.pop(WIDGET_MIME, None)
        if "image/png" in data:
            data["image/png"] = _smaller(data["image/png"])
    nbformat.write(notebook, path)


def _smaller(png: str) -> str:
    """With a palette, a plot takes a third of the room. Pillow's own palette for RGBA bands photographs."""
    picture = Image.open(BytesIO(b64decode(png))).convert("RGBA")
    pixels = np.array(picture.convert("RGBa")).view(np.uint32).ravel()  # premultiplied: as the eye gets it
    packed, places, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    colours = packed.view(np.uint8).reshape(-1, 4)
    groups = KMeans(min(256, len(colours)), max_iter=10, random_state=0).fit(colours, sample_weight=counts)
    palette = Image.frombytes(
        "RGBa", (groups.n_clusters, 1), groups.cluster_centers_.round().astype(np.uint8)
    )
    small = Image.frombytes("P", picture.size, groups.labels_.astype(np.uint8)[places])
    small.putpalette(palette.convert("RGBA").tobytes(), "RGBA")
    file = BytesIO()
    small.save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=Path, default=sorted(LESSONS.glob("*.ipynb")))
    os.environ["TQDM_DISABLE"] = "1"
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for lesson in parser.parse_args().lessons:
        begin = time.perf_counter()
        refresh(lesson)
        print(f"{lesson.name}: {time.perf_counter() - begin:.1f} s, {lesson.stat().st_size // 1000} kB")
