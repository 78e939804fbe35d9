"""How every kernel is compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from dimwidgets.kernels.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# The blanket fastmath=True would also assume that no value is NaN or infinite.
_FASTMATH = {"reassoc", "contract", "arcp", "nsz", "afn"}
# Python's error model tests every divisor for zero, which keeps a loop from vectorising.
_OPTIONS = {"nogil": True, "error_model": "numpy", "fastmath": _FASTMATH}


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code on disk."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # neither the install nor the home folder is writable
        compiled._cache = KernelCache(function)  # where `cache=True` would put numba's own
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A helper that melts into the kernels that call it, so that their loops still vectorise."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


class _Compilations(event.Listener):
    running = 0

    def on_start(self, _: object) -> None:
        self.running += 1

    def on_end(self, _: object) -> None:
        self.running -= 1


_compilations = _Compilations()
event.register("numba:compile", _compilations)


def is_compiling() -> bool:
    """Whether numba is compiling right now; loading from the cache does not count."""
    return _compilations.running > 0
