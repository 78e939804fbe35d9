"""A newcomer's path: a wheel built from the sdist, in a fresh read-only environment outside the checkout."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tools.browser import Notebook, private_environment, serve, settle
from tools.lessons import LESSONS

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.skipif(not os.environ.get("CI"), reason="Downloads every dependency; set CI=true to run it.")
def test_the_installed_command_opens_lesson_00_and_the_digits_unfold(browser, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, CHECKOUT], check=True)
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env/bin"
    subprocess.run([scripts / "pip", "install", "--quiet", *tmp_path.glob("*.whl")], check=True)
    (home := tmp_path / "home").mkdir()
    # Root may write anywhere, so a file stands where numba would put its cache.
    (cache,) = (tmp_path / "env").glob("lib/*/site-packages/dimwidgets/kernels/__pycache__")
    cache.rename(tmp_path / "bytecode")
    cache.touch()
    environment = private_environment(home) | {"HOME": str(home), "XDG_CACHE_HOME": str(home / ".cache")}
    (decoy := Path(environment["JUPYTER_DATA_DIR"], "kernels/python3")).mkdir(parents=True)
    (decoy / "kernel.json").write_text(
        json.dumps({"argv": ["false"], "display_name": "other", "language": "python"})
    )

    command = [scripts / "dimwidgets", "--no-browser", "--expose-app-in-browser"]
    with serve(command, home, environment) as address, browser.new_page() as page:
        assert address.startswith("http://127.0.0.1:")
        assert "token=" in address
        page.goto(address)
        notebook = Notebook(page)
        notebook.wait_for_kernel()
        assert page.evaluate(f"{Notebook.PANEL}.context.path") == LESSONS[0].name
        view = notebook.run(1)
        expect(view.locator(".dw-counter")).to_have_text("750 / 750")
        settle(view)
        expect(view.locator(".dw-caption")).to_contain_text("kNN accuracy 9")
        assert notebook.python("__import__('dimwidgets').__file__").startswith(str(tmp_path))
    assert sorted(path.name for path in (home / "dimwidgets-course").glob("*.ipynb")) == [
        p.name for p in LESSONS
    ]
    assert list((home / ".cache").rglob("*.nbi"))
