"""A forked child inherits every lock as it stands, but not the threads that would release it."""

import functools
import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np
from llvmlite.binding import ffi
from numba.core.compiler_lock import global_compiler_lock
from tqdm.std import TqdmDefaultWriteLock  # type: ignore[attr-defined]

from dimwidgets.kernels import threads

Value = TypeVar("Value")

# Held round a library call that imports modules on first use: each of those has a lock meanwhile.
importing = threading.RLock()
# The lock of tqdm's threads. Its default adds a semaphore that a child would share, and could keep for ever.
drawing_bars = TqdmDefaultWriteLock.th_lock

# A fork waits for these, since what they guard must be whole in the child.
_AWAITED: list[Any] = [
    importing,
    global_compiler_lock,
    drawing_bars,
    np.random.get_bit_generator().lock,  # type: ignore[attr-defined]  # of `random_state=None`
    threads.serial_blas.lock,
    ffi.lib._lock._lock,  # last, as any thread takes it when it frees what numba compiled with
]
_reopened: WeakSet[Any] = WeakSet()


def reopened_lock() -> AbstractContextManager[bool]:
    """A lock for long work that a child can do again, so a fork need not wait: the child finds it open."""
    _reopened.add(lock := threading.RLock())
    return lock


class cached_property(functools.cached_property[Value]):
    """Without the lock that all instances share under Python 3.11, and that later versions dropped."""

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


def _in_child() -> None:
    for lock in _reopened:
        lock._at_fork_reinit()
    threads.forget_other_threads()


if hasattr(os, "register_at_fork"):
    for _lock in reversed(_AWAITED):  # the `before` hooks run last to first
        os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)
    os.register_at_fork(after_in_child=_in_child)
