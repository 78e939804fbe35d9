"""A button that brings one file from the browser."""

import atexit
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import anywidget
import ipywidgets as ipw
import traitlets

from dimwidgets.datasets import MAX_FILE_BYTES
from dimwidgets.widgets.core import frontend

MAX_UPLOAD_BYTES = 10_000_000  # a file travels as one websocket message, and Jupyter allows 10 MiB
LIMIT = (
    f"CSV, TSV, xlsx, Parquet, npy or npz, up to {MAX_UPLOAD_BYTES // 10**6} MB. "
    f'For up to {MAX_FILE_BYTES // 10**6} MB, pass the path: explore("file.csv").'
)


class Upload(anywidget.AnyWidget, ipw.FileUpload):
    """A `FileUpload` whose browser half sends only the name and size of a file that is too large."""

    _esm = frontend.script("upload.js")
    _css = frontend.read("style.css")
    limit = traitlets.Int(MAX_UPLOAD_BYTES).tag(sync=True)

    def __init__(self) -> None:
        super().__init__(accept=".csv,.tsv,.txt,.dat,.xlsx,.xlsm,.parquet,.npy,.npz", description=LIMIT)

    def file(self) -> tuple[Path, str]:
        """A copy of the last upload, which `code()` can read while the kernel lives, and its name."""
        file = self.value[-1]
        if file["size"] > MAX_UPLOAD_BYTES:
            raise ValueError(f"{file['name']!r} is too large to upload. The button takes {LIMIT}")
        name = re.sub(r'[\x00-\x1f\\/:*?"<>|]|^\.*$', "_", file["name"][-60:])
        path = Path(mkdtemp(dir=_copies().name), name)
        path.write_bytes(file["content"])
        return path, file["name"]


@cache
def _copies() -> TemporaryDirectory[str]:
    """A folder that is deleted when Python ends."""
    folder = TemporaryDirectory(prefix="dimwidgets-")
    atexit.register(folder.cleanup)
    return folder
