"""Keep the user company during a long fit."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from dimwidgets.kernels.forks import drawing_bars

DELAY = 3.0  # seconds; a shorter fit prints nothing
TICK = 1.0


class _Bar(tqdm):  # type: ignore[type-arg]
    _lock = drawing_bars
    monitor_interval = 0  # no thread of tqdm's own: `progress` has one that ticks


@contextmanager
def progress(estimator: Any, iterations: int | None = None) -> Iterator[Any]:
    """A bar to `update`. Its clock ticks by itself, as most of a large fit may pass before iteration 1."""
    look = None if iterations else "{desc}: working [{elapsed}]"
    name, done = type(estimator).__name__, threading.Event()
    with _Bar(total=iterations, desc=name, bar_format=look, delay=DELAY, miniters=0, leave=False) as bar:

        def tick() -> None:
            while not done.wait(TICK):
                bar.update(0)

        try:
            threading.Thread(target=tick, daemon=True).start()
            yield bar
        except SystemError as error:
            if _is_ctrl_c(error):
                raise KeyboardInterrupt from None
            raise
        finally:
            done.set()


def _is_ctrl_c(error: BaseException | None) -> bool:
    """numba wraps Ctrl-C in a SystemError when it arrives while a kernel hands back an array."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_ctrl_c(error.__cause__))
