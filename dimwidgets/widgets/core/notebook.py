"""Show a view in a notebook: the live widget, then a picture for readers without a kernel."""

from base64 import b64encode
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display, publish_display_data

from dimwidgets.drawing.render import still_png

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"
# A reopened notebook has lost its widgets, and JupyterLab writes "model not found" in their place.
# No script of ours runs then, so a style in the output before each widget rewords that line.
REWORDING = """<i class="dw-reword"></i><style>
.jp-OutputArea-child:has(.dw-reword) {display: none !important}
.jp-OutputArea-child:has(.dw-reword) + * > .jp-OutputArea-output:not(:has(*)) {font-size: 0}
.jp-OutputArea-child:has(.dw-reword) + * > .jp-OutputArea-output:not(:has(*))::after {
  content: "Run this cell to play with the picture."; font-size: var(--jp-ui-font-size1);
  color: var(--jp-ui-font-color2)}
</style>"""

# The views that each execution of a cell showed. This keeps them alive.
_shown: dict[tuple[str, str], list[Any]] = {}


def show(view: Any) -> None:
    """The widget and the picture are separate outputs, so that the picture survives the widget."""
    _hold(view)
    _add_style(view.widget.model_id)
    model = {"version_major": 2, "version_minor": 0, "model_id": view.widget.model_id}
    _output({"text/plain": repr(view), WIDGET_MIME: model})
    if (scene := view.still()) is not None:
        picture = b64encode(still_png(scene)).decode()
        _output({"text/plain": f"<a picture of {type(view).__name__}>", "image/png": picture})


def _output(bundle: dict[str, Any]) -> None:
    display(bundle, raw=True)


def _add_style(key: str) -> None:
    """An empty output that is filled in afterwards: nbval compares outputs, and ignores updates."""
    if _request():
        publish_display_data({}, transient={"display_id": key})
        publish_display_data({"text/html": REWORDING}, transient={"display_id": key}, update=True)


def _request() -> Any:
    """The message that asked a kernel to run the present cell, if there is one."""
    return getattr(get_ipython(), "parent_header", None)


def _execution() -> tuple[str, str]:
    """The cell that is running, which is "" in a widget's callback, and this run of it."""
    request = _request()
    cell = request["metadata"].get("cellId") or request["content"].get("code", "")
    return cell, request["header"]["msg_id"]


def _hold(view: Any) -> None:
    if _request():
        _shown.setdefault(_execution(), []).append(view)
        shell: Any = get_ipython()
        shell.events.register("post_run_cell", _let_go)  # once, however often it is asked
        if not _execution()[0]:  # no such event follows a callback
            _let_go(None)


def _let_go(_result: Any) -> None:
    """Free the views of cells that ran again or were deleted. IPython's `Out` may keep their empty shells."""
    cell, execution = _execution()
    gone = {cell, *_request()["metadata"].get("deletedCells", ())}
    views = [
        view for key in list(_shown) if key[0] in gone and key[1] != execution for view in _shown.pop(key)
    ]
    for view in views:
        if not any(view in others for others in _shown.values()):
            view.release()
