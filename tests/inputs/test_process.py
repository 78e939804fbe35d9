"""Life in a process: a fork, Ctrl-C, a read-only install, a long wait, and input past the limits."""

import io
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pytest
from numba.core.compiler_lock import global_compiler_lock
from scipy import sparse
from threadpoolctl import threadpool_info

import dimwidgets
from dimwidgets import LDA, MDS, NCA, PCA, RCA, UMAP, Whitening
from dimwidgets.kernels.forks import importing
from dimwidgets.kernels.threads import interruptibly, serial_blas
from dimwidgets.methods.base import progress
from dimwidgets.methods.mds.pairs import Pairs
from dimwidgets.methods.neighbours import Neighbours
from tests.inputs.cases import NEIGHBOURLY, STRESSES, X, Y, each, make, outcome, result

HANG = 120  # seconds
LARGER = np.tile(X, (12, 1)) + np.random.default_rng(0).normal(size=(720, 5)), np.tile(Y, 12)
LIMITS = {
    **dict.fromkeys(STRESSES, 20_000),
    "nonmetric": 5000,
    "sne": 10_000,
    "tsne": 300_000,
    "umap": 1_000_000,
    "nca": 50_000,
    "knn": 1_000_000,
    "lda": 10_000_000,
}
SHARED_SEARCH = Neighbours(X)
HELD = {
    "BLAS's limit": serial_blas,
    "BLAS's lock": lambda: serial_blas.lock,
    "the compiler": lambda: global_compiler_lock,
    "an import": lambda: importing,
    "a bar": progress._Bar.get_lock,
    "the global seed": lambda: np.random.get_bit_generator().lock,
    "a search": lambda: SHARED_SEARCH._lock,
}

forks = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks safely after using BLAS.")
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")


def in_a_fork(work):
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(HANG)
    child.kill()
    assert child.exitcode == 0


@forks
@each()
def test_a_forked_child_fits_as_its_parent_did(name):
    expected = result(name, *LARGER, max_iter=5)
    in_a_fork(lambda: np.testing.assert_array_equal(result(name, *LARGER, max_iter=5), expected))


@contextmanager
def another_thread_in(block):
    """It stays there until a fork is under way: this hook runs before all that were registered earlier."""
    entered, forking = threading.Event(), threading.Event()
    os.register_at_fork(before=forking.set)

    def stay():
        entered.set()
        forking.wait(HANG)

    thread = threading.Thread(target=block, args=[stay])
    thread.start()
    entered.wait(HANG)
    yield
    thread.join()


@forks
@pytest.mark.parametrize("held", HELD)
def test_a_child_forked_in_the_middle_of_another_threads_fit_can_fit(held):
    def hold(stay):
        with HELD[held]():
            stay()

    def fit_with_the_usual_threads():
        assert threadpool_info() == threads
        assert SHARED_SEARCH.nearest(3)[0].shape == (60, 3)
        assert numba.njit(lambda: 1)() == 1
        assert np.isfinite(result("kruskal", pd.DataFrame(X), max_iter=2, init="random")).all()

    result("kruskal", max_iter=2), Neighbours(X).nearest(3)  # or each child would load the kernels
    threads = threadpool_info()
    with another_thread_in(hold):
        in_a_fork(fit_with_the_usual_threads)


@forks
def test_a_child_forked_while_another_thread_packs_distances_can_pack_its_own():
    def pack(stay):
        pairs = Pairs(X)
        pairs._pack = lambda _: stay() or np.ones(1)
        return pairs.packed

    with another_thread_in(pack):
        in_a_fork(lambda: Pairs(X).packed)


@forks
@each()
def test_ctrl_c_stops_a_fit_and_the_estimator_stays_usable(name):
    expected, threads = result(name, *LARGER, max_iter=5), threadpool_info()

    def interrupt_and_fit_again():
        estimator = make(name, max_iter=10**9, tol=0)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
            while True:  # a method that ends by itself goes round again
                estimator.fit(*LARGER)
        estimator.set_params(**make(name, max_iter=5).get_params())
        np.testing.assert_array_equal(outcome(estimator, *LARGER), expected)
        assert threadpool_info() == threads

    in_a_fork(interrupt_and_fit_again)


def test_an_install_works_where_nothing_can_be_written(tmp_path):
    """Files stand where the caches' folders would go, which stops even the superuser."""
    package = tmp_path / "dimwidgets"
    shutil.copytree(Path(dimwidgets.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    for source in package.rglob("__init__.py"):
        (source.parent / "__pycache__").touch()
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(package / "__pycache__/home"))
    code = """import numpy as np, dimwidgets
from dimwidgets.methods.knn import vote
print(dimwidgets.__file__, vote(np.array([[0, 1, 2]]), np.array([0, 1, 1])))"""
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | blocked, capture_output=True, text=True
    )
    assert (run.stderr, run.stdout) == ("", f"{package / '__init__.py'} [1]\n")
    assert not list(tmp_path.rglob("*.nbi"))


def assert_refused_unseen(estimator, table, message):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            estimator.fit(table, Y)
        assert tracemalloc.get_traced_memory()[1] < 1e6
    finally:
        tracemalloc.stop()


@each(LIMITS)
def test_too_many_rows_are_refused_before_anything_is_copied(name):
    table = np.broadcast_to(np.uint8(0), (LIMITS[name] + 1, 400))
    assert_refused_unseen(make(name), table, f"at most {LIMITS[name]:,} rows.*sample")


@each()
def test_too_many_cells_are_refused_before_a_sparse_table_is_filled(name):
    assert_refused_unseen(make(name), sparse.eye_array(1000, 10**6, format="csr"), "cells.*fewer")


@pytest.mark.parametrize("estimator", [PCA(), PCA(300), PCA("cv"), LDA(), RCA(2), Whitening()], ids=repr)
def test_too_many_axes_are_refused_before_anything_is_copied(estimator):
    assert_refused_unseen(estimator, np.broadcast_to(np.uint8(0), (6000, 6000)), r"axes.*PCA\(239\)")


@pytest.mark.parametrize(
    ("estimator", "shape"),
    [
        (NCA(), (15_000, 700)),
        (NCA(2, init="wide"), (3, 500_000)),
        (NCA(diagonal=True), (50_000, 201)),
        (MDS(1500), (1500, 2)),
        (UMAP(n_components=100), (100_001, 1)),
    ],
    ids=repr,
)
def test_too_large_a_map_is_refused_before_the_run(estimator, shape):
    table = np.random.default_rng(0).random(shape)
    with pytest.raises(ValueError, match=r"fewer components|n_components must"):
        estimator.steps(table, np.arange(len(table)) % 2)


@each([*STRESSES, *NEIGHBOURLY])
def test_too_many_dissimilarities_are_refused_before_anything_is_copied(name):
    table = np.broadcast_to(np.uint8(0), (30_000, 30_000))
    assert_refused_unseen(make(name, metric="precomputed"), table, "at most")


@pytest.fixture
def bars(monkeypatch):
    """Progress bars, which the other tests silence, drawn without delay into a string."""
    screen = io.StringIO()
    monkeypatch.setattr(progress, "_Bar", partial(progress._Bar, disable=False, file=screen, mininterval=0))
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr("dimwidgets.methods.pca.QUICK_CELLS", 0)
    return screen


@each()
def test_a_long_fit_shows_a_bar_and_a_short_one_nothing(name, bars, monkeypatch):
    result(name, max_iter=5)
    drawn = bars.getvalue()
    assert f"{type(make(name)).__name__}: " in drawn
    assert "/5" in drawn or "max_iter" not in make(name).get_params()
    monkeypatch.setattr(progress, "DELAY", HANG)
    result(name, max_iter=5)
    assert bars.getvalue() == drawn


def test_the_bar_appears_while_a_fit_is_still_preparing(bars, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0.01)
    monkeypatch.setattr(progress, "TICK", 0.01)
    deadline = time.monotonic() + HANG
    with progress.progress(make("umap"), 500):
        while "0/500" not in bars.getvalue():
            assert time.monotonic() < deadline
            time.sleep(0.01)


def test_ctrl_c_ends_the_wait_for_a_library_call_that_goes_on():
    released = threading.Event()

    def stuck(_):
        signal.raise_signal(signal.SIGINT)
        released.wait(HANG)
        finished.append(True)

    finished, before = [], signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        interruptibly(stuck, np.empty(10**6))
    assert not finished
    released.set()
    signal.signal(signal.SIGINT, before)
    with pytest.raises(np.linalg.LinAlgError):
        interruptibly(np.linalg.eigh, np.empty((10**6, 1)))


def test_ctrl_c_that_numba_has_wrapped_is_still_ctrl_c():
    with pytest.raises(KeyboardInterrupt), progress.progress(make("sammon")):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()
