"""Dragging the line and a city in real JupyterLab."""

import numpy as np
import pytest

from dimwidgets.widgets.teaching.best_line import HANDLES
from tools.browser import drag, pixels, settle

CELL = """from dimwidgets.demos import demo
view = demo("best-line")
view"""

AMBER_PIXELS = """canvas => {
  const { width, height } = canvas, { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  const isAmber = (k) => data[4 * k] === 255 && data[4 * k + 1] === 169 && data[4 * k + 2] === 14;
  return [...Array(width * height).keys()].filter(isAmber).map((k) => [k % width, Math.floor(k / width)]);
}"""


def locator(canvas, mean):
    """From data coordinates to shares of the canvas, by where the two handles are drawn."""
    amber = np.array(canvas.evaluate(AMBER_PIXELS)) + 0.5
    centre, size = amber.mean(axis=0), canvas.evaluate("canvas => [canvas.width, canvas.height]")
    scale = np.linalg.norm(amber - centre, axis=1).mean() / HANDLES[1]
    return lambda place: tuple((centre + scale * (place - mean) * [1, -1]) / size)


def test_the_line_and_a_city_follow_the_pointer(jupyter, browser):
    with jupyter.notebook(browser, [CELL]) as notebook:
        view = notebook.run()
        settle(view)
        canvas, X = view.locator(".dw-map"), np.array(notebook.python("view.X.tolist()"))
        mean, along = X.mean(axis=0), np.array(notebook.python("view.directions()[0].tolist()"))
        at = locator(canvas, mean)
        seen = [(pixels(canvas), view.locator(".dw-caption").inner_text())]

        def pull(*path):
            drag(canvas, *map(at, path))
            settle(view)
            seen.append((pixels(canvas), view.locator(".dw-caption").inner_text()))

        pull(mean + HANDLES[1] * along, mean + np.array([-15, 15]))  # by a handle
        assert notebook.python("view['angle']") == pytest.approx(135, abs=1)
        pull(mean + np.array([10, -10]), mean + np.array([20, 0]), mean + np.array([20, 10]))  # by its shaft
        assert notebook.python("view['angle']") == pytest.approx(26.6, abs=1)

        view.get_by_label("follow the best line").check()
        settle(view)
        city = X[:, 0].argmax()
        pull(X[city], np.array([20, 40]), np.array([65, 5]))
        assert notebook.python(f"view.X[{city}].tolist()") == pytest.approx([65, 5], abs=0.5)
        assert notebook.python("view['follow']")  # the slider's echoes were not taken for the reader's moves
        assert notebook.python("view['angle']") < 31
        assert all(len(set(states)) == 4 for states in zip(*seen, strict=True))
        assert not notebook.script_errors
