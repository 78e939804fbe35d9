"""What the reader waits for, in real JupyterLab and headless Chromium."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import ElementHandle, Locator

from benchmarks.data import fashion_components, fashion_pixels
from dimwidgets.course.warmup import warm_up
from dimwidgets.demos import PRESETS
from tools import browser
from tools.browser import Notebook, settle

IMPORTS = "import numpy as np\nfrom dimwidgets.demos import demo\nfrom dimwidgets.widgets import *\n"
EXPLORERS = [f"{name}Explorer()" for name in ("PCA", "MDS", "SNE", "TSNE", "UMAP", "NCA")]
RESIDENT = "int(open('/proc/self/statm').read().split()[1]) * 4096 // 10**6"
CPU = "__import__('time').process_time()"


def animation() -> Iterator[dict[str, str]]:
    cells = {
        "t-SNE, digits (1,797)": 'TSNEExplorer("digits")',
        "UMAP, digits (1,797)": 'UMAPExplorer("digits")',
        "t-SNE, MNIST (5,000)": 'TSNEExplorer("mnist")',
        "t-SNE, Fashion-MNIST (20,000)": 'TSNEExplorer(np.load("X.npy"), np.load("y.npy"))',
    }
    with _notebook(
        list(cells.values()), X=fashion_components()[:20_000], y=fashion_pixels()[1][:20_000]
    ) as notebook:
        for index, name in enumerate(cells):
            settle(view := notebook.run(index))
            yield {
                "Run": name,
                "Frames a second": f"{view.evaluate('view => probes.framesASecond(view, 5)'):.0f}",
            }


def controls() -> Iterator[dict[str, str]]:
    cells = [*EXPLORERS, *(f'demo("{name}")' for name in PRESETS)]
    with _notebook(["view = None"]) as notebook:
        for cell in cells:
            notebook.page.evaluate(
                f"code => {Notebook.PANEL}.content.model.cells.get(0).sharedModel.setSource(code)",
                f"{IMPORTS}view = {cell}\nview",
            )
            waits = _latencies(notebook, notebook.run(), every_control=cell in EXPLORERS)
            slowest_first = sorted(waits.items(), key=lambda item: -item[1])
            listed = ", ".join(
                f"**{name} {wait}**" if wait > 100 else f"{name} {wait}" for name, wait in slowest_first
            )
            if listed:
                yield {"Widget": f"`{cell}`", "Control to picture, ms": listed}


def selection() -> Iterator[dict[str, str]]:
    """A click on each entry of the legend in turn, and then on each ranked column."""
    X, y = fashion_pixels()
    cells = [
        f'{name}(np.load("X.npy"), np.load("y.npy"))'
        for name in ("TSNEExplorer", "PCAExplorer", "LDAExplorer")
    ]
    with _notebook(cells, X=X[:5000].astype(float), y=y[:5000]) as notebook:
        for index, cell in enumerate(cells):
            settle(view := notebook.run(index))
            notebook.page.wait_for_timeout(3000)  # for the scores
            row = {"Explorer": cell.partition("(")[0]}
            for name, buttons in (
                ("Selection", "button.dw-entry"),
                ("Colour", ".dw-ranking [aria-pressed=false]"),
            ):
                waits = [_click(view, button) for button in view.locator(buttons).element_handles()]
                row[f"{name}, ms: first, median, slowest"] = (
                    f"{waits[0]:.0f}, {np.median(waits):.0f}, {max(waits):.0f}"
                )
            yield row


def housekeeping() -> Iterator[dict[str, str]]:
    with _notebook(['TSNEExplorer("digits")', "\n" * 80]) as notebook:
        first_frame = notebook.page.evaluate("probes.firstFrame()")
        yield _figure("First frame in a fresh kernel, warm cache", f"{first_frame / 1000:.1f} s")
        (view := notebook.page.locator(".dw-view")).get_by_text("750 / 750").wait_for()
        yield _figure("Kernel CPU, finished widget", _cpu_share(notebook))
        view.locator(".dw-restart").click()
        notebook.page.locator(".jp-Notebook-footer").scroll_into_view_if_needed()
        yield _figure("Kernel CPU, playing widget off screen", _cpu_share(notebook))
        resident = []
        for _ in range(60):
            notebook.run()
            resident.append(notebook.python(RESIDENT))
        yield _figure(
            "Kernel memory after 10, 20, … 60 runs of one cell", f"{', '.join(map(str, resident[9::10]))} MB"
        )


@contextmanager
def _notebook(cells: Sequence[str], **arrays: np.ndarray) -> Iterator[Notebook]:
    list(warm_up())
    with tempfile.TemporaryDirectory() as scratch, browser.chromium() as chromium:
        for name, array in arrays.items():
            np.save(Path(scratch, name), array)
        cells = [IMPORTS + cells[0], *cells[1:]]
        with browser.jupyter(Path(scratch)) as server, server.notebook(chromium, cells) as notebook:
            notebook.page.add_script_tag(path=Path(__file__).with_name("probes.js"))
            yield notebook


def _latencies(notebook: Notebook, view: Locator, every_control: bool) -> dict[str, int]:
    """The first move of each control, from a run that is paused well under way.

    Without `every_control`, only those above the picture: a demonstration's others are its explorer's.
    """
    shelves = view if every_control else view.locator(".dw-shelf").first
    if every_control and (fold := view.get_by_text("More settings")).is_visible():
        fold.click()
    waits = {}
    for label in sorted(
        shelves.evaluate("view => Object.keys(probes.movers(view))"), key=lambda label: label == "data"
    ):
        notebook.python("view.has_timeline and (view.restart(), view.run(view['max_iter'] // 2)) and None")
        settle(view)
        mover = view.evaluate_handle("(view, label) => probes.movers(view)[label]", label)
        if (
            wait := view.evaluate("(view, move) => move && probes.latency(view, () => move(1))", mover)
        ) is not None:
            waits[label] = round(wait)
        view.evaluate("(view, move) => move?.(0)", mover)
        notebook.page.wait_for_timeout(100)
    return waits


def _click(view: Locator, button: ElementHandle) -> float:
    view.page.wait_for_timeout(300)
    return float(view.evaluate("(view, button) => probes.latency(view, () => button.click())", button))


def _cpu_share(notebook: Notebook) -> str:
    notebook.page.wait_for_timeout(500)
    before = notebook.python(CPU)
    notebook.page.wait_for_timeout(3000)
    return f"{(notebook.python(CPU) - before) / 3:.1%} of a core"


def _figure(what: str, value: str) -> dict[str, str]:
    return {"What": what, "Measured": value}
