"""JupyterLab on the course, and Voilà on one demonstration. Both listen on loopback and ask for a token."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import nbformat

from dimwidgets.course import folder

DEMO_CELL = """from dimwidgets.demos import demo
view = demo({name!r})
view.widget.add_class("dw-presenting")"""
# Voilà's page links an icon font on the web, and would wait for it on a lecture hall's dead network.
OWN_STYLES_ONLY = {"headers": {"Content-Security-Policy": "style-src 'self' 'unsafe-inline' blob:"}}


def open_course(course: Path, extra: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    first_page = f"/lab/tree/{folder.notebooks(folder.shipped())[0].name}"
    defaults = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.root_dir": course,
        "ServerApp.allow_root": True,  # a container's only user
        "ServerApp.default_url": first_page,
        "LabApp.default_url": first_page,
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    with _own_environment():
        LabApp.launch_instance(_with_defaults(extra, defaults))  # type: ignore[no-untyped-call]


def open_demo(name: str, extra: list[str]) -> None:
    from voila.app import Voila

    from dimwidgets.demos.presets import find

    cell = nbformat.v4.new_code_cell(DEMO_CELL.format(name=find(name).name))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    defaults = {"Voila.ip": "127.0.0.1", "Voila.auto_token": True}
    with tempfile.TemporaryDirectory() as scratch, _own_environment():
        page = Path(scratch) / f"{name}.ipynb"
        nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}), page)
        Voila.launch_instance([str(page), *_with_defaults(extra, defaults)], tornado_settings=OWN_STYLES_ONLY)


def _with_defaults(extra: list[str], defaults: Mapping[str, object]) -> list[str]:
    """Jupyter refuses an option that is given twice, so the user's `--ip` must displace ours."""
    given = {option.partition("=")[0].lstrip("-").rpartition(".")[2].replace("-", "_") for option in extra}
    return [
        *(f"--{key}={value}" for key, value in defaults.items() if key.partition(".")[2] not in given),
        *extra,
    ]


@contextmanager
def _own_environment() -> Iterator[None]:
    """Put this environment's kernel before any other called python3, and compile in the background."""
    for variable, first in [
        ("JUPYTER_PATH", Path(sys.prefix, "share", "jupyter")),
        ("PATH", Path(sys.executable).parent),
    ]:
        os.environ[variable] = os.pathsep.join(filter(None, [str(first), os.environ.get(variable)]))
    quiet = subprocess.DEVNULL
    warmup = subprocess.Popen([sys.executable, "-m", "dimwidgets", "warmup"], stdout=quiet, stderr=quiet)
    try:
        yield
    finally:
        warmup.terminate()
