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
    """Keep the view alive until its cell runs again."""
    shell: Any = get_ipython()
    if not (request := getattr(shell, "parent_header", None)):
        return
    cell = request["metadata"].get("cellId") or request["content"].get("code", "")
    execution = request["header"]["msg_id"]
    last_execution, earlier = _shown.get(cell, ("", []))
    if execution == last_execution:
        earlier.append(view)
        return
    _shown[cell] = execution, [view]
    # IPython's `Out` would keep each replaced view, with its whole run, for as long as the kernel lives.
    results = shell.user_ns.get("_oh", {})
    for count in [count for count, result in results.items() if any(result is old for old in earlier)]:
        del results[count]
        for names in (shell.user_ns, shell.user_ns_hidden):
            names.pop(f"_{count}", None)
