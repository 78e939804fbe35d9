import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from dimwidgets import kernels

SOURCE = """from dimwidgets.kernels.jit import kernel
@kernel
def double(x): return 2 * x
"""
DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "garbage": lambda data: data[::-1],
    "a hole": lambda data: data[:400] + bytes(len(data[400:800])) + data[800:],
}


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """Makes the same kernel anew, as another process would."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    (tmp_path / "twice.py").write_text(SOURCE)
    return lambda: runpy.run_path(str(tmp_path / "twice.py"))["double"]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_compiled_again_and_replaced(fresh, tmp_path, suffix, damage):
    fresh()(1)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    for hits in (0, 1):
        double = fresh()
        assert (double(21), len(double.stats.cache_hits)) == (42, hits)


def test_the_code_of_another_signature_is_not_run(fresh, tmp_path):
    double = fresh()
    double(1), double(1.0)
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    shutil.copy(for_integers, for_floats)
    assert fresh()(0.25) == 0.5


def test_an_edit_to_a_helper_in_another_file_takes_effect(tmp_path):
    folder = tmp_path / "dimwidgets/kernels"
    shutil.copytree(Path(kernels.__file__).parent, folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder.parent / "__init__.py").touch()  # the kernels alone import quickly
    (folder / "twice.py").write_text("from .helper import times\n" + SOURCE.replace("2 * x", "times(x)"))
    command = [sys.executable, "-Bc", "from dimwidgets.kernels.twice import double; print(double(10))"]
    for factor in (2, 3):
        helper = f"from dimwidgets.kernels.jit import inlined\n@inlined\ndef times(x): return {factor} * x"
        (folder / "helper.py").write_text(helper)
        printed = subprocess.check_output(
            command, cwd=tmp_path, env=os.environ | {"NUMBA_CACHE_DIR": "cache"}
        )
        assert int(printed) == 10 * factor
