"""Set up `.venv` beside this file, then open the course or run the tests. It needs only Python.

python run.py              open the course; further arguments go to the `dimwidgets` command
python run.py test         run the tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Only when the dependencies have changed, so that later starts need no network."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    if (done := ENVIRONMENT / f"installed-{wanted[:16]}").exists():
        return
    print(f"Installing into {ENVIRONMENT}; this takes a minute or two.", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's message above says why.")
    done.touch()


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dimwidgets needs Python 3.11 or newer.")
    if sys.argv[1:2] == ["test"]:
        install("[test,lint]")
        os.chdir(ROOT)
        in_parallel = ["--numprocesses=2", "--dist=loadfile"]  # a notebook's cells must share a process
        command = [str(PYTHON), "-m", "pytest", *(sys.argv[2:] or in_parallel)]
    else:
        install("")
        command = [str(PYTHON), "-m", "dimwidgets", *sys.argv[1:]]
    # Becoming the command lets it have Ctrl-C to itself; Windows has no true exec.
    sys.exit(subprocess.call(command)) if os.name == "nt" else os.execv(PYTHON, command)
