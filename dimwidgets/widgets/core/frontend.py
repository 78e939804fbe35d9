"""The browser's half: the files under canvas/, as a widget or as a script for a page."""

from importlib.resources import files

import anywidget
import traitlets


def read(name: str) -> str:
    return (files("dimwidgets.widgets") / "canvas" / name).read_text(encoding="utf-8")


def script(entry: str) -> str:
    """A module with all that it imports, as `npm run build` bundled it: a widget is served no files."""
    return (files("dimwidgets") / "static" / entry).read_text(encoding="utf-8")


class Canvas(anywidget.AnyWidget):
    """Draws the scenes that it asks for, and knows no algorithm."""

    _esm = script("live.js")
    _css = read("style.css")
    height = traitlets.Int().tag(sync=True)
    formats = traitlets.List(traitlets.Unicode()).tag(sync=True)
    notice = traitlets.Unicode("Waiting for the kernel…").tag(sync=True)
    preview = traitlets.Dict().tag(sync=True)
    """These two are shown until the first answer: a kernel that is busy with a cell may answer nothing."""
    has_timeline = traitlets.Bool().tag(sync=True)
