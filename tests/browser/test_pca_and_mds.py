"""The PCA and MDS explorers in real JupyterLab, judged by their pixels."""

import pytest
from playwright.sync_api import expect

from tools.browser import drag, pixels, settle, slide

CELLS = [
    "from dimwidgets.widgets import PCAExplorer\nview = PCAExplorer('digits')\nview",
    "from dimwidgets.widgets import MDSExplorer\nview = MDSExplorer('eurodist', max_iter=100)\nview",
]

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def notebook(jupyter, browser):
    with jupyter.notebook(browser, CELLS) as notebook:
        yield notebook
        assert not notebook.script_errors


def picture_after(view, action):
    """Act, wait for the caption to change and the picture to rest, and give the map's pixels."""
    caption = view.locator(".dw-caption")
    before = caption.inner_text()
    action()
    expect(caption).not_to_have_text(before)
    settle(view)
    return pixels(view.locator(".dw-map"))


def test_the_rank_changes_the_pixels(notebook):
    view = notebook.run(0)
    expect(view).to_contain_text("neighbours kept")
    settle(view)
    seen = {pixels(view.locator(".dw-map"))}
    seen |= {picture_after(view, lambda share=share: slide(view, "rank", share)) for share in (0.5, 0.2, 0)}
    assert len(seen) == 4
    assert notebook.python("view.frame.embedding.shape") == [1797, 1]


def test_stress_a_dragged_city_and_the_iteration_count_change_the_pixels(notebook):
    view = notebook.run(1)
    expect(view).to_contain_text("neighbours kept")
    settle(view)
    canvas = view.locator(".dw-map")
    seen = [pixels(canvas)]
    for name in ("Sammon", "classical", "non-metric", "Kruskal"):
        seen.append(picture_after(view, view.get_by_role("button", name=name).click))

    athens = find(view, "Athens")
    seen.append(picture_after(view, lambda: drag(canvas, athens, (0.5, 0.5), (0.1, 0.1))))
    expect(view).to_contain_text("neighbours kept")
    assert notebook.python("[view.frame.loss > 0.15, view.tape.changes[-1].text[-4:]]") == [True, "drag"]

    seen.append(picture_after(view, lambda: slide(view, "iterations", 0.01)))
    assert notebook.python("view.frame.iteration == view['max_iter'] < 15")
    assert len(set(seen)) == len(seen)


def find(view, name):
    """Sweep the map from its bottom right corner until the tooltip shows this name."""
    box, tooltip = view.locator(".dw-map").bounding_box(), view.locator(".dw-tooltip")
    for y in range(96, 80, -3):
        for x in range(98, 60, -2):
            view.page.mouse.move(box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100)
            if tooltip.is_visible() and tooltip.inner_text() == name:
                return x / 100, y / 100
    raise AssertionError(f"{name} is not in the south-east.")
