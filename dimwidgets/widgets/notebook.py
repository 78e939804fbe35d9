"""Show a view in a notebook: the live widget, then a picture for readers without a kernel."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"

# For each cell: its latest execution, and the views that it showed. This keeps them alive.
_shown: dict[str, tuple[str, list[Any]]] = {}


def show(view: Any, still: Callable[[], bytes] | None) -> None:
    """Two outputs, as one mixed bundle reopens as "model not found". The canvas's CSS hides the second."""
    _hold(view)
    model = {"version_major": 2, "version_minor": 0, "model_id": view.widget.model_id}
    _output({"text/plain": repr(view), WIDGET_MIME: model})
    if still is not None:
        picture = b64encode(still()).decode()
        _output({"text/plain": f"<a picture of {type(view).__name__}>", "image/png": picture})


def _output(bundle: dict[str, Any]) -> None:
    display(bundle, raw=True)


def _hold(view: Any) -> None:
    """Running a cell again releases the views of its last run, which IPython's `Out` would keep whole."""
    request = getattr(get_ipython(), "parent_header", None)
    if not request:
        return
    cell = request["metadata"].get("cellId") or request["content"].get("code", "")
    execution = request["header"]["msg_id"]
    last_execution, earlier = _shown.get(cell, ("", []))
    _shown[cell] = execution, [*earlier, view] if execution == last_execution else [view]
    for old in earlier:
        if not any(old in views for _, views in _shown.values()):
            old.release()
