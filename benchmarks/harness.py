"""Time ours and the peers on one input, in one run."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dimwidgets.arrays import Array

ENOUGH_SECONDS = 2.0
MOST_REPEATS = 15
WARM_UP_ROWS = 300


@dataclass
class Timing:
    name: str
    seconds: float
    quality: float


@dataclass
class Race:
    """One line of the table: `ours` should be `target` times as fast as the fastest of `peers`."""

    method: str
    data: str
    measure: str
    target: float
    ours: Timing
    peers: list[Timing]

    @property
    def ratio(self) -> float:
        return min(peer.seconds for peer in self.peers) / self.ours.seconds


def best_time(
    name: str,
    fit: Callable[[Array], Any],
    X: Array,
    quality: Callable[[Any], float],
    warm: Array | None = None,
) -> Timing:
    """The best of as many runs of `fit(X)` as fill two seconds, after a warm-up on a few rows."""
    fit(X[:WARM_UP_ROWS] if warm is None else warm)
    time.sleep(0.3)  # the previous contestant's idle threads spin for a while
    times: list[float] = []
    while sum(times) < ENOUGH_SECONDS and len(times) < MOST_REPEATS:
        begin = time.perf_counter()
        result = fit(X)
        times.append(time.perf_counter() - begin)
    return Timing(name, min(times), float(quality(result)))
