"""Real Jupyter front ends on loopback, driven in the system's Chromium."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Error, Locator, Page, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 120  # seconds; a cold kernel compiles first
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*QUIET, "--disable-sync", "--no-first-run"]
        )


def private_environment(root: Path) -> dict[str, str]:
    """Jupyter's settings and state kept under `root`, away from the user's own."""
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    return os.environ | {name: str(root / f".{name.lower()}") for name in folders}


@contextmanager
def serve(command: Sequence[str], root: Path, environment: dict[str, str]) -> Iterator[str]:
    """Run a server until the block ends, and give the first loopback address that it prints."""
    log = root / ".server.log"
    with log.open("w") as sink:
        server = subprocess.Popen(command, cwd=root, env=environment, stdout=sink, stderr=sink)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r"http://(127\.0\.0\.1|localhost):[1-9]\d+\S*(?=\s)", log.read_text())):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield found[0]
    finally:
        server.terminate()
        server.wait()


@dataclass
class Jupyter:
    """A running server that offers both JupyterLab and Notebook 7."""

    root: Path
    address: str
    token: str

    @contextmanager
    def notebook(
        self,
        browser: Browser,
        cells: Sequence[str],
        *,
        app: str = "lab",
        subshells: bool = True,
        windowed: bool = False,
        **context: object,
    ) -> Iterator["Notebook"]:
        """A new notebook with these code cells, open and not yet run. `context` goes to Playwright."""
        name = f"{secrets.token_hex(4)}.ipynb"
        content = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(content, self.root / name)
        self._set(
            "apputils-extension/kernels-settings",
            commsOverSubshells="perCommTarget" if subshells else "disabled",
        )
        self._set("notebook-extension/tracker", **({"windowingMode": "full"} if windowed else {}))
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | context)
        notebook = Notebook(page)
        route = f"doc/workspaces/{name[:8]}/tree" if app == "lab" else "notebooks"
        page.goto(f"{self.address}/{route}/{name}?token={self.token}")
        notebook.wait_for_kernel()
        try:
            yield notebook
        finally:
            page.evaluate(f"{Notebook.PANEL}.sessionContext.shutdown()")
            page.close()

    def _set(self, plugin: str, **settings: object) -> None:
        file = (
            self.root / ".jupyter_config_dir/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))


@contextmanager
def jupyter(root: Path) -> Iterator[Jupyter]:
    token = secrets.token_hex(16)
    environment = private_environment(root) | {"JUPYTER_TOKEN": token}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
    ]
    options += ["--JupyterNotebookApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with serve([sys.executable, "-m", "jupyterlab", *options], root, environment) as address:
        server = Jupyter(root, address.split("/lab")[0], token)
        server._set("apputils-extension/notification", fetchNews="false")
        yield server


class Notebook:
    PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, page: Page) -> None:
        self.page = page
        page.set_default_timeout(1000 * PATIENCE)
        self.script_errors: list[str] = []
        page.on("pageerror", self._note)

    def _note(self, error: Error) -> None:
        if "blob:" in (
            error.stack or ""
        ):  # where anywidget loads the canvas from; Notebook has errors of its own
            self.script_errors.append(str(error))

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(f"{self.PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def run(self, index: int = 0) -> Locator:
        """Run one cell, and give the first view in it, in sight."""
        self.page.evaluate(f"({self.PANEL}).content.activeCellIndex = {index}")
        self.page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
        cell = self.page.locator(f".jp-Cell[data-windowed-list-index='{index}']")
        cell.locator(".dw-view, [data-mime-type='application/vnd.jupyter.stderr']").first.wait_for()
        if errors := cell.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts():
            raise RuntimeError(errors[0])
        view = cell.locator(".dw-view").first
        view.locator(".dw-stage").wait_for()
        view.scroll_into_view_if_needed()
        view.locator("canvas").first.wait_for()
        return view

    def python(self, expression: str) -> object:
        """The value of an expression in the notebook's kernel; it must convert to JSON."""
        reply = self.page.evaluate(
            f"""async value => (await {self.PANEL}.sessionContext.session.kernel.requestExecute(
                {{code: "", silent: true, user_expressions: {{value}}}}
            ).done).content.user_expressions.value""",
            f"__import__('IPython').display.Pretty(__import__('json').dumps({expression}))",
        )
        if reply["status"] != "ok":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        return json.loads(reply["data"]["text/plain"])


def pixels(canvas: Locator) -> str:
    return canvas.evaluate("canvas => canvas.toDataURL()")


def wait_for_change(canvas: Locator, before: str) -> None:
    """Wait until a canvas no longer has the `pixels` that it had before."""
    differs = "([canvas, before]) => canvas.toDataURL() != before"
    canvas.page.wait_for_function(differs, arg=[canvas.element_handle(), before])


def settle(view: Locator) -> None:
    """Wait until the run has ended or is paused, and every canvas holds still."""
    before = None
    while True:
        view.locator("[data-icon=pause]").wait_for(state="detached")
        now = view.evaluate("view => [...view.querySelectorAll('.dw-holder canvas')].map(c => c.toDataURL())")
        if now == before:
            return
        before = now
        view.page.wait_for_timeout(200)


def control(view: Locator, label: str) -> Locator:
    """The ipywidgets control with this label."""
    return view.locator(".widget-inline-hbox", has=view.page.locator(f".widget-label:text-is('{label}')"))


def drag(area: Locator, *path: tuple[float, float]) -> None:
    """Press, move and let go, through places given as shares of the area's width and height."""
    box, mouse = area.bounding_box(), area.page.mouse
    (x, y), *rest = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in path]
    mouse.move(x, y)
    mouse.down()
    for x, y in rest:
        mouse.move(x, y, steps=6)
    mouse.up()


def slide(view: Locator, label: str, share: float) -> None:
    """Drag a slider's handle to a share of its track."""
    slider = control(view, label)
    track, handle = slider.locator(".noUi-base"), slider.locator(".noUi-handle").bounding_box()
    box = track.bounding_box()
    drag(track, ((handle["x"] + handle["width"] / 2 - box["x"]) / box["width"], 0.5), (share, 0.5))


def hover_a_point(canvas: Locator) -> None:
    """Sweep the pointer across a map until a tooltip shows."""
    box, tooltip = canvas.bounding_box(), canvas.page.locator(".dw-tooltip:visible")
    for step in range(10, 90):
        canvas.page.mouse.move(box["x"] + box["width"] * step / 100, box["y"] + box["height"] * step / 100)
        if tooltip.count():
            return
    raise AssertionError("No point answered.")
