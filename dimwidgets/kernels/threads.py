"""Serial kernels spread over one thread pool.

numba's own `parallel=True` aborts the process when two threads use it at once under its default
layer on macOS, and slows many times over on a busy machine.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np
from threadpoolctl import ThreadpoolController

from dimwidgets.arrays import Array

Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
LARGE = 250_000  # cells; no library call on a smaller array takes a second


@cache
def _pool() -> SimpleQueue[tuple[Future[Any], Callable[[], Any]]]:
    """Daemon threads that serve a queue. Ctrl-C while a ThreadPoolExecutor starts one hangs Python's exit."""
    tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()

    def serve() -> None:
        while True:
            _fulfil(*tasks.get())

    for _ in range(CORES):
        threading.Thread(target=serve, name="dimwidgets", daemon=True).start()
    return tasks


def _fulfil(outcome: Future[Result], work: Callable[[], Result]) -> None:
    if outcome.set_running_or_notify_cancel():
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)


def forget_other_threads() -> None:
    """For a forked child, which has only the thread that forked it."""
    _pool.cache_clear()
    serial_blas.sign_off([user for user in serial_blas.users if user.thread != threading.get_ident()])


def thread_count(n_jobs: int | None) -> int:
    """None and -1 mean every core, -2 all but one, and so on."""
    if n_jobs is None:
        return CORES
    return max(1, CORES + 1 + n_jobs if n_jobs < 0 else n_jobs)


def over_blocks(
    function: Callable[..., Result], count: int, block: int, *args: Any, n_jobs: int | None = None
) -> list[Result]:
    """Call `function(start, stop, *args)` on each block of `range(count)`; results come in block order.

    The blocks do not depend on the number of threads, so neither does any sum over the results.
    Ctrl-C takes effect between blocks: keep each well under a second.
    """
    if 0 < count <= block:
        return [function(0, count, *args)]
    starts = range(0, count, block)
    waiting = deque(starts)
    results: dict[int, Result] = {}

    def take() -> int | None:
        with suppress(IndexError):
            return waiting.popleft()
        return None

    def work() -> None:
        try:
            while (start := take()) is not None:
                results[start] = function(start, min(start + block, count), *args)
        finally:
            waiting.clear()  # after an error, the other threads stop too

    helpers: list[Future[None]] = [Future() for _ in range(min(thread_count(n_jobs), len(starts)) - 1)]
    try:
        for helper in helpers:
            _pool().put((helper, work))
        work()
    finally:
        waiting.clear()
        for helper in helpers:
            if not helper.cancel():  # a helper that a busy pool never started is not waited for
                helper.result()
    return [results[start] for start in starts]


def joined_blocks(measure: Callable[[slice], Array], count: int, block: int, n_jobs: int | None) -> Array:
    """As `over_blocks`, for a `measure` that takes a slice, and whose arrays are joined end to end."""
    parts = over_blocks(lambda start, stop: measure(slice(start, stop)), count, block, n_jobs=n_jobs)
    return np.concatenate(parts) if parts else np.empty(0)


def interruptibly(function: Callable[..., Result], array: Any, *args: Any, **keywords: Any) -> Result:
    """Make one long call into a library, such as LAPACK, which Ctrl-C cannot enter.

    On a large `array` it runs on a thread of its own. Ctrl-C then ends the wait, and the call ends unheeded.
    """
    if array.size < LARGE:
        return function(array, *args, **keywords)
    outcome: Future[Result] = Future()

    def work() -> Result:
        with serial_blas():
            return function(array, *args, **keywords)

    worker = threading.Thread(target=_fulfil, args=(outcome, work), daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(0.1)  # an endless wait cannot be interrupted on Windows
    return outcome.result()


class _SerialBlas:
    """The limit is process-wide, so overlapping users share one: the last to leave lifts it.

    Ctrl-C may come between any two lines, so the usual thread counts are forgotten only once they are back.
    """

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.users: WeakSet[_User] = WeakSet()  # one that never signs off lapses
        self.usual: list[int] = []
        self.is_serial = False

    @contextmanager
    def __call__(self) -> Iterator[None]:
        user = _User()
        try:
            with self.lock:
                self.users.add(user)
                if not self.is_serial:
                    self.usual = self.usual or [library.num_threads for library in _libraries()]
                    _set_threads([1] * len(self.usual))
                    self.is_serial = True
            yield
        finally:
            self.sign_off([user])

    def sign_off(self, users: list["_User"]) -> None:
        with self.lock:
            self.users.difference_update(users)
            if self.usual and not self.users:
                self.is_serial = False
                _set_threads(self.usual)
                self.usual = []


class _User:
    def __init__(self) -> None:
        self.thread = threading.get_ident()


def _set_threads(counts: list[int]) -> None:
    """From version 3.8, threadpoolctl ignores all but the first thread to set a limit, until it lets go."""
    for library, count in zip(_libraries(), counts, strict=False):
        library.set_num_threads(count)
        if hasattr(library, "clear_controlling_thread"):
            library.clear_controlling_thread()


@cache
def _libraries() -> list[Any]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


# BLAS rounds differently on each thread count, which an iterative method amplifies into another map,
# and its idle threads spin on the cores that the kernels need.
serial_blas = _SerialBlas()
